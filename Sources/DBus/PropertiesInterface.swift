extension Interface {
  static func properties(of object: @escaping () -> [Interface]) -> Interface {
    func find(_ arguments: [Value]) throws -> (Interface, Property) {
      let (interfaceName, name) = (arguments[0].string ?? "", arguments[1].string)
      for interface in object() where interface.isNamed(interfaceName) {
        if let found = interface.properties.first(where: { $0.name == name }) {
          return (interface, found)
        }
      }
      let interfaces = try object().named(interfaceName)
      throw BusError.unknown(
        .unknownProperty, "property", name, interfaces.flatMap(\.properties).map(\.name))
    }

    func get(_ call: Invocation, _ arguments: [Value]) throws {
      let (interface, property) = try find(arguments)
      interface.admitRead(call) { call.reply(.variant(property.get(call))) }
    }

    func getAll(_ call: Invocation, _ arguments: [Value]) throws {
      let interfaces = try object().named(arguments[0].string ?? "")
      let read = {
        call.reply(.variants(interfaces.flatMap(\.properties).map { ($0.name, $0.get(call)) }))
      }
      guard let owner = interfaces.first(where: { !$0.properties.isEmpty }) else { return read() }
      owner.admitRead(call, read)
    }

    func set(_ call: Invocation, _ arguments: [Value]) throws {
      let (_, property) = try find(arguments)
      guard let set = property.set else {
        throw BusError(.propertyReadOnly, "The property \(property.name) is read-only")
      }
      guard case .variant(let value) = arguments[2], value.signature == property.signature else {
        throw BusError(
          .invalidArguments, "\(property.name) takes a value of type '\(property.signature)'")
      }
      try set(call, value)
    }

    return Interface(
      .properties,
      methods: [
        Method(
          "Get", in: ["interface_name": "s", "property_name": "s"], out: ["value": "v"],
          handler: get),
        Method(
          "GetAll", in: ["interface_name": "s"], out: ["properties": "a{sv}"], handler: getAll),
        Method(
          "Set", in: ["interface_name": "s", "property_name": "s", "value": "v"], handler: set),
      ],
      signals: [
        "PropertiesChanged": [
          "interface_name": "s", "changed_properties": "a{sv}", "invalidated_properties": "as",
        ]
      ])
  }
}

extension Connection {
  package func emitPropertiesChanged(_ source: Endpoint, _ changed: [(String, Value)]) {
    emit(
      source.properties, "PropertiesChanged",
      [.string(source.interface.description), .variants(changed), .strings([])])
  }
}
