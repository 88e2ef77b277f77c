import DBus
import DuskBus
import DuskCore
import Glibc
import Harness
import Linux
import Testing

@Suite struct BusFaultTests {
  /// In KiB. Under a sanitizer an excess is reported, but does not fail the test.
  func expectGrowth(of daemon: Child, since before: Int, below limit: Int) {
    withKnownIssue("the sanitizer holds on to freed memory", isIntermittent: true) {
      #expect(Usage(of: daemon.id).memory("Anonymous") - before < limit)
    } when: {
      Project.isSanitized
    }
  }

  @Test(arguments: TestSession.Bus.allCases) func onlyThePortalsOwnerIsBelieved(
    bus: TestSession.Bus
  ) throws {
    try TestSession.run(on: bus) { session in
      let portal = try FakePortal(session, 2, hangs: true)
      try session.startDaemon()
      try session.wait(for: "the read") { portal.reads == 1 }
      let (stranger, daemon) = (try session.connect(), Endpoint.appearance.name)
      let name = Value.string(stranger.uniqueName?.description ?? "")
      stranger.emit(
        .bus, "NameOwnerChanged", [.string(Endpoint.portal.name.description), .string(""), name],
        to: daemon)
      stranger.emit(
        .portal, "SettingChanged", Setting.colorScheme.arguments + [.variant(.uint32(1))],
        to: daemon)
      for serial: UInt32 in 1...50 {
        try stranger.send(.reply(.success([.variant(.uint32(1))]), to: serial, of: daemon))
      }
      try stranger.ping()
      #expect(try session.property("SystemScheme") == .string("no-preference"))
      portal.release()
      try portal.drain()
      #expect(try session.property("SystemScheme") == .string("light"))
      #expect(portal.reads == 1)
    }
  }

  @Test(arguments: TestSession.Bus.allCases) func hugeAndDeepInputGetsAShortError(
    bus: TestSession.Bus
  )
    throws
  {
    try TestSession.run(on: bus) { session in
      let daemon = try session.startDaemon()
      try session.call("Toggle")
      try session.waitUntilAsleepForGood(daemon.id)
      let usage = Usage(of: daemon.id)
      let (descriptors, memory) = (usage.descriptors, usage.memory("Anonymous"))
      let files = Value.array(of: "h", Array(repeating: .descriptor(try .null()), count: 253))
      let deep = (1...60).reduce(Value.string("dark")) { inner, _ in .variant(inner) }
      let long = Value.string(String(repeating: "é", count: 5000))
      let huge = Value.string(String(repeating: "x", count: 60 << 20))
      let (object, properties) = (Endpoint.appearance, Endpoint.appearance.properties)
      let calls: [(Endpoint, MemberName, [Value])] =
        [files, long, huge].map { (object, "GetAppScheme", [$0]) }
        + [files, deep, long, huge].map {
          (properties, "Set", [TestSession.interface, .string("Override"), .variant($0)])
        }
        + [(properties, "Get", [long, long]), (properties, "Get", [TestSession.interface, long])]
      for (target, member, arguments) in calls {
        let error = busError {
          try session.client().wait(target, member, arguments, timeout: .seconds(120))
        }
        #expect([.invalidArguments, .unknownInterface, .unknownProperty].contains(error?.name))
        #expect((error?.message.count ?? .max) < 300)
      }
      #expect(try session.property("Override") == .string("dark"))
      #expect(usage.descriptors == descriptors)
      expectGrowth(of: daemon, since: memory, below: 2048)
    }
  }

  @Test(arguments: TestSession.Bus.allCases) func everyWrongSignatureOnEveryMember(
    bus: TestSession.Bus
  )
    throws
  {
    try TestSession.run(on: bus) { session in
      try session.startDaemon()
      let samples: [Value] = [
        .byte(1), .bool(true), .int16(1), .uint16(1), .int32(1), .uint32(1), .int64(1), .uint64(1),
        .double(1),
        .string("a"), .objectPath("/"), .signature("s"), .descriptor(try .null()), .strings(["a"]),
        .structure([.string("a")]), .variant(.string("a")), .variants([]),
      ]
      let lists =
        [[]] + samples.map { [$0] }
        + samples.flatMap {
          [[$0, .string("a")], [.string("a"), $0], [.string("a"), .string("a"), $0]]
        }
      var members = 0
      for object in [Endpoint.appearance, .inspection] {
        var target = object
        // Rows such as ".Get method ss v -", each under the row of its interface.
        for row in try session.run([
          "busctl", "--user", "introspect", "\(object.name)", "\(object.path)",
        ]).lines.map(\.words) {
          if row[1] == "interface" { target.interface = InterfaceName(stringLiteral: row[0]) }
          guard row[1] == "method" else { continue }
          members += 1
          for arguments in lists
          where arguments.map(\.signature).joined() != row[2].escaping(["-": ""]) {
            let error = busError {
              try session.client().wait(
                target, MemberName(stringLiteral: String(row[0].dropFirst())), arguments)
            }
            #expect(error?.name == .invalidArguments, "\(row[0]) \(arguments)")
          }
        }
      }
      #expect(members == 37)
    }
  }

  @Test(arguments: TestSession.Bus.allCases) func aFloodOnAStalledBusStaysBounded(
    bus: TestSession.Bus
  )
    throws
  {
    try TestSession.run(on: bus) { session in
      let entries = (0..<4000).map {
        "app org.example.\(String(repeating: "x", count: 200))\($0) dark\n"
      }
      try session.write(TestSession.overridesFile, "format 1\n" + entries.joined())
      let daemon = try session.startDaemon()
      let (listener, flooder) = (try Listener(session), try session.connect())
      try flooder.wait(.appearance, "ListAppOverrides")
      let before = Usage(of: daemon.id).memory("Anonymous")
      daemon.send(SIGSTOP)
      var replies = 0
      for _ in 1...40 {
        flooder.call(.appearance, "ListAppOverrides", timeout: nil) { _ in replies += 1 }
      }
      try flooder.wait(.bus, "GetId")
      session.bus?.sendToGroup(SIGSTOP)
      daemon.send(SIGCONT)
      try session.configure("[general]\nno-preference = dark")
      try session.waitUntilAsleepForGood(daemon.id)
      expectGrowth(of: daemon, since: before, below: 8192)
      session.bus?.sendToGroup(SIGCONT)
      try session.wait(for: "every reply", within: .seconds(120)) { replies == 40 }
      try session.wait(for: "the final state") {
        listener.changes.last?.state["EffectiveScheme"] == .string("dark")
      }
    }
  }
}
