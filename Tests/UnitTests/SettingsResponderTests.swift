import DBus
import DuskBus
import DuskCore
import DuskDesktop
import Harness
import Testing

@testable import DuskDaemon
@testable import DuskFront

/// A dark session, in which `pinned` is light if there is such an app.
private func table(pinned: String? = nil, suppliesSettings: Bool = false) -> ViewTable {
  var layers = Layers()
  layers.system = .dark
  var update = FrontUpdate()
  update.views = CallerViews(layers: layers, look: AppLooks()).all
  update.appModes = pinned.map { [$0: .light] } ?? [:]
  update.suppliesSettings = suppliesSettings
  var table = ViewTable()
  table.apply(update)
  return table
}

private let font = Setting("org.gnome.desktop.interface", "font-name")
private let readScheme = SettingsCall.read(.colorScheme, isDoublyWrapped: false)

private func all(_ settings: SettingsView) -> Value {
  settings.reduce(.dictionary(of: "a{sv}", [])) { $0.setting($1.key, to: $1.value) }
}

private func wire(_ value: Value) throws -> [UInt8] {
  try #require(Message.reply(.success([value]), to: 1, of: ":1.1").wire(from: nil, serial: 1))
}

@Suite struct SettingsResponderTests {
  func responder(_ table: ViewTable) -> SettingsResponder {
    var responder = SettingsResponder()
    responder.adopt(table, at: .zero)
    _ = responder.takeMessages()
    responder.listeners.arrived(":1.1", isNew: true)
    return responder
  }

  /// The last argument of each message of that kind.
  func take(_ kind: Message.Kind, from responder: inout SettingsResponder) -> [Value] {
    Message.all(in: responder.takeMessages()).filter { $0.kind == kind }
      .compactMap { try? $0.arguments().last?.unwrapped }
  }

  @Test func theSchemeIsAnsweredAtOnceAndOtherKeysAreThePortals() {
    var responder = responder(table())
    let passed = [readScheme, .read(font, isDoublyWrapped: true)].map {
      responder.receive($0, serial: 1, from: ":1.1", at: .zero)
    }
    #expect(passed == [false, true] && responder.isIdle)
    #expect(take(.reply, from: &responder) == [.uint32(1)])
  }

  @Test func aReadWaitsForTheCallersIdentity() {
    var responder = responder(table(pinned: "app"))
    _ = responder.receive(readScheme, serial: 1, from: ":1.1", at: .zero)
    #expect(take(.reply, from: &responder) == [] && responder.nextDeadline == .seconds(1))
    responder.identified(":1.1", as: .init(app: "app", kind: "app"), at: .zero)
    #expect(take(.reply, from: &responder) == [.uint32(2)] && responder.isIdle)
  }

  @Test func anOverdueReadGetsAGuessAndThenASignal() {
    var responder = responder(table(pinned: "app"))
    _ = responder.receive(readScheme, serial: 1, from: ":1.1", at: .zero)
    let hasExpired = responder.review(at: .seconds(1))
    #expect(hasExpired && take(.reply, from: &responder) == [.uint32(1)])
    responder.identified(":1.1", as: .init(app: "app", kind: "app"), at: .seconds(2))
    #expect(take(.signal, from: &responder) == [.uint32(2)])
  }

  @Test func thePortalsReplyIsDroppedIfTheSettingHasBecomeOursMeanwhile() throws {
    var responder = responder(ViewTable())
    let passes = responder.receive(readScheme, serial: 1, from: ":1.1", at: .zero)
    responder.adopt(table(), at: .zero)
    #expect(passes && responder.awaitsReply(to: 1, of: ":1.1"))
    responder.receiveReply(try wire(.variant(.uint32(0))), to: 1, of: ":1.1")
    #expect(take(.reply, from: &responder) == [.uint32(1)] && responder.isIdle)
  }

