import CDBus

/// One D-Bus message.
package final class Message {
  package enum Kind: Int32, Sendable {
    case call = 1
    case reply, error, signal
  }

  let pointer: OpaquePointer

  init(owning pointer: OpaquePointer) { self.pointer = pointer }

  deinit { dbus_message_unref(pointer) }

  private convenience init(_ pointer: OpaquePointer?, _ arguments: [Value]) throws(BusError) {
    guard let pointer else { throw .outOfMemory }
    self.init(owning: pointer)
    try Encoder.append(arguments, to: pointer)
  }

  package static func call(_ target: Endpoint, _ member: MemberName, _ arguments: [Value])
    throws(BusError) -> Message
  {
    try Message(
      dbus_message_new_method_call(
        target.name.description, target.path.description, target.interface.description,
        member.description), arguments)
  }

  /// A signal from the path and interface of `source`; without a destination, a broadcast.
  package static func signal(
    _ source: Endpoint, _ member: MemberName, _ arguments: [Value], to destination: BusName? = nil
  ) throws(BusError) -> Message {
    let message = try Message(
      dbus_message_new_signal(
        source.path.description, source.interface.description, member.description), arguments)
    message.destination = destination
    return message
  }

  package static func reply(_ reply: Reply, to serial: UInt32, of caller: BusName?)
    throws(BusError) -> Message
  {
    guard serial != 0 else { throw BusError(.invalidArguments, "A call has no serial") }
    let message: Message
    switch reply {
    case .success(let values):
      message = try Message(dbus_message_new(Kind.reply.rawValue), values)
    case .failure(let error):
      message = try Message(dbus_message_new(Kind.error.rawValue), [.string(error.message)])
      dbus_message_set_error_name(message.pointer, error.name.description)
    }
    dbus_message_set_no_reply(message.pointer, 1)
    dbus_message_set_reply_serial(message.pointer, serial)
    message.destination = caller
    return message
  }

  package var kind: Kind? { Kind(rawValue: dbus_message_get_type(pointer)) }
  package var serial: UInt32 { dbus_message_get_serial(pointer) }
  package var replySerial: UInt32 { dbus_message_get_reply_serial(pointer) }
  package var sender: BusName? { BusName(trusted: dbus_message_get_sender(pointer)) }
  package var path: ObjectPath? { ObjectPath(trusted: dbus_message_get_path(pointer)) }
  package var member: MemberName? { MemberName(trusted: dbus_message_get_member(pointer)) }
  package var signature: String { String(cString: dbus_message_get_signature(pointer)) }
  package var expectsReply: Bool { dbus_message_get_no_reply(pointer) == 0 }

  /// It can be set until the message is sent.
  package var destination: BusName? {
    get { BusName(trusted: dbus_message_get_destination(pointer)) }
    set { dbus_message_set_destination(pointer, newValue?.description) }
  }

  package var interface: InterfaceName? {
    InterfaceName(trusted: dbus_message_get_interface(pointer))
  }

  /// Fails rather than use more than `budget` bytes.
  package func arguments(budget: Int = 4 << 20) throws(BusError) -> [Value] {
    var iterator = DBusMessageIter()
    guard dbus_message_iter_init(pointer, &iterator) != 0 else { return [] }
    var decoder = Decoder(budget: budget)
    return try decoder.values(&iterator)
  }

  /// libdbus frees its pool of list links when the last link is released. With no connection open,
  /// that happens several times for every message. This leaks a parsed address to keep the pool.
  package static func keepPoolForGood() {
    var entries: UnsafeMutablePointer<OpaquePointer?>?
    var count: Int32 = 0
    dbus_parse_address("unix:path=/", &entries, &count, nil)
  }

  /// Reads one whole message in wire format, in either byte order. Nil if it is invalid.
  package convenience init?(wire bytes: [UInt8]) {
    let pointer = bytes.withUnsafeBytes {
      dbus_message_demarshal($0.bindMemory(to: CChar.self).baseAddress, Int32($0.count), nil)
    }
    guard let pointer else { return nil }
    self.init(owning: pointer)
  }

  /// The message in wire format. It must not have been sent.
  package func wire(from sender: BusName?, serial: UInt32) -> [UInt8]? {
    dbus_message_set_serial(pointer, max(serial, 1))
    if let sender { dbus_message_set_sender(pointer, sender.description) }
    var bytes: UnsafeMutablePointer<CChar>?
    var count: Int32 = 0
    guard dbus_message_marshal(pointer, &bytes, &count) != 0 else { return nil }
    defer { dbus_free(bytes) }
    return Array(UnsafeRawBufferPointer(start: bytes, count: Int(count)))
  }

  /// The content of a reply or an error.
  package var result: Reply {
    let body = Result { () throws(BusError) in try arguments() }
    guard kind == .error else { return body }
    let name = ErrorName(trusted: dbus_message_get_error_name(pointer)) ?? .failed
    return .failure(BusError(name, (try? body.get())?.first?.string ?? ""))
  }
}
