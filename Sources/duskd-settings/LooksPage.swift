import CAdwaita
import DuskBus
import DuskCore
import DuskDesktop
import DuskFiles
import Linux

/// What changes besides apps, and the two looks. A control's id is the key of duskd.conf that it shows.
final class LooksPage {
  private static let themedRoles: [Role] = [
    .globalTheme, .colors, .gtkTheme, .iconTheme, .frameTheme, .panelTheme, .cursorTheme,
  ]

  var status: DaemonStatus? { didSet { if status != oldValue { form.show() } } }

  private let form: ConfigurationForm
  private let desktop: any Desktop
  /// For each key, the names in its list, which has Automatic before them.
  private var names: [String: [String]] = [:]
  private var wallpaperKeys: [String] = []
  private var pictures: [String: Object] = [:]

  init(environment: Environment, loop: EventLoop, onFailure: @escaping (String) -> Void) {
    let desktop = DesktopSession(environment).desktop
    self.desktop = desktop
    // Qt apps take the colours on any desktop.
    let roles = Set(((try? desktop.read()) ?? [:]).keys).union([
      .colors, .gtkTheme, .iconTheme,
    ])
    let switches = [
      Rows.toggle("sync", translated("Change the Desktop Too")),
      Rows.toggle(
        "follow", translated("Terminals Follow Too"),
        translated("If off, a terminal keeps its own colours unless you set it under Apps")),
    ]
    var groups = [Rows.group("group", "", switches)]
    if desktop.wallpaperCount > 0 {
      wallpaperKeys = ["light-wallpaper", "dark-wallpaper"]
      let rows = zip(wallpaperKeys, [Scheme.light, .dark]).map { key, side in
        Rows.buttons(
          key, Self.label(of: .wallpaper, for: side), "",
          [key + "-clear": translated("Clear"), key: translated("Choose…")])
      }
      groups.insert(Rows.group("wallpapers", translated("Wallpapers"), rows), at: 0)
    }
    for side in [Scheme.light, .dark] {
      var rows: [String] = []
      for role in Self.themedRoles where roles.contains(role) {
        let key = "\(side.rawValue)-\(role.rawValue)"
        names[key] = desktop.themes.installed(role, for: side)
        rows.append(
          Rows.choice(
            key, Self.label(of: role, for: side),
            [translated("Automatic")] + desktop.themes.titles(of: names[key, default: []], role)))
      }
      groups.append(
        Rows.group(
          side.rawValue, side == .dark ? translated("Dark Look") : translated("Light Look"), rows))
    }
    form = ConfigurationForm(groups, environment: environment, loop: loop, onFailure: onFailure)
    for key in wallpaperKeys {
      let picture = Object(gtk_image_new())
      gtk_image_set_pixel_size(picture.opaque, 96)
      adw_action_row_add_prefix(form.layout[key + "-row"].typed(), picture.typed())
      pictures[key] = picture
    }
    form.onShow = { [unowned self] _ in show() }
    form.show()
    bind()
  }

  var widget: Object { form.layout["page"] }

  private func bind() {
    form.bind("sync", "notify::active") { [folders = form.folders] control in
      let isOn = control[flag: "active"]
      // Unlike `true`, this ends with `duskctl disable`.
      return [("sync", isOn && Enablement(folders) == .enabled ? "auto" : "\(isOn)")]
    }
    form.bind("follow", "notify::active") { [("follow", "\($0[flag: "active"])")] }
    for (key, names) in names {
      form.bind(key, "notify::selected") {
        [(key, $0[index: "selected"] == 0 ? nil : names[$0[index: "selected"] - 1])]
      }
    }
    for key in wallpaperKeys {
      form.bind(key + "-clear", "clicked") { _ in [(key, nil)] }
      form.layout[key].on("clicked") { [unowned self] in choosePicture(for: key) }
    }
  }

