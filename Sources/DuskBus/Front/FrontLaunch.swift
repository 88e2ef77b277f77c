import DBus
import Glibc
import Linux

/// What `duskctl portal exec` hands to the front's process, and how.
package struct FrontLaunch {
  package static let listenerDescriptor: Int32 = 3
  package static let busDescriptor: Int32 = 4
  package static let portalHandleDescriptor: Int32 = 5

  package let socketPath: String
  /// The socket file of the real bus. Nil if that is abstract.
  package let busPath: String?

  package init(operands: [String]) throws(InputError) {
    guard operands.count >= 2 else {
      throw InputError("the front is started by 'duskctl portal exec'")
    }
    socketPath = operands[0]
    busPath = operands[1].isEmpty ? nil : operands[1]
  }

  /// Starts a front for the portal that this process is about to become, and returns the bus address
  /// for it. If this throws, the portal can start as it would have.
  package static func start(duskd: String, environment: Environment) throws -> String {
    guard Confinement(of: getpid()) == .host else { throw InputError("this is a sandbox") }
    let folder = try environment.folders.privateRuntimeFolder("duskd")
    let crashes = CrashRecord(in: folder)
    if crashes.frontIsRunningOrHasFailed { endFrontsWithoutPortal(in: folder) }
    try crashes.noteStart()
    let realBus = Address.sessionBus(in: environment) ?? ""
    // The bus takes a connection for that of the process which made it. PipeWire restricts the
    // camera and the screen only for the pid that the bus gives for the portal, so it must be ours.
    guard let busPath = Address.sockets(in: realBus).first,
      let bus = try? Socket(connectingTo: busPath)
    else { throw InputError("there is no session bus on a Unix socket") }
    let isAbstract = !busPath.hasPrefix("/")

    let path = FrontProcess.socketPath(ofPortal: getpid(), in: folder)
    try Files.remove(path)
    do {
      try spawn(
        duskd, [path, isAbstract ? "" : busPath], environment, listener: Socket(listeningAt: path),
        bus: bus)
    } catch {
      try? Files.remove(path)
      throw error
    }
    // The portal's children inherit this. A file becomes a link to the real bus, and so the address
    // stays plain. Nothing can link to an abstract socket, so there they have to fall back.
    return "unix:path=" + Address.escape(path) + (isAbstract ? ";" + realBus : "")
  }

  /// A front that hangs does not notice its portal's end, and keeps the portal's name from the next.
  private static func endFrontsWithoutPortal(in folder: String) {
    for front in FrontProcess.all
    where front.socketPath.parentPath == folder && ProcessFiles(front.portal).arguments.isEmpty {
      front.end()
    }
  }

  /// A duskd that is broken must not leave the portal without a bus.
  private static func spawn(
    _ duskd: String, _ operands: [String], _ environment: Environment, listener: Socket, bus: Socket
  ) throws {
    let (loop, output) = (EventLoop(), try Descriptor.scratchFile())
    let starter = try Process(
      [duskd, FrontProcess.argument] + operands, environment: environment,
      descriptors: [
        .null(), output, .standardError(), listener.descriptor, bus.descriptor,
        Process.handle(for: getpid()),
      ], on: loop)
    loop.run(atMost: .seconds(2)) { starter.status != nil }
    starter.signalGroup(SIGKILL)
    guard starter.status == .exited(0), try output.read(limit: 1) == [1] else {
      throw InputError("the front did not start")
    }
  }
}
