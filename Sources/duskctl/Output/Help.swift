import Linux

/// The help texts, from the commands' declarations.
enum Help {
  static func overview(of commands: [Command]) -> [String] {
    ["Usage: duskctl [COMMAND] [OPTIONS]", "", "Light and dark mode, app by app."]
      + section(
        "Examples",
        [
          ["duskctl toggle"], ["duskctl set dark --app org.gnome.Calculator"],
          ["duskctl config schedule.mode sun"],
        ])
      + section("Commands", Command.everyday.map { [$0.name, $0.summary ?? ""] })
      + section(
        "More",
        [[commands.visible.dropFirst(Command.everyday.count).map(\.name).joined(separator: " ")]])
      + ["", "'duskctl COMMAND --help' explains one, and 'duskctl --version' prints the version."]
  }

  static func text(of command: Command) -> [String] {
    let operands = command.operands.map { operand in
      switch operand.count {
      case .one: operand.name
      case .optional: "[\(operand.name)]"
      case .rest: "-- \(operand.name)..."
      case .optionalRest: "[-- \(operand.name)...]"
      }
    }
    let options = command.allOptions.map { "[\($0.synopsis)]" }
    let usage = (["Usage: duskctl", command.name] + options + operands).joined(separator: " ")
    return [usage, "", (command.summary ?? "For duskctl's own use") + "."]
      + (command.details.map { ["", $0] } ?? [])
      + section("Options", command.allOptions.map { [$0.synopsis, $0.help] })
      + section("Examples", command.examples.map { [$0] })
  }

  private static func section(_ title: String, _ rows: [[String]]) -> [String] {
    rows.isEmpty
      ? [] : ["", Terminal.styled(title + ":", .bold)] + Columns.table(rows, indent: "  ")
  }
}
