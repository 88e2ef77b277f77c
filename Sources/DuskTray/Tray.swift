import DBus
import DuskApps
import DuskBus
import DuskCore
import DuskSetup
import Glibc
import Posix
import XDG

/// A StatusNotifierItem whose icon shows the session's mode, and whose menu is the picker.
package final class Tray {
  static let name = BusName(stringLiteral: "org.kde.StatusNotifierItem-\(getpid())-1")
  private static let item = Endpoint(
    name: name, path: "/StatusNotifierItem", interface: "org.kde.StatusNotifierItem")
  private static let watcher = Endpoint(
    name: "org.kde.StatusNotifierWatcher", path: "/StatusNotifierWatcher",
    interface: "org.kde.StatusNotifierWatcher")
  private static let title = "Light and dark mode"

  private let connection: Connection
  private let folders: Folders
  private let menu: MenuObject
  private var client: AppearanceClient?
  private var export: Subscription?
  private var panelOwner: NameOwner?
  private var applicationsWatcher: PathWatcher?
  private var isListing = false
  private var isListStale = false

  package init(on connection: Connection, folders: Folders) {
    self.connection = connection
    self.folders = folders
    menu = MenuObject(on: connection)
    menu.show(session: nil, apps: [])
    menu.onChoice = { [unowned self] in send(.set($0.mode, for: $0.app)) }
    export = connection.export(interface, at: Self.item.path)
    client = AppearanceClient(on: connection, app: nil) { [unowned self] _ in
      connection.emit(Self.item, "NewIcon")
      connection.emit(Self.item, "NewToolTip")
      refreshMenu()
    }
    client?.onSignal = { [unowned self] in refreshMenu() }
    do {
      applicationsWatcher = try PathWatcher([folders.applications], on: connection.loop) {
        [unowned self] in refreshMenu()
      }
    } catch {
      Log.warning("\(error)")
    }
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
        .init("SecondaryActivate", in: position) { [unowned self] call, _ in
          send(.toggle(nil))
          call.reply()
        },
        // There is no Activate: on its error, a panel that ignores ItemIsMenu shows the menu.
        .init("ContextMenu", in: position) { call, _ in call.reply() },
        .init("Scroll", in: ["delta": "i", "orientation": "s"]) { call, _ in call.reply() },
      ],
      properties: [
        .init("Category", constant: .string("SystemServices")),
        .init("Id", constant: .string("duskd")),
        .init("Title", constant: .string(Self.title)),
        .init("Status", constant: .string("Active")),
        .init("ItemIsMenu", constant: .bool(true)),
        .init("Menu", constant: .objectPath(MenuObject.endpoint.path)),
        .init("IconPixmap", constant: noPixmaps),
        .init("IconName", "s") { [unowned self] _ in
          .string(client?.state?.mode.iconName ?? "dialog-warning-symbolic")
        },
        .init("ToolTip", "(sa(iiay)ss)") { [unowned self] _ in
          let text = client?.state?.summary
          return .structure([
            .string(""), noPixmaps, .string(Self.title), .string(text ?? "duskd is not running"),
          ])
        },
      ],
      signals: [.init("NewIcon"), .init("NewToolTip")])
  }

  private func send(_ request: Request) {
    client?.send(request) { if case .failure(let error) = $0 { Log.error("\(error)") } }
  }

  /// One listing at a time, however fast the changes come.
  private func refreshMenu() {
    isListStale = isListing
    guard !isListing else { return }
    isListing = true
    client?.send(.list) { [unowned self] reply in
      var modes = Request.overrides(in: (try? reply.get()) ?? [])
      for wrapped in Wrappers(folders).all { modes[wrapped.app] = modes[wrapped.app] ?? .follow }
      let installed = InstalledApps(folders)
      let apps = modes.map { Menu.App(id: $0, name: installed.name(of: $0) ?? "\($0)", mode: $1) }
      menu.show(
        session: client?.state?.mode,
        apps: apps.sorted { ($0.name.lowercased(), $0.id) < ($1.name.lowercased(), $1.id) })
      isListing = false
      if isListStale { refreshMenu() }
    }
  }
}
