import DBus
import DuskBus
import DuskCore
import DuskDesktop
import Harness
import Testing

@testable import DuskDaemon
@testable import DuskFront

@Suite struct ListenersTests {
  /// Connections come, read and leave while modes change and identities are late. Whatever one is
  /// told is its app's value at that moment, and at rest all are right.
  @Test(arguments: 1...200 as ClosedRange<UInt64>) func everyoneIsToldItsOwnValue(seed: UInt64) {
    var random = SeededGenerator(seed: seed)
    let apps = ["a", "b", "c"].map(AppID.init(approximating:))
    var layers = Layers()
    var listeners = Listeners()
    var peers: [BusName: (app: AppID, belief: Value?)] = [:]

    func value(of app: AppID?) -> Value { .uint32(layers.state(of: app).portalValue) }
    func publish() {
      var update = FrontUpdate()
      update.views = CallerViews(layers: layers, look: AppLooks()).all
      for app in apps { update.appModes[app.description] = layers.overrides[app] }
      var table = ViewTable()
      table.apply(FrontUpdate(update.value))
      listeners.adopt(table)
    }
    func deliver() {
      for signal in listeners.takeSignals() where signal.setting == .colorScheme {
        if signal.destination == ":1.0" { #expect(signal.value == value(of: nil)) }
        for (name, peer) in peers where signal.destination == nil || signal.destination == name {
          #expect(signal.value == value(of: peer.app))
          peers[name]?.belief = signal.value
        }
      }
    }
    func identifyOne() -> Bool {
      guard let name = listeners.takeUnidentified()?.name, let peer = peers[name] else {
        return false
      }
      listeners.identified(name, as: CallerIdentity(app: peer.app.description, kind: "app"))
      return true
    }

    listeners.arrivedAsPortal(":1.0")
    publish()
    for _ in 0..<60 {
      let name = BusName(stringLiteral: ":1.\(random.pick(Array(1...6)))")
      switch random.pick(Array(0..<6)) {
      case 0 where peers[name] == nil:
        let app = random.pick(apps)
        peers[name] = (app, value(of: app))
        listeners.arrived(name, isNew: true)
      case 0:
        peers[name] = nil
        listeners.left(name)
      case 1:
        layers.overrides.apply(.app(random.pick(apps), random.pick(Mode.allCases)))
        publish()
      case 2:
        layers.system = random.pick(SystemScheme.allCases)
        publish()
      case 3:
        guard let peer = peers[name],
          let view = listeners.view(of: [.colorScheme], for: name, guessing: false)
        else { break }
        listeners.hasRead([.colorScheme], name)
        #expect(view[.colorScheme] == value(of: peer.app))
      default:
        _ = identifyOne()
      }
      deliver()
    }
    while identifyOne() { deliver() }
    for peer in peers.values { #expect(peer.belief == value(of: peer.app)) }
  }

  @Test func oneWhoConnectsDuringABroadcastIsToldThatSettingAlone() throws {
    var table = ViewTable()
    table.originals = [.colorScheme: .uint32(0), .gtkTheme: .string("Adwaita")]
    var listeners = Listeners()
    listeners.adopt(table)
    func settingsTold(to name: BusName) -> [Setting] {
      listeners.arrived(name, isNew: true)
      defer { listeners.left(name) }
      return listeners.takeSignals().map(\.setting)
    }
    // One that stays and needs nothing, so that no further broadcast goes out.
    listeners.arrived(":1.1", isNew: true)

    listeners.heardFromPortal(.gtkTheme, .string("Yaru"))
    #expect(settingsTold(to: ":1.2") == [.gtkTheme])
    let first = listeners.takeNewBroadcastCount()

    listeners.heardFromPortal(.colorScheme, .uint32(1))
    let second = listeners.takeNewBroadcastCount()
    listeners.busHasSentBroadcasts(try #require(first))
    #expect(settingsTold(to: ":1.3") == [.colorScheme])

    listeners.busHasSentBroadcasts(try #require(second))
    #expect(settingsTold(to: ":1.4").isEmpty)
  }
}
