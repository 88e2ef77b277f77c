import DuskSetup

extension Command {
  static let doctor = Command(
    name: "doctor", summary: "Find out why an app is not following, and what to do",
    details: "It starts no service and changes nothing. The exit status is 1 if it finds a fault.",
    options: [
      .app(help: "Examine this app only")
    ],
    examples: ["duskctl doctor", "duskctl doctor --app firefox-esr"]
  ) { arguments in
    let findings = Doctor.examine(try arguments.app(), in: .current)
    Terminal.print(findings.flatMap(lines))
    if findings.contains(where: \.isFault) { throw Exit(status: 1) }
  }

  private static func lines(for finding: Finding) -> [String] {
    switch finding {
    case .fine(let text):
      ["\(Terminal.styled("ok   ", .green))  \(text)"]
    case .note(let text, let remedy):
      ["\(Terminal.styled("note ", .yellow))  \(text)", "       -> \(remedy)"]
    case .fault(let text, let remedy):
      ["\(Terminal.styled("fault", .red))  \(text)", "       -> \(remedy)"]
    }
  }
}
