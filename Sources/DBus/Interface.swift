import Linux

/// The table of an exported interface. It drives both dispatch and introspection.
package final class Interface {
  /// Argument names, with their signatures.
  package typealias Arguments = KeyValuePairs<String, String>

  package final class Method {
    let name: MemberName
    let inputs: Arguments
    let outputs: Arguments
    let signature: String
    let handler: (Invocation, [Value]) throws -> Void

    /// The handler gets arguments that match `inputs`. It throws, or answers now or later. An
    /// error that is not the bus's counts as one in the arguments.
    package init(
      _ name: MemberName, in inputs: Arguments = [:], out outputs: Arguments = [:],
      handler: @escaping (Invocation, [Value]) throws -> Void
    ) {
      self.name = name
      self.inputs = inputs
      self.outputs = outputs
      self.handler = handler
      signature = inputs.map(\.value).joined()
    }
  }

  package final class Property {
    let name: String
    let signature: String
    let isConstant: Bool
    let get: (Invocation) -> Value
    let set: ((Invocation, Value) throws -> Void)?

    /// `set` gets a value of the right type, and answers as a method does.
    package init(
      _ name: String, _ signature: String, get: @escaping (Invocation) -> Value,
      set: ((Invocation, Value) throws -> Void)? = nil
    ) {
      self.name = name
      self.signature = signature
      self.get = get
      self.set = set
      isConstant = false
    }

    package init(_ name: String, constant: Value) {
      self.name = name
      signature = constant.signature
      get = { _ in constant }
      set = nil
      isConstant = true
    }
  }

  let name: InterfaceName
  let methods: [Method]
  let properties: [Property]
  let signals: KeyValuePairs<MemberName, Arguments>
  let admitRead: (Invocation, _ read: @escaping () -> Void) -> Void

  /// `admitRead` may put off a read of the properties until they have values.
  package init(
    _ name: InterfaceName, methods: [Method] = [], properties: [Property] = [],
    signals: KeyValuePairs<MemberName, Arguments> = [:],
    admitRead: @escaping (Invocation, _ read: @escaping () -> Void) -> Void = { $1() }
  ) {
    self.name = name
    self.methods = methods
    self.properties = properties
    self.signals = signals
    self.admitRead = admitRead
  }
}

/// What it takes to answer a call. It does not keep the message, which may be huge.
package struct Invocation {
  package let sender: BusName
  package let serial: UInt32
  private let expectsReply: Bool
  private weak var connection: Connection?

  init(of message: Message, from sender: BusName, on connection: Connection) {
    self.sender = sender
    self.connection = connection
    serial = message.serial
    expectsReply = message.expectsReply
  }

  package func reply(_ values: Value...) { answer(.success(values)) }
  package func fail(_ error: BusError) { answer(.failure(error)) }

  package func answer(_ reply: Reply) {
    guard expectsReply else { return }
    do {
      try connection?.send(.reply(reply, to: serial, of: sender))
    } catch {
      Log.debug("cannot answer \(sender): \(error)")
      try? connection?.send(.reply(.failure(error), to: serial, of: sender))
    }
  }
}
