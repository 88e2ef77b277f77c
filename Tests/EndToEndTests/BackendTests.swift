import DBus
import DuskBus
import DuskCore
import Glibc
import Harness
import Posix
import Testing

@Suite struct BackendTests {
  let font = Setting("org.gnome.desktop.interface", "font-name")
  let folder = "home/.local/share/duskd/portals"

  @discardableResult
  func startPortal(_ session: TestSession, enabled: Bool = true) throws -> Child {
    try session.wait(for: "no portal") { try !session.isOwned(Endpoint.portal.name) }
    let portal = try session.spawn(
      ["/usr/libexec/xdg-desktop-portal"],
      enabled ? ["XDG_DESKTOP_PORTAL_DIR": session.path(folder)] : [:])
    try session.wait(for: "the portal") { try session.isOwned(Endpoint.portal.name) }
    return portal
  }

  func waitUntilInUse(_ session: TestSession, _ answer: String = "yes") throws {
    try session.wait(for: "in use: \(answer)") {
      try session.duskctl("portal", "status").contains("In use: \(answer)\n")
    }
  }

  @Test(arguments: [true, false]) func onTheRealPortalWhicheverStartsFirst(daemonFirst: Bool) throws
  {
    try TestSession.runDesktop { session in
      try session.setDesktop("prefer-light")
      try session.write(TestSession.overridesFile, "format 1\nsession dark\n")
      try session.duskctl("portal", "refresh")
      try session.makeActivatable(Endpoint.ownBackend.name, Project.binaries + "/duskd")
      if daemonFirst { try session.startDaemon(["DISPLAY": ""]) }
      try session.client().wait(
        .bus, "UpdateActivationEnvironment",
        [.dictionary(of: "s", [("XDG_DESKTOP_PORTAL_DIR", .string(session.path(folder)))])])
      let app = try PortalListener(session)
      #expect(try app.read() == .uint32(1))
      try waitUntilInUse(session)
      try session.waitForProperty("SystemScheme", toBe: "light")

      try session.output(["gsettings", "set", font.namespace, font.key, "Serif 9"])
      try session.wait(for: "the font") { app.others[font.key] == .variant(.string("Serif 9")) }
      #expect(try app.read(font) == .string("Serif 9"))
      let all = try app.connection.wait(.portal, "ReadAll", [.strings([])])[0]
      #expect(all.pairs.count { $0.key == Setting.colorScheme.namespace } == 1)
      #expect(all[Setting.colorScheme.namespace]?["color-scheme"] == .uint32(1))
      #expect(all[font.namespace]?["cursor-theme"] != nil)
      #expect(
        try session.output([
          "busctl", "--user", "introspect", "\(Endpoint.portal.name)", "\(Endpoint.portal.path)",
        ]).contains("FileChooser"))

      app.schemes = []
      try session.setDesktop("default")
      try session.waitForProperty("SystemScheme", toBe: "no-preference")
      try session.setOverride("light")
      try session.setOverride("follow")
      try session.setDesktop("prefer-dark")
      try session.wait(for: "three signals") { app.schemes.count >= 3 }
      #expect(app.schemes == [2, 0, 1])
    }
  }

  @Test func noticesASetUpByHandRestoresALeakAndNoticesTheUndoing() throws {
    try TestSession.runDesktop { session in
      try Files.createFolder(session.path(folder))
      try session.output([
        "cp", "/usr/share/xdg-desktop-portal/portals/gtk.portal", session.path(folder),
      ])
      try session.write(
        folder + "/duskd.portal",
        Files.text(Project.root + "/dbus/duskd.portal")?.replacing(
          "UseIn=duskd", with: "UseIn=gnome") ?? "")
      try session.startDaemon(["DISPLAY": ""])
      try session.setOverride("dark")
      let portal = try startPortal(session)
      try waitUntilInUse(session)
      let app = try PortalListener(session)
      try session.setDesktop("prefer-light")
      try session.wait(for: "the leak to be mended") { app.schemes.suffix(2) == [2, 1] }
      try session.waitForProperty("SystemScheme", toBe: "light")

      // With no override, the desktop's own switch is not "mended" back.
      try session.setOverride("follow")
      try session.wait(for: "light") { app.schemes.last == 2 }
      app.schemes = []
      try session.setDesktop("prefer-dark")
      try session.wait(for: "the leak and our signal") { app.schemes.count >= 2 }
      #expect(app.schemes == [1, 1])

      portal.stop()
      try startPortal(session, enabled: false)
      try waitUntilInUse(session, "no")
      try session.setDesktop("default")
      try session.waitForProperty("SystemScheme", toBe: "no-preference")
    }
  }

  @Test func backendsAreAskedInOrderAndAHungOneStallsNoScheme() throws {
    try TestSession.run { session in
      let accent = Setting("org.freedesktop.appearance", "accent-color")
      let colour = Value.structure([.double(0.1), .double(0.2), .double(0.3)])
      let names: [BusName] = [
        "org.freedesktop.impl.portal.desktop.z", "org.freedesktop.impl.portal.desktop.a",
      ]
      let (first, second) = (
        try FakePortal(session, 1, as: .backend(names[0])),
        try FakePortal(session, 2, as: .backend(names[1]))
      )
      first.otherSettings = [(font, .string("First"))]
      second.otherSettings = [(font, .string("Second")), (accent, colour)]
      try session.write(folder + "/settings-backends", "\(names[0])\n\(names[1])\n")
      try session.startDaemon()
      try session.wait(for: "the backend") { try session.isOwned(Endpoint.ownBackend.name) }
      #expect(
        try session.processID(of: Endpoint.ownBackend.name)
          == session.processID(of: Endpoint.appearance.name))
      #expect(
        busError {
          try session.client().wait(
            Endpoint.ownBackend.at(Endpoint.appearance.name), "ReadAll", [.strings([])])
        }?.name == .unknownObject)

      let (portal, heard) = (
        try FakePortal(session, 0, hangs: true), try PortalListener(session, of: .ownBackend)
      )
      try session.wait(for: "the daemon's read") { portal.reads == 1 }
      func ask(_ member: MemberName, _ arguments: [Value]) throws -> Value {
        try portal.connection.wait(.ownBackend, member, arguments)[0].unwrapped
      }
      _ = try ask("Read", Setting.colorScheme.arguments)
      try session.waitForProperty("SystemScheme", toBe: "dark")
      #expect(try ask("Read", font.arguments) == .string("First"))
      #expect(try ask("Read", accent.arguments) == colour)
      #expect(
        busError { try ask("Read", Setting("a", "b").arguments) }?.name
          == "org.freedesktop.portal.Error.NotFound")

      first.hangs = true
      #expect(try ask("Read", Setting.colorScheme.arguments) == .uint32(1))
      let all = try ask("ReadAll", [.strings(["org.freedesktop.*"])])
      #expect(all[accent.namespace]?["color-scheme"] == .uint32(1))
      first.release()
      try session.wait(for: "the late font") {
        heard.others[font.key] == .variant(.string("First"))
      }
    }
  }

  @Test func takesTheDesktopFromThePortalAndKnowsWhenThatStopsAsking() throws {
    try TestSession.runDesktop { session in
      try session.duskctl("portal", "refresh")
      try Files.remove(session.path(folder + "/settings-backends"))
      let other = Endpoint.backend("org.freedesktop.impl.portal.desktop.other")
      _ = try FakePortal(session, 1, as: other)
      try session.write(
        "share/xdg-desktop-portal/portals/a.portal",
        "[portal]\nDBusName=\(other.name)\nInterfaces=\(other.interface)\nUseIn=gnome\n")
      try session.startDaemon(["DISPLAY": "", "XDG_CURRENT_DESKTOP": ""])
      let portal = try startPortal(session)
      try session.waitForProperty("SystemScheme", toBe: "dark")
      portal.stop()
      try Files.remove(session.path(folder + "/duskd.portal"))
      try startPortal(session)
      try waitUntilInUse(session, "no")
    }
  }
}
