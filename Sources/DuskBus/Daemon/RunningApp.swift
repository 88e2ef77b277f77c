import DBus
import DuskCore

/// An app that is running, or one that was asked after and of which something is known.
package struct RunningApp: Equatable, Sendable {
  package let id: AppID
  package var verdict: Verdict
  /// The rest is for the doctor, and no part of the public interface.
  package var process: UInt32 = 0
  package var clue = ""
  package var hasAsked = false
  package var hasAdapter = false
  package var told: UInt32?

  package init(id: AppID, verdict: Verdict) {
    self.id = id
    self.verdict = verdict
  }

  package var reach: Reach { verdict.reach }

  package static func list(in reply: [Value]) -> [RunningApp] {
    (reply.first?.elements ?? []).compactMap { value in
      guard let id = try? AppID(value["AppID"]?.string ?? "") else { return nil }
      let reach = Reach(rawValue: value["Reach"]?.string ?? "") ?? .unknown
      var app = RunningApp(id: id, verdict: Verdict(reach, value["Advice"]?.string ?? ""))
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
      [
        ("AppID", .string(id.description)), ("Reach", .string(reach.rawValue)),
        ("Advice", .string(verdict.advice)),
      ]
        + (withDetails ? details : []))
  }
}

extension [RunningApp] {
  package var verdicts: [AppID: Verdict] {
    Dictionary(map { ($0.id, $0.verdict) }) { first, _ in first }
  }
}
