import DBus
import DuskCore

/// The values that some callers get in place of the portal's.
package typealias SettingsView = [Setting: Value]

/// Who a caller is, as far as the front needs to know.
package struct CallerIdentity: Equatable, Sendable {
  /// An ordinary program with no override.
  package static let anonymous = CallerIdentity(app: "", kind: "app")

  package let app: String
  /// With its app's mode, this picks the caller's view. The front gives it no other meaning.
  package let kind: String
  /// The same for all connections of one process, and for no other. Empty if it is not known.
  package let process: String

  package init(app: String, kind: String, process: String = "") {
    self.app = app
    self.kind = kind
    self.process = process
  }

  package init?(fields: [Value]) {
    let texts = fields.compactMap(\.string)
    guard texts.count == 3 else { return nil }
    self.init(app: texts[0], kind: texts[1], process: texts[2])
  }

  package var fields: [Value] { [app, kind, process].map(Value.string) }
}

/// What the daemon tells the front. A part that is nil or empty stays as it was.
package struct FrontUpdate: Equatable, Sendable {
  /// By kind of caller, and then by its app's mode. A kind that is missing sees what `anonymous` does.
  package var views: [String: [Mode: SettingsView]]?
  /// The portal's own values, for a caller whose view no longer has the setting.
  package var originals: SettingsView = [:]
  package var appModes: [String: Mode] = [:]
  /// Whether the portal has no Settings interface, so that the front stands in for all of it.
  package var suppliesSettings: Bool?
  package var isActive: Bool?
  /// A caller may now have another id or kind, as when entries have been installed.
  package var identifiesAgain = false
  /// Processes that have been identified, and have since turned out to be something else.
  package var identities: [CallerIdentity] = []
  /// The daemon does not take this front for attached.
  package var invitesToAttach = false

  package init() {}

  package init(_ value: Value) {
    views = value["Views"].map { kinds in
      Self.table(kinds, key: { $0 }) { Self.table($0, key: Mode.init(rawValue:), value: Self.view) }
    }
    originals = value["Originals"].map(Self.view) ?? [:]
    appModes =
      value["AppModes"].map {
        Self.table($0, key: { $0 }) { $0.string.flatMap(Mode.init(rawValue:)) }
      } ?? [:]
    suppliesSettings = value["SuppliesSettings"]?.bool
    isActive = value["Active"]?.bool
    identifiesAgain = value["IdentifyAgain"]?.bool == true
    identities = value["Identities"]?.elements.compactMap { .init(fields: $0.elements) } ?? []
    invitesToAttach = value["AttachAgain"]?.bool == true
  }

  /// An `a{sv}`.
  package var value: Value {
    let kinds = views?.map { kind, modes in
      (kind, Value.dictionary(of: "a(ssv)", modes.map { ($0.rawValue, Self.value(of: $1)) }))
    }
    let modes = appModes.map { ($0, Value.string($1.rawValue)) }
    let processes = identities.map { Value.structure($0.fields) }
    let parts: [(String, Value?)] = [
      ("Views", kinds.map { .dictionary(of: "a{sa(ssv)}", $0) }),
      ("Originals", originals.isEmpty ? nil : Self.value(of: originals)),
      ("AppModes", modes.isEmpty ? nil : .dictionary(of: "s", modes)),
      ("SuppliesSettings", suppliesSettings.map(Value.bool)),
      ("Active", isActive.map(Value.bool)),
      ("IdentifyAgain", identifiesAgain ? .bool(true) : nil),
      ("Identities", processes.isEmpty ? nil : .array(of: "(sss)", processes)),
      ("AttachAgain", invitesToAttach ? .bool(true) : nil),
    ]
    return .variants(parts.compactMap { name, part in part.map { (name, $0) } })
  }

  private static func value(of view: SettingsView) -> Value {
    .array(of: "(ssv)", view.map { .structure($0.arguments(with: $1)) })
  }

  private static func view(_ list: Value) -> SettingsView {
    var view = SettingsView()
    for fields in list.elements.map(\.elements) where fields.count == 3 {
      if let setting = Setting(arguments: fields) { view[setting] = fields[2].unwrapped }
    }
    return view
  }

  private static func table<Key, Element>(
    _ dictionary: Value, key: (String) -> Key?, value: (Value) -> Element?
  ) -> [Key: Element] {
    var table: [Key: Element] = [:]
    for pair in dictionary.pairs {
      if let key = key(pair.key) { table[key] = value(pair.value) }
    }
    return table
  }
}
