import Glibc
import Linux

/// One window or tab of a terminal, from the side of the programs inside.
struct Pty {
  static let folder = "/dev/pts"
  /// Linux's major number for them.
  private static let deviceKind: UInt64 = 136

  let number: Int
  /// That of its first program. Numbers are used again, and this is not.
  let key: String
  let leader: Int32
  /// The terminal, and its descriptor for the other side.
  let owner: Int32
  let master: String
  let foreground: Int32

  static func number(ofDevice device: UInt64) -> Int? {
    guard (device >> 8) & 0xfff == deviceKind else { return nil }
    return Int(device & 0xff | (device >> 12) & 0xfff00)
  }

  var path: String { "\(Self.folder)/\(number)" }

  /// If so, it may be in the middle of a sequence. A shell that is starting is not worth a wait, in
  /// which the new window would show its own colours.
  var isProgramAtWork: Bool {
    ProcessFiles(foreground).status?.isRunning == true
      && ProcessFiles(leader).status?.age ?? .zero > .seconds(1)
  }

  var isNew: Bool { ProcessFiles(leader).status?.age ?? .zero < .seconds(3) }

  /// As it starts, tmux throws away what the terminal has not read yet.
  var mayHaveLostOutput: Bool { isNew && ProcessFiles(foreground).executable?.baseName == "tmux" }

  /// Nil if it is no longer this terminal's, or is another user's.
  func open() throws(SystemError) -> Descriptor? {
    guard isStillTheTerminals, Files.isOwn(path) else { return nil }
    let descriptor = try Descriptor(path: path, flags: O_WRONLY | O_NONBLOCK | O_NOFOLLOW)
    // While it is open, its number cannot go to another.
    let opened = "/proc/self/fd/\(descriptor.number)"
    let isSame = Files.identity(of: opened) == Files.identity(of: "/proc/\(owner)/root\(path)")
    return isSame && Files.isOwn(opened) && isStillTheTerminals ? descriptor : nil
  }

  private var isStillTheTerminals: Bool {
    ProcessFiles(owner).ptyNumber(ofMaster: master) == number
  }
}

/// Bytes on their way to a pty. It never waits.
package struct PtyWrite: Sendable {
  /// These two are the pty's.
  package let key: String
  package let leader: Int32
  package let descriptor: Descriptor
  private var rest: ArraySlice<UInt8>
  private var hasBegun = false

  init(_ text: String, to pty: Pty, through descriptor: Descriptor) {
    (key, leader, self.descriptor, rest) = (pty.key, pty.leader, descriptor, text.rawBytes[...])
  }

  /// Half a sequence would swallow the next program's output, so its rest has to follow at once.
  package var isHalfDone: Bool { hasBegun && !rest.isEmpty }
  var isDone: Bool { rest.isEmpty }

  /// Writes as much as the pty takes. If that has been closed, nothing is left.
  package mutating func proceed() {
    let count = rest.withUnsafeBytes { write(descriptor.number, $0.baseAddress, $0.count) }
    guard count > 0 || errno != EAGAIN && errno != EINTR else { return }
    hasBegun = true
    rest = count > 0 ? rest.dropFirst(count) : []
  }
}
