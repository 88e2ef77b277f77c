import DuskApps
import DuskCore
import Linux
import Testing

@Suite struct IdentificationTests {
  struct Case: CustomTestStringConvertible {
    let testDescription: String
    let expected: String?
    var clues = ProcessClues()

    init(
      _ name: String, is expected: String?, _ executable: String?, _ command: String = "",
      unit: String = "session.scope", more: (inout ProcessClues) -> Void = { _ in }
    ) {
      testDescription = name
      self.expected = expected
      clues.executable = executable
      clues.arguments = command.isEmpty ? [executable ?? ""] : command.words
      clues.cgroups = Cgroups("0::/user.slice/app.slice/\(unit)\n")
      more(&clues)
    }
  }

  static func entry(
    _ id: String, _ exec: String, _ more: String = "", script: String? = nil, server: String? = nil
  )
    -> AppEntry
  {
    var entry = AppEntry(
      id: AppID(approximating: id),
      file: KeyFile(Array("[Desktop Entry]\nExec=\(exec)\n\(more)".utf8)))
    entry.path = entry.program.map { $0.word.hasPrefix("/") ? $0.word : "/usr/bin/" + $0.word }
    entry.scriptTargets = script.map(AppEntry.targets(ofScript:))
    entry.server = server.flatMap { Program(command: [$0]) }
    return entry
  }

  static let entries = [
    entry("firefox-esr", "/usr/lib/firefox-esr/firefox-esr %u"),
    entry("chromium", "/usr/bin/chromium %U", script: "exec $LIBDIR/$APPNAME \"$@\""),
    entry("chrome-mail-Default", "/usr/bin/chromium --app=https://mail.example", script: ""),
    entry("google-chrome", "/opt/google/chrome/google-chrome", script: ""),
    entry("nautilus-autorun", "nautilus %u", "NoDisplay=true"),
    entry("org.gnome.Nautilus", "nautilus --new-window %U"),
    entry("org.kde.kcalc", "kcalc"), entry("org.kde.konsole", "konsole"), entry("kitty", "kitty"),
    entry("kitty-open", "kitty +open %U", "NoDisplay=true"),
    entry("org.gnome.Calculator", "env A=1 gnome-calculator"),
    entry("python3.14", "/usr/bin/python3.14", "Terminal=true\nNoDisplay=true"),
    entry("org.example.Notes", "python3 /opt/notes/main.py"),
    entry("org.example.Tasks", "python3 /opt/tasks/main.py"),
    entry("org.example.Meld", "meld %F", script: ""), entry("nvim", "nvim %F", "Terminal=true"),
    entry("org.example.Game", "start-game", script: "cd /opt\nexec -a game ./engine --fast\n"),
    entry("org.example.Ide", "ide.sh", script: "\"$JAVA\" -cp x Main"),
    entry("writer", "writer %U", script: "find_java_runtime\nrun_java org.example.Writer \"$@\""),
    entry("mapper", "mapper %U", script: "run_jar /usr/share/java/map.jar \"$@\""),
    entry("code_code", "/snap/bin/code"),
    entry("code_url-handler", "/snap/bin/code", "NoDisplay=true"),
    entry("org.gnome.Terminal", "gnome-terminal", server: "/usr/libexec/gnome-terminal-server"),
    entry("chat", "start-chat", script: "exec electron /usr/lib/chat/app.asar"),
    entry("mail", "start-mail", script: "exec electron /usr/lib/mail/app.asar"),
    entry("org.example.Paint", "/home/a/Paint.AppImage %F"),
    entry("org.example.Boxed", "flatpak run org.example.Boxed", "X-Flatpak=org.example.Boxed"),
    entry("org.example.Boxed.viewer", "flatpak run --command=view org.example.Boxed"),
    entry(
      "org.example.Snapped", "/snap/bin/snapped", "X-SnapInstanceName=snapped\nX-SnapAppName=main"),
    entry(
      "snapped-editor", "/snap/bin/snapped.edit", "X-SnapInstanceName=snapped\nX-SnapAppName=edit"),
    entry("office", "office %U", script: "exec /opt/office/soffice"),
    entry("office-calc", "office --calc %U", script: "exec /opt/office/soffice"),
    entry("office-writer", "office --writer %U", script: "exec /opt/office/soffice"),
    entry("firefox-work", "/usr/lib/firefox-esr/firefox-esr -P work"),
    entry("reading", "duskctl run --app=reading kitty"),
    entry("writing", "duskctl run --app=writing kitty"),
  ]

