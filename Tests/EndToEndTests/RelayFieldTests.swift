import DBus
import DuskBus
import Glibc
import Harness
import Posix
import Testing
import Text

/// `run` leaves no program worse off than without it.
@Suite struct RelayFieldTests {
  let run = ["duskctl", "run", "--app", "app", "--"]

  @Test func zbusAndJeepneyHaveTheBusAndTheOverride() throws {
    try TestSession.run { session in
      try session.startDaemon()
      try session.call("SetAppOverride", "app", "dark")
      let jeepney = """
        from jeepney import DBusAddress, new_method_call
        from jeepney.io.blocking import open_dbus_connection
        name, path, interface = \(RelaySandboxTests.read)
        call = new_method_call(DBusAddress(path, name, interface), "ReadOne", "ss", tuple(\(RelaySandboxTests.key)))
        print(open_dbus_connection().send_and_get_reply(call).body[0][1])
        """
      #expect(try session.output(run + ["python3", "-c", jeepney]) == "1")

      // uv keeps passwords with the Secret Service, through zbus.
      let secrets = try session.connect()
      var caller: BusName?
      let open = Interface.Method("OpenSession", in: ["algorithm": "s", "input": "v"]) { call, _ in
        caller = call.sender
        call.fail(BusError(.failed, "reached"))
      }
      session.keep(
        secrets.export(
          Interface("org.freedesktop.Secret.Service", methods: [open]),
          at: "/org/freedesktop/secrets"))
      try secrets.take("org.freedesktop.secrets")
      let uv = [Project.root + "/.build/tools/bin/uv", "auth", "token", "example.org", "--offline"]
      let child = try session.run(run + uv, ["UV_PREVIEW_FEATURES": "native-auth"])
      #expect(caller != nil, "\(child.errors)")
    }
  }

  @Test func anAppThatItsLauncherLeftBehindObeysAndThenTheRelayEnds() throws {
    try TestSession.run { session in
      try session.startDaemon()
      try session.call("SetAppOverride", "app", "dark")
      let script = #"(until [ -e "$HOME/go" ]; do sleep 0.01; done; ("$@" &)) &"#
      let launcher = try session.run(
        run + ["sh", "-c", script, "sh"] + RelaySandboxTests.clients[0])
      let relay = try #require(
        Int32(session.output(["pgrep", "-f", "__relay app \(launcher.id) "])))
      try session.waitUntilAsleepForGood(relay)
      try session.write("home/go", "")
      try session.waitFor(launcher, toPrint: ["v v u 1"])
      try session.wait(for: "the relay to end") {
        Files.names(in: session.path("run/duskd")).isEmpty
      }
    }
  }

  @Test func soDoesOneThatIsInTheMiddleOfAnExec() throws {
    try TestSession.run { session in
      try session.startDaemon()
      try session.call("SetAppOverride", "app", "dark")
      // Each `env` is an exec, so the relay often looks during one.
      let app = Array(repeating: "env", count: 100) + RelaySandboxTests.clients[0]
      for _ in 0..<20 {
        let launcher = try session.run(run + ["sh", "-c", #""$@" 2>&1 &"#, "sh"] + app)
        try session.wait(for: "an answer") { !launcher.lines.isEmpty }
        #expect(launcher.lines == ["v v u 1"])
      }
    }
  }

  @Test func aPortalThatHangsStallsNoRead() throws {
    try TestSession.run { session in
      _ = try FakePortal(session, 2, hangs: true)
      try session.startDaemon()
      try session.call("SetAppOverride", "app", "dark")
      for client in RelaySandboxTests.clients {
        #expect(try session.output(run + client).last(where: \.isNumber) == "1")
      }
    }
  }

  @Test(arguments: ["", "Mine"]) func aNestedRunUndoesTheOuterTheme(own: String) throws {
    try TestSession.run { session in
      try session.startDaemon()
      let inner = run + ["sh", "-c", #"echo "[$GTK_THEME$GTK_USE_PORTAL$GDK_DEBUG]""#]
      #expect(
        try session.output(["duskctl", "run", "--force-theme", "--"] + inner, ["GTK_THEME": own])
          == "[\(own)]")
    }
  }
}
