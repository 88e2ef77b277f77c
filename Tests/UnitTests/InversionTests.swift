import DuskApps
import DuskBus
import DuskCore
import DuskFiles
import Linux
import Testing

@Suite struct InversionTests {
  let app = try! AppID("org.example.App")
  let alias = try! AppID("example")

  @Test func theUserSeesTheSchemeAndTheAppIsHeldOnlyWhileItCanBeInverted() {
    for inversion in Inversion.allCases {
      for mode in Mode.allCases {
        for system in SystemScheme.allCases {
          var layers = Layers()
          layers.system = system
          layers.overrides.apply(.app(app, mode))
          let usual = layers.state(of: app)
          layers.overrides.apply(.inversion(app, inversion))
          #expect(layers.state(of: app).portalValue == usual.portalValue)
          #expect(!layers.state(of: app).isInverted)
          layers.canInvert = true
          let state = layers.state(of: app)
          #expect((state.scheme, state.source, state.mode) == (usual.scheme, usual.source, mode))
          #expect(state.portalValue == [.never: usual.portalValue, .dark: 2, .light: 1][inversion])
          #expect(state.isInverted == (state.scheme == inversion.scheme))
          #expect(State(.variants(state.pairs)) == state)
        }
      }
    }
  }

  @Test(arguments: Scheme.allCases, Mode.allCases)
  func aLookMakesItShowTheOtherSideAndPinsNothingThatItWouldInherit(side: Scheme, mode: Mode) {
    var layers = Layers()
    layers.canInvert = true
    layers.overrides.apply(.app(app, mode))
    for edit in layers.invert(app, drawing: side, at: 0) { layers.overrides.apply(edit) }
    #expect(layers.state(of: app).isInverted)
    #expect(layers.state(of: app).scheme == side.opposite)
    #expect(layers.mode(of: app) == (side == .light ? .dark : mode == .light ? .light : .follow))
  }

  @Test func eachIDHearsOfItAndOfTheCompositor() {
    var (resolver, aliases) = (Resolver(), Aliases())
    aliases.add(alias, for: app)
    _ = resolver.handle([.aliases(aliases), .settled])
    #expect(resolver.handle([.edit(.inversion(alias, .dark))]).count == 2)
    #expect(resolver.layers.inversion(of: app) == .dark)
    #expect(resolver.handle([.canInvert(true)]).count == 2)
    #expect(resolver.handle([.canInvert(true)]) == [])
    let edits = resolver.layers.withAliasesCleared(.inversion(app, .light))
    #expect(edits == [.inversion(app, .light), .inversion(alias, .never)])
    #expect(resolver.layers.withAliasesCleared(.inversion(app, .never)) == [edits[1]])
  }

  @Test func itIsStoredUpToALimit() {
    var overrides = Overrides()
    for number in 0..<Overrides.appLimit {
      overrides.apply(.inversion(AppID(approximating: "app\(number)"), number < 9 ? .light : .dark))
    }
    #expect(OverridesFormat.decode(OverridesFormat.encode(overrides)).overrides == overrides)
    #expect(!overrides.hasRoom(for: .inversion(app, .dark)))
    #expect(overrides.hasRoom(for: .inversion(AppID(approximating: "app1"), .dark)))
    #expect(OverridesFormat.decode(Array("format 3\ninvert a blue\n".utf8)).damagedLines == [2])
  }

  @Test func whatALauncherStartsIsNotItsWindow() {
    let catalog = AppCatalog(entries: [IdentificationTests.entry("store", "store", script: "")])
    func owner(_ pid: Int32, _ program: String, isGame: Bool = false) -> WindowOwner {
      var clues = IdentificationTests.Case("", is: nil, program, unit: "app-store@1.service").clues
      (clues.pid, clues.startTime, clues.isSteamGame) = (pid, "\(pid)", isGame)
      return WindowOwner(clues, Identification(of: clues, in: catalog))!
    }
    let store = AppID(approximating: "store")
    let owners = [owner(30, "/games/chess"), owner(20, "/lib/web"), owner(9, "/lib/web")]
    #expect(owners.processes(of: store, main: owners.oldest(of: store)) == [20, 9])
    #expect([owner(30, "/games/chess", isGame: true)].oldest(of: store) == nil)
    #expect(owners.processes(of: store, main: owner(5, "/usr/bin/store")) == [])
  }
}
