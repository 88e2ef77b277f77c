import DuskCore
import Glibc
import Linux

/// A process that a test started, and what it has printed.
package final class Child {
  package let name: String
  private let process: Process
  private let loop: EventLoop
  private let streams: [Descriptor]

  init(_ command: [String], environment: Environment, on loop: EventLoop) throws {
    name = command[0].baseName
    self.loop = loop
    streams = [try .null(), try .scratchFile(), try .scratchFile()]
    process = try Process(command, environment: environment, descriptors: streams, on: loop)
  }

  package var id: pid_t { process.id }
  package var status: Process.Status? { process.status }
  package var output: String { text(of: streams[1]) }
  package var errors: String { text(of: streams[2]) }
  package var lines: [String] { output.parts("\n") }

  package func send(_ signal: Int32) {
    if status == nil { kill(id, signal) }
  }

  package func sendToGroup(_ signal: Int32) { process.signalGroup(signal) }

  package func stop(_ signal: Int32 = SIGTERM) {
    for signal in [signal, SIGKILL] {
      process.signalGroup(signal)
      process.signalGroup(SIGCONT)
      loop.run(atMost: .seconds(5)) { status != nil }
    }
  }

  private func text(of stream: Descriptor) -> String {
    String(bytes: (try? stream.read(limit: 16 << 20)) ?? [])
  }
}

/// What /proc says of a process.
package struct Usage {
  private let folder: String

  package init(of pid: pid_t) { folder = "/proc/\(pid)" }

  package var descriptors: Int { Files.names(in: folder + "/fd").count }
  package var threads: [String] { Files.names(in: folder + "/task") }

  /// How often its threads have gone to sleep.
  package var wakeups: Int {
    threads.map { number("voluntary_ctxt_switches", in: "task/\($0)/status") }.reduce(0, +)
  }

  package var microsecondsOnProcessor: Double {
    threads.compactMap {
      Files.text("\(folder)/task/\($0)/schedstat")?.words.first.flatMap { Double($0) }
    }.reduce(0, +) / 1000
  }

  /// A field of smaps_rollup, in KiB.
  package func memory(_ field: String) -> Int { number(field, in: "smaps_rollup") }

  private func number(_ field: String, in file: String) -> Int {
    let rows = (Files.text("\(folder)/\(file)") ?? "").parts("\n").map(\.words)
    guard let number = rows.first(where: { $0.first == field + ":" }).flatMap({ Int($0[1]) }) else {
      preconditionFailure("no \(field) in \(folder)/\(file)")
    }
    return number
  }
}
