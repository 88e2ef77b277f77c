import BusProxy
import DBus
import DuskBus
import DuskRelay
import Harness
import Testing

@Suite struct RewriterTests {
  static let dark = Value.uint32(1)
  static let portalName = Value.string(Endpoint.portal.name.description)
  static let absent = Reply.failure(BusError(.serviceUnknown, ""))
  static let font = Setting("org.gnome.desktop.interface", "font-name")
  static let light = Value.dictionary(of: "a{sv}", []).setting(.colorScheme, to: .uint32(2))

  struct Exchange: Sendable {
    let target: Endpoint
    let member: MemberName
    let arguments: [Value]
    let reply: Reply
    /// Nil if the reply passes as it is.
    let rewritten: Value?
  }

  func bench(rewriting: Bool = true) -> FilterBench<Rewriter> {
    var rewriter = Rewriter()
    rewriter.view.settings = rewriting ? [(.colorScheme, Self.dark)] : []
    rewriter.view.standIn = ":1.9"
    var bench = FilterBench(rewriter)
    if let greeting = try? Message.reply(.success([]), to: 1, of: nil) {
      bench.send(greeting, from: .bus)
    }
    return bench
  }

  static let exchanges: [Exchange] = [
    .init(
      target: .portal, member: "Read", arguments: Setting.colorScheme.arguments, reply: absent,
      rewritten: .variant(.variant(dark))),
    .init(
      target: .portal, member: "ReadOne", arguments: Setting.colorScheme.arguments,
      reply: .success([.variant(.uint32(2))]), rewritten: .variant(dark)),
    .init(
      target: .portal, member: "ReadOne", arguments: font.arguments, reply: absent, rewritten: nil),
    .init(
      target: .portal, member: "ReadAll", arguments: [.strings([])], reply: .success([light]),
      rewritten: light.setting(.colorScheme, to: dark)),
    .init(
      target: .portal, member: "ReadAll", arguments: [.strings(["org.gnome.*"])], reply: absent,
      rewritten: nil),
    .init(
      target: .bus, member: "GetNameOwner", arguments: [portalName], reply: absent,
      rewritten: .string(":1.9")),
    .init(
      target: .bus, member: "GetNameOwner", arguments: [portalName],
      reply: .success([.string(":1.2")]), rewritten: nil),
    .init(
      target: .bus, member: "GetNameOwner", arguments: [.string("a.B")], reply: absent,
      rewritten: nil),
    .init(
      target: .bus, member: "NameHasOwner", arguments: [portalName],
      reply: .success([.bool(false)]), rewritten: .bool(true)),
    .init(
      target: .bus, member: "StartServiceByName", arguments: [portalName, .uint32(0)],
      reply: absent, rewritten: .uint32(2)),
  ]

  @Test(arguments: exchanges, [true, false]) func eachKindOfQuery(
    exchange: Exchange, rewriting: Bool
  ) throws {
    var bench = bench(rewriting: rewriting)
    let call = try Message.call(exchange.target, exchange.member, exchange.arguments)
    let isAnsweredAtOnce = rewriting && exchange.arguments == Setting.colorScheme.arguments
    #expect(
      bench.send(call, from: .client).map(\.member) == (isAnsweredAtOnce ? [] : [exchange.member]))
    let replies =
      isAnsweredAtOnce
      ? bench.take(for: .client).filter { $0.kind == .reply }
      : bench.send(try .reply(exchange.reply, to: 7, of: nil), from: .bus, sender: ":1.2")
    let expected = (rewriting ? exchange.rewritten : nil).map { Reply.success([$0]) }
    #expect(replies.map(\.result) == [expected ?? exchange.reply])
  }

  @Test func thePortalsSignalGivesWayToOneOfOursForEachChange() throws {
    var bench = bench()
    bench.send(try .call(.bus, "AddMatch", [.string("")]), from: .client)
    for (setting, passed) in [(Setting.colorScheme, 0), (Self.font, 1)] {
      let signal = try Message.signal(
        .portal, "SettingChanged", setting.arguments + [.variant(Self.dark)])
      #expect(bench.send(signal, from: .bus, sender: ":1.2").count == passed)
    }
    #expect(bench.take(for: .client).isEmpty)
    bench.filter.view.settings = [(.colorScheme, .uint32(2))]
    #expect(try bench.take(for: .client).map { try $0.arguments().last } == [.variant(.uint32(2))])
    #expect(bench.take(for: .client).isEmpty)
  }

  @Test func aPortalThatLeavesIsReplacedByTheStandInForSettingsOnly() throws {
    var bench = bench()
    let leaving = try Message.signal(
      .bus, "NameOwnerChanged", [Self.portalName, .string(":1.2"), .string("")])
    let heard = bench.send(leaving, from: .bus, sender: Endpoint.bus.name)
    #expect(try heard.map { try $0.arguments().last } == [.string(":1.9")])
    var chooser = Endpoint.portal.at(":1.9")
    chooser.interface = "org.freedesktop.portal.FileChooser"
    let sent = bench.send(try .call(chooser, "OpenFile", []), from: .client)
    #expect(sent.map(\.destination) == [Endpoint.portal.name])
  }
}
