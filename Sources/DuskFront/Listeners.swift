import DBus
import DuskBus

/// Every connection on the bus, and what it takes each setting to be. From that follow the signals
/// that are due. It does no I/O.
///
/// Nobody can see which connections listen, so all count. They are identified only once it matters.
struct Listeners {
  struct Signal: Equatable {
    let setting: Setting
    let value: Value
    /// Nil for a broadcast.
    let destination: BusName?
  }

  private enum Lookup { case idle, queued, asked }

  private struct Listener {
    /// For each setting that `beliefs` lacks.
    let firstBelief: Belief
    var beliefs: [Setting: Belief] = [:]
    /// It holds until a new one comes.
    var identity: CallerIdentity?
    var lookup = Lookup.idle
    var registeredID = ""
    var registrationCount = 0
    /// It sees the portal's own values.
    var bypasses = false
    var record = CallerRecord()

    func belief(of setting: Setting) -> Belief? {
      (beliefs[setting] ?? firstBelief).resolved(of: setting, for: identity)
    }

    mutating func hasRead(_ setting: Setting, in table: ViewTable) {
      let ours = table.view(for: identity ?? .anonymous)[setting]
      let before: Belief? =
        switch beliefs[setting] {
        case nil: setting.isFrontsOwn ? nil : firstBelief.resolved(of: setting, for: identity)
        // An earlier read has given it the portal's own value, and this one gives it ours.
        case .portalsOwn where ours != nil: .unknown
        case let belief?: belief
        }
      beliefs[setting] = (before ?? .portalsOwn).afterReading(ours ?? table.originals[setting])
    }
  }

  /// The portal takes one from each connection. Each that we take has the daemon examine a process.
  private static let registrationsPerConnection = 4

  private(set) var table = ViewTable()
  /// The portal's own connection, which counts as an app with no override.
  private var ownName: BusName?
  private var listeners: [BusName: Listener] = [:]
  /// The last is the most urgent.
  private var lookupQueue: [BusName] = []
  /// Those whose signals have to be worked out again.
  private var changed: Set<BusName> = []

  /// A broadcast also reaches those who have connected, and of whom the bus has yet to tell us.
  private var broadcastsOnTheirWay: [Setting] = []
  private var newBroadcasts = 0

  mutating func arrivedAsPortal(_ name: BusName) {
    ownName = name
    listeners[name] = Listener(firstBelief: .unknown, identity: .anonymous)
  }

  /// `isNew` is false for one that may have heard from an earlier portal, or before we had a table.
  mutating func arrived(_ name: BusName, isNew: Bool) {
    guard listeners[name] == nil else { return }
    listeners[name] = Listener(firstBelief: isNew ? .asOnArrival(table) : .unknown)
    for setting in broadcastsOnTheirWay { markUnknown(setting, name) }
  }

  mutating func foundPresent(_ name: BusName) {
    arrived(name, isNew: false)
    listeners[name]?.record.predatesFront = true
  }

  mutating func asked(for settings: [Setting], by name: BusName) {
    arrived(name, isNew: false)
    listeners[name]?.record.asked.formUnion(settings)
  }

  /// Of those that may be any of these apps; of all, if there is none.
  func records(of apps: Set<String>) -> [(String, Value)] {
    listeners.compactMap { name, listener in
      if let app = listener.identity?.app, listener.lookup == .idle, !apps.isEmpty,
        !apps.contains(app)
      {
        return nil
      }
      var record = listener.record
      if case .value(let value) = listener.belief(of: .colorScheme) { record.told = value.uint32 }
      return (name.description, record.value)
    }
  }

  mutating func left(_ name: BusName) { listeners[name] = nil }

  mutating func bypass(_ name: BusName) {
    arrived(name, isNew: false)
    listeners[name]?.bypasses = true
  }

  func bypasses(_ name: BusName) -> Bool { listeners[name]?.bypasses == true }

  mutating func adopt(_ new: ViewTable) {
    let hasSameOriginals = new.originals == table.originals
    for (name, listener) in listeners {
      let seesTheSame = listener.identity.map { new.view(for: $0) == table.view(for: $0) } == true
      if !hasSameOriginals || !seesTheSame { changed.insert(name) }
    }
    table = new
  }

  /// The portal's own signal has gone out to everyone.
  mutating func heardFromPortal(_ setting: Setting, _ value: Value) {
    table.originals[setting] = value
    countBroadcast(of: setting)
    for name in Array(listeners.keys) { listeners[name]?.beliefs[setting] = .value(value) }
  }

  // MARK: Identities

  /// The daemon keeps this clue for the whole process, so it hears of it at once.
  mutating func registered(_ name: BusName, as id: String) {
    guard let listener = listeners[name], listener.registeredID != id,
      listener.registrationCount < Self.registrationsPerConnection
    else { return }
    listeners[name]?.registeredID = id
    listeners[name]?.registrationCount += 1
    queueLookup(of: name)
  }

  mutating func identifyAllAgain() {
    let due = listeners.filter { $0 != ownName && ($1.identity != nil || $1.lookup != .idle) }
    // Those that have registered go first, since a new daemon needs that clue for the others.
    lookupQueue = Array(due.filter(\.value.registeredID.isEmpty).keys)
    lookupQueue += due.filter { !$0.value.registeredID.isEmpty }.keys
    for name in lookupQueue { listeners[name]?.lookup = .queued }
  }

