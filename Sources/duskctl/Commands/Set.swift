import DBus
import DuskBus
import DuskCore
import DuskFiles
import DuskSetup
import Linux

extension Command {
  private static let duration = Option(
    name: "for", valueName: "DURATION",
    help: "End the session's override after that: 45s, 30m, 2h, 1h30m")
  private static let until = Option(
    name: "until", valueName: "next|HH:MM",
    help: "End it at the schedule's next switch, or at that time",
    candidates: .words(["next"]))

  static let set = Command(
    name: "set", summary: "Set the override: follow, dark or light",
    operands: [Operand(name: "MODE", candidates: .words(Mode.allCases.map(\.rawValue)))],
    options: [.app, duration, until, .notify],
    examples: [
      "duskctl set dark", "duskctl set light --app firefox", "duskctl set light --for 2h",
      "duskctl set follow",
    ]
  ) { arguments in
    try arguments.notifyingOfErrors { try setOverride(arguments) }
  }

  private static func setOverride(_ arguments: Arguments) throws {
    let app = try arguments.app()
    let mode = try parsed { try Mode(parsing: arguments.operands[0]) }
    let timed = try timedRequest(for: mode, arguments)
    guard timed == nil || app == nil && mode != .follow else {
      throw UsageError("--for and --until are for setting the session to dark or light")
    }
    let bus = try Connection.sessionBus()
    let before = timed == nil ? nil : try bus.state(of: nil)
    try bus.ask(timed ?? .set(mode, for: app))
    if let before, before.override != .follow, before.overrideUntil == nil {
      Log.warning(
        "this replaces your lasting choice of \(before.override.rawValue), and ends on follow")
    }
    if app == nil, timed == nil, mode != .follow, bus.daemonStatus?.hasSchedule == true {
      Log.warning(
        "this outranks the schedule until 'duskctl set follow'; to have it end by itself, add --until next"
      )
    }
    // Last, since each question is slow once the desktop is repainting.
    advise(on: app, after: "set \(mode.rawValue)", isChoice: mode != .follow, arguments, bus)
  }

  private static func timedRequest(for mode: Mode, _ arguments: Arguments) throws(UsageError)
    -> Request?
  {
    let now = WallClock.now
    switch (arguments[duration], arguments[until]) {
    case (nil, nil):
      return nil
    case (let text?, nil):
      return .set(mode, until: try parsed { try OverrideEnd.time(after: text, from: now) })
    case (nil, "next"):
      return .set(mode, until: nil)
    case (nil, let text?):
      return .set(
        mode, until: try parsed { try OverrideEnd.time(atClock: text, from: now, in: .local) })
    case (_?, _?):
      throw UsageError("--for and --until exclude each other")
    }
  }

  /// After a mode was stored: says why it may not show. `isChoice`: the user has asked for a scheme,
  /// and not only for the end of an override.
  static func advise(
    on app: AppID?, after command: String, isChoice: Bool, _ arguments: Arguments, _ bus: Connection
  ) {
    let caveats = ChangeCaveats(on: bus, environment: .current)
    if isChoice, let caveat = caveats.caveat(on: app, after: command) {
      if let app, let advice = caveat.adviceBesideInversion {
        arguments.offerInversion(of: app, after: caveat.text, advice: advice, on: bus)
      } else {
        arguments.warn(caveat.text)
      }
    }
    if app == nil { caveats.desktopFailure.map(arguments.warn) }
  }
}
