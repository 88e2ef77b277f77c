import DBus
import DuskBus
import DuskCore
import Glibc
import Harness
import Linux
import Testing

@Suite struct DiskFaultTests {
  @Test func twoHundredKillsLoseNoAnsweredWrite() throws {
    try TestSession.run { session in
      var random = SeededGenerator(seed: 7)
      let client = try session.client()
      var (answered, sent) = (Set<String>(), 0)
      for _ in 0...200 {
        let daemon = try session.startDaemon()
        #expect(answered.isSubset(of: try session.storedApps().keys))
        var pending = 0
        func write(_ remaining: Int) {
          (sent, pending) = (sent + 1, pending + 1)
          let app = "app\(sent)"
          client.call(
            .appearance, "SetAppOverride", [.string(app), .string("dark")], autoStart: false
          ) {
            pending -= 1
            guard case .success = $0 else { return }
            answered.insert(app)
            if remaining > 1 { write(remaining - 1) }
          }
        }
        for _ in 1...2 { write(8) }
        let goal = answered.count + Int.random(in: 0...4, using: &random)
        session.loop.run { answered.count >= goal || pending == 0 }
        usleep(.random(in: 0...1500, using: &random))
        daemon.stop(SIGKILL)
        try session.wait(for: "the calls to end") { pending == 0 }
        #expect(daemon.errors == "")
      }
      try session.startDaemon()
      #expect(try answered.count > 200 && answered.isSubset(of: session.storedApps().keys))
      #expect(Files.names(in: session.path(TestSession.overridesFile).parentPath) == ["overrides"])
    }
  }

  @Test(
    .enabled(if: Project.runsRootTests, "needs root"),
    arguments: [
      ("cat /dev/zero >$0/filler; true", "rm $0/filler", "No space"),
      ("mount -o remount,ro $0", "mount -o remount,rw $0", "Read-only"),
    ])
  func aFullOrReadOnlyDisk(harm: String, heal: String, cause: String) throws {
    try TestSession.run { session in
      let home = session.path("home")
      let mount = "mount -t tmpfs -o size=64k tmpfs \(home) && exec \"$0\""
      let daemon = try session.startDaemon(under: ["unshare", "--mount", "sh", "-c", mount])
      let shell = ["nsenter", "--mount", "--target", "\(daemon.id)", "sh", "-c"]
      try session.call("SetAppOverride", "a", "dark")
      let listener = try Listener(session)
      try session.output(shell + [harm, home])
      let error = busError { try session.call("SetAppOverride", "a", "light") }
      #expect(error?.name == .ioError && error?.message.contains(cause) == true)
      #expect(try session.storedApps() == ["a": "dark"] && listener.take() == [])
      try session.output(shell + [heal, home])
      try session.call("SetAppOverride", "b", "light")
      #expect(
        try session.output(shell + ["tail -n2 \(session.path(TestSession.overridesFile))"])
          == "app a dark\napp b light")
    }
  }

  @Test func readsGoOnWhileTheDiskStallsAndWaitingWritesShareASave() throws {
    try TestSession.run { session in
      try session.startDaemonOnFaultyDisk()
      let (listener, writer) = (try Listener(session), try session.connect())
      _ = try listener.take()
      try session.write("faults/stall", "")
      var replies: [Reply] = []
      func write(_ app: String) {
        writer.call(.appearance, "SetAppOverride", [.string(app), .string("dark")], timeout: nil) {
          replies.append($0)
        }
      }
      write("first")
      try session.wait(for: "the signal, ahead of the reply") { listener.changes.count == 1 }
      for number in 1...100 { write("app\(number)") }
      #expect(
        try writer.wait(.appearance, "GetAppScheme", [.string("app100")]) == [.string("dark")])
      #expect(try session.call("GetAppScheme", "app100") == .string("light"))
      #expect(replies.isEmpty)

      for _ in 1...16_300 { write("first") }
      try session.wait(for: "the refusals", within: .seconds(120)) { replies.count == 16 }
      #expect(replies.allSatisfy { reply in busError { try reply.get() }?.name == .limitsExceeded })
      try Files.remove(session.path("faults/stall"))
      try session.wait(for: "the replies", within: .seconds(120)) { replies.count == 16_401 }
      #expect(try listener.take().count == 101)
      #expect(session.read("faults/calls")?.words.count { $0 == "rename" } == 2)
    }
  }
}
