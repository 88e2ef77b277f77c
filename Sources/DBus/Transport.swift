import CDBus
import CLinux
import Linux

/// A libdbus connection whose socket is driven by an event loop, and never blocks.
final class Transport {
  /// While more than this waits to be sent, nothing is read, so that a stalled bus cannot make
  /// the queue of replies grow.
  private static let outgoingLimit = 1 << 20

  /// libdbus calls back while we are being destroyed.
  private final class BackReference {
    weak var transport: Transport?
  }

  var onMessage: (Message) -> Void = { _ in }
  var onClose: () -> Void = {}

  private let connection: OpaquePointer
  private let loop: EventLoop
  private let backReference = BackReference()
  private var watches: [(native: OpaquePointer, watch: EventLoop.Watch)] = []
  private var isCongested = false
  private var isOpen = true

  init(address: String, loop: EventLoop) throws(BusError) {
    var error = DBusError()
    dbus_error_init(&error)
    defer { dbus_error_free(&error) }
    guard let connection = dbus_connection_open_private(address, &error) else {
      throw BusError(.noServer, error.message.map { String(cString: $0) } ?? "No reason given")
    }
    self.connection = connection
    self.loop = loop
    backReference.transport = self
    dbus_connection_set_exit_on_disconnect(connection, 0)
    // dbus-broker forwards this many, and libdbus would hang up on more than 16.
    dbus_connection_set_max_message_unix_fds(connection, Int(linux_max_descriptors))
    dbus_connection_set_max_received_unix_fds(connection, 4 * Int(linux_max_descriptors))
    dbus_connection_set_watch_functions(
      connection,
      { native, context in
        Transport.from(context)?.add(native)
        return 1
      },
      { native, context in Transport.from(context)?.remove(native) },
      { _, context in Transport.from(context)?.updateWatches() },
      Unmanaged.passUnretained(backReference).toOpaque(), nil)
  }

  deinit {
    dbus_connection_set_watch_functions(connection, nil, nil, nil, nil, nil)
    dbus_connection_close(connection)
    dbus_connection_unref(connection)
  }

  var hasUnsentMessages: Bool { isOpen && dbus_connection_has_messages_to_send(connection) != 0 }

  /// Returns the message's serial.
  func send(_ message: Message) throws(BusError) -> UInt32 {
    guard isOpen else { throw .closed }
    var serial: UInt32 = 0
    guard dbus_connection_send(connection, message.pointer, &serial) != 0 else {
      throw .outOfMemory
    }
    updateCongestion()
    return serial
  }

  func close() { dbus_connection_close(connection) }

  private static func from(_ context: UnsafeMutableRawPointer?) -> Transport? {
    context.map { Unmanaged<BackReference>.fromOpaque($0).takeUnretainedValue() }?.transport
  }

  private func add(_ native: OpaquePointer?) {
    guard let native else { return }
    let watch = loop.watch(dbus_watch_get_unix_fd(native), for: []) { [weak self] events in
      // A handler may release the connection, which must not end in the middle of a delivery.
      guard let self else { return }
      handle(native, events)
    }
    watches.append((native, watch))
    updateWatches()
  }

  private func remove(_ native: OpaquePointer?) {
    guard let index = watches.firstIndex(where: { $0.native == native }) else { return }
    watches.remove(at: index)
    // A hang-up can be met while sending, and then no descriptor is left to announce it.
    if watches.isEmpty { loop.later { [weak self] in self?.deliver() } }
  }

  private func updateWatches() {
    for (native, watch) in watches {
      let flags = dbus_watch_get_enabled(native) != 0 ? dbus_watch_get_flags(native) : 0
      watch.events = []
      if flags & DBUS_WATCH_READABLE.rawValue != 0 && !isCongested { watch.events = .readable }
      if flags & DBUS_WATCH_WRITABLE.rawValue != 0 { watch.events.insert(.writable) }
    }
  }

  private func updateCongestion() {
    let isOverLimit = dbus_connection_get_outgoing_size(connection) > Self.outgoingLimit
    guard isOverLimit != isCongested else { return }
    isCongested = isOverLimit
    updateWatches()
  }

  private func handle(_ native: OpaquePointer, _ events: EventLoop.Events) {
    var flags: UInt32 = 0
    if events.contains(.readable) { flags |= DBUS_WATCH_READABLE.rawValue }
    if events.contains(.writable) { flags |= DBUS_WATCH_WRITABLE.rawValue }
    if events.contains(.hangUp) { flags |= DBUS_WATCH_HANGUP.rawValue }
    if !events.isDisjoint(with: .error) { flags |= DBUS_WATCH_ERROR.rawValue }
    dbus_watch_handle(native, flags)
    if isCongested { updateCongestion() }
    deliver()
  }

  /// Hands over every message that libdbus has queued; its socket will not announce them again.
  private func deliver() {
    while !isCongested || watches.isEmpty, let pointer = dbus_connection_pop_message(connection) {
      onMessage(Message(owning: pointer))
    }
    if isOpen && watches.isEmpty {
      isOpen = false
      onClose()
    }
  }
}

extension BusError {
  static let closed = BusError(.disconnected, "The connection to the bus has closed")
}
