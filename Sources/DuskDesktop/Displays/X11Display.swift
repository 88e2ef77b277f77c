import Glibc
import Linux

/// The two questions that duskd has for an X server. libxcb connects and logs in. It is loaded only
/// here, so that nothing else pays for it.
final class X11Display {
  private typealias Connect =
    @convention(c) (UnsafePointer<CChar>, UnsafeMutablePointer<Int32>?) -> OpaquePointer
  private typealias Status = @convention(c) (OpaquePointer) -> Int32
  private typealias Setup = @convention(c) (OpaquePointer) -> UnsafeRawPointer
  private typealias Send =
    @convention(c) (OpaquePointer, Int32, UnsafeMutablePointer<iovec>, UnsafeRawPointer) -> UInt32
  private typealias Receive =
    @convention(c) (OpaquePointer, UInt32, OpaquePointer?) -> UnsafeMutableRawPointer?

  /// `xcb_protocol_request_t`.
  private struct RequestKind {
    let parts = 1
    let `extension`: UnsafeRawPointer? = nil
    let opcode: UInt8
    let hasNoReply: UInt8 = 0
  }

  private enum Opcode: UInt8 {
    case internAtom = 16
    case getProperty = 20
    case queryExtension = 98
  }

  private let connection: OpaquePointer
  private let send: Send
  private let receive: Receive
  private let root: UInt32

  init(_ environment: Environment) throws(InputError) {
    guard let name = environment["DISPLAY"] else {
      throw InputError("there is no display; run this in your desktop")
    }
    guard let library = dlopen("libxcb.so.1", RTLD_NOW) else {
      throw InputError("libxcb is not installed")
    }
    func function<Function>(_ name: String, _: Function.Type) -> Function {
      unsafeBitCast(dlsym(library, name), to: Function.self)
    }
    Environment.export("XAUTHORITY", environment["XAUTHORITY"])
    connection = function("xcb_connect", Connect.self)(name, nil)
    guard function("xcb_connection_has_error", Status.self)(connection) == 0 else {
      throw InputError("the display \(name.quoted) cannot be opened; run this in your desktop")
    }
    (send, receive) = (
      function("xcb_send_request", Send.self), function("xcb_wait_for_reply", Receive.self)
    )
    // The first screen follows the vendor's name and the formats of pictures.
    let setup = function("xcb_get_setup", Setup.self)(connection)
    let vendor = (Int(setup.loadUnaligned(fromByteOffset: 24, as: UInt16.self)) + 3) & ~3
    let formats = 8 * Int(setup.load(fromByteOffset: 29, as: UInt8.self))
    root = setup.loadUnaligned(fromByteOffset: 40 + vendor + formats, as: UInt32.self)
  }

  /// The server's word, since a sandbox writes its own idea of its id on its window.
  var focusedProcess: Int32? {
    let (windowType, processIDMask): (UInt32, UInt32) = (33, 2)
    guard let atom = named(.internAtom, "_NET_ACTIVE_WINDOW")?[2],
      let property = ask(Opcode.getProperty.rawValue, [root, atom, windowType, 0, 1]),
      let window = property.dropFirst(8).first, window != 0
    else { return nil }
    let ids = ask(extension: "X-Resource", request: 4, [1, window, processIDMask])
    return ids?.dropFirst(11).first.flatMap(Int32.init(exactly:))
  }

  var idleTime: Duration? {
    ask(extension: "MIT-SCREEN-SAVER", request: 1, [root]).map { .milliseconds($0[4]) }
  }

  private func named(_ opcode: Opcode, _ name: String) -> [UInt32]? {
    let length = withUnsafeBytes(of: UInt16(name.utf8.count), Array.init) + [0, 0]
    return ask(
      opcode.rawValue, bytes: length + name.utf8 + repeatElement(0, count: -name.utf8.count & 3))
  }

  private func ask(extension name: String, request: UInt8, _ words: [UInt32]) -> [UInt32]? {
    guard let reply = named(.queryExtension, name),
      case let bytes = reply.withUnsafeBytes(Array.init), bytes[8] != 0
    else { return nil }
    return ask(bytes[9], request, bytes: words.withUnsafeBytes(Array.init))
  }

  private func ask(_ opcode: UInt8, _ words: [UInt32]) -> [UInt32]? {
    ask(opcode, bytes: words.withUnsafeBytes(Array.init))
  }

  /// A reply has at least eight words. Nil for an error.
  private func ask(_ opcode: UInt8, _ detail: UInt8 = 0, bytes: [UInt8]) -> [UInt32]? {
    var request = [opcode, detail, 0, 0] + bytes
    let number = request.withUnsafeMutableBytes { request in
      // The library uses the two before ours.
      var parts = [iovec(), iovec(), iovec(iov_base: request.baseAddress, iov_len: request.count)]
      return parts.withUnsafeMutableBufferPointer { parts in
        withUnsafePointer(to: RequestKind(opcode: opcode)) { kind in
          parts.baseAddress.map { send(connection, 0, $0 + 2, kind) } ?? 0
        }
      }
    }
    guard let reply = receive(connection, number, nil) else { return nil }
    defer { free(reply) }
    let count = 8 + Int(reply.load(fromByteOffset: 4, as: UInt32.self))
    return Array(
      UnsafeBufferPointer(start: reply.assumingMemoryBound(to: UInt32.self), count: count))
  }
}
