import DBus
import DuskBus
import DuskCore
import DuskFiles
import Glibc
import Harness
import Linux
import Testing

@testable import DuskDaemon

/// The limits of docs/security.md that no other test meets.
@Suite struct LimitTests {
  /// Makes `count` calls, and returns once the one beyond them has been refused.
  func overrun(
    _ count: Int, in session: TestSession, _ call: (@escaping (Reply) -> Void) throws -> Void
  ) throws {
    var refused: [Int] = []
    for number in 0...count {
      try call {
        if case .failure(let error) = $0, error.name == .limitsExceeded { refused.append(number) }
      }
    }
    try session.wait(for: "a refusal", within: .seconds(60)) { !refused.isEmpty }
    #expect(refused == [count])
  }

  @Test func callsWaitingForStartUp() {
    let gate = StartupGate()
    var served = 0
    let refusals = (0...16_384).compactMap { _ in gate.admit { served += 1 } }
    gate.open()
    #expect(refusals.map(\.name) == [.limitsExceeded] && served == 16_384)
  }

  @Test func restarts() {
    var limit = RestartLimit()
    #expect(
      [0, 1, 2, 3, 4, 5, 60, 61].map { limit.allowsAnother(at: .seconds($0)) } == [
        true, true, true, true, true, false, false, true,
      ])
  }

  @Test func anIdentificationThatHangsEndsAndHoldsUpNoOtherCaller() throws {
    try TestSession.run { session in
      let daemon = try session.startDaemonOnFaultyDisk()
      try session.write("faults/stall-proc", "")
      let error = busError { try session.call("Toggle") }
      #expect(error?.name == .accessDenied && daemon.errors.contains("took too long"))
      try Files.remove(session.path("faults/stall-proc"))
      #expect(try session.call("Toggle") == .string("dark"))
    }
  }

  @Test(arguments: [
    ("stall-proc", "GetAppID", 512), ("stall-proc", "ListRunningApps", 257),
    ("stall", "Toggle", 16_385),
  ])
  func lookupsAndWritesThatWait(fault: String, member: String, limit: Int) throws {
    try TestSession.run { session in
      try session.startDaemonOnFaultyDisk()
      try session.call("ListAppOverrides")
      try session.write("faults/" + fault, "")
      defer { try? Files.remove(session.path("faults/" + fault)) }
      try overrun(limit, in: session) {
        try session.client().call(
          .appearance, MemberName(stringLiteral: member), member == "GetAppID" ? [.uint32(1)] : [],
          timeout: nil, completion: $0)
      }
    }
  }

  @Test func readsThatWaitInTheFront() throws {
    try TestSession.runBehindFront { session, _, portal in
      // The portal's replies are awaited, to be dropped, even once the front has answered.
      portal.send(SIGSTOP)
      let app = try session.connect()
      try overrun(1024, in: session) {
        app.call(.portal, "ReadAll", [.strings([])], completion: $0)
      }
    }
  }

  @Test func hooksInAFolder() throws {
    try TestSession.run(on: nil) { session in
      for number in 0...256 { try session.write("home/.config/duskd/hooks.d/\(number)", "") }
      #expect(
        HookFiles(Folders(session.environment), Configuration()).hooks(for: nil, .dark).count == 256
      )
    }
  }
}
