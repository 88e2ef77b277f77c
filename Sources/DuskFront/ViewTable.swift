import DBus
import DuskBus
import DuskCore

/// Who sees what, as the daemon last said. With no views, everyone sees the portal's own values.
package struct ViewTable: Sendable {
  package var originals = SettingsView()
  private(set) var suppliesSettings = false
  /// Those that some caller may get from us.
  private(set) var overriddenSettings: Set<Setting> = []
  private var settingsThatDiffer: Set<Setting> = []
  private var views: [String: [Mode: SettingsView]] = [:]
  private var pinnedApps: [String: Mode] = [:]

  package init() {}

  package mutating func apply(_ update: FrontUpdate) {
    let hadPinnedApps = !pinnedApps.isEmpty
    views = update.views ?? views
    suppliesSettings = update.suppliesSettings ?? suppliesSettings
    originals.merge(update.originals) { $1 }
    for (app, mode) in update.appModes { pinnedApps[app] = mode == .follow ? nil : mode }
    let hasPinnedApps = !pinnedApps.isEmpty
    if update.views != nil || hasPinnedApps != hadPinnedApps { compareViews() }
  }

  var hasViews: Bool { !views.isEmpty }

  var withoutViews: ViewTable {
    var table = ViewTable()
    table.originals = originals
    return table
  }

  /// Whether a caller has to be identified before it can be told this setting.
  func dependsOnCaller(_ setting: Setting) -> Bool { settingsThatDiffer.contains(setting) }

  func view(for caller: CallerIdentity) -> SettingsView {
    let modes = views[caller.kind] ?? views[CallerIdentity.anonymous.kind]
    return modes?[pinnedApps[caller.app] ?? pinnedApps[caller.formerApp] ?? .follow] ?? [:]
  }

  func value(of setting: Setting, for caller: CallerIdentity) -> Value? {
    view(for: caller)[setting] ?? originals[setting]
  }

  /// Every read and every signal needs the results.
  private mutating func compareViews() {
    let inUse =
      pinnedApps.isEmpty ? views.values.map { $0[.follow] ?? [:] } : views.values.flatMap(\.values)
    overriddenSettings = Set(inUse.flatMap(\.keys))
    settingsThatDiffer = overriddenSettings.filter { setting in
      inUse.contains { $0[setting] != inUse[0][setting] }
    }
  }
}
