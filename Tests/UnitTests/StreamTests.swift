import DBus
import Harness
import Linux
import Testing

@testable import DuskFront

/// Replaces the value in the first reply to the first call to the portal.
private struct Rewriter: MessageFilter {
  private var serial: UInt32?

  func wants(_ header: Header, from origin: Side) -> Bool {
    origin == .client
      ? header.path.elementsEqual("/org/freedesktop/portal/desktop".utf8)
      : serial != nil && header.replySerial == serial
  }

  mutating func rewrite(_ bytes: [UInt8], from origin: Side) -> [UInt8] {
    guard let message = Message(wire: bytes) else { return [] }
    serial = origin == .client ? message.serial : nil
    guard origin == .bus else { return bytes }
    let reply = try? Message.reply(
      .success([.variant(.uint32(1))]), to: message.replySerial, of: nil)
    return reply?.wire(from: message.sender, serial: message.serial) ?? []
  }
}

@Suite struct StreamTests {
  let greeting = Array("OK 1234\r\nAGREE_UNIX_FD\r\n".utf8)

  /// A message built by hand, since libdbus writes only this machine's byte order.
  func message(big: Bool, kind: UInt8, fields: [(UInt8, Character, Any)], body: [UInt8]) -> [UInt8]
  {
    var bytes: [UInt8] = []
    for (code, type, value) in fields {
      while bytes.count % 8 != 0 { bytes.append(0) }
      bytes += [code, 1, type.asciiValue!, 0]
      if let text = value as? String {
        bytes += (type == "g" ? [UInt8(text.count)] : number(text.count, big)) + text.utf8 + [0]
      } else {
        bytes += number(value as! Int, big)
      }
    }
    let start = [big ? 0x42 : 0x6c, kind, 0, 1] + number(body.count, big) + number(7, big)
    return start + number(bytes.count, big) + bytes + Array(repeating: 0, count: -bytes.count & 7)
      + body
  }

  func number(_ value: Int, _ big: Bool) -> [UInt8] {
    withUnsafeBytes(of: big ? UInt32(value).bigEndian : UInt32(value).littleEndian, Array.init)
  }

  private func feed(
    _ bytes: [UInt8], from origin: Side, _ rewriter: inout Rewriter,
    _ random: inout SeededGenerator
  ) -> [UInt8] {
    var (stream, rest) = (Stream(from: origin), bytes[...])
    while !rest.isEmpty {
      let piece = rest.prefix(random.pick([1, 1, 3, 16, 50, 1000]))
      stream.receive(piece, descriptors: [], filter: &rewriter)
      rest = rest.dropFirst(piece.count)
    }
    return stream.outbox.segments.flatMap(\.bytes)
  }

  @Test(arguments: [true, false], UInt64(1)...10)
  func rewritesOneReplyInEitherByteOrderHoweverSplit(big: Bool, seed: UInt64) throws {
    var random = SeededGenerator(seed: seed)
    var rewriter = Rewriter()
    let key =
      number(26, big) + "org.freedesktop.appearance\0\0".utf8 + number(12, big)
      + "color-scheme\0".utf8
    let call =
      "\0AUTH EXTERNAL\r\nDATA\r\nBEGIN\r\n".utf8
      + message(
        big: big, kind: 1,
        fields: [(1, "o", "/org/freedesktop/portal/desktop"), (3, "s", "ReadOne"), (8, "g", "ss")],
        body: key)
    #expect(feed(Array(call), from: .client, &rewriter, &random) == Array(call))

    func reply(to serial: Int) -> [UInt8] {
      message(
        big: big, kind: 2, fields: [(5, "u", serial), (7, "s", ":1.5"), (8, "g", "v")],
        body: [1, 0x75, 0, 0] + number(2, big))
    }
    let (before, after) = (greeting + reply(to: 6), reply(to: 7))
    let output = feed(before + reply(to: 7) + after, from: .bus, &rewriter, &random)
    #expect(output.starts(with: before) && output.suffix(after.count).elementsEqual(after))
    let rewritten = try #require(
      Message(wire: Array(output.dropFirst(before.count).dropLast(after.count))))
    #expect(rewritten.result == .success([.variant(.uint32(1))]))
    #expect(rewritten.sender == ":1.5" && rewritten.replySerial == 7)
  }

  @Test func descriptorsThatComeEarlyGoWithTheirOwnMessage() throws {
    var (stream, rewriter) = (Stream(from: .bus), Rewriter())
    let plain = message(big: false, kind: 2, fields: [(5, "u", 1)], body: [])
    let carrier = message(big: true, kind: 2, fields: [(5, "u", 2), (9, "u", 1)], body: [])
    let file = try Descriptor.null()
    stream.receive(
      (greeting + plain + carrier + plain)[...], descriptors: [file], filter: &rewriter)
    #expect(stream.outbox.segments.map { Array($0.bytes) } == [greeting + plain, carrier, plain])
    #expect(stream.outbox.segments.map(\.descriptors) == [[], [file], []])
  }
}
