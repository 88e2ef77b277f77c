import DBus
import DuskBus
import DuskCore
import Linux

/// The exported `local.duskd.Appearance1`.
final class AppearanceService {
  private let context: Context
  private let census: AppCensus
  private let store: OverrideStore
  private let terminals: TerminalDriver
  private let inverter: Inverter
  /// The apps that were pinned before their last toggle, so that the next one pins them again.
  private var flippedPins: Set<AppID> = []

  init(
    _ context: Context, census: AppCensus, store: OverrideStore, terminals: TerminalDriver,
    inverter: Inverter
  ) {
    self.context = context
    self.census = census
    self.store = store
    self.terminals = terminals
    self.inverter = inverter
    context.connection.export(interface, at: Endpoint.appearance.path)
  }

  func announce(_ announcement: Resolver.Announcement) {
    switch announcement {
    case .session(let state, let previous):
      emitChanged(nil, state)
      let changed = StateKey.ofSession.filter { $0.value(state) != previous.map($0.value) }
      context.connection.emitPropertiesChanged(
        .appearance, changed.map { ($0.name, $0.value(state)) })
    case .app(let app, let state):
      emitChanged(app, state)
    }
  }

  private func emitChanged(_ app: AppID?, _ state: State) {
    context.connection.emit(
      .appearance, "Changed", [.string(scope(of: app)), .variants(state.pairs)])
    Log.debug("\(scope(of: app)) is \(state.scheme.rawValue), by \(state.source.rawValue)")
  }

  private var interface: Interface {
    Interface(
      Endpoint.appearance.interface,
      methods: [
        .init("GetAppScheme", in: ["app_id": "s"], out: ["scheme": "s"], handler: getAppScheme),
        .init("GetAppState", in: ["app_id": "s"], out: ["state": "a{sv}"], handler: getAppState),
        .init("SetAppOverride", in: ["app_id": "s", "mode": "s"], handler: setAppOverride),
        .init("SetAppInversion", in: ["app_id": "s", "when": "s"], handler: setAppInversion),
        .init("ToggleApp", in: ["app_id": "s"], out: ["scheme": "s"], handler: toggle),
        .init("Toggle", out: ["scheme": "s"], handler: toggle),
        .init("SetOverrideUntil", in: ["mode": "s", "until": "t"], handler: setOverrideUntil),
        .init("ListAppOverrides", out: ["overrides": "a{ss}"], handler: listAppOverrides),
        context.callers.unconfinedMethod(
          "GetAppID", in: ["pid": "u"], out: ["app_id": "s"], handler: getAppID),
        .init("ListRunningApps", out: ["apps": "aa{sv}"], handler: listRunningApps),
      ],
      properties: [.init("Version", constant: .uint32(1))] + StateKey.ofSession.map(property),
      signals: ["Changed": ["scope": "s", "state": "a{sv}"]],
      admitRead: admit)
  }

  private func property(_ key: StateKey) -> Interface.Property {
    let get = { [unowned self] (call: Invocation) in key.value(layers(for: call).state(of: nil)) }
    let signature = key.value(Layers().state(of: nil)).signature
    guard key.name == StateKey.override.name else { return .init(key.name, signature, get: get) }
    return .init(key.name, signature, get: get, set: setOverride)
  }

  private func getAppScheme(_ call: Invocation, _ arguments: [Value]) throws {
    let app = try AppID(arguments[0].string ?? "")
    admit(call) { [self] in
      call.reply(.string(layers(for: call).state(of: app).scheme.rawValue))
    }
  }

  private func getAppState(_ call: Invocation, _ arguments: [Value]) throws {
    let app = try AppID(arguments[0].string ?? "")
    admit(call) { [self] in call.reply(.variants(layers(for: call).state(of: app).pairs)) }
  }

  private func listAppOverrides(_ call: Invocation, _: [Value]) {
    admit(call, ifItOwns: nil) { [self] in
      let entries = layers(for: call).overrides.apps
      call.reply(
        .dictionary(of: "s", entries.map { ($0.app.description, .string($0.scheme.rawValue)) }))
    }
  }

  private func getAppID(_ call: Invocation, _ arguments: [Value]) {
    context.apps.identify(.process(Int32(clamping: arguments[0].uint32 ?? 0))) { result in
      if case .failure(.tooMany) = result { return call.fail(.tooManyLookups) }
      call.reply(.string((try? result.get())?.row.identification?.app.description ?? ""))
    }
  }

  private func listRunningApps(_ call: Invocation, _: [Value]) {
    admit(call, ifItOwns: nil) { [census] in census.answer(call, withDetails: false) }
  }

