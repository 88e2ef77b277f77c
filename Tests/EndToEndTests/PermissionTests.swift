import DuskFiles
import Harness
import Linux
import Testing

/// A file that duskd rewrites keeps its mode, whatever the umask, and its access list.
@Suite struct PermissionTests {
  func expectKept(_ file: String, in session: TestSession, by rewrite: () throws -> Void) throws {
    let path = session.path(file)
    try session.output(["chmod", "666", path])
    try session.output(["setfacl", "-m", "u:12345:r", path])
    let (text, permissions) = (session.read(file), try session.output(["getfacl", "-n", path]))
    try rewrite()
    #expect(session.read(file) != text)
    #expect(try session.output(["getfacl", "-n", path]) == permissions)
  }

  @Test func theOverrides() throws {
    try TestSession.run { session in
      try session.write(TestSession.overridesFile, "format 1\n")
      try session.startDaemon()
      try expectKept(TestSession.overridesFile, in: session) { try session.setOverride("dark") }
    }
  }

  @Test func theConfiguration() throws {
    try TestSession.run(on: nil) { session in
      try session.configure("[schedule]\nmode = off\n")
      try expectKept("home/.config/duskd/duskd.conf", in: session) {
        try ConfigurationEditor(Folders(session.environment)).apply([("mode", "fixed")])
      }
    }
  }
}
