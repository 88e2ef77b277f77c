import Glibc

/// The file system, by path.
package enum Files {
  package enum Kind: Sendable { case regular, folder, symlink, other }

  private static func status(of path: String, followingLinks: Bool = true) -> stat? {
    var status = stat()
    let result = followingLinks ? stat(path.rawCString, &status) : lstat(path.rawCString, &status)
    return result == 0 ? status : nil
  }

  package static func kind(of path: String, followingLinks: Bool = true) -> Kind? {
    guard let status = status(of: path, followingLinks: followingLinks) else { return nil }
    switch status.st_mode & S_IFMT {
    case S_IFREG: return .regular
    case S_IFDIR: return .folder
    case S_IFLNK: return .symlink
    default: return .other
    }
  }

  /// True for a dangling symlink too.
  package static func exists(_ path: String) -> Bool {
    kind(of: path, followingLinks: false) != nil
  }

  package static func isExecutable(_ path: String) -> Bool {
    kind(of: path) == .regular && access(path.rawCString, X_OK) == 0
  }

  package static func permissions(of path: String) -> mode_t? {
    status(of: path).map { $0.st_mode & 0o7777 }
  }

  /// A value that changes whenever the file is written or replaced, or a folder's names change.
  package static func revision(of path: String) -> [Int]? {
    guard let status = status(of: path) else { return nil }
    return [Int(truncatingIfNeeded: status.st_ino), status.st_ctim.tv_sec, status.st_ctim.tv_nsec]
  }

  /// The time since it last changed, or since a link at the path did.
  package static func age(of path: String) -> Duration? {
    [true, false].compactMap { status(of: path, followingLinks: $0)?.st_ctim }.map {
      Duration(on: CLOCK_REALTIME) - .seconds($0.tv_sec) - .nanoseconds($0.tv_nsec)
    }.min()
  }

  /// The same for two paths only if they lead to one file.
  package static func identity(of path: String) -> [UInt64]? {
    status(of: path).map { [UInt64($0.st_dev), UInt64($0.st_ino)] }
  }

  package static func isOwn(_ path: String) -> Bool { status(of: path)?.st_uid == geteuid() }

  /// Whether it is the user's, and closed to everyone else.
  package static func isPrivate(_ path: String) -> Bool {
    guard let status = status(of: path, followingLinks: false) else { return false }
    return status.st_uid == geteuid() && status.st_mode & 0o077 == 0
  }

  /// Whether something other than the user's editor looks after the file, as a dotfile manager does
  /// with either kind of link, or a read-only store. The mode is asked too, since root may write anything.
  package static func isManaged(_ path: String) -> Bool {
    guard let status = status(of: path, followingLinks: false) else { return false }
    return status.st_mode & S_IFMT != S_IFREG || status.st_nlink > 1 || status.st_mode & 0o200 == 0
      || access(path.rawCString, W_OK) != 0
  }

  /// Opens a regular file; a pipe or device at the path is an error, never a wait.
  package static func openRegular(_ path: String, followingLinks: Bool = true) throws(SystemError)
    -> Descriptor
  {
    let file = try Descriptor(
      path: path, flags: O_RDONLY | O_NONBLOCK | (followingLinks ? 0 : O_NOFOLLOW))
    var status = stat()
    try check("examine \(path)") { fstat(file.number, &status) }
    guard status.st_mode & S_IFMT == S_IFREG else {
      throw SystemError(EINVAL, "read \(path), which is not a regular file")
    }
    return file
  }

  package static func read(_ path: String, limit: Int = 1 << 20, followingLinks: Bool = true)
    throws(SystemError) -> [UInt8]
  {
    let bytes = try openRegular(path, followingLinks: followingLinks).read(
      limit: limit + 1, name: path)
    guard bytes.count <= limit else {
      throw SystemError(EFBIG, "read \(path), which is over the limit of \(limit) bytes")
    }
    return bytes
  }

  package static func text(_ path: String) -> String? {
    (try? read(path)).map { String(bytes: $0) }
  }

  /// The names in a folder in byte order; none if it cannot be read.
  package static func names(in folder: String) -> [String] {
    guard let stream = opendir(folder.rawCString) else { return [] }
    defer { closedir(stream) }
    var names: [String] = []
    while let entry = readdir(stream) {
      // The entry may be shorter than its type, so the name must not be copied as a whole field.
      let start = UnsafeRawPointer(entry) + (MemoryLayout<dirent>.offset(of: \.d_name) ?? 0)
      let name = String(rawCString: start.assumingMemoryBound(to: CChar.self))
      if name != "." && name != ".." { names.append(name) }
    }
    return names.sorted { $0.utf8.lexicographicallyPrecedes($1.utf8) }
  }

  /// The paths in some folders, by name. A file masks those of its name in later folders.
  package static func paths(in folders: [String]) -> [String: String] {
    let all = folders.flatMap { folder in names(in: folder).map { ($0, "\(folder)/\($0)") } }
    return Dictionary(all) { first, _ in first }
  }

  /// Creates the folder and any missing above it. If `durably`, they survive a power loss.
  package static func createFolder(_ path: String, mode: mode_t = 0o700, durably: Bool = false)
    throws(SystemError)
  {
    guard kind(of: path) != .folder else { return }
    let parent = path.parentPath
    if parent != path { try createFolder(parent, mode: mode, durably: durably) }
    if mkdir(path.rawCString, mode) != 0 {
      let code = errno
      if kind(of: path) != .folder { throw SystemError(code, "create the folder \(path)") }
    }
    if durably { try synchronize(folder: parent) }
  }

  static func synchronize(folder: String) throws(SystemError) {
    let descriptor = try Descriptor(path: folder, flags: O_RDONLY | O_DIRECTORY)
    do {
      try check("flush \(folder)") { fsync(descriptor.number) }
    } catch {
      // Some file systems have no way to flush a folder.
      if error.code != EINVAL { throw error }
    }
  }

  package static func linkTarget(_ path: String) -> String? {
    String(capacity: Int(PATH_MAX)) { readlink(path.rawCString, &$0, $0.count) }
  }

  /// Where a chain of symlinks at `path` ends, whether or not a file is there yet.
  package static func destination(of path: String) -> String {
    var path = path
    for _ in 0..<40 {
      guard let target = linkTarget(path) else { break }
      path = target.hasPrefix("/") ? target : "\(path.parentPath)/\(target)"
    }
    return path
  }

  package static func canonicalPath(_ path: String) -> String? {
    guard let resolved = realpath(path.rawCString, nil) else { return nil }
    defer { free(resolved) }
    return String(rawCString: resolved)
  }

  package static func move(_ path: String, to newPath: String) throws(SystemError) {
    try check("rename \(path) to \(newPath)") { rename(path.rawCString, newPath.rawCString) }
  }

  /// Gives a damaged file a second name that no file has, and returns that. A link leaves no moment
  /// without the first, but not every file can be linked.
  package static func keepAside(_ path: String) throws(SystemError) -> String {
    let aside = (1...).lazy.map { "\(path).damaged-\($0)" }.first { !exists($0) } ?? path
    if link(path.rawCString, aside.rawCString) != 0 { try move(path, to: aside) }
    return aside
  }

  /// It is no error if there is none.
  package static func remove(_ path: String) throws(SystemError) {
    do {
      try check("remove \(path)") { unlink(path.rawCString) }
    } catch {
      if !error.isMissingFile { throw error }
    }
  }

  /// Anything else at the path stays, even a link to an empty folder.
  package static func removeIfEmpty(folder: String) { rmdir(folder.rawCString) }
}

extension String {
  package var parentPath: String {
    guard let slash = utf8.lastIndex(of: UInt8(ascii: "/")) else { return "." }
    return slash == startIndex ? "/" : String(bytes: utf8[..<slash])
  }

  package var baseName: String {
    guard let slash = utf8.lastIndex(of: UInt8(ascii: "/")) else { return self }
    return String(bytes: utf8[slash...].dropFirst())
  }
}
