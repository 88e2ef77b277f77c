import DBus
import DuskBus

/// Every connection on the bus, and what it takes each setting to be. From that follow the signals
/// that are due. It does no I/O.
///
/// Nobody can see which connections listen, so all count. They are identified only once it matters.
package struct Audience {
  package struct Signal: Equatable {
    package let setting: Setting
    package let value: Value
    /// Nil for a broadcast.
    package let destination: BusName?
  }

  private struct Caller {
    var identity: CallerIdentity?
    var registeredID = ""
    /// Whether it is in `unidentified`, or the daemon has been asked.
    var isBeingIdentified = false
    /// It sees the portal's own values.
    var bypasses = false
    var told = SettingsView()
    /// What held when it connected, which counts for the settings that it has not been told. Nil if
    /// it was here before us, and may believe anything.
    var tableAtArrival: ViewTable?
    var ownSettingsRead: Set<Setting> = []
    var record = CallerRecord()
  }

  package private(set) var table = ViewTable()
  /// The portal's own connection, which counts as an app with no override.
  private var ownName: BusName?
  private var callers: [BusName: Caller] = [:]
  /// The last is the most urgent.
  private var unidentified: [BusName] = []
  /// Those whose signals have to be worked out again.
  private var changed: Set<BusName> = []

  package init() {}

  package mutating func arrivedAsPortal(_ name: BusName) {
    ownName = name
    callers[name] = Caller(identity: .anonymous)
  }

  /// `isNew` is false for one that may have heard from an earlier portal, or before we had a table.
  package mutating func arrived(_ name: BusName, isNew: Bool) {
    if callers[name] == nil { callers[name] = Caller(tableAtArrival: isNew ? table : nil) }
  }

  package mutating func foundPresent(_ name: BusName) {
    arrived(name, isNew: false)
    callers[name]?.record.predatesFront = true
  }

  package mutating func asked(for settings: [Setting], by name: BusName) {
    arrived(name, isNew: false)
    callers[name]?.record.asked.formUnion(settings)
  }

  package var records: [(String, Value)] {
    callers.map { name, caller in
      var record = caller.record
      record.told =
        (caller.told[.colorScheme]
        ?? table.value(of: .colorScheme, for: caller.identity ?? .anonymous))?.uint32
      return (name.description, record.value)
    }
  }

  package mutating func left(_ name: BusName) { callers[name] = nil }

  package mutating func bypass(_ name: BusName) { callers[name, default: Caller()].bypasses = true }

  package func bypasses(_ name: BusName) -> Bool { callers[name]?.bypasses == true }

  package mutating func adopt(_ new: ViewTable) {
    table = new
    changed = Set(callers.keys)
  }

  /// The portal's own signal has gone out to everyone.
  package mutating func heardFromPortal(_ setting: Setting, _ value: Value) {
    table.originals[setting] = value
    for name in callers.keys { callers[name]?.told[setting] = value }
  }

  // MARK: Identities

  /// The daemon keeps this clue for the whole process, so it hears of it at once.
  package mutating func registered(_ name: BusName, as id: String) {
    callers[name]?.registeredID = id
    callers[name]?.isBeingIdentified = false
    identify(name)
  }

  /// Each keeps the identity that it has until the new one comes.
  package mutating func identifyAllAgain() {
    unidentified = []
    for (name, caller) in callers where name != ownName {
      callers[name]?.isBeingIdentified = false
      if caller.identity != nil || caller.isBeingIdentified { identify(name) }
    }
  }

  package mutating func takeUnidentified() -> (
    name: BusName, registeredID: String, lastKind: String
  )? {
    while let name = unidentified.popLast() {
      if let caller = callers[name] {
        return (name, caller.registeredID, caller.identity?.kind ?? "")
      }
    }
    return nil
  }

  package mutating func identified(_ name: BusName, as identity: CallerIdentity) {
    callers[name]?.identity = identity
    callers[name]?.isBeingIdentified = false
    changed.insert(name)
  }

  private mutating func identify(_ name: BusName) {
    guard callers[name]?.isBeingIdentified == false else { return }
    callers[name]?.isBeingIdentified = true
    // While the daemon is away, nobody takes the names of those who have left.
    if unidentified.count > 2 * callers.count { unidentified.removeAll { callers[$0] == nil } }
    unidentified.append(name)
  }

  // MARK: Reads

  /// What a caller gets from us of `settings`. Nil if it has to be identified first, unless
  /// `guessing`: it then gets what most do, and a signal if that proves wrong.
  package mutating func read(_ settings: [Setting], by name: BusName, guessing: Bool)
    -> SettingsView?
  {
    arrived(name, isNew: false)
    guard var caller = callers[name] else { return nil }
    let isGuess = caller.identity == nil && settings.contains(where: table.dependsOnCaller)
    if isGuess, !guessing {
      identify(name)
      return nil
    }
    let identity = caller.identity ?? .anonymous
    for setting in settings {
      let isFirstOwn =
        setting.namespace == Setting.ownNamespace && caller.ownSettingsRead.insert(setting).inserted
      // A read does not otherwise replace a signal: another part of the app may only listen.
      let believesNothing = caller.told[setting] == nil && caller.tableAtArrival == nil
      if isGuess || isFirstOwn || believesNothing {
        caller.told[setting] = table.value(of: setting, for: identity)
      }
    }
    callers[name] = caller
    return table.view(for: identity).filter { settings.contains($0.key) }
  }

  // MARK: Signals

  package mutating func takeSignals() -> [Signal] {
    guard !changed.isEmpty else { return [] }
    let names = changed.filter { callers[$0]?.bypasses == false }
    changed = []
    return table.overriddenSettings.union(table.originals.keys).flatMap {
      takeSignals(of: $0, for: names)
    }
  }

  private mutating func takeSignals(of setting: Setting, for names: Set<BusName>) -> [Signal] {
    let dependsOnCaller = table.dependsOnCaller(setting)
    var signals = names.compactMap { name in
      takeChange(of: setting, for: name, dependsOnCaller: dependsOnCaller)
        .map { Signal(setting: setting, value: $0, destination: name) }
    }
    guard let last = signals.last, setting.namespace != Setting.ownNamespace else { return signals }
    // A broadcast can leave nobody out, not even a pinned app that is just connecting.
    if !dependsOnCaller, signals.count == callers.values.count(where: { !$0.bypasses }) {
      return [Signal(setting: setting, value: last.value, destination: nil)]
    }
    // dbus-monitor shows signals meant for others, and editors' plugins take the last that it prints.
    if let usual = table.value(of: setting, for: .anonymous), usual != last.value, let ownName {
      signals.append(Signal(setting: setting, value: usual, destination: ownName))
    }
    return signals
  }

  /// The value to signal, if the caller believes another.
  private mutating func takeChange(of setting: Setting, for name: BusName, dependsOnCaller: Bool)
    -> Value?
  {
    guard let caller = callers[name],
      setting.namespace != Setting.ownNamespace || caller.ownSettingsRead.contains(setting)
    else { return nil }
    let dependedOnCaller =
      caller.told[setting] == nil && caller.tableAtArrival?.dependsOnCaller(setting) == true
    if caller.identity == nil, dependsOnCaller || dependedOnCaller {
      identify(name)
      return nil
    }
    let identity = caller.identity ?? .anonymous
    let believed = caller.told[setting] ?? caller.tableAtArrival?.value(of: setting, for: identity)
    guard let value = table.value(of: setting, for: identity) else { return nil }
    callers[name]?.told[setting] = value
    guard believed == nil else { return believed == value ? nil : value }
    // An earlier front may have left it with any scheme. Other settings are news only if ours.
    return setting == .colorScheme || table.view(for: identity)[setting] != nil ? value : nil
  }
}
