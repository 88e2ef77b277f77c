import DBus
import DuskBus
import DuskCore
import Linux

/// Its panel and its stock window frames take the colours of the GTK theme.
package struct Xfce: PlainDesktop {
  static let frames = XfconfProperty(channel: "xfwm4", name: "/general/theme")
  static let frameThemes = ThemeKind(part: "xfwm4")
  private static let copier: BusName = "org.xfce.SettingsDaemon"

  package let session: DesktopSession
  package let facts = DesktopFacts.xfce

  let decidingRole = Role.gtkTheme
  let standIns: [Role: [Scheme: [String]]] = [
    .gtkTheme: [.dark: ["Adwaita-dark"], .light: ["Adwaita"]]
  ]

  package let themeKinds = [Role.frameTheme: frameThemes]

  /// Its copier answers no call from its main loop, so only its sleep shows that it has caught up.
  package func awaitRest() -> Bool {
    guard let pid = session.bus?.processID(of: Self.copier) else { return true }
    return session.wait { ProcessFiles(pid).isAsleep }
  }

  func settings() -> [Role: any StoredName] {
    func copied(_ name: String, to key: GSettingsKey) -> CopiedName {
      CopiedName(
        original: XfconfProperty(channel: "xsettings", name: name), copy: key, copier: Self.copier,
        copiesBack: true)
    }
    return [
      .scheme: GSettingsKey.colorScheme, .gtkTheme: copied("/Net/ThemeName", to: .gtkTheme),
      .iconTheme: copied("/Net/IconThemeName", to: .iconTheme),
      .cursorTheme: copied("/Gtk/CursorThemeName", to: .cursorTheme),
      .frameTheme: Self.frames, .wallpaper: Backdrops(),
    ]
  }
}

/// There is a picture for each monitor and workspace, and none is stored until one is chosen.
private struct Backdrops: StoredName {
  private static let channel = "xfce4-desktop"

  func read(in session: DesktopSession) throws -> RoleValue? {
    let keys = try session.xfconfStrings(in: Self.channel).filter {
      $0.key.hasSuffix("/last-image")
    }
    return RoleValue(name: Set(keys.values).count == 1 ? keys.values.min() ?? "" : "", keys: keys)
  }

  func set(_ path: String, in session: DesktopSession) throws {
    let listing = (try? session.run(["xrandr", "--listmonitors"])) ?? ""
    let first = listing.parts("\n").dropFirst().compactMap(\.words.last).map {
      "/backdrop/screen0/monitor\($0)/workspace0/last-image"
    }
    let names = try Set(first).union(read(in: session)?.keys.keys.sorted() ?? [])
    guard !names.isEmpty else { throw InputError("xrandr names no monitor; is it installed?") }
    for name in names {
      try XfconfProperty(channel: Self.channel, name: name).set(path, in: session)
    }
  }

  func restore(_ value: RoleValue, in session: DesktopSession) throws {
    let present = try read(in: session)?.keys ?? [:]
    for name in Set(present.keys).union(value.keys.keys) where present[name] != value.keys[name] {
      try XfconfProperty(channel: Self.channel, name: name).write(value.keys[name], in: session)
    }
  }
}
