import DBus
import Linux

/// One key of the Settings portal.
package struct Setting: Hashable, Sendable {
  package static let colorScheme = Setting("org.freedesktop.appearance", "color-scheme")
  package static let iconTheme = Setting("org.gnome.desktop.interface", "icon-theme")
  package static let gtkTheme = Setting("org.gnome.desktop.interface", "gtk-theme")
  /// What an adapter should paint: an `a{ss}`, which is empty for nothing. See `PaintOrder`.
  package static let paint = Setting(frontsNamespace, "paint")

  private static let frontsNamespace = "local.duskd.Private\(privateVersion)"

  package let namespace: String
  package let key: String

  package init(_ namespace: String, _ key: String) {
    self.namespace = namespace
    self.key = key
  }

  /// From the arguments of `Read`, `ReadOne` or `SettingChanged`.
  package init?(arguments: [Value]) {
    guard arguments.count >= 2, let namespace = arguments[0].string, let key = arguments[1].string
    else { return nil }
    self.init(namespace, key)
  }

  /// Keys seldom repeat, and each read looks a setting up a dozen times.
  package func hash(into hasher: inout Hasher) { hasher.combine(key) }

  /// Only the front has it. It is left out of `ReadAll`, and signalled to those who have read it.
  package var isFrontsOwn: Bool { namespace == Self.frontsNamespace }

  package var arguments: [Value] { [.string(namespace), .string(key)] }

  /// Those of `SettingChanged`.
  package func arguments(with value: Value) -> [Value] { arguments + [.variant(value)] }

  /// Whether `ReadAll` of these patterns includes this setting.
  package func isSelected(by patterns: [Value]) -> Bool {
    patterns.isEmpty
      || patterns.compactMap(\.string).contains { pattern in
        pattern.isEmpty || pattern == namespace
          || pattern.before(suffix: "*").flatMap(namespace.after(prefix:)) != nil
      }
  }
}

extension BusError {
  package static let noSuchSetting = BusError(
    "org.freedesktop.portal.Error.NotFound", "Requested setting not found")
}

extension Value {
  /// A `ReadAll` result with one setting replaced or added. The portal can list a namespace
  /// twice, and toolkits differ on which they take, so each gets the value.
  package func setting(_ setting: Setting, to value: Value) -> Value {
    var groups = pairs
    if !groups.contains(where: { $0.key == setting.namespace }) {
      groups.append((setting.namespace, .variants([])))
    }
    for index in groups.indices where groups[index].key == setting.namespace {
      let others = groups[index].value.pairs.filter { $0.key != setting.key }
      groups[index].value = .dictionary(of: "v", others + [(setting.key, .variant(value))])
    }
    return .dictionary(of: "a{sv}", groups)
  }
}
