import DBus
import DuskBus
import DuskCore
import Linux

/// Its programs watch its file. It leaves GTK's theme to a file that apps read only as they start,
/// so that stays, and the adapters paint those apps.
package struct LXQt: PlainDesktop {
  fileprivate static let file = "lxqt/lxqt.conf"

  package let session: DesktopSession
  package let facts = DesktopFacts.lxqt

  let decidingRole = Role.colors
  let standIns: [Role: [Scheme: [String]]] = [
    .colors: [.dark: ["Dark"], .light: ["Light"]],
    .panelTheme: [.dark: ["dark"], .light: ["light"]],
    .frameTheme: [.dark: ["Onyx"], .light: ["Clearlooks"]],
  ]

  package var themeKinds: [Role: ThemeKind] {
    var kinds: [Role: ThemeKind] = [
      .colors: ThemeKind(folder: "lxqt/palettes") {
        Palette.side(of: KeyFile(path: $0)?[Palette.group, Palette.window])
      },
      .panelTheme: ThemeKind(folder: "lxqt/themes", part: "lxqt-panel.qss"),
    ]
    kinds[.frameTheme] = frames?.kind
    return kinds
  }

  func settings() -> [Role: any StoredName] {
    [
      .scheme: GSettingsKey.colorScheme, .colors: Palette(),
      .iconTheme: Key(file: Self.file, group: "General", name: "icon_theme"),
      .panelTheme: Key(file: Self.file, group: "General", name: "theme"), .wallpaper: Wallpaper(),
      .frameTheme: Frames(inUse: frames?.setting),
    ]
  }

  /// It has no window manager of its own.
  private var frames: (setting: any StoredName, kind: ThemeKind)? {
    let key = Key(file: "lxqt/session.conf", group: "General", name: "window_manager")
    switch key.value(in: session.folders)?.baseName {
    case "openbox": return (OpenboxTheme(), ThemeKind(part: "openbox-3"))
    case "xfwm4": return (Xfce.frames, Xfce.frameThemes)
    default: return nil
    }
  }
}

/// A key in one of its files, whose default is in a file of the same name among the system's.
private struct Key: StoredName {
  let file: String
  let group: String
  let name: String

  private var part: FilePart { FilePart(file, group, name) }

  func value(in folders: Folders) -> String? {
    let value = (folders.allConfig + folders.systemData).lazy
      .compactMap { KeyFile(path: "\($0)/\(file)")?[group, name] }.first
    return value.map { $0.after(prefix: "\"")?.before(suffix: "\"") ?? $0 }
  }

  func read(in session: DesktopSession) throws -> RoleValue? {
    RoleValue(name: value(in: session.folders) ?? "", keys: try part.read(in: session))
  }

  func set(_ value: String, in session: DesktopSession) throws {
    // Qt would take it for a list, or for a comment.
    let needsQuotes = value.utf8.contains(where: ",;=".utf8.contains)
    let text = needsQuotes ? "\"\(KeyFile.escape(value))\"" : KeyFile.escape(value)
    try part.restore(part.line(group, name, text), in: session)
  }

  func restore(_ value: RoleValue, in session: DesktopSession) throws {
    try part.restore(value.keys, in: session)
  }
}

/// The themes of both window managers, since the user may choose the other while one is owed.
private struct Frames: StoredName {
  let inUse: (any StoredName)?

  func read(in session: DesktopSession) throws -> RoleValue? {
    var value = RoleValue(name: try inUse?.read(in: session)?.name ?? "", keys: [:])
    for (_, part) in try parts(in: session) {
      value.keys.merge(part.keys) { $1 }
      value.copies.merge(part.copies) { $1 }
    }
    return inUse == nil && value.keys.isEmpty ? nil : value
  }

  func set(_ name: String, in session: DesktopSession) throws { try inUse?.set(name, in: session) }

  func restore(_ value: RoleValue, in session: DesktopSession) throws {
    for (setting, present) in try parts(in: session) {
      var saved = value
      saved.keys = value.keys.filter { present.keys[$0.key] != nil }
      saved.name = saved.keys.values.first ?? ""
      if saved.keys != present.keys { try setting.restore(saved, in: session) }
    }
  }

