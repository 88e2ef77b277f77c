import DBus
import DuskBus
import Harness
import Linux
import Testing

/// What the desktops' scripts call at a key. The real ones are in Tests/Desktops.
@Suite struct ScriptKeyTests {
  func press(in subject: String, _ session: TestSession) throws {
    try session.client().wait(.windows, "Choose", [.string(subject), .string("toggle")])
  }

  @Test func theFlipIsStoredByTheTimeOfTheReply() throws {
    try TestSession.run { session in
      try session.startDaemon()
      let app = try session.spawn(["sleep", "60"])
      for stored in [["sleep": "dark"], [:], ["sleep": "dark"]] {
        try press(in: "\(app.id)", session)
        #expect(try session.storedApps() == stored)
      }
      try press(in: "", session)
      #expect(try session.property("Override") == .string("dark"))
    }
  }

  @Test func aPartOfTheDesktopGetsNoOverrideAndTheUserIsTold() throws {
    try TestSession.run { session in
      try session.startDaemon()
      var texts: [String] = []
      let server = Endpoint("org.freedesktop.Notifications")
      let notify = Interface.Method(
        "Notify",
        in: [
          "app": "s", "id": "u", "icon": "s", "title": "s", "body": "s", "actions": "as",
          "hints": "a{sv}", "time": "i",
        ]
      ) { call, values in
        texts = values[3...4].compactMap(\.string)
        call.reply(.uint32(1))
      }
      try session.client().export(Interface(server.interface, methods: [notify]), at: server.path)
      try session.client().take(server.name)
      try session.output(["install", "/bin/sleep", session.path("plasmashell")])
      try press(in: "\(try session.spawn([session.path("plasmashell"), "60"]).id)", session)
      try session.wait(for: "the notification") { !texts.isEmpty }
      #expect(texts == ["Nothing Was Changed", "No app's window has the focus; click one first"])
      #expect(try session.storedApps().isEmpty)
    }
  }
}
