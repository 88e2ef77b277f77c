import DBus
import DuskBus
import DuskCore
import Harness
import Linux
import Testing

@Suite struct InterfaceTests {
  @Test(arguments: TestSession.Bus.allCases) func drivenByBusctl(bus: TestSession.Bus) throws {
    try TestSession.run(on: bus) { session in
      let daemon = try session.startDaemon()
      #expect(try session.busctl("get-property", "Version") == "u 1")
      #expect(try session.busctl("get-property", "Source") == #"s "default""#)
      #expect(try session.busctl("get-property", "PortalColorScheme") == "u 0")
      try session.busctl("call", "SetAppOverride", "ss", "org.example.App", " Prefer-Dark")
      #expect(try session.busctl("call", "GetAppScheme", "s", "org.example.App") == #"s "dark""#)
      #expect(try session.busctl("call", "GetAppScheme", "s", "org.example.app") == #"s "light""#)
      #expect(
        try session.busctl("call", "ListAppOverrides") == #"a{ss} 1 "org.example.App" "dark""#)
      try session.busctl("set-property", "Override", "s", "2")
      #expect(
        try session.busctl("call", "GetAppState", "s", "org.example.App") == """
          a{sv} 9 "SystemScheme" s "no-preference" "Override" s "light" "EffectiveScheme" s "dark" \
          "PortalColorScheme" u 1 "Source" s "app-override" "NextTransition" t 0 \
          "OverrideUntil" t 0 "AppOverride" s "dark" "Inversion" s "never"
          """)
      #expect(try session.busctl("call", "Toggle") == #"s "dark""#)
      #expect(try session.busctl("call", "Toggle") == #"s "light""#)
      #expect(try session.busctl("get-property", "Override") == #"s "follow""#)
      #expect(try session.busctl("call", "ToggleApp", "s", "org.example.App") == #"s "light""#)
      #expect(try session.busctl("call", "ListAppOverrides") == "a{ss} 0")
      let tree = try session.output([
        "busctl", "--user", "--list", "tree", "local.duskd.Appearance1",
      ])
      #expect(
        tree.parts("\n") == [
          "/", "/local", "/local/duskd", "/local/duskd/Appearance1", "/local/duskd/Private2",
        ])
      #expect(daemon.errors + daemon.output == "")
    }
  }

  @Test(arguments: TestSession.Bus.allCases) func oneSignalForEachChange(bus: TestSession.Bus)
    throws
  {
    try TestSession.run(on: bus) { session in
      let (all, own) = (try Listener(session), try Listener(session, app: "a.App"))
      let portal = try FakePortal(session, 2)
      try session.startDaemon()
      #expect(try all.take() == ["/ light system"])
      for (app, mode) in [("a.App", "light"), ("a.App", "light"), ("a.App2", "dark"), ("b", "0")] {
        try session.call("SetAppOverride", app, mode)
      }
      #expect(try all.take() == ["/a.App light app-override", "/a.App2 dark app-override"])
      #expect(try own.take() == ["/ light system", "/a.App light app-override"])

      try session.setOverride("light")
      try session.setOverride("light")
      portal.set(1)
      try portal.drain()
      try all.connection.ping()
      #expect(
        all.propertyChanges == [
          .variants([("Override", .string("light")), ("Source", .string("override"))]),
          .variants([("SystemScheme", .string("dark"))]),
        ])
      #expect(try all.take() == ["/ light override", "/ light override"])
    }
  }

  @Test func errorsNameTheCauseAndTheValidValues() throws {
    try TestSession.run { session in
      try session.startDaemon()
      let client = try session.client()
      let (object, name) = (Endpoint.appearance, TestSession.interface)
      var (elsewhere, otherInterface) = (object, object)
      elsewhere.path = "/nowhere"
      otherInterface.interface = "a.b"
      let dark = Value.variant(.string("dark"))
      let cases: [(Endpoint, MemberName, [Value], ErrorName, String)] = [
        (object, "GetAppScheme", [.string("")], .invalidArguments, "1 to 255"),
        (object, "ToggleApp", [.string("a/b")], .invalidArguments, "'a/b'"),
        (
          object, "SetAppOverride", [.string("a"), .string("dusk")], .invalidArguments,
          "follow, dark"
        ),
        (object, "GetAppScheme", [.uint32(1)], .invalidArguments, "'s', not 'u'"),
        (object, "Nope", [], .unknownMethod, "GetAppScheme"),
        (otherInterface, "Toggle", [], .unknownInterface, "local.duskd.Appearance1"),
        (elsewhere, "Toggle", [], .unknownObject, "/local/duskd/Appearance1"),
        (object.properties, "Get", [name, .string("Nope")], .unknownProperty, "EffectiveScheme"),
        (object.properties, "GetAll", [.string("a.b")], .unknownInterface, "'a.b'"),
        (object.properties, "Set", [name, .string("Source"), dark], .propertyReadOnly, "Source"),
        (
          object.properties, "Set", [name, .string("Override"), .variant(.uint32(1))],
          .invalidArguments, "'s'"
        ),
      ]
      for (target, member, arguments, expected, hint) in cases {
        let error = busError { try client.wait(target, member, arguments) }
        #expect(error?.name == expected)
        #expect(error?.message.contains(hint) == true, "\(String(describing: error))")
      }
      #expect(try session.storedApps() == [:])
    }
  }

  @Test func standardInterfacesAndUnusualCalls() throws {
    try TestSession.run { session in
      try session.startDaemon()
      let client = try session.client()
      for name in [TestSession.interface, .string("")] {
        #expect(
          try client.wait(Endpoint.appearance.properties, "GetAll", [name])[0].pairs.count == 8)
      }
      let peer = Endpoint(
        name: Endpoint.appearance.name, path: "/any/path", interface: "org.freedesktop.DBus.Peer")
      #expect(try client.wait(peer, "Ping") == [])
      #expect(
        try client.wait(peer, "GetMachineId")
          == client.wait(peer.at(Endpoint.bus.name), "GetMachineId"))
      let script = """
        from gi.repository import Gio, GLib
        bus, replies = Gio.bus_get_sync(Gio.BusType.SESSION), []
        def call(flags):
            message = Gio.DBusMessage.new_method_call(
                "local.duskd.Appearance1", "/local/duskd/Appearance1", None, "GetAppScheme")
            message.set_body(GLib.Variant("(s)", ["a"]))
            message.set_flags(flags)
            return message
        bus.add_filter(lambda _, message, incoming: (incoming and message.get_reply_serial() and replies.append(1), message)[1])
        bus.send_message(call(Gio.DBusMessageFlags.NO_REPLY_EXPECTED), 0)
        print(bus.send_message_with_reply_sync(call(Gio.DBusMessageFlags.NONE), 0, -1)[0].get_body()[0], len(replies))
        """
      #expect(try session.output(["python3", "-c", script]) == "light 1")
    }
  }

  @Test func shippedXMLMatchesTheLiveObject() throws {
    try TestSession.run { session in
      try session.startDaemon()
      var target = Endpoint.appearance
      target.interface = "org.freedesktop.DBus.Introspectable"
      try session.write("live.xml", try session.client().wait(target, "Introspect")[0].string ?? "")
      let canonical = """
        import sys, xml.etree.ElementTree as tree
        node = tree.parse(sys.argv[1]).find("interface[@name='local.duskd.Appearance1']")
        print(tree.canonicalize(tree.tostring(node), strip_text=True))
        """
      let shipped = Project.root + "/dbus/local.duskd.Appearance1.xml"
      #expect(
        try session.output(["python3", "-c", canonical, session.path("live.xml")])
          == session.output(["python3", "-c", canonical, shipped]))
    }
  }

  @Test func refusesMoreThan4096Apps() throws {
    try TestSession.run { session in
      let entries = (0..<4096).map { "app app\($0) dark\n" }.joined()
      try session.write(TestSession.overridesFile, "format 1\n" + entries)
      try session.startDaemon()
      #expect(
        busError { try session.call("SetAppOverride", "more", "dark") }?.name == .limitsExceeded)
      #expect(busError { try session.call("ToggleApp", "more") }?.name == .limitsExceeded)
      try session.call("SetAppOverride", "app1", "light")
      try session.call("SetAppOverride", "app2", "follow")
      try session.call("SetAppOverride", "more", "dark")
      #expect(try session.storedApps().count == 4096)
    }
  }
}
