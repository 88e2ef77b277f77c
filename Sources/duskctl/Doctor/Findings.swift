/// Prints what the doctor finds, as it goes. Whatever is not fine comes with its remedy.
final class Findings {
  private(set) var hasFault = false

  func fine(_ text: String) { Terminal.print(Terminal.styled("ok   ", .green) + "  " + text) }

  func note(_ text: String, remedy: String) {
    print(Terminal.styled("note ", .yellow), text, remedy)
  }

  func fault(_ text: String, remedy: String) {
    hasFault = true
    print(Terminal.styled("fault", .red), text, remedy)
  }

  private func print(_ label: String, _ text: String, _ remedy: String) {
    Terminal.print(["\(label)  \(text)", "       -> \(remedy)"])
  }
}
