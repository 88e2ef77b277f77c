import DBus
import DuskBus
import DuskCore
import Linux

// The windows' menu comes from the KWin script in Sources/Plugins, which also has an action for each key.
extension Plasma {
  private static let scriptName = "duskd"
  private static let effectName = "duskd-invert"
  private static let enabling = FilePart("kwinrc", "Plugins", "duskdEnabled")
  /// The script registers it as its last step.
  private static let lastAction = "duskd-new-modes"
  private static let actions = Shortcut.allCases.map(\.plasmaAction) + [lastAction]
  private static let shortcuts = Endpoint(
    name: "org.kde.kglobalaccel", path: "/kglobalaccel", interface: "org.kde.KGlobalAccel")

  private var scriptPath: String? {
    session.folders.allData.map { "\($0)/kwin/scripts/\(Self.scriptName)/contents/code/main.js" }
      .first(where: Files.exists)
  }

  package func startScript() throws {
    guard let scriptPath, script().state != .unfit else { return }
    try Self.enabling.restore(Self.enabling.line("Plugins", "duskdEnabled", "true"), in: session)
    guard session.isRunning(Self.scripting.name) else { return }
    // By its path, since KWin's list of scripts can be older than our installation.
    try session.bus?.wait(
      Self.scripting, "loadScript", [.string(scriptPath), .string(Self.scriptName)])
    try session.bus?.wait(Self.scripting, "start")
    session.wait { script().state == .running }
  }

  package func script() -> (state: Controls.Script, detail: String) {
    let folders = session.folders
    guard scriptPath != nil else { return (.notInstalled, "") }
    // Its scripts have other names for windows.
    if session.display["KDE_SESSION_VERSION"] == "5" { return (.unfit, "5") }
    guard folders.kdeSetting("Plugins", "duskdEnabled", in: "kwinrc") == "true" else {
      return (.off, "")
    }
    // Plasma can run with another window manager.
    guard session.isRunning(Self.scripting.name) else { return (.unneeded, "") }
    let isLoaded = try? session.bus?.wait(
      Self.scripting, "isScriptLoaded", [.string(Self.scriptName)])
    let hasRun = (try? allActions().contains { $0.name == Self.lastAction }) == true
    return (isLoaded == [.bool(true)] && hasRun ? .running : .failed, "")
  }

  package func inverter() -> Controls.Inverter {
    func property(_ path: ObjectPath, _ interface: InterfaceName, _ name: String) -> Value? {
      session.bus?.property(
        name, of: Endpoint(name: Self.scripting.name, path: path, interface: interface))
    }
    guard
      let drawing = property("/Compositor", "org.kde.kwin.Compositing", "compositingType")?.string,
      script().state != .unfit
    else { return .unsupported }
    let prefix = Process.executable.parentPath.parentPath
    guard Files.exists(prefix + "/lib/duskd/kwin/effects/plugins/\(Self.effectName).so") else {
      return .notBuilt
    }
    guard drawing.hasPrefix("gl") else { return .needsOpenGL }
    // KWin lists an effect that was built for another version, and does not load it.
    let known = property("/Effects", "org.kde.kwin.Effects", "listOfEffects")?.elements
    return known?.contains(.string(Self.effectName)) == true ? .needsRebuild : .awaitsLogin
  }

  package func bindings(around candidates: [Chord]) throws -> [KeyBinding] {
    try allActions().flatMap { name, keys in
      let shortcut = Shortcut.allCases.first { $0.plasmaAction == name }
      return keys.map { KeyBinding($0, for: shortcut, isOurs: shortcut != nil) }
    }
  }

  package func bind(_ keys: [Shortcut: Chord]) throws {
    let present = try bindings(around: [])
    let changed = Shortcut.allCases.filter { shortcut in
      present.first { $0.shortcut == shortcut }?.chord != keys[shortcut]
    }
    // Both are freed first, since Plasma gives no key to a second action.
    for (shortcut, key) in changed.map({ ($0, nil) }) + changed.map({ ($0, keys[$0]) }) {
      try session.bus?.wait(
        Self.shortcuts, "setForeignShortcut",
        [
          .strings(["kwin", shortcut.plasmaAction, "", ""]),
          .array(of: "i", key.map { [.int32($0.qtCode)] } ?? []),
        ])
    }
  }

  package func edit(for keys: [(Shortcut, Chord)]) -> (place: String, lines: [String])? {
    session.isRunning(Self.scripting.name) ? nil : ("", [])
  }

  package func removeControls() throws {
    try Self.enabling.restore([:], in: session)
    if session.isRunning(Self.scripting.name) {
      try session.bus?.wait(Self.scripting, "unloadScript", [.string(Self.scriptName)])
      for name in Self.actions {
        _ = try? session.bus?.wait(Self.shortcuts, "unregister", [.string("kwin"), .string(name)])
      }
    }
    try FilePart("kglobalshortcutsrc") { Self.actions.contains($0.name) }.restore([:], in: session)
  }

  private func allActions() throws -> [(name: String, keys: [Chord])] {
    guard let bus = session.bus, session.isRunning(Self.shortcuts.name) else { return [] }
    let paths = try bus.wait(Self.shortcuts, "allComponents").first?.elements ?? []
    return try paths.compactMap(\.objectPath).flatMap { path in
      let component = Endpoint(
        name: Self.shortcuts.name, path: path, interface: "org.kde.kglobalaccel.Component")
      // Each has six names, then its keys, then its default ones.
      return try (bus.wait(component, "allShortcutInfos").first?.elements ?? []).map {
        action -> (name: String, keys: [Chord]) in
        let codes = action.elements.dropFirst(6).first?.elements.compactMap(\.int32) ?? []
        return (
          action.elements.first?.string ?? "", codes.filter { $0 != 0 }.map(Chord.init(qtCode:))
        )
      }
    }
  }
}

extension Shortcut {
  fileprivate var plasmaAction: String { "duskd-flip-" + rawValue }
}

extension Chord {
  private static let qtBits: [Modifier: Int32] = [
    .shift: 1 << 25, .ctrl: 1 << 26, .alt: 1 << 27, .super: 1 << 28,
  ]
  private static let qtBeforeF1: Int32 = 0x0100_002f

  /// Only Qt knows the names of its other keys.
  fileprivate init(qtCode: Int32) {
    let code = qtCode & 0x01ff_ffff
    let key =
      switch code {
      case 0x20: "Space"
      case 0x21...0x7e: String(bytes: [UInt8(code)])
      case Self.qtBeforeF1 + 1...Self.qtBeforeF1 + 24: "F\(code - Self.qtBeforeF1)"
      default: "(\(code))"
      }
    self.init(key, with: Self.qtBits.filter { qtCode & $1 != 0 }.map(\.key))
  }

  fileprivate var qtCode: Int32 {
    let code = functionNumber.map { Self.qtBeforeF1 + Int32($0) } ?? Int32(character ?? 0)
    return modifiers.reduce(code) { $0 | Self.qtBits[$1, default: 0] }
  }
}
