import DBus
import DuskBus
import DuskCore
import DuskDaemon
import DuskDesktop
import DuskFront
import Harness
import Testing

@Suite struct AudienceTests {
  /// Connections come, read and leave while modes change and identities are late. Whatever one is
  /// told is its app's value at that moment, and at rest all are right.
  @Test(arguments: 1...200 as ClosedRange<UInt64>) func everyoneIsToldItsOwnValue(seed: UInt64) {
    var random = SeededGenerator(seed: seed)
    let apps = ["a", "b", "c"].map(AppID.init(approximating:))
    var layers = Layers()
    var audience = Audience()
    var peers: [BusName: (app: AppID, belief: Value?)] = [:]

    func value(of app: AppID?) -> Value { .uint32(layers.state(of: app).portalValue) }
    func publish() {
      var update = FrontUpdate()
      update.views = CallerViews(layers, DesktopLook()).all
      for app in apps { update.appModes[app.description] = layers.overrides[app] }
      var table = ViewTable()
      table.apply(FrontUpdate(update.value))
      audience.adopt(table)
    }
    func deliver() {
      for signal in audience.takeSignals() where signal.setting == .colorScheme {
        if signal.destination == ":1.0" { #expect(signal.value == value(of: nil)) }
        for (name, peer) in peers where signal.destination == nil || signal.destination == name {
          #expect(signal.value == value(of: peer.app))
          peers[name]?.belief = signal.value
        }
      }
    }
    func identifyOne() -> Bool {
      guard let name = audience.takeUnidentified()?.name, let peer = peers[name] else {
        return false
      }
      audience.identified(name, as: CallerIdentity(app: peer.app.description, kind: "app"))
      return true
    }

    audience.arrivedAsPortal(":1.0")
    publish()
    for _ in 0..<60 {
      let name = BusName(stringLiteral: ":1.\(random.pick(Array(1...6)))")
      switch random.pick(Array(0..<6)) {
      case 0 where peers[name] == nil:
        let app = random.pick(apps)
        peers[name] = (app, value(of: app))
        audience.arrived(name, isNew: true)
      case 0:
        peers[name] = nil
        audience.left(name)
      case 1:
        layers.overrides.apply(.app(random.pick(apps), random.pick(Mode.allCases)))
        publish()
      case 2:
        layers.system = random.pick(SystemScheme.allCases)
        publish()
      case 3:
        guard let peer = peers[name],
          let view = audience.read([.colorScheme], by: name, guessing: false)
        else { break }
        #expect(view[.colorScheme] == value(of: peer.app))
      default:
        _ = identifyOne()
      }
      deliver()
    }
    while identifyOne() { deliver() }
    for peer in peers.values { #expect(peer.belief == value(of: peer.app)) }
  }

  @Test func aDaemonThatIsAwayIsTrustedForAWhile() {
    var standing = DaemonStanding.awaited(until: nil)
    let steps: [(second: Int, DaemonStanding.Event, DaemonStanding.Action?)] = [
      (0, .portalStarted, .attach), (0, .tableCame, nil), (1, .left, nil), (3, .timePassed, nil),
      (3, .tableCame, nil), (9, .timePassed, nil), (9, .neededNow, .ping), (10, .neededNow, nil),
      (12, .timePassed, .dropTable), (20, .spoke, .attach),
    ]
    for (second, event, action) in steps {
      #expect(standing.handle(event, at: .seconds(second)) == action, "\(event) at \(second)")
    }
  }
}
