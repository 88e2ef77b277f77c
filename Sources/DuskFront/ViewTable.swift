import DBus
import DuskBus
import DuskCore

/// Who sees what, as the daemon last said. With no views, everyone sees the portal's own values.
struct ViewTable: Sendable {
  /// What every read and every signal needs to know of some views.
  private struct Comparison {
    let overridden: Set<Setting>
    let differing: Set<Setting>

    init(_ views: [SettingsView]) {
      overridden = Set(views.flatMap(\.keys))
      differing = overridden.filter { setting in
        views.contains { $0[setting] != views[0][setting] }
      }
    }
  }

  var originals = SettingsView()
  private(set) var suppliesSettings = false
  private var views: [String: [Mode: SettingsView]] = [:]
  private var pinnedApps: [String: Mode] = [:]
  private var ofFollowers = Comparison([])
  private var ofAllModes = Comparison([])

  mutating func apply(_ update: FrontUpdate) {
    if let new = update.views {
      views = new
      ofFollowers = Comparison(views.values.map { $0[.follow] ?? [:] })
      ofAllModes = Comparison(views.values.flatMap(\.values))
    }
    suppliesSettings = update.suppliesSettings ?? suppliesSettings
    originals.merge(update.originals) { $1 }
    for (app, mode) in update.appModes { pinnedApps[app] = mode == .follow ? nil : mode }
  }

  var hasViews: Bool { !views.isEmpty }

  /// Those that some caller may get from us.
  var overriddenSettings: Set<Setting> { inUse.overridden }

  var withoutViews: ViewTable {
    var table = ViewTable()
    table.originals = originals
    return table
  }

  /// Whether a caller has to be identified before it can be told this setting.
  func dependsOnCaller(_ setting: Setting) -> Bool { inUse.differing.contains(setting) }

  func view(for caller: CallerIdentity) -> SettingsView {
    let modes = views[caller.kind] ?? views[CallerIdentity.anonymous.kind]
    return modes?[pinnedApps[caller.app] ?? .follow] ?? [:]
  }

  func value(of setting: Setting, for caller: CallerIdentity) -> Value? {
    view(for: caller)[setting] ?? originals[setting]
  }

  private var inUse: Comparison { pinnedApps.isEmpty ? ofFollowers : ofAllModes }
}
