import DBus
import DuskBus
import Glibc
import Harness
import Linux

/// One sample, in microseconds.
typealias Probe = () throws -> Double

func microseconds(_ body: () throws -> Void) rethrows -> Double {
  let start = EventLoop.now
  try body()
  return (EventLoop.now - start) / .microseconds(1)
}

/// The median of each probe. They take turns in a shuffled order, so that drift in the machine, and
/// what one leaves behind for the next, falls on all alike.
func medians(rounds: Int, _ probes: [Probe]) throws -> [Double] {
  try samples(rounds: rounds, probes).map(median)
}

/// Taken within each round, since the machine's speed drifts by more than a small difference.
func medianDifference(rounds: Int, _ probe: @escaping Probe, from other: @escaping Probe) throws
  -> Double
{
  let times = try samples(rounds: rounds, [probe, other])
  return median(zip(times[0], times[1]).map(-))
}

private func median(_ values: [Double]) -> Double { values.sorted()[values.count / 2] }

private func samples(rounds: Int, _ probes: [Probe]) throws -> [[Double]] {
  var random = SeededGenerator(seed: 1)
  var samples = probes.map { _ in [Double]() }
  for _ in 0..<rounds {
    for index in probes.indices.shuffled(using: &random) {
      samples[index].append(try probes[index]())
    }
  }
  return samples
}

func report(
  _ name: String, _ value: Double, against reference: Double, target: Double, unit: String = "µs"
) {
  let ratio = (value / reference * 100).rounded() / 100
  let verdict = ratio <= target ? "met" : "MISSED"
  print(
    "| \(name) | \(Int(value)) \(unit) | \(Int(reference)) \(unit) | \(ratio) | \(target) | \(verdict) |"
  )
}

extension Endpoint {
  /// As long as our own names, since the bus and libdbus spend time on every byte of them.
  static let baseline = Endpoint(
    name: "local.duskd.Baseline001", path: "/local/duskd/Baseline001",
    interface: "local.duskd.Baseline001")
}

extension Connection {
  func probe(_ target: Endpoint, _ member: MemberName, _ arguments: [Value]) -> Probe {
    { try microseconds { try self.wait(target, member, arguments) } }
  }

  func propertyProbe(_ target: Endpoint) -> Probe {
    probe(target.properties, "Get", [TestSession.interface, .string("EffectiveScheme")])
  }
}

/// Counts a signal on some connections, and notes when it last came.
final class Ear {
  private(set) var count = 0
  private(set) var time = Duration.zero
  private let loop: EventLoop
  private var subscriptions: [Subscription] = []

  init(_ connections: [Connection], _ source: Endpoint, _ member: MemberName, key: Setting? = nil)
    throws
  {
    loop = connections[0].loop
    for connection in connections {
      let subscription = connection.subscribe(source, member) { [unowned self] _, arguments in
        if key == nil || Setting(arguments: arguments) == key {
          (count, time) = (count + 1, EventLoop.now)
        }
      }
      subscriptions.append(subscription)
      try connection.wait(.bus, "GetId")
    }
  }

  /// From the start of `cause` until the signal has come `times` more.
  func delay(times: Int = 1, after cause: () throws -> Void) throws -> Double {
    let (start, goal) = (EventLoop.now, count + times)
    try cause()
    guard loop.run(atMost: .seconds(30), until: { count >= goal }) else {
      throw Failure("a signal is missing")
    }
    return (time - start) / .microseconds(1)
  }
}

extension TestSession {
  func buildC(_ name: String, with library: String) throws -> String {
    let build = #"cc -O2 -Wall -Werror "$1" -o "$2" $(pkg-config --cflags --libs "$3")"#
    try output([
      "sh", "-c", build, "sh", "\(Project.root)/Tests/Bench/\(name).c", path(name), library,
    ])
    return path(name)
  }

  func buildBaseline() throws -> String { try buildC("baseline", with: "dbus-1") }

  /// Each with as many translations as a desktop's own apps have.
  func installManyApps(_ count: Int) throws {
    let translations = (1...60).map {
      "Name[l\($0)]=Translated name\nComment[l\($0)]=What it is for\n"
    }.joined()
    for number in 1...count {
      try installApp(
        "org.example.Application\(number)", exec: "/bin/true \(number) %U", more: translations)
    }
  }

  /// Stripped as they are installed, and copies, so that no other process shares their pages.
  func useInstalledCopies() throws {
    try Files.createFolder(path("bin"))
    for name in Project.programs {
      try output(["strip", "-o", path("bin/" + name), "\(Project.binaries)/\(name)"])
      // As at a login, it is loaded from disk. A file that was just written sits in the page cache
      // in pieces of up to 2 MiB, each of which the kernel maps whole.
      sync()
      try output(["dd", "if=" + path("bin/" + name), "iflag=nocache", "count=0"])
    }
    environment["PATH"] = path("bin") + ":" + (environment["PATH"] ?? "")
  }

  func startBaseline() throws {
    try spawn([buildBaseline()])
    try wait(for: "the baseline") { try isOwned(Endpoint.baseline.name) }
  }

  /// Flips an app's override with each sample.
  func flip() -> () -> [Value] {
    var isDark = false
    return {
      isDark.toggle()
      return [.string("org.example.Flipped"), .string(isDark ? "dark" : "light")]
    }
  }
}
