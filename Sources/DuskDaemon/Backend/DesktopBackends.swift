import DBus
import DuskBus
import DuskCore
import DuskPortal
import Posix

/// The desktop's own Settings backends, in the order in which the portal would have used them.
/// None is touched until the portal has asked us for something.
final class DesktopBackends {
  /// The scheme of the first that has one; nil if there is none to be had for now.
  var onScheme: (SystemScheme?) -> Void = { _ in }
  var onSignal: (Setting, Value) -> Void = { _, _ in }

  /// XDG_CURRENT_DESKTOP as the portal has it, where that is known.
  var desktopNames: String?

  private let connection: Connection
  private let environment: Environment
  private var order: [BusName]?
  private var sources: [BusName: SettingsSource] = [:]
  /// The backends that have answered, or are known to be absent.
  private var heardFrom: Set<BusName> = []
  private var schemes: [BusName: SystemScheme] = [:]
  private var restarts = RestartLimit()

  init(on connection: Connection, environment: Environment) {
    self.connection = connection
    self.environment = environment
  }

  /// By unique name where there is one, so that no other peer can answer for a backend.
  var endpoints: [Endpoint] { (order ?? load()).map { .backend(sources[$0]?.owner ?? $0) } }

  /// Reads the order afresh, as each new portal does, and reports the scheme.
  func reload() {
    _ = load()
    report()
  }

  private func load() -> [BusName] {
    var environment = environment
    if let desktopNames { environment["XDG_CURRENT_DESKTOP"] = desktopNames }
    let names = BackendChoice.desktopBusNames(environment).compactMap(BusName.init(validating:))
      .filter { $0 != Endpoint.ownBackend.name }
    order = names
    for name in names {
      if sources[name] == nil {
        watch(name)
      } else if sources[name]?.owner == nil {
        connection.start(name)
      }
    }
    return names
  }

  private func watch(_ name: BusName) {
    let source = SettingsSource(.backend(name), on: connection, starting: true) {
      [unowned self] scheme in
      // While a backend is down, its last value stands.
      schemes[name] = scheme ?? schemes[name]
      heardFrom.insert(name)
      report()
    }
    source.onSignal = { [unowned self] in if order?.contains(name) == true { onSignal($0, $1) } }
    source.onOwnerChange = { [unowned self, unowned source] in
      let wasUp = heardFrom.contains(name)
      if source.owner == nil, wasUp, restarts.allowsAnother() { connection.start(name) }
    }
    sources[name] = source
  }

  private func report() {
    guard let order, !order.isEmpty else { return onScheme(.noPreference) }
    for name in order {
      guard heardFrom.contains(name) else { return }
      if let scheme = schemes[name] { return onScheme(scheme) }
    }
    onScheme(nil)
  }
}
