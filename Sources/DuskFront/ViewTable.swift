import DBus
import DuskBus
import DuskCore

/// Who sees what, as the daemon last said. With no views, everyone sees the portal's own values.
package struct ViewTable: Sendable {
  package var originals = SettingsView()
  private(set) var suppliesSettings = false
  private var views: [String: [Mode: SettingsView]] = [:]
  private var pinnedApps: [String: Mode] = [:]

  package init() {}

  package mutating func apply(_ update: FrontUpdate) {
    views = update.views ?? views
    suppliesSettings = update.suppliesSettings ?? suppliesSettings
    originals.merge(update.originals) { $1 }
    for (app, mode) in update.appModes { pinnedApps[app] = mode == .follow ? nil : mode }
  }

  var withoutViews: ViewTable {
    var table = ViewTable()
    table.originals = originals
    return table
  }

  /// Those that some caller may get from us.
  var overriddenSettings: Set<Setting> { Set(viewsInUse.flatMap(\.keys)) }

  /// Whether a caller has to be identified before it can be told this setting.
  func dependsOnCaller(_ setting: Setting) -> Bool {
    let values = viewsInUse.map { $0[setting] }
    return values.contains { $0 != values[0] }
  }

  func view(for caller: CallerIdentity) -> SettingsView {
    let modes = views[caller.kind] ?? views[CallerIdentity.anonymous.kind]
    return modes?[pinnedApps[caller.app] ?? .follow] ?? [:]
  }

  func value(of setting: Setting, for caller: CallerIdentity) -> Value? {
    view(for: caller)[setting] ?? originals[setting]
  }

  private var viewsInUse: [SettingsView] {
    pinnedApps.isEmpty ? views.values.map { $0[.follow] ?? [:] } : views.values.flatMap(\.values)
  }
}
