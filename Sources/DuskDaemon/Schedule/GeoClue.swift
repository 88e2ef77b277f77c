import DBus
import DuskBus
import DuskCore
import Linux

/// Follows the machine's place on the system bus. Coordinates must never reach the log.
final class GeoClue {
  private static let name: BusName = "org.freedesktop.GeoClue2"
  private static let manager = endpoint("Manager", at: "/org/freedesktop/GeoClue2/Manager")
  private static let agent = endpoint("Agent", at: "/org/freedesktop/GeoClue2/Agent")
  private static let cityAccuracy: UInt32 = 4
  private static let metresBetweenUpdates: UInt32 = 10_000

  private(set) var isConnected = true
  private let connection: Connection
  private let onPlace: (Place) -> Void
  private var nameOwner: NameOwner?
  private var isServing = false
  private var updates: Subscription?
  private var permissionChanges: Subscription?
  private var patience: EventLoop.Timer?
  private var restarts = RestartLimit()

  init?(environment: Environment, loop: EventLoop, onPlace: @escaping (Place) -> Void) {
    self.onPlace = onPlace
    do {
      connection = try Connection(address: Address.systemBus(in: environment), loop: loop)
    } catch {
      Self.report("\(error)")
      return nil
    }
    connection.onClose = { [weak self] in self?.isConnected = false }
    // GeoClue says nothing when Location is switched on, but its agent, a part of the desktop, does.
    // Anyone could send this, so it is only a reason to ask again.
    permissionChanges = connection.subscribe(
      Self.agent.properties, "PropertiesChanged", fromAnyone: true
    ) { [unowned self] _, arguments in
      let level = arguments.dropFirst().first?["MaxAccuracyLevel"]?.uint32 ?? 0
      guard level > 0, !isServing, restarts.allowsAnother() else { return }
      if owner == nil { connection.start(Self.name) } else { ask() }
    }
    nameOwner = NameOwner(of: Self.name, on: connection, starting: true) { [unowned self] in
      ownerChanged($0)
    }
  }

  private var owner: BusName? { nameOwner?.current }

  private func ownerChanged(_ new: BusName?) {
    // One that has turned us down exits when idle, and would be started again for ever.
    let wasServing = isServing
    isServing = false
    patience = nil
    if new != nil {
      ask()
    } else if wasServing, restarts.allowsAnother() {
      connection.start(Self.name)
    } else {
      Self.report("it is not running")
    }
  }

  private func ask() {
    patience = connection.loop.after(.seconds(10)) {
      Self.report(
        "no answer yet; it needs an agent, such as its own geoclue-demo-agent, and a source")
    }
    call(Self.manager, "GetClient") { [unowned self] reply in
      if let client = reply.first?.objectPath { start(client) }
    }
  }

  private func start(_ client: ObjectPath) {
    let endpoint = Self.endpoint("Client", at: client)
    updates = connection.subscribe(endpoint, "LocationUpdated") {
      [unowned self] sender, arguments in
      if sender == owner, let location = arguments.last?.objectPath { read(location) }
    }
    let settings: [(String, Value)] = [
      ("DesktopId", .string("local.duskd.Appearance")),
      ("RequestedAccuracyLevel", .uint32(Self.cityAccuracy)),
      ("DistanceThreshold", .uint32(Self.metresBetweenUpdates)),
    ]
    for (name, value) in settings {
      let interface = Value.string(endpoint.interface.description)
      call(endpoint.properties, "Set", [interface, .string(name), .variant(value)])
    }
    call(endpoint, "Start") { [unowned self] _ in isServing = true }
  }

  private func read(_ location: ObjectPath) {
    let endpoint = Self.endpoint("Location", at: location)
    call(endpoint.properties, "GetAll", [.string(endpoint.interface.description)]) {
      [unowned self] reply in
      guard let latitude = reply.first?["Latitude"]?.double,
        let longitude = reply.first?["Longitude"]?.double,
        let place = Place(latitude: latitude, longitude: longitude)
      else { return }
      patience = nil
      onPlace(place)
    }
  }

  private func call(
    _ endpoint: Endpoint, _ member: MemberName, _ arguments: [Value] = [],
    then: @escaping ([Value]) -> Void = { _ in }
  ) {
    guard let owner else { return }
    // GeoClue holds its answer until an agent, or the user, has agreed.
    connection.call(endpoint.at(owner), member, arguments, timeout: nil) { [weak self] reply in
      switch reply {
      case .success(let values): then(values)
      case .failure(let error):
        self?.patience = nil
        let hint = error.name == .accessDenied ? "; switch Location on in the privacy settings" : ""
        if error.name != .disconnected { Self.report("\(error.name)\(hint)") }
      }
    }
  }

  private static func endpoint(_ interface: String, at path: ObjectPath) -> Endpoint {
    Endpoint(
      name: name, path: path, interface: InterfaceName(stringLiteral: "\(name).\(interface)"))
  }

  private static func report(_ cause: String) {
    Log.warning("no place from GeoClue (\(cause)); using the last one, or the time zone's")
  }
}
