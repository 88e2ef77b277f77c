import DuskCore
import Harness
import Testing

@Suite struct AliasTests {
  let ids = ["main", "alias1", "alias2"].map(AppID.init(approximating:))

  var aliases: Aliases {
    var aliases = Aliases()
    for alias in ids.dropFirst() { aliases.add(alias, for: ids[0]) }
    return aliases
  }

  /// Whatever is stored under the three, the main id's counts first. A choice under any
  /// id then holds for all, is announced once for each, and is all that stays stored.
  @Test(arguments: 1...100 as ClosedRange<UInt64>) func anyIDStandsForTheApp(seed: UInt64) {
    var random = SeededGenerator(seed: seed)
    let stored = ids.map { _ in random.pick(Mode.allCases) }
    var resolver = Resolver()
    _ = resolver.handle(
      zip(ids, stored).map { .edit(.app($0, $1)) } + [.aliases(aliases), .settled])
    let before = stored.first { $0 != .follow } ?? .follow
    #expect(ids.map(resolver.layers.mode(of:)) == [before, before, before])

    let (id, mode) = (random.pick(ids), random.pick(Mode.allCases))
    let announcements = resolver.layers.withAliasesCleared(.app(id, mode))
      .flatMap { resolver.handle([.edit($0)]) }
    let state = resolver.layers.state(ofAppIn: mode)
    #expect(announcements == (mode == before ? [] : ids.map { .app($0, state) }))
    #expect(resolver.layers.overrides.apps.map(\.app) == (mode == .follow ? [] : [id]))
  }

  @Test func aNewAliasIsAnnouncedToThoseThatItChanges() {
    var resolver = Resolver()
    _ = resolver.handle([.edit(.app(ids[1], .dark)), .settled])
    let dark = resolver.layers.state(ofAppIn: .dark)
    #expect(resolver.handle([.aliases(aliases)]) == [.app(ids[2], dark), .app(ids[0], dark)])
  }
}
