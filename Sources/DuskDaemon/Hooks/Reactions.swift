import DuskConfig
import DuskCore
import Posix
import XDG

/// What follows a change outside the bus: the links are swapped, and then the hooks run.
///
/// All that touches the disk is done on the worker, one scan at a time.
final class Reactions {
  private let folders: Folders
  private let worker: Worker
  private let runner: HookRunner
  private let scans: Mailbox<[HookPass]>
  private var delivery: Subscription?
  private var queue = HookQueue()
  private var lastScanned: Layers?
  private var next: (layers: Layers, configuration: Configuration)?
  private var timeout = Configuration().hookTimeout
  private var isScanning = false
  private var isRunningHook = false

  init(folders: Folders, worker: Worker, runner: HookRunner, loop: EventLoop) throws(SystemError) {
    self.folders = folders
    self.worker = worker
    self.runner = runner
    scans = try Mailbox(on: loop)
    delivery = scans.deliver(on: loop) { [unowned self] passes in
      isScanning = false
      queue.offer(passes)
      runNextHook()
      scan()
    }
  }

  func update(_ layers: Layers, _ configuration: Configuration) {
    next = (layers, configuration)
    timeout = configuration.hookTimeout
    scan()
  }

  private func scan() {
    guard !isScanning, let (layers, configuration) = next else { return }
    worker.run { [files = HookFiles(folders, configuration), lastScanned, scans] in
      for link in configuration.links { link.update(for: layers) }
      scans.post(
        ([nil] + files.apps).map { app in
          let scheme = layers.state(of: app).scheme
          return HookPass(
            app: app, scheme: scheme, previous: lastScanned?.state(of: app).scheme,
            hooks: files.hooks(for: app, scheme))
        })
    }
    isScanning = true
    lastScanned = layers
    next = nil
  }

  private func runNextHook() {
    guard !isRunningHook, let (hook, pass) = queue.next() else { return }
    isRunningHook = true
    runner.run(hook, of: pass, timeout: timeout) { [unowned self] in
      isRunningHook = false
      runNextHook()
    }
  }
}
