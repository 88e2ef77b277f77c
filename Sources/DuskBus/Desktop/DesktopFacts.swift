import DBus
import Linux

/// What is known of a desktop without looking at it. `DuskDesktop` has all that has to look.
package struct DesktopFacts: Equatable, Transferable {
  package enum ChangeNotice: Sendable {
    case signal(Endpoint, [MemberName], filter: (key: String, value: String))
    /// Relative to the folder of configuration.
    case file(String)
  }

  /// Where a desktop publishes its night light.
  package struct NightLight: Sendable {
    package let object: Endpoint
    /// The properties that have these values while it is on.
    package let whileOn: [String: Bool]
  }

  package private(set) var title: String
  /// Those that it may have in XDG_CURRENT_DESKTOP, in lowercase.
  var names: [String] = []
  /// Desktops that keep their look in the same settings share a ledger.
  package private(set) var ledgerName: String
  /// The last parts of the names of the portal's backends that read this desktop's settings.
  var portalBackends: [String] = []
  /// Patterns for the names of its own programs. They are no apps, and are never painted.
  package private(set) var programs: [String]
  /// How to hear of a change in its look, on a desktop that tells the portal nothing.
  package private(set) var changeNotice: ChangeNotice?
  package private(set) var nightLight: NightLight?
  /// The call that has its script ask for the apps' modes again, if that keeps them.
  package private(set) var newModesCall: (target: Endpoint, member: MemberName, arguments: [Value])?
  /// The call that asks the user whether to log out.
  package private(set) var logoutCall: (target: Endpoint, member: MemberName, arguments: [Value])?
  /// Whether it gives its colours to KDE and GTK 3 apps by itself, and has its own Qt platform theme.
  package private(set) var paintsApps = false
  /// Whether its session is made of systemd's units, and so takes environment.d and starts duskd.
  package private(set) var isStartedBySystemd = false
  package private(set) var runsAutostartEntries = true
  /// Folders of scripts that it runs at login, under the folder of configuration.
  package private(set) var loginScriptFolders: [String] = []

  package static func == (one: Self, other: Self) -> Bool { one.title == other.title }

  package mutating func transfer(_ wire: inout Wire) {
    wire.pass(&self, asText: \.title) { title in Self.all.first { $0.title == title } }
  }
}

extension DesktopFacts {
  package static let all = [plasma, cinnamon, xfce, mate, lxqt, gnome, compositor]

  package init() { self = .compositor }

  package init(in environment: Environment) {
    self = Self.all.first { $0.names.contains(where: environment.desktops.contains) } ?? .compositor
  }

  /// The one whose settings make the system's scheme. `backend` is the bus name of the portal's first
  /// Settings backend. Nil if duskd cannot set that.
  package static func behind(_ backend: String?, in environment: Environment) -> DesktopFacts? {
    all.first { desktop in
      let isNamed =
        desktop == compositor || desktop.names.contains(where: environment.desktops.contains)
      let isReported = desktop.portalBackends.contains { backend?.hasSuffix("." + $0) == true }
      return isNamed && (isReported || desktop.changeNotice != nil)
    }
  }

  package static let plasma = DesktopFacts(
    title: "Plasma", names: ["kde"], ledgerName: "plasma", portalBackends: ["kde"],
    programs: [
      "plasmashell", "plasma-apply-*", "plasma_session", "kwin_*", "kded[56]", "kcminit*",
      "krunner",
      "ksmserver*", "ksplashqml", "kscreenlocker_greet",
    ],
    nightLight: NightLight(
      object: Endpoint(
        name: "org.kde.KWin", path: "/org/kde/KWin/NightLight", interface: "org.kde.KWin.NightLight"
      ),
      whileOn: ["enabled": true, "daylight": false, "inhibited": false]),
    // A script can hear nothing from the bus but its shortcuts.
    newModesCall: (
      Endpoint(
        name: "org.kde.kglobalaccel", path: "/component/kwin",
        interface: "org.kde.kglobalaccel.Component"), "invokeShortcut", [.string("duskd-new-modes")]
    ),
    logoutCall: (
      Endpoint(
        name: "org.kde.LogoutPrompt", path: "/LogoutPrompt", interface: "org.kde.LogoutPrompt"),
      "promptLogout", []
    ),
    paintsApps: true, isStartedBySystemd: true, loginScriptFolders: ["plasma-workspace/env"])

