import Linux

/// One thing that the doctor has found. Whatever is not fine comes with its remedy.
package enum Finding: Equatable {
  case fine(String)
  case note(String, remedy: String)
  case fault(String, remedy: String)

  package var isFault: Bool { if case .fault = self { true } else { false } }
}

/// Collects the findings of several examinations, in order.
final class Findings {
  private(set) var all: [Finding] = []

  func fine(_ text: String) { all.append(.fine(text)) }
  func note(_ text: String, remedy: String) { all.append(.note(text, remedy: remedy)) }
  func fault(_ text: String, remedy: String) { all.append(.fault(text, remedy: remedy)) }

  /// Whatever waits does not work now.
  func add(_ fact: SetupFact) {
    let (text, remedy) = fact.words
    guard !fact.isDone else { return fine(text.asSentence) }
    let fallback = fact.weight == .waiting ? "Log in again" : "Mend that, and run: duskctl enable"
    let lines = [remedy?.capitalizingFirst ?? fallback] + fact.linesToPaste
    (fact.weight == .note ? note : fault)(text.asSentence, lines.joined(separator: "\n"))
  }
}

extension String {
  /// duskd's name keeps its small letter.
  package var asSentence: String { hasPrefix("dusk") ? self : capitalizingFirst }
}
