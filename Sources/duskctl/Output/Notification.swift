import DBus
import DuskApps
import DuskBus
import DuskCore
import Linux

extension Command.Option {
  static let notify = Command.Option(
    name: "notify", help: "Show advice and errors as a notification, as for a key")
}

extension Arguments {
  private static let server = Endpoint("org.freedesktop.Notifications")

  /// Says on standard error why a change may not show and, if asked to, on the desktop too.
  func warn(_ text: String) {
    Log.warning(text)
    notify(translated("The change may not show"), text.capitalizingFirst)
  }

  /// An error is printed where all are.
  func notifyingOfErrors(_ body: () throws -> Void) rethrows {
    do { try body() } catch {
      notify(translated("Nothing Was Changed"), "\(error)".capitalizingFirst)
      throw error
    }
  }

  /// The same, and says how to invert the app. A notification has a button for that, and so this waits.
  func offerInversion(of app: AppID, after text: String, advice: String, on bus: Connection) {
    let command = ["command": "duskctl invert --app \(app)"]
    Log.warning(text + " " + translated("Or flip it by inverting its colours: {command}", command))
    guard has(.notify) else { return }
    var (id, isAccepted, isOver) = (Value?.none, false, false)
    let subscriptions = (["ActionInvoked", "NotificationClosed"] as [MemberName]).map { signal in
      bus.subscribe(Self.server, signal) { _, values in
        guard values.first == id else { return }
        isAccepted = isAccepted || values.last == .string("invert")
        isOver = true
      }
    }
    let followsAnother = bus.endOffer()
    let turn = NameOwner(of: Connection.offerName, on: bus) {
      isOver = isOver || $0 != bus.uniqueName
    }
    // Plasma refuses the same notification twice in a second, and GNOME does not show one that
    // was waiting behind the one that is closed.
    if followsAnother, bus.loop.run(atMost: .milliseconds(1500), until: { isOver }) { return }
    let name = InstalledApps(.current).name(of: app, in: Environment.current.languages) ?? "\(app)"
    id = notify(
      translated("Invert this app's colours instead?"), "\(name): \(advice)",
      actions: ["invert", Inversion.label], on: bus)
    guard let id else { return }
    withExtendedLifetime((subscriptions, turn)) {
      _ = bus.loop.run(atMost: .seconds(120)) { isOver }
    }
    _ = try? bus.wait(Self.server, "CloseNotification", [id], timeout: .seconds(5))
    guard isAccepted else { return }
    _ = try? notifyingOfErrors { try bus.ask(.invert(app, nil), timeout: .seconds(15)) }
  }

  /// Returns its id.
  @discardableResult
  private func notify(
    _ title: String, _ text: String, actions: [String] = [], on bus: Connection? = nil
  ) -> Value? {
    guard has(.notify) else { return nil }
    let body = text.printable.escaping(["&": "&amp;", "<": "&lt;", ">": "&gt;"])
    let arguments: [Value] = [
      .string(translated("Light and Dark")), .uint32(0), .string("local.duskd.Settings"),
      .string(title),
      .string(body), .strings(actions), .variants([("transient", .bool(true))]), .int32(-1),
    ]
    return try? (bus ?? .sessionBus()).wait(Self.server, "Notify", arguments, timeout: .seconds(5))
      .first
  }
}

extension Connection {
  fileprivate static let offerName: BusName = "local.duskd.Offer"

  /// An offer stands for as long as its maker has that name, so that they do not pile up.
  /// Returns whether one stood.
  @discardableResult
  func endOffer() -> Bool { takeOver(Self.offerName) }
}
