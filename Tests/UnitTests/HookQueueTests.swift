import DuskCore
import Testing

@testable import DuskDaemon
@testable import DuskFiles

@Suite struct HookQueueTests {
  func pass(_ previous: Scheme?, _ scheme: Scheme, app: String? = nil) -> HookPass {
    HookPass(
      app: app.map(AppID.init(approximating:)), scheme: scheme, previous: previous,
      hooks: ["1", "2"].map { HookFiles.Hook(path: (app ?? "") + $0) })
  }

  func drain(_ queue: inout HookQueue) -> [String] {
    var ran: [String] = []
    while let (hook, pass) = queue.next() { ran.append("\(hook.path) \(pass.scheme)") }
    return ran
  }

  @Test func onlyScopesThatChangedRunAndInOrder() {
    var queue = HookQueue()
    queue.offer([pass(nil, .dark), pass(.dark, .dark, app: "a"), pass(.dark, .light, app: "b")])
    #expect(drain(&queue) == ["1 dark", "2 dark", "b1 light", "b2 light"])
  }

  @Test func aPassUnderWayFinishesAndOneMoreRunsForTheNewestScheme() {
    var queue = HookQueue()
    queue.offer([pass(.light, .dark)])
    #expect(queue.next()?.hook.path == "1")
    for next in [pass(.dark, .light), pass(.light, .dark), pass(.dark, .light)] {
      queue.offer([next])
    }
    #expect(drain(&queue) == ["2 dark", "1 light", "2 light"])
  }

  @Test func aChangeThatIsUndoneBeforeItsTurnRunsNothing() {
    var queue = HookQueue()
    queue.offer([pass(.light, .dark)])
    queue.offer([pass(.dark, .light)])
    #expect(drain(&queue) == [])
  }
}
