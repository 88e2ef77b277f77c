import DuskApps
import DuskCore
import Linux
import Testing

@Suite struct ProcessTableTests {
  let catalog = AppCatalog(entries: IdentificationTests.entries)

  /// Each is the parent of the next. A name with `!` has a process group and a terminal of its own,
  /// one with `&` a session of its own, and one with `*` can show windows.
  func family(_ commands: [String]) -> [ProcessClues] {
    var last = ProcessClues()
    last.pid = 1
    return commands.map { command in
      var process = last
      (process.parent, process.pid) = (last.pid, last.pid + 1)
      process.arguments = command.escaping(["!": "", "&": "", "*": ""]).words
      process.executable = "/usr/bin/" + process.arguments[0]
      process.canShowWindows = command.contains("*")
      if command.contains("!") { (process.group, process.hasTerminal) = (process.pid, true) }
      if command.contains("&") { process.session = process.pid }
      last = process
      return process
    }
  }

  @Test(arguments: [
    (["kcalc", "dbus-send"], "org.kde.kcalc"), (["studio", "dbus-monitor&"], "studio"),
    (["kcalc", "sh -c x", "timeout 5", "gdbus"], "org.kde.kcalc"),
    (["konsole", "bash!", "kcalc!", "busctl"], "org.kde.kcalc"),
    (["kcalc", "theme-probe"], "org.kde.kcalc"),
    (["konsole", "bash!", "busctl!"], "busctl"), (["konsole", "bash!", "busctl"], "busctl"),
    (["konsole", "fish!", "busctl"], "busctl"),
    (["konsole", "tool!"], "tool"), (["nautilus", "tool*"], "tool"),
    (["nautilus", "tool&"], "tool"),
    (["nautilus", "kcalc"], "org.kde.kcalc"), (["other", "tool"], "tool"),
    (["gnome-shell", "gdbus"], "gdbus"), (["systemd", "busctl"], "busctl"),
  ])
  func aHelperIsItsAppAndWhatIsTypedIsItself(commands: [String], expected: String) {
    let family = family(commands)
    var table = ProcessTable()
    let row = table.update(
      family[family.count - 1], claims: .init(), in: catalog, paintedScheme: nil
    ) {
      child in family.first { $0.pid == child.parent }
    }.row
    #expect(row.identification?.app.description == expected)
  }

  @Test func whatOneConnectionRegistersGoesForTheProcessUntilItsPidIsReused() {
    var table = ProcessTable()
    var process = family(["tool"])[0]
    func update(_ id: String = "") -> String {
      let (row, hasChanged) = table.update(
        process, claims: .init(registeredID: id), in: catalog, paintedScheme: nil
      ) { _ in nil }
      return (row.identification?.app.description ?? "") + (hasChanged ? ", changed" : "")
    }
    #expect(
      [update(), update("org.example.Notes"), update(), update("org.example.Tasks")] == [
        "tool", "org.example.Notes, changed", "org.example.Notes", "org.example.Notes",
      ])
    process.toolkit = .qt
    #expect(update() == "org.example.Notes, changed")
    process.startTime = "later"
    #expect(update() == "tool")
  }

  @Test(arguments: [("gdbus", true), ("playerctl", false)])
  func onlyAToolOfTheBusShowsThatItsAppAsks(child: String, asks: Bool) {
    let family = family(["kcalc", child])
    var table = ProcessTable()
    _ = table.update(family[1], claims: .init(), in: catalog, paintedScheme: nil) { _ in family[0] }
    #expect(table[family[0]]?.hasHelper == asks)
  }

  @Test func endedProcessesAreSweptOut() {
    var table = ProcessTable()
    for process in family(Array(repeating: "tool", count: 1000)) {
      table.sweep { $0.pid < 10 }
      _ = table.update(process, claims: .init(), in: catalog, paintedScheme: nil) { _ in nil }
    }
    #expect((8...32).contains(table.count))
  }
}
