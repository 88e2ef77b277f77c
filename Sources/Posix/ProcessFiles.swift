import Text

/// What /proc says of a process. What it hides, or what has ended, reads as empty.
package struct ProcessFiles {
  package struct Status {
    package let parent: Int32
    package let hasTerminal: Bool
    package let startTime: String
  }

  package let folder: String

  package init(_ pid: Int32) { folder = "/proc/\(pid)" }

  package var arguments: [String] { Files.text(folder + "/cmdline")?.parts("\0") ?? [] }

  package var environment: Environment {
    Environment(entries: Files.text(folder + "/environ")?.parts("\0") ?? [])
  }

  /// Its path, even if an upgrade has replaced the file.
  package var executable: String? {
    Files.linkTarget(folder + "/exe").map { $0.before(suffix: " (deleted)") ?? $0 }
  }

  package var status: Status? {
    // The fields follow the process's name, which is in brackets and may hold anything.
    let fields = Files.text(folder + "/stat")?.parts(")").last?.words ?? []
    guard fields.count > 19, let parent = Int32(fields[1]) else { return nil }
    return Status(parent: parent, hasTerminal: fields[4] != "0", startTime: fields[19])
  }
}
