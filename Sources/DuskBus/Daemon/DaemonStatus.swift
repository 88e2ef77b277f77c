import DBus

/// What the daemon knows of its own workings, for duskctl and the window.
package struct DaemonStatus: Equatable, Sendable {
  package enum Sync: String, Sendable {
    case off, on
    /// duskd does not know how to set this desktop.
    case unsupported
    /// The desktop switches by itself.
    case automatic
  }

  /// Of the night light or the battery.
  package enum Reading: String, Sendable {
    /// It is not configured.
    case unused
    case unknown, on, off
  }

  package var nightLight = Reading.unused
  package var battery = Reading.unused
  package var hasSchedule = false
  package var lacksPlace = false
  package var waitsForPause = false
  package var isAwaitingPause = false
  /// Whether the portal is behind the front, or will be once an app starts it.
  package var reachesApps = false
  package var canInvert = false
  /// Its XDG_CONFIG_HOME.
  package var configurationFolder = ""
  package var sync = Sync.off
  package var syncFailure = ""
  /// Why a process of `duskd-desktop` has last given no answer. Empty if none has.
  package var workerFailure = ""
  /// One sentence for each hook whose last run failed.
  package var hookFailures: [String] = []

  package init() {}

  package init?(reply: [Value]) {
    guard let value = reply.first else { return nil }
    reachesApps = value["ReachesApps"]?.bool == true
    canInvert = value["CanInvert"]?.bool == true
    configurationFolder = value["ConfigurationFolder"]?.string ?? ""
    sync = Sync(rawValue: value["Sync"]?.string ?? "") ?? .off
    syncFailure = value["SyncFailure"]?.string ?? ""
    workerFailure = value["WorkerFailure"]?.string ?? ""
    nightLight = Reading(rawValue: value["NightLight"]?.string ?? "") ?? .unused
    battery = Reading(rawValue: value["Battery"]?.string ?? "") ?? .unused
    hasSchedule = value["HasSchedule"]?.bool == true
    lacksPlace = value["LacksPlace"]?.bool == true
    waitsForPause = value["WaitsForPause"]?.bool == true
    isAwaitingPause = value["IsAwaitingPause"]?.bool == true
    hookFailures = value["HookFailures"]?.elements.compactMap(\.string) ?? []
  }

  package var value: Value {
    .variants([
      ("ReachesApps", .bool(reachesApps)), ("CanInvert", .bool(canInvert)),
      ("ConfigurationFolder", .string(configurationFolder)),
      ("Sync", .string(sync.rawValue)),
      ("NightLight", .string(nightLight.rawValue)), ("Battery", .string(battery.rawValue)),
      ("HasSchedule", .bool(hasSchedule)), ("LacksPlace", .bool(lacksPlace)),
      ("WaitsForPause", .bool(waitsForPause)), ("IsAwaitingPause", .bool(isAwaitingPause)),
      ("WorkerFailure", .string(workerFailure)),
      ("SyncFailure", .string(syncFailure)), ("HookFailures", .strings(hookFailures)),
    ])
  }
}
