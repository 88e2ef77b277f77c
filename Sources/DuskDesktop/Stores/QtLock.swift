import Glibc
import Linux

/// The lock that KConfig and QSettings hold from reading a file to replacing it.
enum QtLock {
  private static let patience = Duration.seconds(3)

  static func holding<Result>(for file: String, _ work: () throws -> Result) throws -> Result {
    let path = Files.destination(of: file) + ".lock"
    var lock: Descriptor?
    func isDone() -> Bool {
      do throws(SystemError) {
        lock = try Descriptor(path: path, flags: O_WRONLY | O_CREAT | O_EXCL)
        return true
      } catch {
        // Where none can be made, nobody else can make one either.
        return error.code != EEXIST
      }
    }
    if !EventLoop().keepAsking(atMost: patience, until: isDone) {
      // The kernel's lock on it ends with its owner.
      lock = try Descriptor(path: path, flags: O_WRONLY)
      guard flock(lock?.number ?? -1, LOCK_EX | LOCK_NB) == 0 else {
        throw InputError("another program holds \(path)")
      }
    }
    guard let lock else { return try work() }
    defer { try? Files.remove(path) }
    flock(lock.number, LOCK_EX | LOCK_NB)
    // By these, Qt knows at once if we have been killed.
    try? lock.write("\(getpid())\nduskd-desktop\n\n".rawBytes)
    return try withExtendedLifetime(lock, work)
  }
}
