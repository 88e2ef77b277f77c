import CLinux
import Glibc

/// What /proc says of a process. What it hides, or what has ended, reads as empty.
package struct ProcessFiles {
  package struct Status {
    package let parent: Int32
    package let group: Int32
    package let session: Int32
    /// The device number of its controlling terminal; 0 if it has none.
    package let terminal: UInt64
    /// The process group that has that terminal in the foreground.
    package let foregroundGroup: Int32
    /// Whether it is on a processor, or waits for one.
    package let isRunning: Bool
    package let startTime: String
    package let key: String

    /// Up to a tick of the kernel's more than it is.
    package var age: Duration {
      Duration(on: CLOCK_BOOTTIME) - .seconds(Int(startTime) ?? 0) / sysconf(Int32(_SC_CLK_TCK))
    }
  }

  package let folder: String
  private let pid: Int32

  package init(_ pid: Int32) {
    self.pid = pid
    folder = "/proc/\(pid)"
  }

  /// A pid comes round again, but no other process has had this.
  package static func key(of pid: Int32, startTime: String) -> String { "\(pid)@\(startTime)" }

  package static var current: ProcessFiles { ProcessFiles(getpid()) }

  /// The ids of all processes, whoever's they are.
  package static var all: [Int32] { Files.names(in: "/proc").compactMap { Int32($0) } }

  /// Those of this user.
  package static var ownProcesses: [Int32] { all.filter { Files.isOwn("/proc/\($0)") } }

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
    // A browser has thousands of lines, so no text is made of those that do not matter.
    for offset in maps.offsets(of: "/lib") {
      let name = maps[(offset + 1)...].prefix { $0 > 0x20 && $0 != 0x2f }
      if name.count > 5, names.last?.utf8.elementsEqual(name) != true {
        names.append(String(bytes: name))
      }
    }
    return names
  }

  private func statusFields(count: Int) -> [String] {
    // The fields follow the process's name, which is in brackets and may hold anything.
    let bytes = (try? Files.read(folder + "/stat", limit: 2048)) ?? []
    let rest = bytes.suffix(from: bytes.lastIndex(of: UInt8(ascii: ")")) ?? 0).dropFirst()
    return rest.split(separator: UInt8(ascii: " "), maxSplits: count).prefix(count).map {
      String(bytes: $0)
    }
  }

  package var status: Status? {
    let fields = statusFields(count: 20)
    guard fields.count > 19, let parent = Int32(fields[1]), let group = Int32(fields[2]),
      let session = Int32(fields[3])
    else { return nil }
    return Status(
      parent: parent, group: group, session: session, terminal: UInt64(fields[4]) ?? 0,
      foregroundGroup: Int32(fields[5]) ?? -1, isRunning: fields[0] == "R",
      startTime: fields[19], key: Self.key(of: pid, startTime: fields[19]))
  }

  /// Whether its first thread waits for something to happen. One that is stopped does not.
  package var isAsleep: Bool { statusFields(count: 1).first == "S" }

  /// Whether it has a handler for the signal.
  package func catches(_ signal: Int32) -> Bool {
    let mask = field("SigCgt:", of: "status").flatMap { UInt64($0, radix: 16) } ?? 0
    return (mask >> (signal - 1)) & 1 == 1
  }

  /// The numbers of the ptys whose masters it holds, by its descriptors for them.
  package var ptyMasters: [String: Int] {
    var masters: [String: Int] = [:]
    for name in Files.names(in: folder + "/fd")
    where Files.linkTarget("\(folder)/fd/\(name)")?.hasSuffix("/ptmx") == true {
      masters[name] = ptyNumber(ofMaster: name)
    }
    return masters
  }

  package func ptyNumber(ofMaster descriptor: String) -> Int? {
    field("tty-index:", of: "fdinfo/" + descriptor).flatMap { Int($0) }
  }

  /// Those of its first thread come first.
  package var children: some Sequence<Int32> {
    Files.names(in: folder + "/task").sorted { $0 == folder.baseName && $1 != $0 }.lazy.flatMap {
      [folder] in
      (Files.text("\(folder)/task/\($0)/children")?.words ?? []).compactMap { Int32($0) }
    }
  }

  /// The rest of the line that starts with `label`.
  private func field(_ label: String, of file: String) -> String? {
    Files.text("\(folder)/\(file)")?.parts("\n").lazy.compactMap { $0.after(prefix: label) }
      .first?.trimmed
  }

  /// The soft limit on file locks; nil if it is unlimited. /proc shows it even for a hidden process.
  package var fileLockLimit: UInt64? {
    field("Max file locks", of: "limits")?.words.first.flatMap { UInt64($0) }
  }
}
