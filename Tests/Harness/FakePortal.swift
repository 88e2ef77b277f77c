import DBus
import DuskBus

/// A Settings portal or backend, for the faults that the real ones will not produce on demand.
package final class FakePortal {
  /// Nil gives the error for an unknown key.
  package var value: Value?
  package var otherSettings: [(setting: Setting, value: Value)] = []
  /// While set, calls wait for `release`, and then get the value from when they came.
  package var hangs = false
  package private(set) var reads = 0
  package let connection: Connection
  private let endpoint: Endpoint
  private var held: [() -> Void] = []

  package init(
    _ session: TestSession, _ value: UInt32?, hasReadOne: Bool = true, hangs: Bool = false,
    as endpoint: Endpoint = .portal
  ) throws {
    self.value = value.map(Value.uint32)
    self.hangs = hangs
    self.endpoint = endpoint
    connection = try session.connect()
    let isBackend = endpoint.interface != Endpoint.portal.interface
    let key: Interface.Arguments = ["namespace": "s", "key": "s"]
    var methods: [Interface.Method] = [
      .init("Read", in: key, out: ["value": "v"]) { [unowned self] in
        read($0, $1) { isBackend ? .variant($0) : .variant(.variant($0)) }
      },
      .init("ReadAll", in: ["namespaces": "as"], out: ["value": "a{sa{sv}}"]) {
        [unowned self] call, _ in
        let groups = Dictionary(grouping: settings, by: \.setting.namespace).map { name, members in
          (name, Value.variants(members.map { ($0.setting.key, $0.value) }))
        }
        answer(call, .success([.dictionary(of: "a{sv}", groups.sorted { $0.0 < $1.0 })]))
      },
    ]
    if hasReadOne && !isBackend {
      methods.append(
        .init("ReadOne", in: key, out: ["value": "v"]) { [unowned self] in
          read($0, $1, Value.variant)
        })
    }
    let interface = Interface(endpoint.interface, methods: methods)
    session.keep(self)
    connection.export(interface, at: endpoint.path)
    try connection.take(endpoint.name)
  }

  package func set(_ number: UInt32) {
    value = .uint32(number)
    signal(.uint32(number))
  }

  package func signal(_ value: Value, for setting: Setting = .colorScheme) {
    connection.emit(endpoint, "SettingChanged", setting.arguments + [.variant(value)])
  }

  package func release() {
    hangs = false
    for reply in held { reply() }
    held = []
  }

  /// Returns once the daemon has dealt with every signal so far, and every read that they caused.
  package func drain() throws {
    var before: Int
    repeat {
      before = reads
      try connection.ping()
    } while reads != before
  }

  private var settings: [(setting: Setting, value: Value)] {
    otherSettings + (value.map { [(.colorScheme, $0)] } ?? [])
  }

  private func read(_ call: Invocation, _ arguments: [Value], _ wrap: (Value) -> Value) {
    reads += 1
    let found = settings.first { $0.setting == Setting(arguments: arguments) }
    let missing = BusError.noSuchSetting
    answer(call, found.map { .success([wrap($0.value)]) } ?? .failure(missing))
  }

  private func answer(_ call: Invocation, _ reply: Reply) {
    if hangs { held.append { call.answer(reply) } } else { call.answer(reply) }
  }
}