  static let konsole = "app-org.kde.konsole-12.scope"

  static let cases = [
    Case(
      "Firefox, which registers another id", is: "firefox-esr", "/usr/lib/firefox-esr/firefox-esr",
      unit: #"app-gnome-firefox\x2desr-885.scope"#
    ) { $0.registeredAs = ["org.mozilla.firefox"] },
    Case(
      "Chromium's first connection", is: "chromium", "/usr/lib/chromium/chromium",
      unit: "app-gnome-chromium-1257.scope"),
    Case(
      "Chromium's second", is: "chromium", "/usr/lib/chromium/chromium",
      unit: "app-org.chromium.Chromium-1257.scope"
    ) { $0.registeredAs = ["org.chromium.Chromium"] },
    Case("Chrome, beside its script", is: "google-chrome", "/opt/google/chrome/chrome"),
    Case(
      "Files, started by the bus", is: "org.gnome.Nautilus", "/usr/bin/nautilus",
      unit: "dbus.service"),
    Case(
      "KCalc, from the menu", is: "org.kde.kcalc", "/usr/bin/kcalc",
      unit: "app-org.kde.kcalc@1.service"),
    Case(
      "Calculator, in a terminal", is: "org.gnome.Calculator", "/usr/bin/gnome-calculator",
      unit: konsole),
    Case("kitty, in a terminal", is: "kitty", "/usr/bin/kitty", unit: konsole),
    Case("No entry, in a terminal", is: "my_tool", "/home/a/my+tool", unit: konsole),
    Case("One of two main.py", is: "org.example.Tasks", "/usr/bin/python3.14", "python3 main.py") {
      $0.scriptPath = "/opt/tasks/main.py"
    },
    Case("A third main.py", is: "main.py", "/usr/bin/python3.14", "python3 -W ignore main.py") {
      $0.scriptPath = "/tmp/main.py"
    },
    Case(
      "A script on the path", is: "org.example.Meld", "/usr/bin/python3.14",
      "python3 /usr/bin/meld a"),
    Case("By Debian's run_java", is: "writer", "/usr/bin/java", "java -cp x org.example.Writer"),
    Case("By its run_jar", is: "mapper", "/usr/bin/java", "java -jar /usr/share/java/map.jar"),
    Case("What a script execs", is: "org.example.Game", "/opt/engine"),
    Case(
      "Under Wine", is: "notepad.exe", "/usr/lib/wine/wine-preloader", #"C:\windows\notepad.exe"#),
    Case("Under an older Wine", is: "calc.exe", "/usr/lib/wine/wine64", #"C:\windows\calc.exe"#),
    Case(
      "What a script starts in its unit", is: "org.example.Ide", "/usr/bin/java", "java -cp x Main",
      unit: "app-gnome-org.example.Ide-3.scope"),
    Case("The terminal of a terminal app", is: "org.kde.konsole", "/usr/bin/konsole") {
      $0.launchedAs = try? AppID("nvim")
    },
    Case("A registration that an entry has", is: "org.example.Notes", "/usr/bin/other") {
      $0.registeredAs = ["org.example.Notes"]
    },
    Case("A process that /proc hides", is: "org.kde.kcalc", nil, "kcalc") {
      $0.confinement = .hidden
    },
    Case("duskctl run", is: "reading", "/usr/bin/kcalc") {
      $0.runAs = AppID(approximating: "reading")
    },
    Case("A Flatpak, whatever it claims", is: "org.example.Boxed", "/usr/bin/kcalc") {
      $0.confinement = .flatpak("org.example.Boxed")
      $0.registeredAs = ["org.kde.kcalc"]
      $0.runAs = AppID(approximating: "reading")
    },
    Case("A Snap", is: "code_code", nil, unit: "snap.code.url-handler.1.scope") {
      $0.confinement = .snap("code")
    },
    Case("A Snap with no entry", is: "snap.tool", nil) { $0.confinement = .snap("tool") },
    Case("A sandbox that does not say", is: nil, "/usr/bin/kcalc") {
      $0.confinement = .unknown(reason: "")
    },
    Case("A server", is: "org.gnome.Terminal", "/usr/libexec/gnome-terminal-server"),
    Case(
      "One of two app.asar", is: "mail", "/usr/lib/electron/electron",
      "electron /usr/lib/mail/app.asar"
    ) {
      $0.scriptPath = "/usr/lib/mail/app.asar"
    },
    Case(
      "A third app.asar", is: "notes", "/usr/lib/electron/electron",
      "electron /opt/notes/resources/app.asar"
    ) {
      $0.scriptPath = "/opt/notes/resources/app.asar"
    },
    Case("An AppImage's own program", is: "org.example.Paint", "/tmp/.mount_1/usr/bin/kcalc") {
      ($0.appImage, $0.isInsideAppImage) = ("/home/a/Paint.AppImage", true)
    },
    Case(
      "What an AppImage runs in its unit", is: "org.example.Paint", "/usr/bin/java",
      "java -jar p.jar",
      unit: "app-org.example.Paint@1.service"
    ) { $0.appImage = "/home/a/Paint.AppImage" },
    Case(
      "An app that an AppImage has opened", is: "org.kde.kcalc", "/usr/bin/kcalc",
      unit: "app-org.example.Paint@1.service"
    ) { $0.appImage = "/home/a/Paint.AppImage" },
    Case("A host app that claims a Flatpak's id", is: "boxed", "/opt/boxed") {
      $0.registeredAs = ["org.example.Boxed"]
    },
    Case("The second of two registrations", is: "org.example.Notes", "/usr/bin/other") {
      $0.registeredAs = ["no.Entry", "org.example.Notes"]
    },
    Case(
      "One of the entries that share a process", is: "office", "/opt/office/soffice.bin",
      unit: #"app-gnome-office\x2dcalc-1.scope"#),
    Case(
      "Another profile, which is another process", is: "firefox-work",
      "/usr/lib/firefox-esr/firefox-esr",
      unit: #"app-gnome-firefox\x2dwork-1.scope"#),
    Case(
      "A Snap whose entries have names of their own", is: "snapped-editor", nil,
      unit: "snap.snapped.edit.1.scope"
    ) {
      $0.confinement = .snap("snapped")
    },
    Case("A linyaps app", is: "org.example.Deep", "/usr/bin/kcalc") {
      $0.confinement = .linyaps("org.example.Deep")
    },
    Case("A process that has ended", is: nil, nil),
  ]

  @Test(arguments: cases) func whateverTheOrderOfTheEntries(_ row: Case) {
    for entries in [Self.entries, Self.entries.reversed()] {
      #expect(
        Identification(of: row.clues, in: AppCatalog(entries: entries))?.app.description
          == row.expected)
    }
  }

  @Test func whichEntriesAreOneApp() {
    let aliases = AppCatalog(entries: Self.entries).aliases.mainIDs.map { "\($0) \($1)" }
    #expect(
      aliases.sorted() == [
        "chrome-mail-Default chromium", "code_url-handler code_code",
        "konsole org.kde.konsole",
        "nautilus-autorun org.gnome.Nautilus",
        "office-calc office", "office-writer office", "org.example.Boxed.viewer org.example.Boxed",
        "snap.snapped org.example.Snapped",
      ])
  }

  @Test(arguments: [
    ("gnome-calculator", "org.gnome.Calculator"), ("/usr/bin/kitty", "kitty"),
    ("python3", "python3"),
    ("nautilus", "nautilus"), ("chromium", "chromium"), ("my+tool", "my_tool"),
  ])
  func theDefaultIDOfRun(program: String, id: String) {
    let found = Identification.id(launching: program, in: AppCatalog(entries: Self.entries))
    #expect(found.description == id)
  }
}
