import CLinux
import Glibc
import Text

/// What /proc says of a process. What it hides, or what has ended, reads as empty.
package struct ProcessFiles {
  package struct Status {
    package let parent: Int32
    package let group: Int32
    package let session: Int32
    package let hasTerminal: Bool
    package let startTime: String
  }

  package let folder: String

  package init(_ pid: Int32) { folder = "/proc/\(pid)" }

  package static var current: ProcessFiles { ProcessFiles(getpid()) }

  /// Those of this user.
  package static var ownProcesses: [Int32] {
    Files.names(in: "/proc").filter { Files.isOwn("/proc/" + $0) }.compactMap { Int32($0) }
  }

  package var arguments: [String] { Files.text(folder + "/cmdline")?.parts("\0") ?? [] }

  package var environment: Environment {
    Environment(entries: Files.text(folder + "/environ")?.parts("\0") ?? [])
  }

  /// Its path, even if an upgrade has replaced the file.
  package var executable: String? {
    Files.linkTarget(folder + "/exe").map { $0.before(suffix: " (deleted)") ?? $0 }
  }

  /// The file names of the shared libraries that it has loaded.
  package var libraries: [String] {
    let maps = (try? Files.read(folder + "/maps", limit: 16 << 20)) ?? []
    var names: [String] = []
    maps.withUnsafeBytes { bytes in
      // A browser has thousands of lines, so no text is made of those that do not matter.
      guard var rest = bytes.baseAddress else { return }
      let end = rest + bytes.count
      while let found = linux_find(rest, end - rest, "/lib") {
        let name = UnsafeRawBufferPointer(start: found + 1, count: end - found - 1).prefix {
          $0 > 0x20 && $0 != 0x2f
        }
        if name.count > 5, names.last?.utf8.elementsEqual(name) != true {
          names.append(String(bytes: name))
        }
        rest = found + 1 + name.count
      }
    }
    return names
  }

  package var status: Status? {
    // The fields follow the process's name, which is in brackets and may hold anything.
    let fields = Files.text(folder + "/stat")?.parts(")").last?.words ?? []
    guard fields.count > 19, let parent = Int32(fields[1]), let group = Int32(fields[2]),
      let session = Int32(fields[3])
    else { return nil }
    return Status(
      parent: parent, group: group, session: session, hasTerminal: fields[4] != "0",
      startTime: fields[19])
  }

  /// The soft limit on file locks; nil if it is unlimited. /proc shows it even for a hidden process.
  package var fileLockLimit: UInt64? {
    let line = Files.text(folder + "/limits")?.parts("\n").lazy.compactMap {
      $0.after(prefix: "Max file locks")
    }.first
    return line?.words.first.flatMap { UInt64($0) }
  }
}
