import Linux

/// Tracks which connection owns a well-known name, until released.
package final class NameOwner {
  package private(set) var current: BusName?
  private var isKnown = false
  private var subscription: Subscription?
  private let onChange: (BusName?) -> Void

  /// `onChange` runs once the first answer is in, and after that for each change. With `starting`,
  /// a name that is absent at first is activated, once; its absence is reported if that fails.
  package init(
    of name: BusName, on connection: Connection, starting: Bool = false,
    onChange: @escaping (BusName?) -> Void
  ) {
    self.onChange = onChange
    subscription = connection.onOwnerChange(filter: ("arg0", name.description)) {
      [weak self] changed, owner in
      if changed == name.description { self?.update(owner) }
    }
    let argument = Value.string(name.description)
    connection.call(.bus, "GetNameOwner", [argument]) { [weak self, weak connection] reply in
      guard let self else { return }
      let owner = (try? reply.get())?.first?.busName
      guard owner == nil, starting, !isKnown, let connection else { return update(owner) }
      connection.start(name) { [weak self] in self?.update(self?.current) }
    }
  }

  private func update(_ owner: BusName?) {
    guard !isKnown || owner != current else { return }
    isKnown = true
    current = owner
    onChange(owner)
  }
}

extension Connection {
  /// Waits for the answer, so it is for commands only. Nil if the bus does not say.
  package func hasOwner(_ name: String, timeout: Duration = defaultTimeout) -> Bool? {
    (try? wait(.bus, "NameHasOwner", [.string(name)], timeout: timeout)).map { $0 == [.bool(true)] }
  }

  /// Waits for the answer, so it is for commands only.
  package func processID(of name: BusName) -> Int32? {
    let reply = try? wait(.bus, "GetConnectionUnixProcessID", [.string(name.description)])
    return reply?.first?.uint32.flatMap(Int32.init(exactly:)).flatMap { $0 > 0 ? $0 : nil }
  }

  /// Nil if there is no such object, so a busy peer gets the usual time. For commands only.
  package func property(_ name: String, of object: Endpoint) -> Value? {
    let property: [Value] = [.string(object.interface.description), .string(name)]
    return try? wait(object.properties, "Get", property, autoStart: false).first?.unwrapped
  }

  /// Asks the bus to activate `name`. Success shows as a change of owner.
  package func start(_ name: BusName, onFailure: @escaping () -> Void = {}) {
    call(.bus, "StartServiceByName", [.string(name.description), .uint32(0)]) { reply in
      if case .failure = reply { onFailure() }
    }
  }

  /// The same, or joins a start that is under way. It waits, so it is for commands only.
  package func awaitStart(of name: BusName, timeout: Duration = defaultTimeout) throws(BusError) {
    try wait(.bus, "StartServiceByName", [.string(name.description), .uint32(0)], timeout: timeout)
  }

  /// The handler also hears of names that other subscriptions asked for.
  package func onOwnerChange(
    filter: (key: String, value: String)?, handler: @escaping (_ name: String, BusName?) -> Void
  ) -> Subscription {
    subscribe(.bus, "NameOwnerChanged", filter: filter) { sender, arguments in
      guard sender == Endpoint.bus.name, arguments.count == 3, let name = arguments[0].string
      else { return }
      handler(name, arguments[2].busName)
    }
  }
}
