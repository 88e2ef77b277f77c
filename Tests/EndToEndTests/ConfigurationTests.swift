import DBus
import Glibc
import Harness
import Linux
import Testing

@Suite struct ConfigurationTests {
  let dark = "[general]\nno-preference = dark\n"
  let light = "[general]\nno-preference = light\n"
  let file = TestSession.configurationFile

  @Test func reloadsHoweverItIsSaved() throws {
    try TestSession.run { session in
      let daemon = try session.startDaemon()
      func expect(_ scheme: String) throws {
        try session.waitForProperty("EffectiveScheme", toBe: scheme)
      }
      try expect("light")
      try session.write("etc/duskd/duskd.conf", dark)
      try expect("dark")
      try session.configure(light)
      try expect("light")
      try session.output(["sh", "-c", #"printf %s "$1" >"$2""#, "sh", dark, session.path(file)])
      try expect("dark")
      // A read-only store, with a link to its present generation.
      try session.write("store/1/conf", light, mode: 0o444)
      try session.write("store/2/conf", dark, mode: 0o444)
      try Files.replaceLink(session.path("store/current"), target: "1")
      try Files.replaceLink(session.path(file), target: "../../../store/current/conf")
      try expect("light")
      try Files.replaceLink(session.path("store/current"), target: "2")
      try expect("dark")
      try Files.replaceLink(session.path(file), target: session.path("store/1/conf"))
      try expect("light")
      #expect(session.read("store/1/conf") == light)
      try session.output(["rm", "-r", session.path("home/.config")])
      try expect("dark")
      try session.waitUntilAsleepForGood(daemon.id)
      #expect(daemon.errors == "")
    }
  }

  @Test func aBadFileIsReportedAndTheLastGoodOneStays() throws {
    try TestSession.run { session in
      let bad = "[general]\nno-preference = light\n[schedule]\nlatitude = 152.52"
      try session.configure(bad)
      let daemon = try session.startDaemon()
      func waitForReports(_ count: Int) throws {
        try session.wait(for: "\(count) reports") {
          daemon.errors.ranges(of: "duskd.conf:4: latitude").count == count
        }
      }
      try waitForReports(1)
      try session.configure(dark)
      try session.waitForProperty("EffectiveScheme", toBe: "dark")
      try session.configure(bad)
      try waitForReports(2)
      daemon.send(SIGHUP)
      try waitForReports(3)
      #expect(try session.property("EffectiveScheme") == .string("dark"))
      #expect(try session.property("PortalColorScheme") == .uint32(1))
      #expect(!daemon.errors.contains("52.52"))
      #expect(try session.run(["duskctl", "check"]).status == .exited(1))
    }
  }

  @Test func checkPrintsWhatWasUnderstoodAsAValidFile() throws {
    try TestSession.run(on: nil) { session in
      try session.configure(
        "[schedule]\nmode=FIXED\ndark-at=7:30 PM\n[link a]\npath='~/a #1'\nlight=/l\ndark=/d")
      let understood = try session.duskctl("check")
      #expect(understood.contains("dark-at = 19:30") && understood.contains("/home/a #1"))
      try session.write("again", understood)
      #expect(try session.duskctl("check", session.path("again")) == understood)
      #expect(try session.run(["duskctl", "check", session.path("missing")]).status == .exited(1))
    }
  }
}
