import DuskCore
import DuskFiles
import Posix

/// What follows a change outside the bus: the links are swapped, and then the hooks run.
///
/// All that touches the disk is done on the worker, one look at a time.
final class Reactions {
  private let folders: Folders
  private let worker: Worker
  private let runner: HookRunner
  private let looks: Mailbox<[HookPass]>
  private var queue = HookQueue()
  private var lastLook: Layers?
  private var next: (layers: Layers, configuration: Configuration)?
  private var timeout = Configuration().hookTimeout
  private var isLooking = false
  private var isRunningHook = false

  init(folders: Folders, worker: Worker, runner: HookRunner, loop: EventLoop) throws(SystemError) {
    self.folders = folders
    self.worker = worker
    self.runner = runner
    looks = try Mailbox(on: loop)
    looks.deliver(on: loop) { [unowned self] passes in
      isLooking = false
      queue.offer(passes)
      runNextHook()
      look()
    }
  }

  func update(_ layers: Layers, _ configuration: Configuration) {
    next = (layers, configuration)
    timeout = configuration.hookTimeout
    look()
  }

  private func look() {
    guard !isLooking, let (layers, configuration) = next else { return }
    worker.run { [files = HookFiles(folders, configuration), lastLook, looks] in
      for link in configuration.links { link.update(for: layers) }
      looks.post(
        ([nil] + files.apps).map { app in
          let scheme = layers.state(of: app).scheme
          return HookPass(
            app: app, scheme: scheme, previous: lastLook?.state(of: app).scheme,
            hooks: files.hooks(for: app, scheme))
        })
    }
    (isLooking, lastLook, next) = (true, layers, nil)
  }

  private func runNextHook() {
    guard !isRunningHook, let (hook, pass) = queue.next() else { return }
    isRunningHook = true
    runner.run(hook, of: pass, timeout: timeout) { [self] in
      isRunningHook = false
      runNextHook()
    }
  }
}
