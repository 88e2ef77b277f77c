import DBus
import DuskBus
import DuskCore
import DuskFiles
import DuskSetup
import Linux

extension Command {
  static let status = Command(
    name: "status", summary: "Show every layer, and which one decides (the default)",
    options: [.app, .json], examples: ["duskctl", "duskctl status --app firefox"]
  ) { arguments in
    let app = try arguments.app()
    let bus = try Connection.sessionBus()
    let state = try bus.state(of: app)
    if arguments.has(.json) { return Terminal.print(JSON.state(state)) }

    var layers: [(Source, String, String)] = []
    if let mode = state.appOverride { layers.append((.appOverride, "App override", mode.rawValue)) }
    let automatic = AutomaticSwitching(on: bus, environment: .current)
    let after =
      state.schemeAfterOverride(in: .current, automatic: automatic.present)?.rawValue ?? ""
    let hold = state.overrideUntil.map { " until \(moment($0)), then \(after)" } ?? ""
    layers.append((.override, "Session override", state.override.rawValue + hold))
    if let battery = automatic.battery { layers.append((.battery, "Battery", battery)) }
    if let schedule = automatic.scheduleWithoutTimes {
      layers.append((.schedule, "Schedule", schedule))
    }
    if let next = state.nextTransition {
      let present = state.source == .schedule ? state.scheme.rawValue + ", " : ""
      layers.append((.schedule, "Schedule", "\(present)next switch \(moment(next))"))
    }
    layers.append((.system, "System", state.system.rawValue))
    if state.source == .default { layers.append((.default, "Default", state.scheme.rawValue)) }

    var rows = app.map { [("App", "\($0)")] } ?? []
    let scheme = Terminal.styled(state.scheme.rawValue, .bold)
    rows.append(("Effective scheme", "\(scheme) (source: \(state.source.rawValue))"))
    rows += layers.map { source, label, value in
      (label, source == state.source ? Terminal.styled("\(value)  <- decides", .green) : value)
    }
    if state.inversion != .never { rows.append(("Inverted when", state.inversion.rawValue)) }
    if let waiting = automatic.waiting { rows.append(("Switches", waiting)) }
    Terminal.print(Columns.fields(rows))
    if !automatic.status.reachesApps { Log.warning(ChangeCaveats.beforeEnable) }
  }

  private static func moment(_ time: UnixTime) -> String { WallClock.format(time, "%a %F %R %Z") }
}