  @Test func keysThatComeAfterReadAllsTimeAreSignalled() throws {
    var responder = responder(table())
    _ = responder.receive(.readAll(patterns: []), serial: 1, from: ":1.1", at: .zero)
    responder.review(at: .seconds(1))
    #expect(take(.reply, from: &responder) == [all([.colorScheme: .uint32(1)])])
    let late = all([.colorScheme: .uint32(0), font: .string("Serif")])
    responder.receiveReply(try wire(late), to: 1, of: ":1.1")
    #expect(take(.signal, from: &responder) == [.string("Serif")])
  }

  @Test func oneCallersQuotaIsNotAnothersAndEndsWhenItLeaves() {
    var responder = responder(table(pinned: "app"))
    for serial: UInt32 in 1...1030 {
      _ = responder.receive(readScheme, serial: serial, from: ":1.1", at: .zero)
    }
    _ = responder.receive(readScheme, serial: 1, from: ":1.2", at: .zero)
    #expect(take(.error, from: &responder).count == 6)
    responder.identified(":1.2", as: .anonymous, at: .zero)
    responder.left(":1.1")
    #expect(take(.reply, from: &responder) == [.uint32(1)] && responder.isIdle)
  }
}

@Suite struct PendingCallTests {
  let ours: SettingsView = [.colorScheme: .uint32(1)]

  func pending(_ call: SettingsCall, hasScheme: Bool = true) -> PendingCall {
    PendingCall(call, serial: 1, settings: [], hasScheme: hasScheme, deadline: .seconds(1))
  }

  @Test func thePortalIsSparedOnlyWhatWeAreCertainToAnswer() {
    let calls = [
      pending(readScheme), pending(.read(.paint, isDoublyWrapped: true), hasScheme: false),
      pending(readScheme, hasScheme: false), pending(.read(.gtkTheme, isDoublyWrapped: true)),
      pending(.readAll(patterns: [])),
    ]
    #expect(calls.map(\.isWithheld) == [true, true, false, false, false])
  }

  @Test func readHasTwoVariantsAndReadOneHasOne() {
    let value = Value.variant(.uint32(1))
    #expect(pending(readScheme).outcome(ours: ours, in: table()) == .answer(.success([value])))
    #expect(
      pending(.read(.colorScheme, isDoublyWrapped: true)).outcome(ours: ours, in: table())
        == .answer(.success([.variant(value)])))
  }

  @Test func aWithheldReadFallsBackOnThePortalsValue() {
    var dropped = ViewTable()
    #expect(
      pending(readScheme).outcome(ours: [:], in: dropped) == .answer(.failure(.noSuchSetting)))
    dropped.originals[.colorScheme] = .uint32(2)
    #expect(
      pending(readScheme).outcome(ours: [:], in: dropped)
        == .answer(.success([.variant(.uint32(2))])))
  }

  @Test func readAllWaitsForTheOtherKeysAndKeepsThem() throws {
    var call = pending(.readAll(patterns: []))
    #expect(call.outcome(ours: ours, in: table()) == .wait)
    #expect(call.outcome(ours: [:], in: table()) == .pass)
    call.stage = .replied(try wire(all([font: .string("Serif")])))
    let merged = all([font: .string("Serif")]).setting(.colorScheme, to: .uint32(1))
    #expect(call.outcome(ours: ours, in: table()) == .answer(.success([merged])))
  }

  @Test func whereThePortalHasNoSettingsWeAnswerEverything() {
    let calls = [
      pending(.read(font, isDoublyWrapped: false)), pending(.version(amongAllProperties: false)),
    ]
    #expect(calls.map { $0.outcome(ours: [:], in: table()) } == [.pass, .pass])
    #expect(
      calls.map { $0.outcome(ours: [:], in: table(suppliesSettings: true)) } == [
        .answer(.failure(.noSuchSetting)), .answer(.success([.variant(.uint32(2))])),
      ])
  }
}
