import Linux

/// Lines that the user has to put in a file, since duskctl has left it alone.
package struct ManualEdit: Error, Equatable, CustomStringConvertible {
  package enum Cause: Equatable, Sendable {
    case managed, notOurs, editedBlock, otherLanguage
    case failed(String)
  }

  package let path: String
  package let cause: Cause
  package let lines: String

  package init(_ path: String, _ cause: Cause, lines: String) {
    (self.path, self.cause, self.lines) = (path, cause, lines)
  }

  package var description: String {
    let file = ["file": path]
    return switch cause {
    case .managed: translated("{file} is a link or read-only, so it was left alone", file)
    case .notOurs: translated("{file} was not written by duskctl, so it was left alone", file)
    case .editedBlock: translated("duskd's block in {file} was edited, so it was left alone", file)
    case .otherLanguage: translated("{file} is no sh script, so it was left alone", file)
    case .failed(let error):
      translated("{file} was left alone: {error}", ["file": path, "error": error])
    }
  }
}
