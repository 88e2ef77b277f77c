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
  /// For each key, the names in its list, which has Automatic before them.
  private var names: [String: [String]] = [:]
  private var wallpaperKeys: [String] = []

  init(environment: Environment, loop: EventLoop, onFailure: @escaping (String) -> Void) {
    let desktop = DesktopSession(environment).desktop
    // Qt apps take the colours on any desktop.
    let roles = Set(((try? desktop.read()) ?? [:]).keys).union([
      .colors, .gtkTheme, .iconTheme,
    ])
    let switches = [
      Rows.toggle("sync", translated("Move the Desktop Too")),
      Rows.toggle(
        "follow", translated("Terminals Follow Too"),
        translated("If off, a terminal keeps its own colours unless you set it under Apps")),
    ]
    var groups = [Rows.group("group", "", switches)]
    for side in [Scheme.light, .dark] {
      var rows: [String] = []
      for role in Self.themedRoles where roles.contains(role) {
        let key = "\(side.rawValue)-\(role.rawValue)"
        names[key] = desktop.themes.installed(role, for: side)
        rows.append(
          Rows.choice(
            key, Self.label(of: role, for: side),
            [translated("Automatic")] + names[key, default: []]))
      }
      if desktop.wallpaperCount > 0 {
        let key = side.rawValue + "-wallpaper"
        wallpaperKeys.append(key)
        rows.append(
          Rows.buttons(
            key, Self.label(of: .wallpaper, for: side), "",
            [key + "-clear": translated("Clear"), key: translated("Choose…")]))
      }
      groups.append(
        Rows.group(
          side.rawValue, side == .dark ? translated("Dark Look") : translated("Light Look"), rows))
    }
    form = ConfigurationForm(groups, environment: environment, loop: loop, onFailure: onFailure)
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
        [(key, $0[index: "selected"] == 0 ? nil : Self.typed(names[$0[index: "selected"] - 1]))]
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

  private static func typed(_ text: String) -> String {
    text.contains(text: "\"") ? "'\(text)'" : "\"\(text)\""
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
      form.apply([(key, Self.typed(String(taking: g_file_get_path(file))))])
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
      case .on, .off, nil: translated("Its themes and its own switch follow the style")
      }
    layout["follow"][flag: "active"] = configuration.terminals.follows
    for (side, role) in Scheme.allCases.flatMap({ side in Role.allCases.map { (side, $0) } }) {
      let (key, value) = ("\(side.rawValue)-\(role.rawValue)", configuration.looks[side]?[role])
      if let names = names[key] {
        let index = value.flatMap(names.firstIndex(of:))
        layout[key][index: "selected"] = index.map { $0 + 1 } ?? 0
        layout[key][text: "subtitle"] =
          index == nil
          ? value.map { translated("The file says {name}", ["name": $0.printable]) } ?? "" : ""
      } else if wallpaperKeys.contains(key) {
        layout[key + "-row"][text: "subtitle"] = value?.baseName.printable ?? translated("Your own")
        layout[key + "-clear"].isVisible = value != nil
      }
    }
  }
}
