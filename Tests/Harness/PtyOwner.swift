import Linux

/// A process under a program's name that holds ptys. See Scripts/pty-owner.py.
package struct PtyOwner {
  package let child: Child

  package init(
    named name: String, count: Int = 1, running command: [String] = [], under prefix: [String] = [],
    in session: TestSession
  ) throws {
    let program = session.path("terminals/" + name)
    if !Files.exists(program) {
      try session.output(["install", "-D", "/usr/bin/python3", program])
    }
    let script = Project.root + "/Tests/Scripts/pty-owner.py"
    child = try session.spawn(
      prefix + [program, script, "\(count)"] + command, ["PYTHONHOME": "/usr"])
    try session.wait(for: "the ptys") { paths.count == count }
  }

  package var paths: [String] { child.lines.compactMap { $0.before(suffix: " \"\"") } }

  /// With `^` for each escape character.
  package func output(of index: Int = 0) -> String {
    let path = paths[index]
    let text = child.lines.compactMap { $0.after(prefix: path + " \"")?.before(suffix: "\"") }
      .joined()
    return text.split(separator: "\\u001b", omittingEmptySubsequences: false).joined(separator: "^")
  }
}
