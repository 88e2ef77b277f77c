import DBus
import DuskBus
import Glibc
import Linux

/// Runs one command at a time: as a child or, under systemd, as a unit of its own. There it is
/// outside our sandbox, has the user manager's present environment, and writes to the journal.
final class CommandRunner {
  private static let killDelay = Duration.seconds(2)
  /// For the units, and for the journal.
  private static let name = "duskd-hook"

  private let context: Context
  private var runs = 0
  private var process: Process?
  private var deadlines: [EventLoop.Timer] = []

  init(_ context: Context) {
    self.context = context
  }

  /// `completion` runs from the loop, with what went wrong, if anything did.
  func run(
    _ command: [String], variables: [String: String] = [:], timeout: Double,
    completion: @escaping (_ failure: String?) -> Void
  ) {
    runs += 1
    // Only a unit's own main process has its pid here; a terminal's children inherit another.
    let unit =
      context.environment["SYSTEMD_EXEC_PID"] == "\(getpid())"
      ? "\(Self.name)-\(getpid())-\(runs).service" : nil
    // KillMode lets what the command starts outlive it. RuntimeMaxSec is for when we are gone.
    let launcher = unit.map { unit in
      [
        "systemd-run", "--user", "--quiet", "--wait", "--collect", "--unit=\(unit)",
        "--description=\(Self.name)", "--property=KillMode=process",
        "--property=RuntimeMaxSec=\(Int(timeout) + 10)", "--property=SyslogIdentifier=\(Self.name)",
        "--property=StandardOutput=null", "--property=StandardError=journal",
      ] + variables.map { "--setenv=\($0)=\($1)" } + ["--"]
    }
    var isLate = false
    do {
      process = try Process(
        launcher.map { $0 + Self.asText(command) } ?? command,
        environment: context.environment.adding(variables),
        descriptors: [.null(), .null(), .standardError()], on: context.loop
      ) { [unowned self] status in
        process = nil
        deadlines = []
        let outcome = isLate ? "was ended at its timeout of \(timeout) s" : "\(status)"
        let hint = unit == nil ? "" : "; see: journalctl --user -t \(Self.name)"
        completion(status == .exited(0) && !isLate ? nil : outcome + hint)
      }
    } catch {
      return context.loop.later { completion("did not start: \(error)") }
    }
    deadlines = [
      context.loop.after(.seconds(timeout)) { [unowned self] in
        isLate = true
        if let unit { kill(unit, SIGTERM) } else { process?.signalGroup(SIGTERM) }
      },
      context.loop.after(.seconds(timeout) + Self.killDelay) { [unowned self] in
        if let unit { kill(unit, SIGKILL) }
        process?.signalGroup(SIGKILL)
      },
    ]
  }

  /// systemd takes a command over the bus, which carries only UTF-8.
  private static func asText(_ command: [String]) -> [String] {
    guard command[0].hasStrayBytes else { return command }
    let escaped = command[0].rawBytes.map { "\\" + String($0, radix: 8) }.joined()
    return ["/bin/sh", "-c", #"exec "$(printf "$0")" "$@""#, escaped] + command.dropFirst()
  }

  private func kill(_ unit: String, _ signal: Int32) {
    context.connection.call(.systemd, "KillUnit", [.string(unit), .string("all"), .int32(signal)]) {
      _ in
    }
  }
}
