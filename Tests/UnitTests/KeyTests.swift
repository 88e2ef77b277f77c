import DuskBus
import DuskCore
import DuskFiles
import Harness
import Linux
import Testing

@testable import DuskDesktop

@Suite struct KeyTests {
  func chord(_ text: String) -> Chord { Chord(text) ?? Chord() }

  func best(_ wanted: WantedKeys = [:], among bindings: [KeyBinding]) -> [String?] {
    Shortcut.allCases.map { KeyPlan(wanted, among: bindings).freeKeys(for: $0).first?.description }
  }

  @Test(arguments: [
    "Super+Ctrl+D", "ctrl + super + d", "<Primary><Super>d", "<Control><Mod4>D", "Meta+Ctrl+D",
    "Control+Meta+d", "W-C-d", "Win-Ctrl-D",
  ])
  func everySpellingIsOneKey(text: String) {
    #expect(Chord(text)?.description == "Super+Ctrl+D")
  }

  @Test(arguments: [
    "D", "Shift+D", "Super+Shift+1", "Super+Enter", "Hyper+D", "Super+", "F25", "Super+é",
  ])
  func aKeyThatCouldNotWorkEverywhereIsRefused(text: String) {
    let errors = ConfigurationParser("[keys]\napp = \(text)".rawBytes, home: "/").errors
    #expect(errors.first?.text.contains(text: "such as Super+Alt+D") == true)
  }

  @Test func theTwoCannotShareAKey() {
    let text = "[keys]\napp = super+k\nsession = <Super>k"
    #expect(ConfigurationParser(text.rawBytes, home: "/").errors.map(\.line) == [3])
  }

  @Test func theFirstFreeKeyIsTaken() {
    #expect(best(among: []) == ["Super+Ctrl+D", "Super+Shift+D"])
    #expect(
      best(among: [KeyBinding(chord("<Primary><Super>d"))]) == ["Super+Alt+D", "Super+Shift+D"])
    #expect(best(among: Shortcut.app.usualKeys.map { KeyBinding($0) }) == [nil, "Super+Shift+D"])
  }

  @Test func aKeyThatWorksIsKeptUnlessAnotherIsAskedForOrSomethingElseHasItToo() {
    let ours = KeyBinding(chord("F9"), for: .app, isOurs: true)
    #expect(best(among: [ours]) == ["F9", "Super+Shift+D"])
    #expect(best([.app: [chord("F8")]], among: [ours]) == ["F8", "Super+Shift+D"])
    #expect(best([.session: [ours.chord]], among: [ours]) == ["Super+Ctrl+D", "F9"])
    #expect(best([.app: []], among: [ours]) == [nil, "Super+Shift+D"])
    #expect(best(among: [ours, KeyBinding(ours.chord)]) == ["Super+Ctrl+D", "Super+Shift+D"])
  }

  @Test func anEntryOfTheUsersOwnCountsAndGetsNoSecond() {
    let theirs = KeyBinding(
      chord("Super+Ctrl+D"), for: Shortcut(doneBy: "duskctl toggle --focused"))
    let plan = KeyPlan([:], among: [theirs])
    #expect(plan.isBound(.app) && plan.keysToBind(for: .app) == [])
    #expect(!plan.isBound(.session) && plan.keysToBind(for: .session) == Shortcut.session.usualKeys)
  }

  @Test func swaysKeysAreFoundThroughVariablesBlocksAndIncludes() throws {
    try TestSession.run(on: nil) { session in
      try session.write(
        "home/config",
        """
        set $mod Mod4
        set $mode Mod1
        set $both $mod+Ctrl
        # bindsym $mod+x kill
        bindsym --to-code $both+d kill
        include ~/more/*
        """)
      try session.write("home/more/a", "bindsym {\n  $mode+q kill\n}\ninclude ../config")
      let found = SwayConfiguration(path: session.path("home/config"), home: session.path("home"))
      let chords = found.keysAndActions.compactMap { Chord($0.key) }.filter { $0.modifiers != [] }
      #expect(chords.map(\.description) == ["Super+Ctrl+D", "Alt+Q"])
    }
  }

  /// Debian has no niri, so this is its answer as its documentation gives it.
  @Test func niriTellsTheFocusAndGetsLinesOfItsOwn() throws {
    try TestSession.run(on: nil) { session in
      try session.script(
        "bin/niri", #"[ "$*" = "msg --json focused-window" ] && cat "$HOME/reply""#)
      try session.write(
        "home/.config/niri/config.kdl",
        "binds {\n  //Mod+N { spawn \"duskctl\" \"toggle\" \"--notify\"; }\n  Mod+Shift+D { quit; }\n}"
      )
      let variables = [
        "NIRI_SOCKET": "a", "WAYLAND_DISPLAY": "w", "PATH": session.path("bin") + ":/bin",
      ]
      let niri = DesktopSession(session.environment.adding(variables)).desktop
      for (reply, pid) in [
        (#"{"id":7,"title":"a","pid":42,"is_focused":true}"#, 42), ("null", nil),
        (#"{"pid":null}"#, nil),
      ] {
        try session.write("home/reply", reply)
        #expect(try niri.focusedProcess().map(Int.init) == pid)
      }
      #expect(
        try niri.controls(for: [.app: []]).linesToPaste == [
          #"Super+Alt+Shift+D { spawn "duskctl" "toggle" "--notify"; }"#
        ])
    }
  }
}
