import DBus
import DuskCore

extension Connection {
  /// A nil app is the session.
  package typealias Choice = (app: AppID?, words: String)

  /// Ends every override and inversion. Returns those that have ended, and why any others have not.
  package func reset() throws(BusError) -> (ended: [Choice], failure: BusError?) {
    let session = try state(of: nil).override
    var stored: [(Choice, Request)] =
      session == .follow ? [] : [((nil, session.rawValue), .set(.follow, for: nil))]
    for (app, mode) in try overrides().sorted(by: { $0.key < $1.key }) {
      stored.append(((app, mode.rawValue), .set(.follow, for: app)))
    }
    for (app, inversion) in try inversions().sorted(by: { $0.key < $1.key }) {
      stored.append(((app, "invert " + inversion.rawValue), .invert(app, .never)))
    }
    var (ended, failure) = ([Choice](), BusError?.none)
    // Many at once share a save. The bus limits how many may wait for their replies.
    for start in stride(from: 0, to: stored.count, by: 100) where failure == nil {
      let batch = stored[start...].prefix(100)
      var answered = 0
      for (choice, request) in batch {
        call(request.target, request.member, request.arguments) { reply in
          answered += 1
          if case .failure(let error) = reply { failure = error } else { ended.append(choice) }
        }
      }
      loop.run { answered == batch.count }
    }
    return (ended, failure)
  }
}