  private static func label(of role: Role, for side: Scheme) -> String {
    let isDark = side == .dark
    return switch role {
    case .globalTheme: isDark ? translated("Dark global theme") : translated("Light global theme")
    case .colors: isDark ? translated("Dark colour scheme") : translated("Light colour scheme")
    case .gtkTheme: isDark ? translated("Dark GTK theme") : translated("Light GTK theme")
    case .iconTheme: isDark ? translated("Dark icon theme") : translated("Light icon theme")
    case .frameTheme:
      isDark
        ? translated("Dark theme of window frames") : translated("Light theme of window frames")
    case .panelTheme: isDark ? translated("Dark panel theme") : translated("Light panel theme")
    case .cursorTheme: isDark ? translated("Dark cursor theme") : translated("Light cursor theme")
    case .wallpaper: isDark ? translated("Dark wallpaper") : translated("Light wallpaper")
    case .style, .scheme: ""
    }
  }

  private func choosePicture(for key: String) {
    let window = gtk_widget_get_root(widget.typed()).map { UnsafeMutablePointer<GtkWindow>($0) }
    guard
      let native = gtk_file_chooser_native_new(
        translated("Choose a Wallpaper"), window, GTK_FILE_CHOOSER_ACTION_OPEN, nil, nil)
    else { return }
    let chooser = Object(UnsafeMutableRawPointer(native))
    chooser.onResponse { [unowned self] response in
      defer { g_object_unref(UnsafeMutableRawPointer(native)) }
      guard response == GTK_RESPONSE_ACCEPT, let file = gtk_file_chooser_get_file(chooser.opaque)
      else { return }
      defer { g_object_unref(UnsafeMutableRawPointer(file)) }
      form.apply([(key, String(taking: g_file_get_path(file)))])
    }
    gtk_native_dialog_show(chooser.typed())
  }

  private func show() {
    let (layout, configuration) = (form.layout, form.configuration)
    layout["sync"][flag: "active"] =
      configuration.syncsDesktop ?? (Enablement(form.folders) == .enabled)
    layout["sync-row"][text: "subtitle"] =
      switch status?.sync {
      case .unsupported: translated("duskd cannot set this desktop")
      case .automatic: translated("Paused, since the desktop switches by itself")
      case .on where status?.syncFailure.isEmpty == false:
        status?.syncFailure.capitalizingFirst ?? ""
      case .on, .off, nil: translated("Its panels and themes turn light and dark with the apps")
      }
    layout["follow"][flag: "active"] = configuration.terminals.follows
    let automatic = LookChange.automaticNames(on: desktop)
    for (side, role) in Scheme.allCases.flatMap({ side in Role.allCases.map { (side, $0) } }) {
      let (key, value) = ("\(side.rawValue)-\(role.rawValue)", configuration.looks[side]?[role])
      if let names = names[key] {
        let index = value.flatMap {
          names.firstIndex(of: desktop.themes.installedName(for: $0, role) ?? $0)
        }
        layout[key][index: "selected"] = index.map { $0 + 1 } ?? 0
        let chosen = automatic[side]?[role].flatMap { desktop.themes.titles(of: [$0], role).first }
        let unlisted = value.map { translated("The file says {name}", ["name": $0.printable]) }
        layout[key][text: "subtitle"] = index == nil ? unlisted ?? chosen ?? "" : ""
      } else if let picture = pictures[key] {
        layout[key + "-row"][text: "subtitle"] = value?.baseName.printable ?? translated("Your own")
        layout[key + "-clear"].isVisible = value != nil
        let wallpaper = value ?? automatic[side]?[role]
        show(wallpaper.flatMap { preview(ofWallpaper: $0, for: side) } ?? "", in: picture)
      }
    }
  }

  /// Scaled as it is read, since a wallpaper is large.
  private func show(_ path: String, in picture: Object) {
    guard picture[text: "name"] != path else { return }
    picture[text: "name"] = path
    guard let whole = gdk_pixbuf_new_from_file_at_scale(path, 192, -1, 1, nil) else {
      return gtk_image_clear(picture.opaque)
    }
    // In a screen's shape, though it may be square or upright.
    let height = gdk_pixbuf_get_height(whole)
    let middle = gdk_pixbuf_new_subpixbuf(
      whole, 0, max(0, height - 120) / 2, gdk_pixbuf_get_width(whole), min(height, 120))
    gtk_image_set_from_pixbuf(picture.opaque, middle)
    for pixels in [middle, whole] { g_object_unref(UnsafeMutableRawPointer(pixels)) }
  }
}
