import DuskCore
import Linux

// Its keys are lines in a file of the user's, which duskd reads and never writes.
extension Compositor {
  package func bindings(around candidates: [Chord]) throws -> [KeyBinding] {
    try keysAndActions().compactMap { key, action in
      guard !["#", "//", "bindcode"].contains(where: key.hasPrefix) else { return nil }
      let shortcut = Shortcut(doneBy: action)
      return Chord(key).map { KeyBinding($0, for: shortcut, isOurs: shortcut != nil) }
    }
  }

  package func bind(_ keys: [Shortcut: Chord]) {}
  package func removeControls() {}

  package func edit(for keys: [(Shortcut, Chord)]) -> (place: String, lines: [String])? {
    guard let kind else { return ("", []) }
    let isLua = kind == .hyprland && hasLua
    let lines = keys.map { shortcut, chord in
      let command = shortcut.command()
      func spelt(_ others: [Chord.Modifier: String], _ separator: String) -> String {
        (chord.names(others) + [chord.keysym]).joined(separator: separator)
      }
      switch kind {
      case .sway, .i3:
        return
          "bindsym \(spelt([.super: "Mod4", .alt: "Mod1"], "+")) exec --no-startup-id \(command)"
      case .hyprland where isLua:
        // Only the description tells us later what a key does.
        let key = spelt([:], " + ").uppercased()
        return
          #"hl.bind("\#(key)", hl.dsp.exec_cmd("\#(command)"), { description = "\#(command)" })"#
      case .hyprland:
        let modifiers = chord.names([:]).joined(separator: " ").uppercased()
        return "bind = \(modifiers), \(chord.key), exec, \(command)"
      case .niri:
        return "\(chord) { spawn \(command.words.map { "\"\($0)\"" }.joined(separator: " ")); }"
      case .labwc:
        let key = spelt([.super: "W", .ctrl: "C", .alt: "A", .shift: "S"], "-")
        return #"<keybind key="\#(key)"><action name="Execute" command="\#(command)" /></keybind>"#
      }
    }
    let (own, isNew) = (ownFile, !Files.exists(ownFile))
    switch kind {
    case .hyprland:
      return (own + (isLua ? ".lua" : ".conf"), lines)
    case .niri:
      return (own + " (binds)", lines)
    case .sway, .i3:
      let loaded = loadedFile
      if Files.isOwn(loaded) { return (loaded, lines) }
      // A new file of the user's hides the system's.
      return (own, (isNew ? ["include " + (Files.canonicalPath(loaded) ?? loaded)] : []) + lines)
    case .labwc:
      // Its own keys go once the file has any.
      let all = ((try? keysAndActions())?.isEmpty == true ? ["<default />"] : []) + lines
      return isNew
        ? (own, ["<labwc_config><keyboard>"] + all + ["</keyboard></labwc_config>"])
        : (own + " (<keyboard>)", all)
    }
  }

  /// Where the user's is, or would be. Hyprland's has one of two endings.
  private var ownFile: String {
    let names: [Kind?: String] = [
      .hyprland: "hypr/hyprland", .niri: "niri/config.kdl", .sway: "sway/config", .i3: "i3/config",
      .labwc: "labwc/rc.xml",
    ]
    return "\(session.folders.config)/\(names[kind] ?? "")"
  }

  private var loadedFile: String {
    let version = try? json(kind == .i3 ? "i3-msg" : "swaymsg", "--raw", "-t", "get_version")
    return version?["loaded_config_file_name"].string ?? ownFile
  }

  private var hasLua: Bool {
    (try? session.run(["hyprctl", "eval", "return"], in: session.display))?.trimmed == "ok"
  }

  private func keysAndActions() throws -> [(key: String, action: String)] {
    switch kind {
    case .hyprland:
      let bits = [1: "Shift", 4: "Ctrl", 8: "Alt", 64: "Super"]
      return try json("hyprctl", "-j", "binds").items.map { bind in
        let names = bits.filter { bind["modmask"].number & $0.key != 0 }.map(\.value)
        return (
          (names + [bind["key"].string ?? ""]).joined(separator: "+"),
          (bind["arg"].string ?? "") + (bind["description"].string ?? "")
        )
      }
    case .sway, .i3:
      return SwayConfiguration(path: loadedFile, home: session.folders.home).keysAndActions
    case .niri:
      return (Files.text(ownFile) ?? "").parts("\n").compactMap { line in
        line.words.first.map { ($0, line) }
      }
    case .labwc:
      let bytes = (try? Files.read(ownFile)) ?? []
      return Markup(bytes).elements.compactMap { element in
        element.attributes["key"].map { ($0, String(bytes: bytes[element.contents])) }
      }
    case nil:
      return []
    }
  }
}
