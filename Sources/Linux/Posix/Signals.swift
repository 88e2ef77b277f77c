import CLinux
import Glibc

extension EventLoop {
  /// Delivers `signals` on the loop. Call it before starting threads, which inherit the mask.
  package func handleSignals(_ signals: [Int32], _ handler: @escaping (Int32) -> Void)
    throws(SystemError) -> Watch
  {
    var set = sigset_t()
    sigemptyset(&set)
    for signal in signals { sigaddset(&set, signal) }
    pthread_sigmask(SIG_BLOCK, &set, nil)
    let source = Descriptor(
      owning: try check("watch signals") { signalfd(-1, &set, Int32(SFD_CLOEXEC | SFD_NONBLOCK)) })
    return watch(source.number) { _ in
      var info = signalfd_siginfo()
      while read(source.number, &info, MemoryLayout<signalfd_siginfo>.size) > 0 {
        handler(Int32(info.ssi_signo))
      }
    }
  }
}
