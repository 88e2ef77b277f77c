import DBus
import DuskBus
import Glibc
import Linux

/// The process between the portal and the bus. If it dies, the portal exits and is started again.
package final class Front {
  private let loop = EventLoop()
  private let launch: FrontLaunch

  package init(_ launch: FrontLaunch) { self.launch = launch }

  /// Returns once the portal or the bus has gone.
  package func run() throws {
    Process.prepareForLongLife()
    Process.raiseDescriptorLimit()
    Message.keepPoolForGood()
    try Descriptor.write([1], to: STDOUT_FILENO, name: "that the front is ready")
    // So that it is no child of the portal, which might wait for its children.
    guard daemon(0, 1) == 0 else { throw SystemError(errno, "leave the portal's process") }
    // A stop of the portal's unit may signal us too, and the portal needs its bus to shut down well.
    for number in [SIGTERM, SIGINT, SIGHUP] { signal(number, SIG_IGN) }
    let crashes = CrashRecord(in: launch.socketPath.parentPath)
    if let portal = try acceptPortal() {
      let bus = Socket(Descriptor(owning: FrontLaunch.busDescriptor))
      ProxiedConnection(client: portal, bus: bus, onClientEnd: crashes.noteCleanEnd).run(on: loop)
    }
    crashes.noteCleanEnd()
  }

  /// Nil if the portal ended without connecting. Whoever connects later gets the real bus.
  private func acceptPortal() throws -> Socket? {
    let listener = Socket(Descriptor(owning: FrontLaunch.listenerDescriptor))
    let portalHandle = Descriptor(owning: FrontLaunch.portalHandleDescriptor)
    var hasNews = false
    let watches = [listener.descriptor, portalHandle].map {
      loop.watch($0.number) { _ in hasNews = true }
    }
    withExtendedLifetime((watches, portalHandle)) { loop.run { hasNews } }
    if let busPath = launch.busPath {
      try Files.replaceLink(launch.socketPath, target: busPath)
    } else {
      try Files.remove(launch.socketPath)
    }
    return try? listener.accept()
  }
}
