import Linux

/// The one way in which duskctl changes files among the user's. While it exists, no other duskctl
/// does, and each file is replaced whole or not at all.
///
/// A file that it creates says so in its first line, with its checksum and the number of folders
/// made for it. So undoing needs no record, and spares what was edited since.
package final class UserFiles {
  package static let stamp = "# Written by duskctl: "

  private struct Stamp {
    let body: [UInt8]
    let isUnedited: Bool
    let newFolders: Int

    init?(of path: String, prefix: String = UserFiles.stamp) {
      guard let bytes = try? Files.read(path) else { return nil }
      let line = bytes.prefix { $0 != UInt8(ascii: "\n") }
      guard let words = String(bytes: line).after(prefix: prefix)?.words, words.count == 2 else {
        return nil
      }
      body = Array(bytes.dropFirst(line.count + 1))
      isUnedited = words[0] == body.checksum
      newFolders = Int(UInt8(words[1]) ?? 0)
    }
  }

  package private(set) var changes: [FileChange] = []
  private var ownFolders: Set<String> = []
  private let lock: Descriptor

  package init(_ folders: Folders) throws(SystemError) {
    // A folder needs no clearing up, and a network home may not support locks.
    let runtime = folders.runtime.flatMap { Files.kind(of: $0) == .folder ? $0 : nil }
    lock = try Descriptor(lockingFolder: runtime ?? folders.home, patience: .seconds(300))
  }

  /// What `create` was given, if it made the file and nobody has edited that.
  package static func uneditedText(of path: String) -> String? {
    Stamp(of: path).flatMap { $0.isUnedited ? String(bytes: $0.body) : nil }
  }

  /// Leaves the file alone if it is right already.
  package func write(_ bytes: [UInt8], to path: String, mode: UInt32 = 0o644) throws(SystemError) {
    guard (try? Files.read(path)) != bytes else { return }
    Replacement.removeLeftovers(of: path)
    try Files.replace(path, with: bytes, mode: mode)
    changes.append(.wrote(path))
  }

  /// For a change that another program has made at our request.
  package func note(_ change: FileChange) { changes.append(change) }

  package func remove(_ path: String) throws(SystemError) {
    guard Files.exists(path) else { return }
    try Files.remove(path)
    changes.append(.removed(path))
  }

  /// Whether the file has each line of the text, comments aside, whoever has put it there.
  package static func holds(_ text: String, at path: String) -> Bool {
    guard let bytes = try? Files.read(path) else { return false }
    let found = lines(of: bytes).map(\.trimmed)
    return text.parts("\n").map(\.trimmed).allSatisfy { $0.hasPrefix("#") || found.contains($0) }
  }

  /// Makes a file of our own, in a format that takes `#` comments.
  package func create(_ path: String, _ text: String) throws {
    let body = text.rawBytes
    let stamp = Stamp(of: path)
    func leftAlone(_ cause: ManualEdit.Cause) -> ManualEdit { ManualEdit(path, cause, lines: text) }
    if Files.exists(path), stamp?.isUnedited != true || Files.isManaged(path) {
      if Self.holds(text, at: path) { return }
      guard !Files.isManaged(path) else { throw leftAlone(.managed) }
      guard stamp != nil else { throw leftAlone(.notOurs) }
      try setAside(path)
    }
    let newFolders = sequence(first: path.parentPath, next: \.parentPath)
      .prefix { !Files.exists($0) }.count { _ in true }
    let firstLine = "\(Self.stamp)\(body.checksum) \(stamp?.newFolders ?? newFolders)\n"
    do {
      try write(firstLine.utf8 + body, to: path)
    } catch {
      throw leftAlone(.failed("\(error)"))
    }
  }

  /// Undoes `create`. An edited file is set aside, unless `keeping` gives what should stay of it.
  package func withdraw(
    _ path: String, stamp prefix: String = UserFiles.stamp, keeping: (([UInt8]) -> [UInt8])? = nil
  ) throws {
    guard let stamp = Stamp(of: path, prefix: prefix) else { return }
    try Self.requireEditable(path, remedy: "take duskd out of it")
    if stamp.isUnedited {
      try remove(path)
    } else if let keeping {
      try write(keeping(stamp.body), to: path)
    } else {
      try setAside(path)
    }
    ownFolders.formUnion(
      sequence(first: path.parentPath, next: \.parentPath).prefix(stamp.newFolders))
    removeEmptyFolders()
  }

  /// Of those that were made for the files withdrawn so far. One may have held other files of ours.
  package func removeEmptyFolders() {
    for folder in ownFolders.sorted(by: >) { Files.removeIfEmpty(folder: folder) }
  }

  package static func requireEditable(_ path: String, remedy: String) throws(InputError) {
    guard Files.isManaged(path) else { return }
    throw InputError("\(path) is a link or read-only, so it was left alone; \(remedy)")
  }

  /// Under the new name, what the user has added is kept but not read.
  private func setAside(_ path: String) throws(SystemError) {
    var newPath = path + ".disabled"
    for number in 2... {
      guard Files.exists(newPath) else { break }
      newPath = "\(path).disabled-\(number)"
    }
    try Files.move(path, to: newPath)
    changes.append(.setAside(path, as: newPath))
  }
}