  private func parts(in session: DesktopSession) throws -> [(any StoredName, RoleValue)] {
    let hasXfwm = session.environment.path(of: "xfwm4") != nil
    let settings: [any StoredName] = hasXfwm ? [OpenboxTheme(), Xfce.frames] : [OpenboxTheme()]
    return try settings.compactMap { setting in try setting.read(in: session).map { (setting, $0) }
    }
  }
}

/// LXQt stores the colours themselves, and no name.
private struct Palette: StoredName {
  static let group = "Palette"
  static let window = "window_color"
  private static let part = FilePart(LXQt.file) { $0.group == group }
  /// Where a KDE colour scheme has each, so that one configured name serves the desktop and its apps.
  private static let ofKDE = [
    window: ("Window", "BackgroundNormal"), "window_text_color": ("Window", "ForegroundNormal"),
    "base_color": ("View", "BackgroundNormal"), "text_color": ("View", "ForegroundNormal"),
    "link_color": ("View", "ForegroundLink"), "link_visited_color": ("View", "ForegroundVisited"),
    "highlight_color": ("Selection", "BackgroundNormal"),
    "highlighted_text_color": ("Selection", "ForegroundNormal"),
    "tooltip_base_color": ("Tooltip", "BackgroundNormal"),
    "tooltip_text_color": ("Tooltip", "ForegroundNormal"),
  ]

  static func side(of window: String?) -> Scheme? {
    window.flatMap(RGB.init(inTheme:))?.side
  }

  func read(in session: DesktopSession) throws -> RoleValue? {
    let keys = try Self.part.read(in: session)
    let color = Key(file: LXQt.file, group: Self.group, name: Self.window).value(
      in: session.folders)
    let themes = LXQt(session: session).themes
    let names = keys.isEmpty ? [] : ["Dark", "Light"] + themes.names(.colors)
    return RoleValue(
      name: names.first { lines(of: $0, themes) == keys } ?? color ?? "", keys: keys,
      scheme: Self.side(of: color) == .dark ? .dark : .noPreference)
  }

  func set(_ name: String, in session: DesktopSession) throws {
    let lines = lines(of: name, LXQt(session: session).themes)
    guard !lines.isEmpty else {
      throw InputError("no palette \(name.quoted) is installed; the package lxqt-themes has some")
    }
    try Self.part.restore(lines, in: session)
  }

  func restore(_ value: RoleValue, in session: DesktopSession) throws {
    try Self.part.restore(value.keys, in: session)
  }

  private func lines(of name: String, _ themes: Themes) -> [String: String] {
    guard let file = themes.path(of: name, .colors).flatMap(KeyFile.init(path:)) else { return [:] }
    var colors = Self.ofKDE.compactMapValues { group, key in
      file["Colors:" + group, key].flatMap(RGB.init(inTheme:))?.hex
    }
    for entry in file.entries where entry.group == Self.group { colors[entry.key] = entry.value }
    return Dictionary(colors.flatMap { Self.part.line(Self.group, $0, $1) }) { $1 }
  }
}

/// The file manager draws it, and reads its file only as it starts.
private struct Wallpaper: StoredName {
  private static let key = Key(
    file: "pcmanfm-qt/lxqt/settings.conf", group: "Desktop", name: "Wallpaper")
  private static let fileManager = Endpoint(
    name: "org.pcmanfm.PCManFM", path: "/Application", interface: "org.pcmanfm.Application")

  func read(in session: DesktopSession) throws -> RoleValue? { try Self.key.read(in: session) }

  func set(_ path: String, in session: DesktopSession) throws {
    guard let bus = session.bus, session.isRunning(Self.fileManager.name) else {
      return try Self.key.set(path, in: session)
    }
    // It answers only once it has repainted, and has flushed two files. The second is the picture's mode.
    try bus.wait(
      Self.fileManager, "setWallpaper", [.string(path), .string("")],
      timeout: DesktopSession.patience)
    try session.wait { try read(in: session)?.name == path }
  }

  func restore(_ value: RoleValue, in session: DesktopSession) throws {
    // The file's line is put back in any case.
    if Files.exists(value.name) { try? set(value.name, in: session) }
    try Self.key.restore(value, in: session)
  }
}
