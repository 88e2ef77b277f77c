import Linux

extension TestSession {
  /// Runs a script from Tests/Scripts as an ordinary user under a real `systemd --user`, with the
  /// project installed in that user's home. Returns what it printed.
  @discardableResult
  package func runUnderSystemd(_ script: String, on bus: Bus = .daemon) throws -> String {
    // That user may not be able to read the checkout.
    let stage = path("stage")
    try Files.createFolder(stage + "/bin")
    let sources = ["Makefile", "Sources", "Tests", "dbus", "docs", "systemd"]
    try output(["cp", "-r"] + sources.map { "\(Project.root)/\($0)" } + [stage])
    try output(
      ["cp"] + Project.programs.map { "\(Project.binaries)/\($0)" } + [stage + "/bin"])
    try output(["chmod", "-R", "a+rX", root])
    return try output(
      [stage + "/Tests/Rigs/with-user-systemd", "bash", "\(stage)/Tests/Scripts/\(script)"],
      ["BUS": bus == .broker ? "dbus-broker" : "dbus-daemon", "PATH": "/usr/bin:/bin:/usr/sbin"],
      within: .seconds(180))
  }
}
