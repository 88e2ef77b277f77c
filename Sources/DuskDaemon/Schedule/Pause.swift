import DuskApps
import Glibc
import Linux

/// The wait for a pause in the user's input. It ends when released.
final class Pause {
  private static let longestWait = Duration.seconds(600)

  private var helper: Process?
  private let deadline: EventLoop.Timer

  /// `onEnd` also runs, at once, where the desktop cannot tell.
  init(of seconds: Double, environment: Environment, loop: EventLoop, onEnd: @escaping () -> Void)
    throws(SystemError)
  {
    deadline = loop.after(Self.longestWait, onEnd)
    var helper: Process?
    helper = try Process(
      [Process.duskctl, "__await-pause", "\(seconds)"], environment: environment,
      descriptors: [.null(), .null(), .standardError()], on: loop
    ) { [weak self] _ in
      // Kept until now, so that it is reaped.
      helper = nil
      if self != nil { onEnd() }
    }
    self.helper = helper
  }

  deinit { helper?.signalGroup(SIGKILL) }
}
