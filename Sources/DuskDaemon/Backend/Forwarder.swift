import DBus
import DuskBus
import Posix

/// Puts the portal's questions to the desktop's own backends.
final class Forwarder {
  /// `ReadAll` carries `color-scheme`, which no other backend may hold up.
  private static let readAllPatience = Duration.milliseconds(400)
  private static let callLimit = 1024

  private let connection: Connection
  private let desktop: DesktopBackends
  private var callsInFlight = 0

  init(on connection: Connection, desktop: DesktopBackends) {
    self.connection = connection
    self.desktop = desktop
  }

  /// The answer of the first backend that has the setting.
  func read(_ setting: Setting, skipping skipped: Int = 0, completion: @escaping (Reply) -> Void) {
    guard let backend = desktop.endpoints.dropFirst(skipped).first else {
      return completion(
        .failure(BusError.noSuchSetting))
    }
    call(backend, "Read", setting.arguments) { [self] reply in
      switch reply {
      case .success(let values) where values.map(\.signature) == ["v"]: completion(reply)
      case .failure(let error) where error.name == .limitsExceeded: completion(reply)
      default: read(setting, skipping: skipped + 1, completion: completion)
      }
    }
  }

  /// The backends' settings, merged. Those that miss the answer go to `onLate`, so that an app
  /// which starts with the session still gets its fonts.
  func readAll(
    _ patterns: Value, completion: @escaping (Value) -> Void,
    onLate: @escaping (Setting, Value) -> Void
  ) {
    let backends = desktop.endpoints
    var answers = [Value?](repeating: nil, count: backends.count)
    var given: Value?
    func finish() {
      guard given == nil else { return }
      let merged = Self.merge(answers)
      given = merged
      completion(merged)
    }
    guard !backends.isEmpty else { return finish() }
    var deadline: EventLoop.Timer? = connection.loop.after(Self.readAllPatience, finish)
    for (index, backend) in backends.enumerated() {
      call(backend, "ReadAll", [patterns]) { reply in
        let answer = (try? reply.get().first).flatMap { $0.signature == "a{sa{sv}}" ? $0 : nil }
        answers[index] = answer ?? .dictionary(of: "a{sv}", [])
        if let known = given {
          given = Self.merge(answers)
          for (namespace, keys) in given?.pairs ?? [] {
            for (key, value) in keys.pairs where known[namespace]?[key] != value.unwrapped {
              if case .variant(let inner) = value { onLate(Setting(namespace, key), inner) }
            }
          }
        } else if !answers.contains(nil) {
          withExtendedLifetime(deadline) { deadline = nil }
          finish()
        }
      }
    }
  }

  /// An earlier backend's value wins.
  private static func merge(_ answers: [Value?]) -> Value {
    var groups: [(name: String, keys: [(key: String, value: Value)])] = []
    for (namespace, keys) in answers.flatMap({ $0?.pairs ?? [] }) {
      if let index = groups.firstIndex(where: { $0.name == namespace }) {
        let taken = Set(groups[index].keys.map(\.key))
        groups[index].keys += keys.pairs.filter { !taken.contains($0.key) }
      } else {
        groups.append((namespace, keys.pairs))
      }
    }
    return .dictionary(of: "a{sv}", groups.map { ($0.name, .dictionary(of: "v", $0.keys)) })
  }

  private func call(
    _ backend: Endpoint, _ member: MemberName, _ arguments: [Value],
    completion: @escaping (Reply) -> Void
  ) {
    guard callsInFlight < Self.callLimit else {
      return completion(
        .failure(
          BusError(.limitsExceeded, "\(Self.callLimit) reads are waiting for \(backend.name)")))
    }
    callsInFlight += 1
    connection.call(backend, member, arguments, timeout: .seconds(20)) { [self] reply in
      callsInFlight -= 1
      completion(reply)
    }
  }
}
