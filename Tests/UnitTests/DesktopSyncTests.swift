import DuskCore
import DuskDesktop
import DuskFiles
import Harness
import Linux
import Testing

@Suite struct DesktopSyncTests {
  static let seeds = 1...(Environment.current["DUSK_SEEDS"].flatMap { UInt64($0) } ?? 200)

  func world(_ keys: [Role: String] = [:], seed: UInt64 = 1) -> SyncWorld {
    let world = SyncWorld(seed: seed)
    world.desktop.keys = keys
    world.desktop.copy = keys[.colors]
    world.desktop.hasSlideshow = seed % 3 == 0
    world.startDaemon()
    world.settle()
    return world
  }

  /// Toggles, flips, picks, kills, echoes and lying commands interleave. The user's last choice survives,
  /// the desktop comes to show it once commands work, and in the end all is as they had made it.
  @Test(arguments: seeds) func everyWriteCanBeUndone(seed: UInt64) {
    var random = SeededGenerator(seed: seed)
    var own: [Role: String] = [:]
    own[.scheme] = random.pick([nil, "light", "dark"])
    own[.colors] = random.pick([nil, "Oak"])
    let world = world(own, seed: seed)
    world.configured = [.dark: [.wallpaper: "/"]]
    var wish = world.scheme
    var ownSide: Scheme { own[.scheme] == "dark" ? .dark : .light }
    var nightsWallpaper: String? = "/"
    func pick(_ role: Role, _ name: String) {
      let isAtNight = world.desktop.keys[.wallpaper] == nightsWallpaper
      let isDark = role == .colors && world.desktop.system == .dark
      world.set(role, to: name + (isDark ? "-dark" : ""))
      if role == .wallpaper, isAtNight { nightsWallpaper = name } else { own[role] = name }
    }
    func settleWithWorkingCommands() {
      world.settle()
      world.desktop.fates = []
      world.feed(.reconsider)
      world.settle()
      #expect(world.desktop.system.side == wish && world.failures == [])
      let isDriven = !world.layers.state(of: nil).isLeftToSystem
      let wallpaper = isDriven && wish == .dark ? nightsWallpaper : own[.wallpaper]
      #expect(world.desktop.keys[.wallpaper] == wallpaper)
    }
    for step in 0..<30 {
      switch random.pick(Array(0..<10)) {
      case 0, 1:
        wish = wish.opposite
        world.edit(world.layers.toggle(nil, at: 0))
      case 2:
        settleWithWorkingCommands()
        wish = wish.opposite
        own[.scheme] = wish == .dark ? "dark" : random.pick([nil, "light"])
        world.set(.scheme, to: own[.scheme])
        if random.pick([true, false]) { world.startDaemon() }
        world.settle()
      case 3 where seed % 2 == 0:
        wish = world.layers.automatic.scheduled?.scheme.opposite ?? .dark
        world.layers.automatic.scheduled = Scheduled(wish, until: nil)
        world.edit(.session(.init(.follow)))
      case 4:
        world.startDaemon()
      case 5:
        settleWithWorkingCommands()
        let role = random.pick([Role.colors, .wallpaper])
        pick(role, "Pick\(step)")
        world.settle()
        #expect(world.desktop.keys[role]?.hasPrefix("Pick\(step)") == true)
      case 7:
        settleWithWorkingCommands()
        world.desktop.interruption = { _ in pick(.colors, "Pick\(step)") }
        wish = wish.opposite
        world.edit(world.layers.toggle(nil, at: 0))
        settleWithWorkingCommands()
        #expect(world.desktop.interruption == nil)
      case 6:
        world.desktop.fates = (0..<3).map { _ in
          random.pick([
            .echoes, .echoes, .works, .hasNoEffect, .worksAndFails, .fails, .killedBefore,
            .killedAfter,
          ])
        }
      default:
        settleWithWorkingCommands()
      }
      for _ in 0..<random.pick([0, 2, 9]) { world.step() }
      #expect(world.scheme == wish && world.layers.system.side == ownSide)
    }
    world.desktop.fates = []
    world.disable()
    var left = world.desktop.keys
    #expect(world.desktop.copy == left[.colors] && world.desktop.hasSlideshow == (seed % 3 == 0))
    // Which variant of a pick is their own depends on the side that they were on.
    if left[.colors]?.hasPrefix("Pick") == true { left[.colors] = left[.colors]?.parts("-").first }
    #expect(left == own)
  }

