import CLinux
import Glibc

/// A child process in a session of its own. Keep it until it has ended, or it is never reaped.
package final class Process {
  package enum Status: Equatable, Sendable, CustomStringConvertible {
    case exited(Int32)
    case killed(signal: Int32)

    package var description: String {
      switch self {
      case .exited(let code): "exited with status \(code)"
      case .killed(let signal): "was killed by signal \(signal)"
      }
    }
  }

  package let id: pid_t
  /// Nil while it runs.
  package private(set) var status: Status?
  private var exitWatch: EventLoop.Watch?

  /// The child's descriptors, from 0 up, are `descriptors` and no others.
  package init(
    _ command: [String], environment: Environment, descriptors: [Descriptor], on loop: EventLoop,
    onExit: @escaping (Status) -> Void = { _ in }
  ) throws(SystemError) {
    guard let program = command.first, let path = environment.path(of: program) else {
      throw SystemError(ENOENT, "run \(command.first ?? "an empty command")")
    }
    let argv = command.map { strdup($0.rawCString) } + [nil]
    let envp = environment.variables.map { strdup("\($0.key)=\($0.value)".rawCString) } + [nil]
    defer {
      for string in argv + envp { free(string) }
      withExtendedLifetime(descriptors) {}
    }
    id = try check("run \(path)") {
      linux_spawn(path.rawCString, argv, envp, descriptors.map(\.number), Int32(descriptors.count))
    }
    let handle = try Self.handle(for: id)
    exitWatch = loop.watch(handle.number) { [weak self] _ in
      guard let self else { return }
      withExtendedLifetime(handle) { exitWatch = nil }
      var raw: Int32 = 0
      waitpid(id, &raw, 0)
      let result: Status = raw & 0x7f == 0 ? .exited(raw >> 8 & 0xff) : .killed(signal: raw & 0x7f)
      status = result
      onExit(result)
    }
  }

  /// Signals the process and whatever it started that is still in its group.
  package func signalGroup(_ signal: Int32) {
    if status == nil { kill(-id, signal) }
  }

  /// A pidfd: readable once the process has ended, and never confused by a reused pid.
  package static func handle(for pid: pid_t) throws(SystemError) -> Descriptor {
    Descriptor(owning: try check("watch process \(pid)") { linux_pidfd_open(pid) })
  }

  package static func hasEnded(_ handle: Descriptor) -> Bool {
    var request = pollfd(fd: handle.number, events: Int16(POLLIN), revents: 0)
    return poll(&request, 1, 0) != 0
  }

  /// This process's own, without its name.
  package static var arguments: [String] {
    (0..<Int(CommandLine.argc)).dropFirst().compactMap {
      CommandLine.unsafeArgv[$0].map { String(rawCString: $0) }
    }
  }

  /// The program that this process runs.
  package static var executable: String { ProcessFiles.current.executable ?? "/proc/self/exe" }

  /// Returns why that failed.
  package static func become(_ command: [String]) -> SystemError {
    let name = command.first ?? ""
    execvp(name.rawCString, command.map { strdup($0.rawCString) } + [nil])
    let code = errno
    // A folder on the PATH that cannot be read turns "not found" into EACCES.
    let isUnknown = name == name.baseName && Environment.current.path(of: name) == nil
    return SystemError(isUnknown ? ENOENT : code, "run \(name.quoted)")
  }

  /// Gives the kernel the memory that a large, passing job has left free.
  package static func releaseFreeMemory() { malloc_trim(0) }

  /// The soft limit exists for `select`, which we do not use.
  package static func raiseDescriptorLimit() {
    var limit = rlimit()
    guard getrlimit(__rlimit_resource_t(RLIMIT_NOFILE.rawValue), &limit) == 0 else { return }
    limit.rlim_cur = limit.rlim_max
    setrlimit(__rlimit_resource_t(RLIMIT_NOFILE.rawValue), &limit)
  }

  /// Sets this process's soft limit on file locks; nil lifts it. Returns whether that worked.
  @discardableResult
  package static func setFileLockLimit(_ value: UInt64?) -> Bool {
    let resource = __rlimit_resource_t(__RLIMIT_LOCKS.rawValue)
    var limit = rlimit()
    guard getrlimit(resource, &limit) == 0 else { return false }
    limit.rlim_cur = value.map { rlim_t(clamping: $0) } ?? limit.rlim_max
    return setrlimit(resource, &limit) == 0
  }

  /// Runs a command to its end, and collects what it prints. Nil if it overran `limit`.
  package static func output(
    of command: [String], environment: Environment, limit: Duration,
    inheriting extra: Descriptor? = nil
  ) throws(SystemError) -> (status: Status, text: String, errors: String)? {
    let loop = EventLoop()
    let (output, errors) = (try Descriptor.scratchFile(), try Descriptor.scratchFile())
    let process = try Process(
      command, environment: environment,
      descriptors: [try .null(), output, errors] + [extra].compactMap { $0 }, on: loop)
    loop.run(atMost: limit) { process.status != nil }
    guard let status = process.status else {
      process.signalGroup(SIGKILL)
      loop.run(atMost: .seconds(1)) { process.status != nil }
      return nil
    }
    return (
      status, String(bytes: try output.read(limit: 1 << 20)),
      String(bytes: try errors.read(limit: 1 << 20))
    )
  }

  /// Settings for a process that runs all day: a closed log pipe or a file size limit is an error
  /// and not the end, threads share one heap, and memory that one large message needed goes back to
  /// the kernel.
  package static func prepareForLongLife() {
    signal(SIGPIPE, SIG_IGN)
    signal(SIGXFSZ, SIG_IGN)
    signal(SIGCHLD, SIG_DFL)
    mallopt(M_ARENA_MAX, 1)
    mallopt(M_MMAP_THRESHOLD, 512 << 10)
    mallopt(M_TRIM_THRESHOLD, 512 << 10)
    // Were a standard stream closed, the next descriptor would take its place and get the log.
    for stream: Int32 in 0...2 where fcntl(stream, F_GETFD) < 0 { _ = open("/dev/null", O_RDWR) }
  }
}
