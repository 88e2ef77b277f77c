import Glibc

/// A set of environment variables, in which an empty one counts as unset.
package struct Environment: Sendable {
  package var variables: [String: String]

  package init(_ variables: [String: String]) { self.variables = variables }

  /// Takes `NAME=value` entries.
  package init(entries: [String]) {
    variables = [:]
    for entry in entries {
      if let (name, value) = entry.cut(at: "=") { variables[name] = value }
    }
  }

  package static var current: Environment {
    var entries: [String] = []
    while let entry = environ[entries.count] { entries.append(String(rawCString: entry)) }
    return Environment(entries: entries)
  }

  /// Changes this process's own. Nil unsets the variable.
  package static func export(_ name: String, _ value: String?) {
    if let value { setenv(name, value.rawCString, 1) } else { unsetenv(name) }
  }

  /// Makes these this process's own.
  package func export() { for (name, value) in variables { Self.export(name, value) } }

  package subscript(name: String) -> String? {
    get { variables[name].flatMap { $0.isEmpty ? nil : $0 } }
    set { variables[name] = newValue }
  }

  package func adding(_ more: [String: String]) -> Environment {
    Environment(variables.merging(more) { $1 })
  }

  /// The parts of a colon-separated variable.
  package func list(_ name: String) -> [String] {
    self[name]?.parts(":") ?? []
  }

  package var home: String {
    self["HOME"] ?? getpwuid(getuid()).map { String(rawCString: $0.pointee.pw_dir) } ?? "/"
  }

  /// Where a shell would find `program`.
  package func path(of program: String) -> String? {
    if program.utf8.contains(UInt8(ascii: "/")) {
      return Files.isExecutable(program) ? program : nil
    }
    let folders = self["PATH"] == nil ? ["/usr/local/bin", "/usr/bin", "/bin"] : list("PATH")
    return folders.map { "\($0)/\(program)" }.first(where: Files.isExecutable)
  }
}
