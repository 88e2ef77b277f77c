import DBus
import DuskCore

/// An app that is on the bus.
package struct RunningApp: Equatable, Sendable {
  package let id: AppID
  package var reach: Reach
  /// The rest is for the doctor, and no part of the public interface.
  package var process: UInt32 = 0
  package var clue = ""
  package var hasAsked = false
  package var hasAdapter = false
  package var told: UInt32?

  package init(id: AppID, reach: Reach) {
    self.id = id
    self.reach = reach
  }

  package static func list(in reply: [Value]) -> [RunningApp] {
    (reply.first?.elements ?? []).compactMap { value in
      guard let id = try? AppID(value["AppID"]?.string ?? "") else { return nil }
      var app = RunningApp(id: id, reach: Reach(rawValue: value["Reach"]?.string ?? "") ?? .unknown)
      app.process = value["Process"]?.uint32 ?? 0
      app.clue = value["Clue"]?.string ?? ""
      app.hasAsked = value["Asked"]?.bool == true
      app.hasAdapter = value["Adapter"]?.bool == true
      app.told = value["Told"]?.uint32
      return app
    }
  }

  package func value(withDetails: Bool) -> Value {
    let details: [(String, Value)] =
      [
        ("Process", .uint32(process)), ("Clue", .string(clue)), ("Asked", .bool(hasAsked)),
        ("Adapter", .bool(hasAdapter)),
      ]
      + (told.map { [("Told", .uint32($0))] } ?? [])
    return .variants(
      [("AppID", .string(id.description)), ("Reach", .string(reach.rawValue))]
        + (withDetails ? details : []))
  }
}