  private func setAppOverride(_ call: Invocation, _ arguments: [Value]) throws {
    let app = try AppID(arguments[0].string ?? "")
    let mode = try Mode(parsing: arguments[1].string ?? "")
    admit(call, ifItOwns: app) { [self] in
      if wantedLayers.mode(of: app) == mode { terminals.renew(app) }
      flippedPins.remove(context.layers.aliases.main(of: app))
      save([.app(app, mode)], for: call)
    }
  }

  private func setAppInversion(_ call: Invocation, _ arguments: [Value]) throws {
    let app = try AppID(arguments[0].string ?? "")
    let inversion = try Inversion(parsing: arguments[1].string ?? "")
    admit(call, ifItOwns: nil) { [self] in save([.inversion(app, inversion)], for: call) }
  }

  /// Has the app show the side that its window lacks.
  func invertByLook(_ call: Invocation, _ arguments: [Value]) throws {
    let app = try AppID(arguments[0].string ?? "")
    admit(call, ifItOwns: nil) { [self] in
      inverter.findSide(of: app, for: call) { [self] side in
        let edits = wantedLayers.invert(app, drawing: side, at: WallClock.now)
        save(edits, for: call, reply: [.string(side.opposite.rawValue)])
      }
    }
  }

  private func setOverride(_ call: Invocation, _ value: Value) throws {
    let mode = try Mode(parsing: value.string ?? "")
    admit(call, ifItOwns: nil) { [self] in save([.session(.init(mode))], for: call) }
  }

  private func setOverrideUntil(_ call: Invocation, _ arguments: [Value]) throws {
    let mode = try Mode(parsing: arguments[0].string ?? "")
    let microseconds = arguments[1].uint64 ?? 0
    // Rounded up, so that it never ends early.
    let named = microseconds == 0 ? nil : UnixTime((microseconds - 1) / 1_000_000) + 1
    admit(call, ifItOwns: nil) { [self] in
      let automatic = context.layers.automatic
      guard let end = named ?? automatic.scheduled?.nextTransition else {
        if automatic.canSwitch {
          return save([.session(.init(mode, heldSince: WallClock.now))], for: call)
        }
        return call.fail(
          BusError(.invalidArguments, "There is no schedule, and so no next switch; name a time"))
      }
      guard end > WallClock.now, validTimes.contains(end) else {
        return call.fail(
          BusError(
            .invalidArguments, "That time has passed, or is out of range; use Unix microseconds"))
      }
      save([.session(.init(mode, until: end))], for: call)
    }
  }

  private func toggle(_ call: Invocation, _ arguments: [Value]) throws {
    let app = arguments.isEmpty ? nil : try AppID(arguments[0].string ?? "")
    admit(call, ifItOwns: app) { [self] in toggle(app, for: call, then: call.answer) }
  }

  func toggle(_ app: AppID?, for call: Invocation, then answer: @escaping (Reply) -> Void) {
    let layers = wantedLayers
    let scheme = layers.state(of: app).scheme.opposite
    var edit = layers.toggle(app, at: WallClock.now)
    if let app, case let main = layers.aliases.main(of: app) {
      if flippedPins.remove(main) != nil {
        edit = .app(app, Mode(scheme))
      } else if layers.mode(of: app) != .follow, edit != .app(app, .follow) {
        flippedPins.insert(main)
      }
    }
    save([edit], for: call, reply: [.string(scheme.rawValue)], then: answer)
  }

  private func admit(_ call: Invocation, _ body: @escaping () -> Void) {
    context.gate.pass(call) { [callers = context.callers] in callers.inOrder(call, body) }
  }

  /// An unconfined caller owns the session and every app.
  private func admit(_ call: Invocation, ifItOwns app: AppID?, _ body: @escaping () -> Void) {
    context.gate.pass(call) { [self] in
      context.callers.identify(call) { [self] caller in
        guard let denial = caller.denial(for: app) else { return body() }
        let otherIDs = app.map(context.layers.aliases.ids(of:)) ?? []
        guard otherIDs.allSatisfy({ caller.denial(for: $0) != nil }) else { return body() }
        call.fail(denial)
      }
    }
  }

  private func save(
    _ edits: [Overrides.Edit], for call: Invocation, reply: [Value] = [],
    then answer: ((Reply) -> Void)? = nil
  ) {
    store.submit(edits.flatMap(wantedLayers.withAliasesCleared), from: call.sender) {
      (answer ?? call.answer)($0.map(Reply.failure) ?? .success(reply))
    }
  }

  /// A caller that reads right behind its own write sees that write, without waiting for the disk.
  private func layers(for call: Invocation) -> Layers {
    store.hasUnansweredWrite(from: call.sender) ? wantedLayers : context.layers
  }

  private var wantedLayers: Layers {
    var layers = context.layers
    layers.overrides = store.wanted
    return layers
  }
}
