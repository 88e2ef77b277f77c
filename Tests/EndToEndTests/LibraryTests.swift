import Dusk
import DuskBus
import Foundation
import Harness
import Linux
import Observation
import Synchronization
import Testing

@MainActor @Suite(.serialized) struct LibraryTests {
  func withSession(_ body: (TestSession) async throws -> Void) async throws {
    let session = try TestSession()
    defer { session.end() }
    try session.start(.daemon)
    try await body(session)
  }

  /// Lets both the main actor and the session's fakes work.
  func eventually(_ session: TestSession, _ condition: () throws -> Bool) async throws {
    let deadline = EventLoop.now + .seconds(60)
    while try !condition() {
      try #require(EventLoop.now < deadline)
      session.loop.run(atMost: .milliseconds(2)) { false }
      await Task.yield()
    }
  }

  @Test func valuesChangeInPlaceAndOnlyTheirObserversFire() async throws {
    try await withSession { session in
      try session.startDaemon()
      let appearance = try await Appearance(appID: "a.App", environment: session.environment)
      var schemes = appearance.colorSchemes.makeAsyncIterator()
      #expect(await schemes.next() == .light)
      let fired = Mutex<[String]>([])
      withObservationTracking {
        _ = appearance.mode
      } onChange: {
        fired.withLock { $0.append("mode") }
      }
      withObservationTracking {
        _ = appearance.colorScheme
      } onChange: {
        fired.withLock { $0.append("scheme") }
      }
      try await appearance.setMode(.light)
      #expect(fired.withLock { $0 } == ["mode"])
      try session.setOverride("dark")
      try await appearance.setMode(.light)
      #expect(appearance.colorScheme == .light)
      try await appearance.setMode(.followSystem)
      #expect(appearance.mode == .followSystem && appearance.colorScheme == .dark)
      #expect(await schemes.next() == .dark)
    }
  }

  /// In Swift 6.0, `#expect(throws:)` does not return the error.
  func refusal(of body: () async throws -> Void) async -> AppearanceError? {
    do { try await body() } catch { return error as? AppearanceError }
    return nil
  }

  @Test func followsThePortalWhileThereIsNoDaemon() async throws {
    try await withSession { session in
      let appearance = try await Appearance(appID: "a", environment: session.environment)
      let portal = try FakePortal(session, 1)
      try await eventually(session) { appearance.colorScheme == .dark }
      let error = await refusal { try await appearance.setMode(.light) }
      #expect(
        error?.reason == .daemonUnavailable && error?.description.contains("systemctl") == true)

      for _ in 1...2 {
        let daemon = try session.startDaemon()
        try session.call("SetAppOverride", "a", "light")
        try await eventually(session) {
          appearance.colorScheme == .light && appearance.mode == .light
        }
        daemon.stop()
        try await eventually(session) { appearance.colorScheme == .dark }
      }
      portal.set(2)
      try await eventually(session) { appearance.colorScheme == .light }
      session.bus?.stop()
      await #expect(throws: AppearanceError.self) { try await appearance.setMode(.dark) }
    }
  }

  @Test func noBusIsNoErrorButABadIDIs() async throws {
    let nowhere = Environment(["HOME": "/nonexistent"])
    #expect(try await Appearance(appID: "a", environment: nowhere).colorScheme == .light)
    let error = await refusal { _ = try await Appearance(appID: "a b", environment: nowhere) }
    #expect(error?.reason == .invalidAppID)
  }

  @Test func everyCopyOfTheStorageIsBoundToOneValue() async throws {
    try await withSession { session in
      try session.startDaemon()
      try session.call("SetAppOverride", "stored", "light")
      @AppearanceStorage("stored", environment: session.environment) var first
      @AppearanceStorage("stored", environment: session.environment) var second
      #expect(first == .light)
      first = .dark
      #expect(second == .dark)
      try await eventually(session) { try session.storedApps() == ["stored": "dark"] }
      try session.duskctl("set", "follow", "--app", "stored")
      try await eventually(session) { first == .followSystem && $second.colorScheme == .light }
    }
  }

  /// In a process of its own, where no other test opens anything. An exit test would wait for ever
  /// behind any other child that has ended and is not reaped.
  @Test func leavesNoThreadOrDescriptorBehind() throws {
    try TestSession.run(on: nil) { session in
      let tests = try session.run(
        [
          Linux.Process.executable, "--testing-library", "swift-testing", "--filter",
          "countLeftovers",
        ],
        ["DUSK_ALONE": "1", "DUSK_BINARIES": Project.binaries])
      #expect(tests.errors.contains("countLeftovers() passed"), "\(tests.errors)")
    }
  }

  @Test(.enabled(if: Environment.current["DUSK_ALONE"] != nil, "run by the test above"))
  func countLeftovers() async throws {
    try await withSession { session in
      try session.startDaemon()
      let usage = Usage(of: getpid())
      let pollers = {
        usage.threads.count { Files.text("/proc/self/task/\($0)/comm") == "dusk\n" }
      }
      let before = usage.descriptors
      for _ in 1...10 {
        let appearance = try await Appearance(appID: "a", environment: session.environment)
        try await appearance.setMode(.dark)
        #expect(pollers() > 0)
        for await _ in appearance.colorSchemes { break }
      }
      try await eventually(session) { usage.descriptors <= before && pollers() == 0 }
    }
  }

  @Test func modeAndAdaptive() throws {
    #expect(AppearanceMode.allCases.map(\.rawValue) == [0, 1, 2])
    #expect(AppearanceMode.allCases.map(\.colorScheme) == [nil, .dark, .light])
    let json = try JSONEncoder().encode(AppearanceMode.allCases)
    #expect(String(decoding: json, as: UTF8.self) == #"["follow","dark","light"]"#)
    #expect(try JSONDecoder().decode([AppearanceMode].self, from: json) == AppearanceMode.allCases)
    #expect(AppearanceMode("System") == .followSystem && AppearanceMode("dusk") == nil)
    var calls = 0
    let lazy = Adaptive(
      light: {
        calls += 1
        return "sun"
      }, dark: { "moon" })
    #expect(lazy[.dark] == "moon" && calls == 0)
  }
}
