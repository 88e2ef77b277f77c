import DBus
import DuskApps
import DuskBus
import DuskCore
import Harness
import Linux
import Testing

@testable import DuskDaemon

@Suite struct FrontFilterTests {
  /// `make test-long` takes many more. Those at the end have each found a rare race.
  static let seeds =
    Array(1...(Environment.current["DUSK_SEEDS"].flatMap { UInt64($0) } ?? 400))
    + [638, 840, 1761, 2559, 5055, 8311]

  let registry = Endpoint(
    name: Endpoint.portal.name, path: Endpoint.portal.path,
    interface: "org.freedesktop.host.portal.Registry")

  /// Reads, changes, stalls, refusals and restarts interleave. At rest, every read has had one
  /// answer, every part of every app has the right values, and a running daemon has its front.
  @Test(arguments: seeds) func everyListenerEndsOnTheRightValue(seed: UInt64) {
    var random = SeededGenerator(seed: seed)
    let world = FrontWorld()
    let ids = ["a", "b", "c"]
    for _ in 0..<random.pick([20, 60, 150]) {
      let names = world.apps.keys.sorted { $0.description < $1.description }
      switch random.pick(Array(0..<40)) {
      case 0..<3: world.connect(as: random.pick(ids), kind: random.pick([.app, .themed]))
      case 3 where !names.isEmpty: world.disconnect(random.pick(names))
      case 4..<10 where !names.isEmpty:
        world.read(random.pick([nil, .colorScheme, .gtkTheme]), by: random.pick(names))
      case 10..<14: world.set(random.pick(Mode.allCases), for: random.pick(ids + [nil]))
      case 14: world.changePortals(.colorScheme, to: .uint32(random.pick([0, 1, 2])))
      case 15: world.changePortals(.gtkTheme, to: .string(random.pick(["Day", "Noon"])))
      case 16: world.rename(process: random.pick(ids), to: random.pick(ids))
      case 17: world.stopDaemon()
      case 18, 19: world.startDaemon()
      case 20 where random.pick([true, false]): world.restartPortal()
      case 21: world.setActive(random.pick([true, true, false]))
      case 22: world.refusals = random.pick([1, 5])
      case 23, 24: world.wait(.milliseconds(random.pick([300, 1100, 3100])))
      case 25: world.settle(waiting: false)
      case 26..<31: world.stepFront(random.pick([1, 2, 10]))
      case 31..<33: world.stepFrontsOtherSide(random.pick([1, 10]))
      case 33..<35: world.stepPortal()
      default: world.stepDaemon()
      }
    }
    world.settle()
    world.refusals = 0
    world.invite()
    world.settle()
    if world.daemon != nil { #expect(world.link.isAttached) }
    for (name, app) in world.apps {
      let expected = world.expected(for: app)
      #expect(app.latest == expected.filter { app.latest[$0.key] != nil }, "\(name)")
      #expect(app.heard == expected.filter { app.heard[$0.key] != nil }, "\(name)")
      #expect(app.reads.isEmpty && app.errors.isEmpty)
    }
  }

  func attachedWorld() -> (FrontWorld, app: BusName) {
    let world = FrontWorld()
    world.set(.light, for: nil)
    world.settle()
    let app = world.connect(as: "app")
    world.read(.colorScheme, by: app)
    world.settle()
    return (world, app)
  }

  @Test func aReadBetweenTwoChangesThatCancelOutIsPutRight() {
    let (world, app) = attachedWorld()
    world.set(.dark, for: nil)
    world.read(.colorScheme, by: app)
    world.set(.light, for: nil)
    world.settle()
    #expect(world.apps[app]?.latest[.colorScheme] == .uint32(2))
  }

  @Test func changesThatCancelOutWithNoReadAreNotSignalled() {
    let (world, app) = attachedWorld()
    world.set(.dark, for: nil)
    world.set(.light, for: nil)
    world.settle()
    #expect(world.apps[app]?.signalCount == 0)
  }

  @Test func aReadDuringARestartWaitsForTheNextDaemon() {
    let (world, _) = attachedWorld()
    world.set(.dark, for: "late")
    world.stopDaemon()
    let app = world.connect(as: "late")
    world.read(.colorScheme, by: app)
    world.settle(waiting: false)
    world.wait(.milliseconds(900))
    #expect(world.apps[app]?.latest == [:])
    world.startDaemon()
    world.settle()
    #expect(world.apps[app]?.latest[.colorScheme] == .uint32(1))
    #expect(world.apps[app]?.signalCount == 0)
  }

  @Test func aConnectionsRegistrationsHaveAQuota() {
    let (world, app) = attachedWorld()
    for number in 1...100 {
      world.send(
        try? .call(registry, "Register", [.string("a.B\(number)"), .variants([])]), from: app)
      world.settle()
    }
    #expect(world.daemonCalls.count { $0 == "Identify" } == 4)
  }

  @Test func onlyTheDaemonsUpdatesCount() {
    let (world, app) = attachedWorld()
    var update = FrontUpdate()
    update.isActive = false
    world.send(try? .signal(.frontService, "Update", [update.value]), from: app)
    world.settle()
    #expect(world.apps[app]?.latest[.colorScheme] == .uint32(2))
    #expect(world.log == [])
  }

  @Test func itSaysWhyItStandsDown() {
    let (world, _) = attachedWorld()
    world.stopDaemon()
    world.settle()
    world.startDaemon()
    world.settle()
    world.changePortals(.colorScheme, to: .uint32(1))
    world.stepFrontsOtherSide(1)
    world.wait(.seconds(3))
    world.settle()
    world.setActive(false)
    world.settle()
    let since = "apps get the portal's own values, since "
    #expect(
      world.log == [
        since + "the daemon has stopped", "the daemon is back",
        since + "the daemon has not answered for 3 s", "the daemon is back",
        since + "duskctl disable was run",
      ])
  }
}
