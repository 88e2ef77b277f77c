import DBus
import DuskApps
import DuskBus
import DuskMigrations
import Glibc
import Linux

/// The daemon's life as a process: it takes the bus name, serves, and stops in good order.
package final class DaemonProcess {
  private let loop = EventLoop()
  private let environment = Environment.current
  private let connection: Connection
  private let daemon: Daemon
  private var signals: EventLoop.Watch?
  private var migration: Process?
  private var exitStatus: Int32?

  package init() throws {
    // Started from an app of `duskctl run`, we would hand that id to every hook.
    RunName.drop()
    connection = try Connection.sessionBus(in: environment, loop: loop)
    daemon = try Daemon(Context(on: connection, environment: environment))
    signals = try loop.handleSignals([SIGTERM, SIGINT, SIGHUP]) { [unowned self] signal in
      if signal == SIGHUP { daemon.reloadConfiguration() } else { stop(0) }
    }
  }

  /// Serves until told to stop, and returns the exit status.
  package func run() -> Int32 {
    connection.onClose = { [unowned self] in
      if connection.uniqueName == nil { fail("the session bus refused the connection") }
      stop(0)
    }
    connection.own(Endpoint.appearance.name) { [unowned self] result in
      switch result {
      case .success(true):
        daemon.start()
        if Migrations.areDue(in: environment.folders) { migrate() }
      case .success(false):
        fail(
          "\(Endpoint.appearance.name) is already taken, so duskd is already running. "
            + "Stop it first: systemctl --user stop duskd")
      case .failure(let error):
        fail("cannot own \(Endpoint.appearance.name): \(error)")
      }
    }
    loop.run { exitStatus != nil }
    // Whoever is waiting for a save still gets the answer.
    loop.run(atMost: .seconds(3)) { daemon.isIdle && !connection.hasUnsentMessages }
    return exitStatus ?? 0
  }

  /// In a process of its own, since it may have to wait for `duskctl enable`, which waits for us.
  private func migrate() {
    do {
      migration = try Process(
        [Process.duskctl, Migrations.command], environment: environment,
        descriptors: [.null(), .standardError(), .standardError()], on: loop)
    } catch {
      Log.warning("the files of an earlier release stay as they are: \(error)")
    }
  }

  private func fail(_ message: String) {
    if exitStatus == nil { Log.error(message) }
    stop(1)
  }

  private func stop(_ status: Int32) { exitStatus = exitStatus ?? status }
}
