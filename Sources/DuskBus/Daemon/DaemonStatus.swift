import DBus

/// What the daemon knows of its own workings, for duskctl and the window.
package struct DaemonStatus: Equatable, Sendable {
  package enum Sync: String, Sendable {
    case off, on
    /// duskd does not know how to set this desktop.
    case unsupported
    /// Plasma switches by itself.
    case automatic
  }

  package var isFrontInUse = false
  package var isPortalRunning = false
  package var sync = Sync.off
  package var syncFailure = ""
  /// One sentence for each hook whose last run failed.
  package var hookFailures: [String] = []

  package init() {}

  package init?(reply: [Value]) {
    guard let value = reply.first else { return nil }
    isFrontInUse = value["FrontInUse"]?.bool == true
    isPortalRunning = value["PortalRunning"]?.bool == true
    sync = Sync(rawValue: value["Sync"]?.string ?? "") ?? .off
    syncFailure = value["SyncFailure"]?.string ?? ""
    hookFailures = value["HookFailures"]?.elements.compactMap(\.string) ?? []
  }

  package var value: Value {
    .variants([
      ("FrontInUse", .bool(isFrontInUse)), ("PortalRunning", .bool(isPortalRunning)),
      ("Sync", .string(sync.rawValue)),
      ("SyncFailure", .string(syncFailure)), ("HookFailures", .strings(hookFailures)),
    ])
  }
}
