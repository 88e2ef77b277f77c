import DuskApps
import Glibc
import Linux

/// A running process of a known terminal.
struct OpenTerminal {
  let kind: KnownTerminal
  let pid: Int32
  let key: String

  init?(_ pid: Int32, in home: String) {
    guard let kind = KnownTerminal.running(as: pid, in: home), let status = ProcessFiles(pid).status
    else { return nil }
    (self.kind, self.pid, key) = (kind, pid, status.key)
  }

  static func all(in home: String) -> [OpenTerminal] {
    ProcessFiles.all.compactMap { OpenTerminal($0, in: home) }
  }

  var process: ProcessFiles { ProcessFiles(pid) }

  /// False if its command names other settings than those in the user's files.
  var hasUsualSettings: Bool {
    let options = process.arguments.dropFirst().prefix { $0 != "-e" && $0 != "--" }
    return !options.contains { kind.list("OwnSettingsOptions").contains(where: $0.hasPrefix) }
  }

  /// A sandbox numbers its ptys by itself.
  var sharesOurPtys: Bool {
    Files.identity(of: process.folder + "/root" + Pty.folder).map {
      $0 == Files.identity(of: Pty.folder)
    } == true
  }

  /// Its windows and tabs, and whether it has one whose program is yet to start.
  ///
  /// A pty counts once a child of the terminal leads a session on it. Before that, to open and close
  /// it would tell the terminal that the program has ended. And a master that the terminal has merely
  /// inherited is someone else's.
  var ptys: (ready: [Pty], hasMore: Bool) {
    guard sharesOurPtys else { return ([], false) }
    let masters = Dictionary(process.ptyMasters.map { ($1, $0) }) { first, _ in first }
    var ready: [Pty] = []
    for child in process.children {
      guard let status = ProcessFiles(child).status, status.session == child,
        let number = Pty.number(ofDevice: status.terminal), let master = masters[number]
      else { continue }
      ready.append(
        Pty(
          number: number, key: status.key, leader: child, owner: pid, master: master,
          foreground: status.foregroundGroup))
      if ready.count == masters.count { break }
    }
    return (ready, ready.count < masters.count)
  }

  /// Unless it would die of it.
  func send(_ signal: Int32) -> Bool {
    process.catches(signal) && process.status?.key == key && kill(pid, signal) == 0
  }
}