  package static let cinnamon = DesktopFacts(
    title: "Cinnamon", names: ["x-cinnamon", "cinnamon"], ledgerName: "cinnamon",
    portalBackends: ["xapp"],
    programs: ["cinnamon", "cinnamon-session*", "csd-*", "nemo-desktop", "xapp-sn-watcher"],
    nightLight: colorService(of: "cinnamon"), logoutCall: gnomeLogout)

  package static let xfce = DesktopFacts(
    title: "Xfce", names: ["xfce"], ledgerName: "xfce",
    // The last runs the panel's plugins.
    programs: [
      "xfwm4", "xfdesktop", "xfsettingsd", "xfce4-panel", "xfce4-session", "xfce4-session-logout",
      "xfce4-notifyd",
      "xfce4-screensaver", "xfce4-screensaver-dialog", "xfce4-power-manager", "wrapper-2.0",
    ],
    changeNotice: .signal(
      .xfconf, ["PropertyChanged", "PropertyRemoved"], filter: ("arg0", "xsettings")),
    logoutCall: (
      Endpoint("org.xfce.SessionManager", interface: "org.xfce.Session.Manager"), "Logout",
      [.bool(true), .bool(true)]
    ))

  package static let mate = DesktopFacts(
    title: "MATE", names: ["mate"], ledgerName: "mate",
    programs: [
      "marco", "mate-panel", "mate-session", "mate-settings-daemon", "mate-screensaver",
      "mate-screensaver-dialog",
      "mate-notification-daemon", "mate-power-manager", "mate-volume-control-status-icon",
      "clock-applet", "wnck-applet", "notification-area-applet", "brisk-menu",
    ],
    changeNotice: .signal(.dconf, ["Notify"], filter: ("arg0path", "/org/mate/desktop/interface/")),
    logoutCall: gnomeLogout)

  package static let lxqt = DesktopFacts(
    title: "LXQt", names: ["lxqt"], ledgerName: "lxqt",
    programs: [
      "lxqt-panel", "lxqt-session", "lxqt-runner", "lxqt-notificationd", "lxqt-policykit-agent",
      "lxqt-globalkeysd", "lxqt-powermanagement", "lxqt-leave", "openbox",
    ], changeNotice: .file("lxqt/lxqt.conf"))

  package static let gnome = DesktopFacts(
    title: "GNOME", names: ["gnome"], ledgerName: "gnome", portalBackends: ["gnome", "gtk"],
    programs: ["gnome-shell*", "org.gnome.Shell.*", "gnome-session*", "gsd-*", "mutter*"],
    nightLight: colorService(of: "gnome"), logoutCall: gnomeLogout, isStartedBySystemd: true)

  /// A bare compositor or window manager, such as sway or i3.
  package static let compositor = DesktopFacts(
    title: "This desktop", ledgerName: gnome.ledgerName, portalBackends: ["gtk", "gnome"],
    programs: [
      "waybar", "swaybar", "swaync", "swayosd-server", "i3bar", "polybar", "nwg-panel", "nwg-dock*",
      "sfwbar",
    ], runsAutostartEntries: false)

  private static var gnomeLogout: (Endpoint, MemberName, [Value]) {
    (Endpoint("org.gnome.SessionManager"), "Logout", [.uint32(0)])
  }

  private static func colorService(of desktop: String) -> NightLight {
    NightLight(
      object: Endpoint("org.\(desktop).SettingsDaemon.Color"),
      whileOn: ["NightLightActive": true, "DisabledUntilTomorrow": false])
  }
}

extension Endpoint {
  package static let xfconf = Endpoint("org.xfce.Xfconf")
  fileprivate static let dconf = Endpoint(
    name: "ca.desrt.dconf", path: "/ca/desrt/dconf/Writer/user", interface: "ca.desrt.dconf.Writer")
}
