import CLinux
import Glibc

/// A Unix socket whose reads and writes never block.
package struct Socket {
  package static let descriptorLimit = Int(linux_max_descriptors)

  package let descriptor: Descriptor

  package init(_ descriptor: Descriptor) { self.descriptor = descriptor }

  /// A path that starts with NUL is in the abstract namespace.
  package init(connectingTo path: String) throws(SystemError) {
    try self.init(path, flags: 0, attempt: "connect to", connect)
  }

  package init(listeningAt path: String) throws(SystemError) {
    try self.init(
      path, flags: SOCK_NONBLOCK.rawValue, attempt: "create the socket", bind)
    try check("protect \(path)") { chmod(path.rawCString, 0o600) }
    try check("listen at \(path)") { listen(descriptor.number, 128) }
  }

  private init(
    _ path: String, flags: UInt32, attempt: String,
    _ attach: (Int32, UnsafePointer<sockaddr>?, socklen_t) -> Int32
  ) throws(SystemError) {
    var address = sockaddr_un()
    address.sun_family = sa_family_t(AF_UNIX)
    guard path.rawBytes.count < MemoryLayout.size(ofValue: address.sun_path) else {
      throw SystemError(ENAMETOOLONG, "\(attempt) \(path)")
    }
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.rawBytes) }
    let length = socklen_t(MemoryLayout<sa_family_t>.size + path.rawBytes.count)
    let type = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue | flags)
    let descriptor = Descriptor(owning: try check("create a socket") { socket(AF_UNIX, type, 0) })
    try check("\(attempt) \(path)") {
      withUnsafeBytes(of: address) {
        attach(descriptor.number, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), length)
      }
    }
    self.descriptor = descriptor
  }

  /// Two that are connected to each other.
  package static func pair() throws(SystemError) -> (Socket, Socket) {
    var numbers: [Int32] = [0, 0]
    let type = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
    try check("create a pair of sockets") { socketpair(AF_UNIX, type, 0, &numbers) }
    return (Socket(Descriptor(owning: numbers[0])), Socket(Descriptor(owning: numbers[1])))
  }

  package func accept() throws(SystemError) -> Socket {
    Socket(Descriptor(owning: try check("accept a connection") { linux_accept(descriptor.number) }))
  }

  /// The process at the other end.
  package func peer() throws(SystemError) -> pid_t {
    try check("identify a peer") { linux_peer_process(descriptor.number) }
  }

  /// A count of 0 is the end of the stream.
  package func receive(into buffer: inout [UInt8]) throws(SystemError) -> (
    count: Int, descriptors: [Descriptor]
  ) {
    var descriptors: [Descriptor] = []
    let count = try check("read a socket") {
      withUnsafeTemporaryAllocation(of: Int32.self, capacity: Self.descriptorLimit) { numbers in
        var received: Int32 = 0
        let count = linux_receive(
          descriptor.number, &buffer, buffer.count, numbers.baseAddress, &received)
        for number in numbers[..<Int(received)] { descriptors.append(Descriptor(owning: number)) }
        return count
      }
    }
    return (count, descriptors)
  }

  /// Returns how many bytes went. The descriptors go with the first of them.
  package func send(_ bytes: ArraySlice<UInt8>, descriptors: [Descriptor] = [])
    throws(SystemError) -> Int
  {
    defer { withExtendedLifetime(descriptors) {} }
    let numbers = descriptors.map(\.number)
    return try check("write a socket") {
      bytes.withUnsafeBytes {
        linux_send(descriptor.number, $0.baseAddress, $0.count, numbers, Int32(numbers.count))
      }
    }
  }

  package func finishSending() { shutdown(descriptor.number, Int32(SHUT_WR)) }
}
