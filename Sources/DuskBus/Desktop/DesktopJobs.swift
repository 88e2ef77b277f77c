import DuskCore
import Linux

/// All that the daemon and duskctl have `duskd-desktop` do.
package enum DesktopJobs {
  /// Long enough to wait for the ledgers' lock, and for the desktop's own tools.
  private static let slowTools = Duration.seconds(90)

  /// Descriptor 4 gets a line for each scheme for which a hook has started.
  package static let sync = DesktopJob<SyncOrder, DesktopSync.Outcome>("sync", patience: slowTools)
  /// The names in the look that it shows; and under `scheme`, the side.
  package static let readLook = DesktopJob<DesktopFacts, [Role: String]>("read-look")
  package static let findThemes = DesktopJob<ThemeSearch, AppLooks>("find-themes")
  /// For each condition of known-apps.ini, whether it holds.
  package static let testSettings = DesktopJob<[String], [String: Bool]>("test-settings")
  /// By GTK's version, the path of the user's gtk.css, if it fixes the windows' colour.
  package static let findStyleSheets = DesktopJob<Nothing, [Int: String]>("find-style-sheets")
  /// For the app and for the session, the accelerators that GNOME's extension should try.
  package static let listFreeKeys = DesktopJob<WantedKeys, [[String]]>("list-free-keys")
  /// After a change of `[keys]`.
  package static let moveKeys = DesktopJob<WantedKeys, Nothing>("move-keys", patience: slowTools)
  /// Ends once there has been no input for that many seconds.
  package static let awaitPause = DesktopJob<Double, Nothing>(
    "await-pause", patience: .seconds(600))
  package static let findFocus = DesktopJob<Nothing, Int32?>("find-focus")

  package static let addControls = DesktopJob<WantedKeys, Nothing>(
    "add-controls", patience: slowTools)
  package static let checkControls = DesktopJob<WantedKeys, Controls>(
    "check-controls", patience: slowTools)
  /// Gives what failed.
  package static let removeControls = DesktopJob<Nothing, [String]>(
    "remove-controls", patience: slowTools)
  /// Puts every look back. Takes the desktop that runs; gives what failed.
  package static let giveBack = DesktopJob<DesktopFacts?, [String]>(
    "give-back", patience: slowTools)

  /// For a pause of no length: refused if the desktop cannot tell.
  package static let checkPauses = DesktopJob<Double, Nothing>("await-pause")
  /// For the configured looks: each fault, with its remedy.
  package static let checkLooks = DesktopJob<ConfiguredLooks, [String: String]>(
    "check-looks", patience: slowTools)
}

package struct Nothing: Transferable {
  package init() {}
  package func transfer(_ wire: inout Wire) {}
}

package struct SyncOrder: Transferable {
  package var job = DesktopSync.Job.undo
  /// Nil if none runs that duskd can set.
  package var desktop: DesktopFacts?
  package var configured = ConfiguredLooks()

  package init() {}

  package mutating func transfer(_ wire: inout Wire) {
    job.kind.transfer(&wire)
    job.drives.transfer(&wire)
    job.side.transfer(&wire)
    job.yieldsToFlip.transfer(&wire)
    job.repeatsNews.transfer(&wire)
    desktop.transfer(&wire)
    configured.transfer(&wire)
  }
}

package struct ThemeSearch: Transferable {
  package var desktop = DesktopFacts()
  /// The names of the GTK and icon themes that it shows.
  package var present: [Role: String] = [:]
  package var configured = ConfiguredLooks()

  package init() {}

  package mutating func transfer(_ wire: inout Wire) {
    desktop.transfer(&wire)
    present.transfer(&wire)
    configured.transfer(&wire)
  }
}
