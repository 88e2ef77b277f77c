import Posix

/// Something that a command did to one of the user's files, to be reported.
package enum FileChange: Equatable, CustomStringConvertible {
  case wrote(String)
  case removed(String)

  /// Keeps the file's permissions, and leaves it alone if it is right already.
  static func write(_ bytes: [UInt8], to path: String) throws(SystemError) -> [FileChange] {
    guard (try? Files.read(path)) != bytes else { return [] }
    try Files.replace(path, with: bytes, mode: Files.permissions(of: path) ?? 0o644)
    return [.wrote(path)]
  }

  static func remove(_ path: String) throws(SystemError) -> FileChange {
    try Files.remove(path)
    return .removed(path)
  }

  package var description: String {
    switch self {
    case .wrote(let path): "Wrote \(path)"
    case .removed(let path): "Removed \(path)"
    }
  }
}
