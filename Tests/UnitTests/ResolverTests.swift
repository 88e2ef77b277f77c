import DuskCore
import Harness
import Linux
import Testing

@Suite struct ResolverTests {
  let app = try! AppID("org.example.App")

  @Test func wholeTruthTable() {
    let opinions: [Scheme?] = [nil, .dark, .light]
    var rows = 0
    for own in opinions {
      for session in opinions {
        for schedule in opinions {
          for system in SystemScheme.allCases {
            for fallback in Scheme.allCases {
              var layers = Layers()
              layers.overrides.apply(.app(app, Mode(own)))
              layers.overrides.apply(.session(.init(Mode(session))))
              layers.automatic.scheduled = schedule.map { Scheduled($0, until: 9) }
              (layers.system, layers.fallback) = (system, fallback)
              let ranked = [own, session, schedule, Scheme(rawValue: system.rawValue), fallback]
              let rank = ranked.firstIndex { $0 != nil }!
              let state = layers.state(of: app)
              #expect(state.scheme == ranked[rank])
              #expect(
                state.source.rawValue
                  == ["app-override", "override", "schedule", "system", "default"][rank])
              #expect(state.portalValue == (ranked[rank] == .dark ? 1 : rank == 4 ? 0 : 2))
              #expect(layers.state(of: nil).scheme == ranked.dropFirst().compactMap { $0 }.first)
              rows += 1
            }
          }
        }
      }
    }
    #expect(rows == 162)
  }

  @Test func saysNothingUntilSettledAndThenOnce() {
    var resolver = Resolver()
    #expect(resolver.handle([.system(.dark)]).isEmpty)
    #expect(
      resolver.handle([.settled]) == [.session(resolver.layers.state(of: nil), previous: nil)])
    #expect(resolver.handle([.settled]).isEmpty)
  }

  @Test(arguments: UInt64(1)...20) func agreesWithASimpleModel(seed: UInt64) throws {
    var random = SeededGenerator(seed: seed)
    var resolver = Resolver()
    _ = resolver.handle([.settled])
    var modes: [String: String] = [:]
    var system = "no-preference"
    func inherited(_ id: String) -> String {
      (id == "" ? nil : modes[""]) ?? (system == "dark" ? "dark" : "light")
    }
    for _ in 0..<300 {
      let id = random.pick(["", "a", "B", "c.d", "z"])
      let app = try? AppID(id)
      let before = (modes, system)
      let event: Resolver.Event
      switch random.pick(["system", "set", "toggle"]) {
      case "system":
        let scheme = random.pick(SystemScheme.allCases)
        (system, event) = (scheme.rawValue, .system(scheme))
      case "set":
        let mode = random.pick(Mode.allCases)
        modes[id] = mode == .follow ? nil : mode.rawValue
        event = .edit(app.map { .app($0, mode) } ?? .session(.init(mode)))
      default:
        let target = (modes[id] ?? inherited(id)) == "dark" ? "light" : "dark"
        modes[id] = target == inherited(id) ? nil : target
        event = .edit(resolver.layers.toggle(app, at: 0))
      }
      let scopes = resolver.handle([event]).map {
        if case .app(let app, _) = $0 { app.description } else { "" }
      }
      #expect(scopes == (system != before.1 ? [""] : modes != before.0 ? [id] : []))
      #expect(resolver.layers.state(of: app).scheme.rawValue == modes[id] ?? inherited(id))
      #expect(
        resolver.layers.overrides.apps.map(\.app.description)
          == modes.keys.filter { $0 != "" }.sorted())
    }
  }

  @Test(arguments: [
    (Mode.follow, ["follow", "System", " auto\t", "DEFAULT", "0"]),
    (.dark, ["dark", "Prefer-Dark", "1", "DARK\n"]), (.light, ["light", "prefer-light", " 2 "]),
  ])
  func modeSpellings(mode: Mode, spellings: [String]) throws {
    for spelling in spellings { #expect(try Mode(parsing: spelling) == mode) }
  }

  @Test(arguments: ["", "3", "da rk", "darK\u{301}", "dar\u{212a}"])
  func notAMode(text: String) {
    #expect(throws: InputError.self) { try Mode(parsing: text) }
  }

  @Test func appIDs() throws {
    for id in ["firefox", "org.telegram.desktop", "_", "0ad", String(repeating: "x", count: 255)] {
      #expect(try AppID(id).description == id)
    }
    for id in ["", ".a", "-a", "a b", "a/b", "é", "a\n", "a@", String(repeating: "x", count: 256)] {
      #expect(throws: InputError.self) { try AppID(id) }
    }
  }
}
