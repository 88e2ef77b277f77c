import Linux

/// What a command runs: its executable or, if that is an interpreter, the script or module.
package struct Program: Equatable, Sendable {
  static let shells = ["sh", "bash", "dash", "zsh", "ksh", "fish", "csh", "tcsh", "nu", "xonsh"]
  private static let interpreters =
    shells + [
      "python", "pypy", "perl", "ruby", "node", "nodejs", "gjs", "gjs-console", "lua", "luajit",
      "java", "mono", "dotnet", "electron", "wish", "tclsh", "guile", "php", "wine", "qml",
    ]
  private static let busTools = [
    "dbus-send", "dbus-monitor", "gdbus", "busctl", "qdbus", "qdbus6", "qdbus-qt5", "qdbus-qt6",
  ]
  /// Interpreters' options whose value is a word of its own.
  private static let optionsWithValue = [
    "-cp", "-classpath", "--class-path", "--module-path", "--add-modules", "--add-opens", "-W",
    "-X", "-I",
  ]

  /// As it stands in the command.
  package let word: String
  /// Without what packagers add to the real program behind a launcher script.
  package let name: String
  package let isInterpreted: Bool
  /// How many of the words after it narrow down what it does, as `--preferences` does.
  let argumentCount: Int

  package init?(command: [String]) {
    guard let first = command.first, !first.isEmpty else { return nil }
    var rest = command.dropFirst()
    var script: String?
    while Self.isInterpreter(first), script == nil, let word = rest.popFirst() {
      if word == "-c" || word == "-e" {
        // What follows is code. A shell's most often just names the program.
        let inner = ExecLine.split(rest.first ?? "").drop { $0 == "exec" || $0.cut(at: "=") != nil }
        if Self.shells.contains(first.baseName), let program = Program(command: Array(inner)) {
          self = program
          return
        }
        break
      }
      if Self.optionsWithValue.contains(word) { rest = rest.dropFirst() }
      if !word.hasPrefix("-"), !word.hasPrefix("%") { script = word }
    }
    word = script ?? first
    name = Self.name(of: word)
    isInterpreted = script != nil
    argumentCount = rest.count { !$0.hasPrefix("%") }
  }

  private static func name(of word: String) -> String {
    // A program under Wine has its Windows path.
    let base = word.baseName.parts("\\").last ?? ""
    return base.after(prefix: ".")?.before(suffix: "-wrapped")
      ?? ["-bin", ".bin", ".real"].lazy.compactMap(base.before(suffix:)).first ?? base
  }

  var isBusTool: Bool { Self.busTools.contains(name) }

  /// For a program that has no entry. Every Electron app is an `app.asar`, so its folder names it.
  var ownName: String {
    guard isInterpreted, ["app.asar", "app"].contains(name) else { return name }
    return word.parts("/").dropLast().last { $0 != "resources" && $0 != "." } ?? name
  }

  /// Whatever its version: `python3.14` is `python`.
  static func isInterpreter(_ path: String) -> Bool {
    let name = path.baseName.utf8.prefix { !$0.isDigit }
    return interpreters.contains(String(bytes: name)) || path.baseName == "wine-preloader"
  }
}
