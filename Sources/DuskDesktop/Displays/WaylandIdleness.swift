import Linux

/// Asks a compositor to say when the user has paused, by `ext-idle-notify-v1`.
final class WaylandIdleness {
  /// The ids that this gives its objects.
  private enum Object: UInt32 {
    case display = 1
    case registry, roundTrip, seat, notifier, notification
  }

  private static let interfaces: KeyValuePairs<String, Object> = [
    "wl_seat": .seat, "ext_idle_notifier_v1": .notifier,
  ]

  private let socket: Socket
  private let loop = EventLoop()
  private var unread: [UInt8] = []

  init(_ environment: Environment) throws {
    socket = try Socket(
      connectingTo: Folders(environment).waylandSocket(environment["WAYLAND_DISPLAY"] ?? ""))
    try send(.display, 1, words(Object.registry.rawValue))
    try send(.display, 0, words(Object.roundTrip.rawValue))
    var globals: [String: [UInt8]] = [:]
    while case (let object, let body) = try nextEvent(), object != .roundTrip {
      // Its number, its interface and its version.
      globals[String(bytes: body.dropFirst(8).prefix { $0 != 0 })] = body.dropLast(4)
    }
    for (interface, object) in Self.interfaces {
      guard let global = globals[interface] else {
        throw InputError("this compositor lacks \(interface)")
      }
      try send(.registry, 0, global + words(1, object.rawValue))
    }
  }

  func wait(for pause: Duration) throws {
    let milliseconds = UInt32(clamping: Int(pause / .milliseconds(1)))
    try send(.notifier, 1, words(Object.notification.rawValue, milliseconds, Object.seat.rawValue))
    while try nextEvent().object != .notification {}
  }

  private func words(_ numbers: UInt32...) -> [UInt8] { numbers.withUnsafeBytes(Array.init) }

  private func send(_ object: Object, _ request: UInt32, _ body: [UInt8]) throws {
    _ = try socket.send(
      (words(object.rawValue, UInt32(8 + body.count) << 16 | request) + body)[...])
  }

  private func nextEvent() throws -> (object: Object?, body: [UInt8]) {
    func word(_ index: Int) -> UInt32 {
      unread.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: 4 * index, as: UInt32.self) }
    }
    while unread.count < 8 || unread.count < word(1) >> 16 {
      var isReadable = false
      withExtendedLifetime(loop.watch(socket.descriptor.number) { _ in isReadable = true }) {
        loop.run { isReadable }
      }
      var buffer = [UInt8](repeating: 0, count: 4096)
      let count = try socket.receive(into: &buffer).count
      guard count > 0 else { throw InputError("the compositor has closed the connection") }
      unread += buffer[..<count]
    }
    let size = max(Int(word(1) >> 16), 8)
    defer { unread.removeFirst(size) }
    return (Object(rawValue: word(0)), Array(unread[8..<size]))
  }
}

extension Folders {
  /// `display` is as in WAYLAND_DISPLAY.
  package func waylandSocket(_ display: String) -> String {
    display.hasPrefix("/") ? display : "\(runtime ?? "")/\(display)"
  }
}
