/// Something that a command did to one of the user's files, to be reported.
package enum FileChange: Equatable, CustomStringConvertible {
  case wrote(String)
  case removed(String)
  case setAside(String, as: String)

  package var description: String {
    switch self {
    case .wrote(let path): "Wrote \(path)"
    case .removed(let path): "Removed \(path)"
    case .setAside(let path, let newPath): "Moved \(path), which you have edited, to \(newPath)"
    }
  }
}
