import Linux

/// What waits to be written to one socket.
package struct Outbox {
  /// Above these, the other socket is not read.
  private static let byteLimit = 128 << 10
  private static let descriptorLimit = 256

  /// One write. Descriptors share theirs with no other message, since a receiver may tell their
  /// owner by the bytes that they come with.
  package struct Segment {
    package var bytes: ArraySlice<UInt8>
    package var descriptors: [Descriptor]
  }

  package private(set) var segments: [Segment] = []

  package init() {}

  var isFull: Bool {
    segments.reduce(0) { $0 + $1.bytes.count } >= Self.byteLimit
      || segments.reduce(0) { $0 + $1.descriptors.count } >= Self.descriptorLimit
  }

  mutating func append(_ bytes: ArraySlice<UInt8>, descriptors: [Descriptor] = []) {
    guard !bytes.isEmpty else { return }
    if descriptors.isEmpty, segments.last?.descriptors.isEmpty == true {
      segments[segments.count - 1].bytes.append(contentsOf: bytes)
    } else {
      // A small slice that has to wait must not pin the whole buffer that it was read into.
      let owned = bytes.count < 16 << 10 ? Array(bytes)[...] : bytes
      segments.append(Segment(bytes: owned, descriptors: descriptors))
    }
  }

  /// Writes what the socket will take.
  mutating func flush(to socket: Socket) throws(SystemError) {
    while let first = segments.first {
      do {
        let sent = try socket.send(first.bytes, descriptors: first.descriptors)
        guard sent == first.bytes.count else {
          segments[0] = Segment(bytes: first.bytes.dropFirst(sent), descriptors: [])
          return
        }
        segments.removeFirst()
      } catch {
        if error.wouldBlock { return }
        throw error
      }
    }
  }
}