  mutating func takeUnidentified() -> (
    name: BusName, registeredID: String, lastKind: String
  )? {
    while let name = lookupQueue.popLast() {
      guard let listener = listeners[name] else { continue }
      listeners[name]?.lookup = .asked
      return (name, listener.registeredID, listener.identity?.kind ?? "")
    }
    return nil
  }

  mutating func identified(_ name: BusName, as identity: CallerIdentity) {
    listeners[name]?.identity = identity
    if listeners[name]?.lookup == .asked { listeners[name]?.lookup = .idle }
    changed.insert(name)
  }

  /// The daemon has learned more of a process, which goes for all its connections.
  mutating func processChanged(to identity: CallerIdentity) {
    for (name, listener) in listeners where listener.identity?.process == identity.process {
      listeners[name]?.identity = identity
      changed.insert(name)
    }
  }

  private mutating func identify(_ name: BusName) {
    if listeners[name]?.lookup == .idle { queueLookup(of: name) }
  }

  private mutating func queueLookup(of name: BusName) {
    guard listeners[name]?.lookup != .queued else { return }
    listeners[name]?.lookup = .queued
    // While the daemon is away, nobody takes the names of those who have left.
    if lookupQueue.count > 2 * listeners.count { lookupQueue.removeAll { listeners[$0] == nil } }
    lookupQueue.append(name)
  }

  // MARK: Reads

  /// What a caller gets from us of `settings`. Nil if it has to be identified first, unless
  /// `guessing`: it then gets what most do, and a signal if that proves wrong.
  mutating func view(of settings: [Setting], for name: BusName, guessing: Bool) -> SettingsView? {
    let identity = listeners[name]?.identity
    if identity == nil, settings.contains(where: table.dependsOnCaller) {
      identify(name)
      guard guessing else { return nil }
    }
    let view = table.view(for: identity ?? .anonymous)
    return settings.reduce(into: [:]) { $0[$1] = view[$1] }
  }

  /// A reply with these settings is on its way to the caller, from us or from the portal.
  mutating func hasRead(_ settings: [Setting], _ name: BusName) {
    for setting in settings { listeners[name]?.hasRead(setting, in: table) }
  }

  /// It may have got another value than the table has, or a reply without this setting.
  mutating func markUnknown(_ setting: Setting, _ name: BusName) {
    listeners[name]?.beliefs[setting] = .unknown
    changed.insert(name)
  }

  // MARK: Signals

  mutating func takeSignals() -> [Signal] {
    guard !changed.isEmpty else { return [] }
    let names = changed.filter { listeners[$0]?.bypasses == false }
    changed = []
    return table.overriddenSettings.union(table.originals.keys).flatMap {
      takeSignals(of: $0, for: names)
    }
  }

  /// How many have gone out since the last call, if any. Pass that to `busHasSentBroadcasts`.
  mutating func takeNewBroadcastCount() -> Int? {
    defer { newBroadcasts = 0 }
    return newBroadcasts > 0 ? newBroadcasts : nil
  }

  mutating func busHasSentBroadcasts(_ count: Int) { broadcastsOnTheirWay.removeFirst(count) }

  private mutating func countBroadcast(of setting: Setting) {
    broadcastsOnTheirWay.append(setting)
    newBroadcasts += 1
  }

  private mutating func takeSignals(of setting: Setting, for names: Set<BusName>) -> [Signal] {
    let dependsOnCaller = table.dependsOnCaller(setting)
    var signals = names.compactMap { name in
      takeChange(of: setting, for: name, dependsOnCaller: dependsOnCaller)
        .map { Signal(setting: setting, value: $0, destination: name) }
    }
    guard let last = signals.last, !setting.isFrontsOwn else { return signals }
    // A broadcast can leave nobody out, not even a pinned app that is just connecting.
    if !dependsOnCaller, signals.count == listeners.values.count(where: { !$0.bypasses }) {
      countBroadcast(of: setting)
      return [Signal(setting: setting, value: last.value, destination: nil)]
    }
    // dbus-monitor shows signals meant for others, and editors' plugins take the last that it prints.
    if let usual = table.value(of: setting, for: .anonymous), usual != last.value, let ownName {
      signals.append(Signal(setting: setting, value: usual, destination: ownName))
    }
    return signals
  }

  /// The value to signal, if the listener may believe another.
  private mutating func takeChange(of setting: Setting, for name: BusName, dependsOnCaller: Bool)
    -> Value?
  {
    guard let listener = listeners[name], !setting.isFrontsOwn || listener.beliefs[setting] != nil
    else { return nil }
    guard listener.identity != nil || !dependsOnCaller else {
      identify(name)
      return nil
    }
    let identity = listener.identity ?? .anonymous
    guard let value = table.value(of: setting, for: identity) else { return nil }
    // With no daemon to say who it is, a needless signal is better than a missing one.
    let belief = listener.belief(of: setting) ?? (table.hasViews ? nil : .unknown)
    guard let belief else {
      identify(name)
      return nil
    }
    listeners[name]?.beliefs[setting] = .value(value)
    return belief.needsSignal(of: value, isOurs: table.view(for: identity)[setting] != nil)
      ? value : nil
  }
}
