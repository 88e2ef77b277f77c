import DBus
import Linux

/// Follows whether some properties of an object have given values, as a night light's do while it is on.
final class PropertyCondition {
  /// Nil while there is no such object.
  private(set) var holds: Bool?

  private let connection: Connection
  private let object: Endpoint
  private let wanted: [String: Bool]
  private let onChange: () -> Void
  private var changes: Subscription?
  private var owner: NameOwner?

  init(
    _ wanted: [String: Bool], at object: Endpoint, on connection: Connection, starting: Bool,
    onChange: @escaping () -> Void
  ) {
    self.connection = connection
    self.object = object
    self.wanted = wanted
    self.onChange = onChange
    changes = connection.subscribe(
      object.properties, "PropertiesChanged", filter: ("arg0", object.interface.description)
    ) {
      [unowned self] sender, arguments in
      // A night light also announces each step of its temperature.
      let names = arguments.dropFirst().flatMap {
        $0.pairs.map(\.key) + $0.elements.compactMap(\.string)
      }
      if sender == owner?.current, names.contains(where: wanted.keys.contains) {
        read(from: sender)
      }
    }
    owner = NameOwner(of: object.name, on: connection, starting: starting) { [weak self] owner in
      if let owner { self?.read(from: owner) } else { self?.update(nil) }
    }
  }

  private func read(from owner: BusName) {
    connection.call(object.at(owner).properties, "GetAll", [.string(object.interface.description)])
    { [weak self, wanted] reply in
      let values = (try? reply.get())?.first
      let isThere = wanted.keys.allSatisfy { values?[$0]?.bool != nil }
      self?.update(isThere ? wanted.allSatisfy { values?[$0.key]?.bool == $0.value } : nil)
    }
  }

  private func update(_ new: Bool?) {
    guard new != holds else { return }
    holds = new
    onChange()
  }
}
