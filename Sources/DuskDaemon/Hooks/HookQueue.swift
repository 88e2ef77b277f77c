import DuskCore
import DuskFiles

/// The hooks of the session or of one app, for one scheme.
struct HookPass: Equatable, Sendable {
  let app: AppID?
  let scheme: Scheme
  /// The scheme that this scope had before the change; nil at start-up.
  let previous: Scheme?
  var hooks: [HookFiles.Hook]
}

/// Orders the hooks: one pass at a time, each to its end, skipping ahead to the newest scheme.
struct HookQueue {
  private var current: HookPass?
  private var waiting: [HookPass] = []

  /// Takes the present scheme and hooks of every scope, changed or not.
  mutating func offer(_ passes: [HookPass]) {
    for pass in passes {
      guard let index = waiting.firstIndex(where: { $0.app == pass.app }) else {
        if pass.scheme != pass.previous { waiting.append(pass) }
        continue
      }
      // The hooks last saw what came before the pass that is waiting.
      let lastRun = waiting[index].previous
      waiting[index] = HookPass(
        app: pass.app, scheme: pass.scheme, previous: lastRun, hooks: pass.hooks)
      if pass.scheme == lastRun { waiting.remove(at: index) }
    }
  }

  mutating func next() -> (hook: HookFiles.Hook, pass: HookPass)? {
    while current?.hooks.isEmpty ?? true {
      guard !waiting.isEmpty else { return nil }
      current = waiting.removeFirst()
    }
    guard let hook = current?.hooks.removeFirst(), let current else { return nil }
    return (hook, current)
  }
}
