import DuskCore
import DuskFiles
import Linux

/// What follows a change outside the bus: the links are swapped, and then the hooks run.
///
/// All that touches the disk is done off the loop, one scan at a time.
final class Reactions {
  var onSessionHook: (Scheme) -> Void = { _ in }
  /// Nothing is due any more.
  var onIdle: () -> Void = {}
  /// Why each hook that failed in its last run did so, by path.
  private(set) var failures: [String: String] = [:]

  private let context: Context
  private let runner: CommandRunner
  private let scans = OneAtATime()
  private var queue = HookQueue()
  private var lastScanned: Layers?
  private var timeout = Configuration().hookTimeout
  private var isRunningHook = false

  init(_ context: Context) {
    self.context = context
    runner = CommandRunner(context)
  }

  func update(_ layers: Layers, _ configuration: Configuration) {
    timeout = configuration.hookTimeout
    scans.run { [unowned self] done in scan(layers, configuration, then: done) }
  }

  private func scan(
    _ layers: Layers, _ configuration: Configuration, then done: @escaping () -> Void
  ) {
    context.disk.run { [files = HookFiles(context.folders, configuration), lastScanned] in
      for link in configuration.links { link.update(for: layers) }
      return ([nil] + files.apps).map { app in
        let scheme = layers.state(of: app).drawnScheme
        return HookPass(
          app: app, scheme: scheme, previous: lastScanned?.state(of: app).drawnScheme,
          hooks: files.hooks(for: app, scheme))
      }
    } then: { [unowned self] passes in
      queue.offer(passes)
      done()
      runNextHook()
    }
    lastScanned = layers
  }

  private func runNextHook() {
    while !isRunningHook, let (hook, pass) = queue.next() {
      if let fault = hook.fault {
        Log.warning("skipping a hook: \(fault.cause). \(fault.remedy)")
      } else {
        run(hook, of: pass)
      }
    }
    if !isRunningHook, scans.isIdle { onIdle() }
  }

  private func run(_ hook: HookFiles.Hook, of pass: HookPass) {
    isRunningHook = true
    if pass.app == nil { onSessionHook(pass.scheme) }
    runner.run(
      [hook.path] + (hook.takesScheme ? [pass.scheme.rawValue] : []),
      variables: ["DUSK_SCHEME": pass.scheme.rawValue, "DUSK_APP_ID": pass.app?.description ?? ""],
      timeout: timeout
    ) { [unowned self] failure in
      if let failure { Log.warning("the hook \(hook.path) \(failure)") }
      failures = failures.filter { Files.exists($0.key) }
      failures[hook.path] = failure
      isRunningHook = false
      runNextHook()
    }
  }
}
