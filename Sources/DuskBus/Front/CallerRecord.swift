import DBus

/// What the front has seen of one connection.
package struct CallerRecord: Sendable {
  package var asked: Set<Setting> = []
  package var predatesFront = false
  /// The `color-scheme` that it has.
  package var told: UInt32?

  package static let settings: Set<Setting> = [.colorScheme, .gtkTheme, .iconTheme, .paint]

  package init() {}

  package init(_ value: Value) {
    let keys = value["Asked"]?.elements ?? []
    asked = Self.settings.filter { keys.contains(.string($0.key)) }
    predatesFront = value["PredatesFront"]?.bool == true
    told = value["Told"]?.uint32
  }

  /// An `a{sv}`.
  package var value: Value {
    .variants(
      [("Asked", .strings(asked.map(\.key))), ("PredatesFront", .bool(predatesFront))]
        + (told.map { [("Told", .uint32($0))] } ?? []))
  }
}
