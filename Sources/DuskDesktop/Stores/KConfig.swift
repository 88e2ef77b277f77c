import DBus
import Linux

// KDE's settings: files in layers, and signals that have running programs read them again.

/// KGlobalSettings' numbers.
enum GlobalChange: Int32 {
  case palette = 0
  case font, style
  case cursor = 5
}

extension DesktopSession {
  func announce(_ changes: GlobalChange...) {
    for change in changes { emit("KGlobalSettings", "notifyChange", change.rawValue, 0) }
  }

  /// As KConfig does it.
  func announce(_ keys: [SettingsFile.Key], in file: String) {
    guard !keys.isEmpty else { return }
    let groups = Dictionary(grouping: keys) { $0.group.escaping(["]": "", "[": "\u{1d}"]) }
    let names = groups.map { group, keys in
      (group, Value.array(of: "ay", keys.map { .array(of: "y", $0.name.utf8.map(Value.byte)) }))
    }
    emit(at: file, "kconfig.notify", "ConfigChanged", [.dictionary(of: "aay", names)])
  }

  func emit(_ object: String, _ member: MemberName, _ numbers: Int32...) {
    emit(at: object, object, member, numbers.map(Value.int32))
  }

  private func emit(at object: String, _ interface: String, _ member: MemberName, _ values: [Value])
  {
    let source = Endpoint(
      name: Endpoint.bus.name, path: ObjectPath(stringLiteral: "/" + object),
      interface: InterfaceName(stringLiteral: "org.kde." + interface))
    bus?.emit(source, member, values)
    // The answer shows that the signal has left.
    _ = try? bus?.wait(.bus, "GetId")
  }
}

extension Themes {
  /// The name of the colour scheme that KDE's apps have now, on any desktop.
  package var presentColors: String {
    folders.kdeSetting("General", "ColorScheme") ?? Self.stockColors(.light)
  }
}

extension Folders {
  var globalTheme: String { kdeSetting("KDE", "LookAndFeelPackage") ?? "org.kde.breeze.desktop" }

  func kdeSetting(_ group: String, _ key: String, in file: String = "kdeglobals") -> String? {
    // The defaults of the global theme are in a folder of their own.
    ([config, config + "/kdedefaults"] + allConfig.dropFirst()).lazy
      .compactMap { try? Files.read("\($0)/\(file)") }
      .compactMap { KeyFile($0, keeping: [key])[group, key] }.first { !$0.isEmpty }
  }
}
