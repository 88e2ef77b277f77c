import DBus
import DuskCore
import Harness
import Linux
import Testing

@Suite struct SubscriptionTests {
  @Test func aReleasedSubscriptionHearsNothingAndLeavesNoMatchRule() throws {
    try TestSession.run { session in
      let (listener, speaker) = (try session.connect(), try session.connect())
      let name = try #require(speaker.uniqueName)
      let source = Endpoint(name: name, path: "/a", interface: "a.B")
      var statistics = Endpoint.bus
      statistics.interface = "org.freedesktop.DBus.Debug.Stats"
      func ruleCount() throws -> UInt32? {
        let own = Value.string(listener.uniqueName?.description ?? "")
        return try listener.wait(statistics, "GetConnectionStats", [own])[0]["MatchRules"]?.uint32
      }
      var heard = 0
      var kept: [AnyObject] = [
        listener.subscribe(source, "Ring") { _, _ in heard += 1 },
        NameOwner(of: "a.Name", on: listener) { if $0 != nil { heard += 10 } },
      ]
      #expect(try ruleCount() == UInt32(kept.count))
      speaker.emit(source, "Ring")
      try listener.ping(name)
      kept = []
      speaker.emit(source, "Ring", to: listener.uniqueName)
      try speaker.take("a.Name")
      try listener.ping(name)
      #expect(try heard == 1 && ruleCount() == 0)
    }
  }

  @Test func aReleasedPathWatcherReportsNothing() throws {
    try TestSession.run(on: nil) { session in
      var reports: [Int] = []
      var watchers = try (0...1).map { number in
        try PathWatcher([session.path("file")], on: session.loop) { reports.append(number) }
      }
      watchers.removeFirst()
      try session.write("file", "")
      try session.wait(for: "a report") { !reports.isEmpty }
      #expect(reports == [1] && watchers.count == 1)
    }
  }
}