  @Test(arguments: 1...50 as ClosedRange<UInt64>)
  func aSettingMadeJustBeforeAToggleIsTheOnePutBack(seed: UInt64) {
    var random = SeededGenerator(seed: seed)
    let values = [nil, "light", "dark"]
    let world = world(random.pick(values).map { [.scheme: $0] } ?? [:], seed: seed)
    let (own, wish) = (random.pick(values), world.scheme.opposite)
    world.set(.scheme, to: own, isSignalled: random.pick([true, false]))
    world.edit(world.layers.toggle(nil, at: 0))
    world.settle()
    #expect(world.desktop.system.side == wish && world.layers.overrides.session.mode == Mode(wish))
    world.edit(.session(.init(.follow)))
    world.settle()
    #expect(world.desktop.keys[.scheme] == own)
  }

  @Test(arguments: 1...100 as ClosedRange<UInt64>, [true, false])
  func aHookThatSetsTheDesktopUndoesNoToggleAndPinsNothing(seed: UInt64, drives: Bool) {
    let world = SyncWorld(seed: seed)
    (world.drives, world.hasHook, world.desktop.keys) = (drives, true, [.scheme: "light"])
    world.startDaemon()
    world.settle()
    var wish = Scheme.light
    for _ in 0..<10 {
      wish = wish.opposite
      world.edit(world.layers.toggle(nil, at: 0))
      for _ in 0..<world.random.pick([0, 3, 10, 60]) {
        world.step()
        #expect(world.scheme == wish)
      }
    }
    world.settle()
    #expect(world.scheme == .light && world.desktop.keys == [.scheme: "light"])
    #expect(world.layers.overrides.session.mode == .follow)
    if !drives { #expect(world.desktop.writeCount == 0) }
  }

  /// Picks by day or, with `-dark`, by night, starting from Oak; and what day and night then have.
  @Test(arguments: [
    ("Ash-dark", "Ash Ash-dark"), ("Ash-dark Elm", "Elm Elm-dark"), ("Solo-dark", "Oak Solo-dark"),
    ("Solo-dark Elm", "Elm Solo-dark"), ("Solo Ash-dark", "Solo Ash-dark"),
  ])
  func aPickBringsItsPartnerUnlessASideWasChosenAlone(picks: String, sides: String) {
    let world = world([.colors: "Oak"])
    func theme(in mode: Mode) -> String? {
      world.edit(.session(.init(mode)))
      world.settle()
      return world.desktop.keys[.colors]
    }
    for name in picks.words {
      _ = theme(in: name.hasSuffix("-dark") ? .dark : .follow)
      world.set(.colors, to: name)
      world.settle()
    }
    #expect([theme(in: .follow), theme(in: .dark)] == sides.words)
  }

  @Test func aPickInPlaceOfAConfiguredNameStandsUntilThatIsChanged() {
    let world = world([.colors: "Oak", .wallpaper: "day"])
    func wallpaper(in mode: Mode) -> String? {
      world.edit(.session(.init(mode)))
      world.settle()
      return world.desktop.keys[.wallpaper]
    }
    world.configured = [.dark: [.wallpaper: "/"]]
    #expect(wallpaper(in: .dark) == "/")
    world.set(.wallpaper, to: "mine", isSignalled: false)
    #expect([Mode.follow, .dark, .follow].map(wallpaper) == ["day", "mine", "day"])
    world.configured = [.dark: [.wallpaper: "/usr"]]
    #expect([Mode.dark, .follow].map(wallpaper) == ["/usr", "day"])
    world.configured = [.dark: [.wallpaper: "/"]]
    #expect([Mode.dark, .follow].map(wallpaper) == ["/", "day"])
    world.configured = [:]
    #expect(wallpaper(in: .dark) == "day")
  }

  @Test(arguments: [("Ash", "Ash", Scheme.light), ("Any", "Oak", nil), ("Ash-dark", "Ash", nil)])
  func aLightGTKThemeThatIsPickedAtNightIsAFlip(pick: String, own: String, flip: Scheme?) {
    func look(_ scheme: SystemScheme, _ theme: String) -> Look {
      [
        .scheme: RoleValue(name: scheme.rawValue, keys: ["": scheme.rawValue], scheme: scheme),
        .gtkTheme: RoleValue(name: theme, keys: ["": theme]),
      ]
    }
    var ledger = Ledger(own: look(.light, "Oak"))
    ledger.shown = look(.dark, "Oak-dark")
    #expect(ledger.read(look(.dark, pick), .init(themes: ModelThemes())).flip == flip)
    #expect(ledger.own[.gtkTheme]?.name == own)
    #expect(ledger.picks[flip ?? .dark]?[.gtkTheme]?.name == pick)
  }

  @Test(arguments: [(SystemScheme.dark, Scheme?.some(.dark)), (.light, nil)])
  func aSecondSwitchOfTheUsersFlipsAndStaysTheirs(turnedTo: SystemScheme, flip: Scheme?) {
    var look: Look = [
      .scheme: RoleValue(name: "default", keys: [:]),
      .gtkTheme: RoleValue(name: "Oak", keys: ["": "Oak"], scheme: .noPreference),
    ]
    look.usersSwitch = .noPreference
    var ledger = Ledger(own: look)
    look.usersSwitch = turnedTo
    #expect(ledger.read(look, .init(themes: ModelThemes())).flip == flip)
    #expect(ledger.own.usersSwitch == turnedTo)
  }

  @Test func afterAWriteWithNoEffectAFlipStillCounts() {
    let world = world()
    world.desktop.fates = [.hasNoEffect]
    world.edit(.session(.init(.dark)))
    world.settle()
    #expect(world.failures.count == 1 && world.failures[0].contains(text: Role.scheme.title))
    #expect(world.desktop.keys[.colors] == "stock-dark")
    world.edit(.session(.init(.follow)))
    world.settle()
    world.set(.scheme, to: "dark")
    world.settle()
    #expect(world.layers.system == .dark && world.desktop.keys == [.scheme: "dark"])
  }

  @Test func highContrastIsNeverTakenAway() {
    let world = world([.colors: "Oak"])
    world.edit(.session(.init(.dark)))
    world.settle()
    world.set(.colors, to: "HighContrast")
    for mode in [Mode.follow, .dark, .light] {
      world.edit(.session(.init(mode)))
      world.settle()
      #expect(world.desktop.keys[.colors] == "HighContrast")
    }
  }

  @Test func aThemeOfHighContrastThatWeHaveSetIsPutBack() {
    var ledger = Ledger(own: [.colors: RoleValue(name: "Oak", keys: ["key": "Oak"])])
    ledger.unconfirmed[.colors] = "HighContrast"
    ledger.read(
      [.colors: RoleValue(name: "HighContrast", keys: ["key": "HighContrast"])],
      .init(themes: ModelThemes()))
    #expect(ledger.own[.colors]?.name == "Oak")
  }

  @Test func whatChangesBesideOurValuesDoesNotMakeThemTheUsers() {
    func look(_ colors: RoleValue, _ screens: [String: String]) -> Look {
      [.colors: colors, .wallpaper: RoleValue(name: "", keys: screens)]
    }
    let own = RoleValue(name: "Mine", keys: ["a": "1"], scheme: .light)
    var ours = RoleValue(name: "Configured", keys: ["a": "2"], scheme: .light)
    var ledger = Ledger(own: look(own, ["first": "day"]))
    ledger.shown = look(ours, ["first": "night"])
    ours.keys["hash"] = "new"
    ledger.read(look(ours, ["first": "night", "second": "stock"]), .init(themes: ModelThemes()))
    #expect(ledger.own == look(own, ["first": "day", "second": "stock"]) && ledger.picks == [:])
  }

  @Test func aLedgerKeepsAnyTextAndAPartOfOneGivesOnlyWhatIsWhole() throws {
    var value = RoleValue(name: "a\tb", keys: ["\n|": " \\s\u{10ffff}\r", "b": ""], scheme: .dark)
    (value.copies, value.accent) = (["file": ""], "1,2,3")
    var ledger = Ledger(own: [.colors: value, .wallpaper: value])
    (ledger.picks[.dark], ledger.unconfirmed, ledger.isInCharge) = (ledger.own, [.colors: ""], true)
    (ledger.echoes, ledger.overruled) = ([.colors: ["", "a"]], [.dark: [.wallpaper: "/"]])
    let bytes = LedgerFormat.encode(ledger)
    #expect(try LedgerFormat.decode(bytes) == (ledger, true))
    for count in 0..<bytes.count - 1 {
      let (part, isWhole) = try LedgerFormat.decode(Array(bytes[..<count]))
      #expect(!isWhole && part.isInCharge)
      for role in ledger.own.keys {
        #expect(part.own[role] == (part.lostRoles.contains(role) ? nil : value))
      }
    }
    #expect(try LedgerFormat.decode(bytes.dropLast(4)).0.lostRoles == [])
  }
}
