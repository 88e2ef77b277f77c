import DBus
import DuskBus
import DuskConfig
import DuskCore
import Glibc
import Posix
import Text

/// Runs one hook: as a child or, under systemd, as a unit of its own. There it is outside our
/// sandbox and has the user manager's present environment.
final class HookRunner {
  private static let killDelay = Duration.seconds(2)
  private static let loggedBytes = 2048
  private static let outputLimit = 1 << 20

  private let connection: Connection
  private let environment: Environment
  private var runs = 0
  /// The hook that is running, and its deadlines.
  private var process: Process?
  private var deadlines: [EventLoop.Timer] = []
  private var trimTimer: EventLoop.Timer?

  init(connection: Connection, environment: Environment) {
    self.connection = connection
    self.environment = environment
  }

  /// `completion` runs from the loop, whatever becomes of the hook.
  func run(
    _ hook: HookFiles.Hook, of pass: HookPass, timeout: Double, completion: @escaping () -> Void
  ) {
    do {
      if let fault = hook.fault { throw InputError("\(fault.cause). \(fault.remedy)") }
      try start(hook, of: pass, timeout: timeout, completion: completion)
    } catch {
      Log.warning("skipping a hook: \(error)")
      connection.loop.onNextTurn(completion)
    }
  }

  private func start(
    _ hook: HookFiles.Hook, of pass: HookPass, timeout: Double, completion: @escaping () -> Void
  ) throws {
    let variables = [
      "DUSK_SCHEME": pass.scheme.rawValue, "DUSK_APP_ID": pass.app?.description ?? "",
    ]
    var command = [hook.path] + (hook.takesScheme ? [pass.scheme.rawValue] : [])
    runs += 1
    // Only a unit's own main process has its pid here; a terminal's children inherit another.
    let unit =
      environment["SYSTEMD_EXEC_PID"] == "\(getpid())"
      ? "duskd-hook-\(getpid())-\(runs).service" : nil
    if let unit {
      // KillMode lets what the hook starts outlive it. RuntimeMaxSec is for when we are gone.
      command =
        [
          "systemd-run", "--user", "--quiet", "--wait", "--pipe", "--collect", "--unit=\(unit)",
          "--description=duskd hook", "--property=KillMode=process",
          "--property=RuntimeMaxSec=\(Int(timeout) + 10)",
        ] + variables.map { "--setenv=\($0)=\($1)" } + ["--"] + command
    }

    let (null, errors) = (try Descriptor.null(), try Descriptor.scratchFile())
    var isLate = false
    process = try Process(
      command, environment: Environment(environment.variables.merging(variables) { $1 }),
      descriptors: [null, null, errors], on: connection.loop
    ) { [unowned self] status in
      process = nil
      deadlines = []
      trimTimer = nil
      if status != .exited(0) || isLate {
        let outcome = isLate ? "was ended at its timeout of \(timeout) s" : "\(status)"
        Log.warning("the hook \(hook.path) \(outcome)\(Self.tail(of: errors))")
      }
      errors.restart(limit: Self.outputLimit)
      completion()
    }
    deadlines = [
      connection.loop.after(.seconds(timeout)) { [unowned self] in
        isLate = true
        if let unit { kill(unit, SIGTERM) } else { process?.signalGroup(SIGTERM) }
      },
      connection.loop.after(.seconds(timeout) + Self.killDelay) { [unowned self] in
        if let unit { kill(unit, SIGKILL) }
        process?.signalGroup(SIGKILL)
      },
    ]
    trim(errors)
  }

  private func kill(_ unit: String, _ signal: Int32) {
    connection.call(.systemd, "KillUnit", [.string(unit), .string("all"), .int32(signal)]) {
      _ in
    }
  }

  private func trim(_ errors: Descriptor) {
    if errors.size > Self.outputLimit { errors.truncate() }
    trimTimer = connection.loop.after(.milliseconds(50)) { [unowned self] in trim(errors) }
  }

  private static func tail(of errors: Descriptor) -> String {
    let bytes = try? errors.read(from: max(0, errors.size - loggedBytes), limit: loggedBytes)
    let text = String(bytes: bytes ?? []).trimmed
    return text.isEmpty ? "" : ": " + text
  }
}
