import DuskCommandLine

extension Command {
  static let help = Command(
    name: "help", summary: "Explain a command",
    operands: [Operand(name: "COMMAND", candidates: .commands, count: .optional)],
    examples: ["duskctl help set"]
  ) { arguments in
    Terminal.print(try arguments.operands.first.map { try named($0).helpText } ?? overview)
  }

  private static var overview: [String] {
    ["Usage: duskctl [COMMAND] [OPTIONS]", "", "Light and dark mode, app by app."]
      + section("Commands", visible.map { [$0.name, $0.summary ?? ""] })
      + section(
        "Options",
        [["-h, --help", "Explain duskctl, or a command"], ["--version", "Print the version"]])
      + section("Examples", [["duskctl toggle"], ["duskctl set dark --app org.gnome.Calculator"]])
  }

  var helpText: [String] {
    let words = operands.map { operand in
      switch operand.count {
      case .one: operand.name
      case .optional: "[\(operand.name)]"
      case .rest: "-- \(operand.name)..."
      }
    }
    let usage = ["Usage: duskctl", name] + options.map { "[\($0.synopsis)]" } + words
    return [usage.joined(separator: " "), "", (summary ?? "For duskctl's own use") + "."]
      + (details.map { ["", $0] } ?? [])
      + Self.section("Options", options.map { [$0.synopsis, $0.help] })
      + Self.section("Examples", examples.map { [$0] })
  }

  private static func section(_ title: String, _ rows: [[String]]) -> [String] {
    rows.isEmpty
      ? [] : ["", Terminal.styled(title + ":", .bold)] + Terminal.table(rows, indent: "  ")
  }
}
