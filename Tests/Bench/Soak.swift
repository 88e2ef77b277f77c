import DBus
import DuskBus
import Harness
import Posix

/// A million calls from 10,000 connections that come and go, each of which also writes and errs.
func soak(on bus: TestSession.Bus) throws {
  try TestSession.run(on: bus) { session in
    let daemon = try session.startDaemon()
    let usage = Usage(of: daemon.id)
    var warm = (memory: 0, descriptors: 0)
    for round in 1...10_000 {
      let connection = try Connection.sessionBus(in: session.environment, loop: session.loop)
      let app = Value.string("org.example.App\(round % 50)")
      let calls: [(Endpoint, MemberName, [Value])] = [
        (.appearance, "GetAppScheme", [app]), (.appearance, "GetAppState", [app]),
        (.appearance, "GetAppScheme", [.string("not an id")]),
        (Endpoint.appearance.properties, "Get", [TestSession.interface, .string("Source")]),
      ]
      var (replies, errors) = (0, 0)
      for (target, member, arguments) in [(.appearance, "ToggleApp", [app])]
        + (1...99).map({ calls[$0 % 4] })
      {
        connection.call(target, member, arguments) {
          replies += 1
          if case .failure = $0 { errors += 1 }
        }
      }
      session.loop.run { replies == 100 }
      guard errors == 25 else { throw Failure("\(errors) errors in round \(round), not 25") }
      if round == 2000 { warm = (usage.memory("Anonymous"), usage.descriptors) }
    }
    let end = (memory: usage.memory("Anonymous"), descriptors: usage.descriptors)
    print("Soak on dbus-\(bus): \(warm) after 200,000 calls, \(end) after 1,000,000 (KiB)")
    guard end.memory - warm.memory <= 128, end.descriptors == warm.descriptors else {
      throw Failure("the daemon grew")
    }
  }
}
