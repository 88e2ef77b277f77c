import DBus
import DuskApps
import DuskBus
import DuskCore
import DuskFiles
import Linux

/// Tells the compositor which windows to invert.
final class Inverter {
  private let context: Context
  private var compositor: NameOwner?
  private var onAbility: (Bool) -> Void = { _ in }
  /// By each of their ids, the apps that the compositor has last heard to be inverted.
  private var inverted: [AppID: Inversion]?
  /// The last that has had the app's id by its own right or else, while it runs, the first to have a
  /// window. A launcher may hide that while what it has started has one.
  private var mainOwners: [AppID: WindowOwner] = [:]

  init(_ context: Context) {
    self.context = context
    let method = context.callers.unconfinedMethod(
      "GetInversion", in: ["pid": "s"], out: ["inversion": "s"], handler: getInversion)
    context.connection.export(
      Interface(Endpoint.inverterService.interface, methods: [method]), at: .private)
  }

  /// `onAbility` hears whether windows can be inverted.
  func start(onAbility: @escaping (Bool) -> Void) {
    self.onAbility = onAbility
    compositor = NameOwner(of: Endpoint.inverter.name, on: context.connection) { [unowned self] _ in
      inverted = nil
      reconsider()
    }
  }

  /// KWin keeps its effect until the end of the session, also after `disable`.
  func reconsider() {
    onAbility(compositor?.current != nil && Enablement(context.folders) == .enabled)
  }

  func update() {
    guard let owner = compositor?.current, context.resolver.isSettled else { return }
    let layers = context.layers
    var now: [AppID: Inversion] = [:]
    for app in layers.overrides.inversions.keys where layers.state(of: app).isInverted {
      for id in layers.aliases.ids(of: app) { now[id] = layers.inversion(of: app) }
    }
    guard now != inverted else { return }
    inverted = now
    context.connection.call(Endpoint.inverter.at(owner), "Renew", [.bool(!now.isEmpty)]) { _ in }
  }

  /// The side that the app draws itself on. If that cannot be seen, `call` fails.
  func findSide(of app: AppID, for call: Invocation, then body: @escaping (Scheme) -> Void) {
    findOwners(of: app) { [self] owners, own in
      guard owners.first?.pid == own.first else {
        let text = translated(
          "this window is another program's, which {app} has started; it cannot be inverted by itself",
          ["app": "\(app)"])
        return call.fail(BusError(.failed, text))
      }
      ask("Measure", [.int32(own.first ?? -1)]) { result in
        if let lightness = result?.double, lightness >= 0 {
          // One that has much of both, such as a light app with a dark canvas, counts as light.
          return body(lightness < 0.4 ? .dark : .light)
        }
        let text = translated(
          "{app} shows no window to look at; open one, or for an app that is always light, run: duskctl invert dark --app {app}",
          ["app": "\(app)"])
        call.fail(BusError(.failed, text))
      }
    }
  }

  /// `subject` is a process id, after which KWin's script names a window that may have lied about that.
  func findProcess(_ subject: String, then body: @escaping (String) -> Void) {
    guard let (pid, window) = subject.cut(at: " ") else { return body(subject) }
    ask("FindProcess", [.string(window)]) { body($0?.int32.map { "\($0)" } ?? pid) }
  }

  private func getInversion(_ call: Invocation, _ arguments: [Value]) {
    let pid = Int32(arguments[0].string ?? "") ?? 0
    func reply(_ app: AppID?) {
      call.reply(.string((app.flatMap { inverted?[$0] } ?? .never).rawValue))
    }
    identify([pid]) { [self] found in
      guard let owner = found.first, inverted?[owner.app] != nil else { return reply(nil) }
      guard owner.hasInheritedID else { return reply(owner.app) }
      findOwners(of: owner.app, with: [pid]) { reply($1.contains(pid) ? owner.app : nil) }
    }
  }

  /// Those with windows that go by the app's id, from the top; and which of them are the app itself.
  private func findOwners(
    of app: AppID, with more: [Int32] = [], then body: @escaping ([WindowOwner], [Int32]) -> Void
  ) {
    ask("ListProcesses", []) { [self] result in
      let listed = result?.elements.compactMap(\.int32) ?? []
      identify(listed + more) { [self] found in
        let app = context.layers.aliases.main(of: app)
        if mainOwners[app].map(Self.staysMain) != true {
          // Not a splash screen's, whose process may stay.
          mainOwners[app] = found.filter { listed.contains($0.pid) }.oldest(of: app)
        }
        let main = mainOwners[app] ?? found.oldest(of: app)
        body(found.filter { $0.app == app }, found.processes(of: app, main: main))
      }
    }
  }

  private static func staysMain(_ owner: WindowOwner) -> Bool {
    !owner.hasInheritedID || ProcessFiles(owner.pid).status?.startTime == owner.process.startTime
  }

  private func identify(_ pids: [Int32], then body: @escaping ([WindowOwner]) -> Void) {
    context.apps.identifyEach(pids.withoutRepeats.map { .process($0) }) { [self] findings in
      let owners = findings.compactMap {
        $0.flatMap { WindowOwner($0.clues, $0.row.identification) }
      }
      for owner in owners
      where !owner.hasInheritedID && context.layers.inversion(of: owner.app) != .never {
        mainOwners[owner.app] = owner
      }
      body(owners)
    }
  }

  private func ask(
    _ member: MemberName, _ arguments: [Value], then body: @escaping (Value?) -> Void
  ) {
    context.connection.call(.inverter, member, arguments, timeout: .seconds(4), autoStart: false) {
      body((try? $0.get())?.first)
    }
  }
}
