import Linux

/// One direction of a connection. It finds the message boundaries however the bytes are split,
/// and passes on, as they come, all messages but the few that the filter wants whole.
package struct Stream {
  /// A longer header or message is passed on unread.
  private static let headerLimit = 64 << 10
  private static let messageLimit = 2 << 20
  private static let largeMessage = 2 << 10
  private static let strayDescriptorLimit = 1024

  private enum Phase {
    /// The start of the current line, as far as it matters.
    case authenticating(line: [UInt8])
    case header
    case rewriting(total: Int)
    case passing(remaining: Int, descriptors: Int)
    /// This is not D-Bus as we know it. The receiver will judge.
    case opaque
  }

  package var outbox = Outbox()
  /// Decoded, all of a desktop's settings take many times their size. Whoever frees that clears this.
  var hasDecodedMuch = false
  /// The start of a message that cannot be passed on until more of it has come.
  package private(set) var held: [UInt8] = []
  /// How much of that message has to be there for the next step.
  private var needed = 0
  private let origin: Side
  private var phase = Phase.authenticating(line: [])
  private var descriptors: [Descriptor] = []

  package init(from origin: Side) { self.origin = origin }

  /// Whether a message of ours could go out now. A held one has not begun to.
  var isBetweenMessages: Bool {
    switch phase {
    case .header, .rewriting: true
    case .authenticating, .passing, .opaque: false
    }
  }

  /// Whether the peer keeps sending descriptors that no message claims.
  var isFlooded: Bool { descriptors.count > Self.strayDescriptorLimit }

  package mutating func receive(
    _ bytes: ArraySlice<UInt8>, descriptors new: [Descriptor], filter: inout some MessageFilter
  ) {
    if !new.isEmpty { descriptors += new }
    var rest = bytes
    if !held.isEmpty {
      held += bytes
      guard held.count >= needed else { return }
      rest = held[...]
      held = []
    }
    while !rest.isEmpty {
      switch phase {
      case .authenticating(let line):
        authenticate(&rest, after: line)
      case .header:
        readHeader(&rest, filter: &filter)
      case .rewriting(let total):
        guard hasOrHolds(total, in: &rest) else { return }
        outbox.append(filter.rewrite(Array(rest.prefix(total)), from: origin)[...])
        hasDecodedMuch = hasDecodedMuch || total > Self.largeMessage
        rest = rest.dropFirst(total)
        phase = .header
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
    guard hasOrHolds(Header.fixedLength, in: &rest) else { return }
    guard let (length, total) = Header.lengths(rest) else {
      phase = .opaque
      return
    }
    guard length <= Self.headerLimit else {
      phase = .passing(remaining: total, descriptors: .max)
      return
    }
    guard hasOrHolds(length, in: &rest) else { return }
    let header = Header(rest)
    if filter.wants(header, from: origin), header.descriptorCount == 0, total <= Self.messageLimit {
      phase = .rewriting(total: total)
    } else {
      phase = .passing(remaining: total, descriptors: header.descriptorCount ?? .max)
    }
  }

  /// Descriptors may come with any byte of their message.
  private mutating func pass(_ piece: ArraySlice<UInt8>, remaining: Int, owed: Int) {
    let attached = takeDescriptors(owed)
    outbox.append(piece, descriptors: attached)
    phase =
      piece.count == remaining
      ? .header : .passing(remaining: remaining - piece.count, descriptors: owed - attached.count)
  }

  /// Whether `rest` has that many bytes. If not, it is moved to `held` until more have come.
  private mutating func hasOrHolds(_ count: Int, in rest: inout ArraySlice<UInt8>) -> Bool {
    guard rest.count < count else { return true }
    (held, needed) = (Array(rest), count)
    rest = []
    return false
  }

  private mutating func takeDescriptors(_ count: Int) -> [Descriptor] {
    guard count > 0, !descriptors.isEmpty else { return [] }
    let taken = Array(descriptors.prefix(min(count, Socket.descriptorLimit)))
    descriptors.removeFirst(taken.count)
    return taken
  }
}
