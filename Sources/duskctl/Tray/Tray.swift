import DBus
import DuskApps
import DuskBus
import DuskCore
import Glibc
import Linux

/// A StatusNotifierItem whose icon shows the session's mode, and whose menu is the picker.
final class Tray {
  static let name = BusName(stringLiteral: "org.kde.StatusNotifierItem-\(getpid())-1")
  private static let item = Endpoint(
    name: name, path: "/StatusNotifierItem", interface: "org.kde.StatusNotifierItem")
  private static let watcher = Endpoint(
    name: "org.kde.StatusNotifierWatcher", path: "/StatusNotifierWatcher",
    interface: "org.kde.StatusNotifierWatcher")
  private static let settings = Endpoint(
    "local.duskd.Settings", interface: "org.freedesktop.Application")
  private static let title = translated("Light and dark mode")

  private let connection: Connection
  private let folders: Folders
  private let languages: [String]
  private let menu: MenuObject
  private var client: PickerClient?
  private var panelOwner: NameOwner?
  private var shownState: State?

  init(on connection: Connection, environment: Environment) {
    self.connection = connection
    folders = environment.folders
    languages = environment.languages
    menu = MenuObject(on: connection)
    menu.update { $0.show(nil, apps: [], hasSchedule: false, hasSettings: false) }
    menu.onChoice = { [unowned self] in perform($0) }
    connection.export(interface, at: Self.item.path)
    client = PickerClient(on: connection) { [unowned self] in refresh() }
    connection.own(Self.name) { [unowned self] result in
      // In a pid namespace, another item may have our number.
      register(as: result == .success(true) ? Self.name : connection.uniqueName ?? Self.name)
    }
  }

  private func register(as name: BusName) {
    panelOwner = NameOwner(of: Self.watcher.name, on: connection) { [connection] panel in
      guard let panel else { return Log.warning("waiting for a panel with a status tray") }
      connection.call(
        Self.watcher.at(panel), "RegisterStatusNotifierItem", [.string(name.description)]
      ) { if case .failure(let error) = $0 { Log.warning("the panel refused the icon: \(error)") } }
    }
  }

  private var interface: Interface {
    let position: Interface.Arguments = ["x": "i", "y": "i"]
    let noPixmaps = Value.array(of: "(iiay)", [])
    return Interface(
      Self.item.interface,
      methods: [
        .init("SecondaryActivate", in: position, handler: toggle),
        // There is no Activate: on its error, a panel that ignores ItemIsMenu shows the menu.
        // Only a panel that has no menus, as swaybar, calls this.
        .init("ContextMenu", in: position, handler: toggle),
        .init("Scroll", in: ["delta": "i", "orientation": "s"]) { call, _ in call.reply() },
      ],
      properties: [
        .init("Category", constant: .string("SystemServices")),
        .init("Id", constant: .string("duskd")),
        .init("Title", constant: .string(Self.title)),
        .init("Status", constant: .string("Active")),
        .init("ItemIsMenu", constant: .bool(true)),
        .init("Menu", constant: .objectPath(MenuObject.endpoint.path)),
        .init("IconPixmap", "a(iiay)") { [unowned self] _ in
          IconPixmap.value(for: client?.state?.mode)
        },
        .init("IconName", "s") { [unowned self] _ in
          .string(client?.state?.mode.iconName ?? "dialog-warning-symbolic")
        },
        .init("ToolTip", "(sa(iiay)ss)") { [unowned self] _ in
          let text = client?.state?.explanation
          return .structure([
            .string(""), noPixmaps, .string(Self.title),
            .string(text ?? translated("duskd is not running")),
          ])
        },
      ],
      signals: ["NewIcon": [:], "NewToolTip": [:]])
  }

  private func perform(_ choice: Menu.Choice) {
    switch choice {
    case .set(let mode, let app):
      if let client { send(client.request(choosing: mode, for: app)) }
    case .quit:
      // After the reply to the click.
      connection.loop.later { exit(0) }
    case .openSettings:
      // Started by the bus, it does not end with the tray.
      connection.call(Self.settings, "Activate", [.variants([])]) {
        if case .failure(let error) = $0 { Log.error("cannot open the settings: \(error)") }
      }
    }
  }

  private func toggle(_ call: Invocation, _: [Value]) {
    send(.toggle(nil))
    call.reply()
  }

  private func send(_ request: Request) {
    client?.send(request) { if let error = $0 { Log.error("\(error)") } }
  }

  private func refresh() {
    guard let client else { return }
    if client.state != shownState {
      shownState = client.state
      connection.emit(Self.item, "NewIcon")
      connection.emit(Self.item, "NewToolTip")
    }
    let installed = InstalledApps(folders)
    let ids = Set(client.modes.keys).union(client.running.keys)
    let apps = ids.map {
      Menu.App(
        id: $0, name: installed.name(of: $0, in: languages) ?? "\($0)",
        mode: client.modes[$0] ?? .follow)
    }
    let sorted = apps.sorted { ($0.name.lowercased(), $0.id) < ($1.name.lowercased(), $1.id) }
    let hasSettings = folders.activationFile(for: Self.settings.name.description) != nil
    menu.update {
      $0.show(
        client.state, apps: sorted, hasSchedule: client.status?.hasSchedule == true,
        hasSettings: hasSettings)
    }
  }
}
