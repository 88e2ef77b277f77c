import DBus
import DuskBus
import Glibc
import Harness
import Linux
import Testing

@Suite struct PortalWatcherTests {
  /// Starts the daemon beside a portal, and forgets the start-up signal.
  func start(_ session: TestSession, _ value: UInt32) throws -> (FakePortal, Listener, Child) {
    let (portal, listener) = (try FakePortal(session, value), try Listener(session))
    let daemon = try session.startDaemon()
    try session.wait(for: "the first read") { portal.reads == 1 }
    try portal.drain()
    _ = try listener.take()
    return (portal, listener, daemon)
  }

  @Test func hangsAtLogin() throws {
    try TestSession.run { session in
      let (portal, listener, daemon) = try start(session, 1)
      daemon.stop()
      (portal.value, portal.hangs) = (.uint32(2), true)
      try session.startDaemon()
      #expect(try session.property("EffectiveScheme") == .string("dark"))
      portal.release()
      try portal.drain()
      #expect(try listener.take() == ["/ dark system", "/ light system"])
    }
  }

  @Test func earlyCallsWaitForTheFirstValue() throws {
    try TestSession.run { session in
      let portal = try FakePortal(session, 1, hangs: true)
      try session.startDaemon()
      var answer: Reply?
      portal.connection.call(.appearance, "GetAppScheme", [.string("a")]) { answer = $0 }
      try session.wait(for: "the read") { portal.reads == 1 }
      portal.release()
      try session.wait(for: "the answer") { answer != nil }
      #expect(answer == .success([.string("dark")]))
    }
  }

  @Test func appearsLaterAndRestartsWithAnotherValue() throws {
    try TestSession.run { session in
      try session.startDaemon()
      #expect(try session.property("Source") == .string("default"))
      let first = try FakePortal(session, 1)
      try session.waitForProperty("SystemScheme", toBe: "dark")
      first.connection.close()
      try session.wait(for: "the portal to go") { try !session.isOwned(Endpoint.portal.name) }
      #expect(try session.property("SystemScheme") == .string("dark"))
      _ = try FakePortal(session, 2)
      try session.waitForProperty("SystemScheme", toBe: "light")
    }
  }

  @Test func readsAgainWhenABackendChangesHands() throws {
    try TestSession.run { session in
      let (portal, _, _) = try start(session, 2)
      portal.value = .uint32(1)
      let backend = try session.connect()
      try backend.take("org.freedesktop.impl.portal.desktop.other")
      try session.waitForProperty("SystemScheme", toBe: "dark")
      portal.value = .uint32(2)
      backend.close()
      try session.waitForProperty("SystemScheme", toBe: "light")
    }
  }

  @Test func noReadOneAndAVariantInAVariant() throws {
    try TestSession.run { session in
      _ = try FakePortal(session, 1, hasReadOne: false)
      let listener = try Listener(session)
      try session.startDaemon()
      #expect(try listener.take() == ["/ dark system"])
    }
  }

  @Test func aLeakedSignalIsOverruledByRead() throws {
    try TestSession.run { session in
      let (portal, listener, _) = try start(session, 1)
      portal.set(2)
      portal.signal(.uint32(0))
      try portal.drain()
      #expect(try listener.take() == ["/ light system"])
    }
  }

  @Test func otherKeysAndWrongTypesChangeNothing() throws {
    try TestSession.run { session in
      let (portal, listener, daemon) = try start(session, 1)
      portal.value = .string("prefer-light")
      portal.signal(.strings([]), for: Setting("org.freedesktop.appearance", "accent-color"))
      portal.signal(.uint32(2), for: Setting("org.gnome.desktop.interface", "color-scheme"))
      portal.signal(.int32(2))
      try portal.drain()
      #expect(try listener.take() == [])
      #expect(daemon.errors.contains("type 'i'"))
    }
  }

