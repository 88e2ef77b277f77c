import Posix

/// One direction of a connection. It finds the message boundaries however the bytes are split,
/// and passes on, as they come, all messages but the few that the filter wants whole.
package struct Stream {
  /// A longer header or message is passed on unread.
  private static let headerLimit = 64 << 10
  private static let messageLimit = 2 << 20
  private static let strayDescriptorLimit = 1024

  private enum Phase {
    /// The start of the current line, as far as it matters.
    case authenticating(line: [UInt8])
    case header
    case holding(total: Int)
    case passing(remaining: Int, descriptors: Int)
    /// This is not D-Bus as we know it. The receiver will judge.
    case opaque
  }

  package var outbox = Outbox()
  /// The start of a message that cannot be passed on until more of it has come.
  package private(set) var held: [UInt8] = []
  private let origin: Side
  private var phase = Phase.authenticating(line: [])
  private var descriptors: [Descriptor] = []

  package init(from origin: Side) { self.origin = origin }

  /// Whether a message of ours could go out now. A held one has not begun to.
  var isBetweenMessages: Bool {
    switch phase {
    case .header, .holding: true
    case .authenticating, .passing, .opaque: false
    }
  }

  /// Whether the peer keeps sending descriptors that no message claims.
  var isFlooded: Bool { descriptors.count > Self.strayDescriptorLimit }

  package mutating func receive(
    _ bytes: ArraySlice<UInt8>, descriptors new: [Descriptor], filter: inout some MessageFilter
  ) {
    descriptors += new
    var rest = bytes
    while !rest.isEmpty {
      switch phase {
      case .authenticating(let line):
        authenticate(&rest, after: line)
      case .header:
        readHeader(&rest, filter: &filter)
      case .holding(let total):
        hold(&rest, until: total)
        finishHolding(total, filter: &filter)
      case .passing(let remaining, let owed):
        let piece = rest.prefix(remaining)
        rest = rest.dropFirst(piece.count)
        pass(piece, remaining: remaining, owed: owed)
      case .opaque:
        outbox.append(rest, descriptors: takeDescriptors(.max))
        rest = []
      }
    }
  }

  /// The client's lines end with BEGIN. The bus's never start as a message does.
  private mutating func authenticate(_ rest: inout ArraySlice<UInt8>, after start: [UInt8]) {
    if origin == .bus, start.isEmpty, Header.canStartMessage(rest[rest.startIndex]) {
      phase = .header
      return
    }
    let piece = rest[...(rest.firstIndex(of: 0x0a) ?? rest.endIndex - 1)]
    rest = rest.dropFirst(piece.count)
    outbox.append(piece)
    let line = Array((start + piece.prefix(8)).prefix(8))
    if piece.last != 0x0a {
      phase = .authenticating(line: line)
    } else {
      phase =
        origin == .client && line.starts(with: "BEGIN".utf8) ? .header : .authenticating(line: [])
    }
  }

  private mutating func readHeader(
    _ rest: inout ArraySlice<UInt8>, filter: inout some MessageFilter
  ) {
    hold(&rest, until: Header.fixedLength)
    guard held.count >= Header.fixedLength else { return }
    guard let (length, total) = Header.lengths(held) else {
      outbox.append(takeHeld()[...])
      phase = .opaque
      return
    }
    guard length <= Self.headerLimit else {
      return pass(takeHeld()[...], remaining: total, owed: .max)
    }
    hold(&rest, until: length)
    guard held.count == length else { return }
    let header = Header(held)
    if filter.wants(header, from: origin), header.descriptorCount == 0, total <= Self.messageLimit {
      phase = .holding(total: total)
      finishHolding(total, filter: &filter)
    } else {
      pass(takeHeld()[...], remaining: total, owed: header.descriptorCount ?? .max)
    }
  }

  private mutating func finishHolding(_ total: Int, filter: inout some MessageFilter) {
    guard held.count == total else { return }
    outbox.append(filter.rewrite(takeHeld(), from: origin)[...])
    phase = .header
  }

  /// Descriptors may come with any byte of their message.
  private mutating func pass(_ piece: ArraySlice<UInt8>, remaining: Int, owed: Int) {
    let attached = takeDescriptors(owed)
    outbox.append(piece, descriptors: attached)
    phase =
      piece.count == remaining
      ? .header : .passing(remaining: remaining - piece.count, descriptors: owed - attached.count)
  }

  private mutating func hold(_ rest: inout ArraySlice<UInt8>, until count: Int) {
    let piece = rest.prefix(max(0, count - held.count))
    held += piece
    rest = rest.dropFirst(piece.count)
  }

  private mutating func takeHeld() -> [UInt8] {
    defer { held = [] }
    return held
  }

  private mutating func takeDescriptors(_ count: Int) -> [Descriptor] {
    guard count > 0, !descriptors.isEmpty else { return [] }
    let taken = Array(descriptors.prefix(min(count, Socket.descriptorLimit)))
    descriptors.removeFirst(taken.count)
    return taken
  }
}
