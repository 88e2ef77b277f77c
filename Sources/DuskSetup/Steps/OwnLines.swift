import DuskFiles
import Linux

/// A file that is duskd's as a whole, or a script of the user's that has a block of ours.
struct OwnLines {
  static let ofAdapters = "/lib/duskd'"

  let path: String
  /// No line that has one of these may be left after `disable`.
  let marks: [String]

  func lacks(_ text: String) -> [SetupFact] {
    UserFiles.holds(text, at: path) ? [] : [.lacking(path)]
  }

  /// Whatever `removal` says, only what is then in the file counts.
  func undo(by removal: (String) throws -> Void) -> [SetupFact] {
    let failures = attempt { try removal(path) }
    let index = lines(of: (try? Files.read(path)) ?? []).firstIndex { line in
      marks.contains(where: line.contains(text:))
    }
    return failures.isEmpty ? index.map { [.leftBehind(path, line: $0 + 1)] } ?? [] : failures
  }

  func withdraw(with files: UserFiles) -> [SetupFact] { undo { try files.withdraw($0) } }
}