  @Test(arguments: [UInt32(0), 3, .max]) func noPreferenceIsLightByDefault(value: UInt32) throws {
    try TestSession.run { session in
      let (portal, listener, _) = try start(session, 1)
      portal.set(value)
      try portal.drain()
      #expect(try listener.take() == ["/ light default"])
    }
  }

  @Test func aChangeDuringTheFirstReadWins() throws {
    try TestSession.run { session in
      let (portal, listener) = (try FakePortal(session, 2, hangs: true), try Listener(session))
      try session.startDaemon()
      try session.wait(for: "the read") { portal.reads == 1 }
      portal.set(1)
      portal.release()
      try portal.drain()
      let heard = try listener.take()
      #expect(heard.last == "/ dark system" && !heard.contains("/ light system"))
    }
  }

  @Test func believesTheSignalWhenTheReadFailsOrHangs() throws {
    try TestSession.run { session in
      let (portal, listener, _) = try start(session, 2)
      portal.value = nil
      portal.signal(.uint32(1))
      try session.waitForProperty("SystemScheme", toBe: "dark")
      portal.hangs = true
      let before = portal.reads
      for value: UInt32 in [1, 0, 2] { portal.set(value) }
      try session.waitForProperty("SystemScheme", toBe: "light")
      #expect(portal.reads == before + 1)
      portal.release()
      try portal.drain()
      #expect(try listener.take() == ["/ dark system", "/ light system"])
    }
  }

  @Test func startsThePortalOnlyOnADesktop() throws {
    try TestSession.run { session in
      try session.makeActivatable(
        Endpoint.portal.name, "/bin/sh -c 'touch \(session.root)/started; exit 1'")
      let daemon = try session.startDaemon()
      #expect(try session.property("Source") == .string("default"))
      #expect(session.read("started") == nil)
      daemon.stop()
      try session.startDaemon(["WAYLAND_DISPLAY": "wayland-0"])
      try session.wait(for: "the portal's start") { session.read("started") != nil }
    }
  }

  @Test func startsThePortalOnlyOnceTheLoginIsOver() throws {
    try TestSession.run { session in
      try session.makeActivatable(
        Endpoint.portal.name, "/bin/sh -c 'touch \(session.root)/started; exit 1'")
      var (job, questions) = (UInt32(7), 0)
      let property = Interface.Property("Job", "(uo)") { _ in
        questions += 1
        return .structure([.uint32(job), .objectPath("/")])
      }
      let target = Endpoint.unit("graphical-session.target")
      try session.client().export(
        Interface(target.interface, properties: [property]), at: target.path)
      try session.client().take(target.name)
      try session.startDaemon(["WAYLAND_DISPLAY": "wayland-0"])
      try session.wait(for: "three questions") { questions >= 3 || session.read("started") != nil }
      #expect(try session.property("Source") == .string("default"))
      #expect(session.read("started") == nil)
      job = 0
      try session.wait(for: "the portal's start") { session.read("started") != nil }
    }
  }

  @Test func followsTheRealPortalThroughTheDeathOfItsBackend() throws {
    try TestSession.runDesktop { session in
      try session.setDesktop("prefer-dark")
      let listener = try Listener(session)
      let daemon = try session.startDaemon(["DISPLAY": session.environment["DISPLAY"] ?? ""])
      try session.waitForProperty("SystemScheme", toBe: "dark")
      _ = try listener.take()
      for (setting, system) in [("default", "no-preference"), ("prefer-light", "light")] {
        try session.setDesktop(setting)
        try session.waitForProperty("SystemScheme", toBe: system)
      }
      #expect(try listener.take() == ["/ light default", "/ light system"])

      let backend = try session.processID(of: "org.freedesktop.impl.portal.desktop.gtk")
      kill(backend, SIGSTOP)
      try session.setDesktop("prefer-dark")
      kill(backend, SIGKILL)
      try session.waitForProperty("SystemScheme", toBe: "dark")
      #expect(daemon.errors == "")
    }
  }
}
