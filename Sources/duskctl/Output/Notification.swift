import DBus
import Linux

extension Command.Option {
  static let notify = Command.Option(
    name: "notify", help: "Show advice and errors as a notification, as for a key")
}

extension Arguments {
  /// Says on standard error why a change may not show and, if asked to, on the desktop too.
  func warn(_ text: String) {
    Log.warning(text)
    notify(text.capitalizingFirst)
  }

  /// An error is printed where all are.
  func notifyingOfErrors(_ body: () throws -> Void) rethrows {
    do { try body() } catch {
      notify("\(error)".capitalizingFirst)
      throw error
    }
  }

  private func notify(_ text: String) {
    guard has(.notify) else { return }
    let server = Endpoint("org.freedesktop.Notifications")
    let body = text.printable.escaping(["&": "&amp;", "<": "&lt;", ">": "&gt;"])
    let arguments: [Value] = [
      .string(translated("Light and Dark")), .uint32(0), .string("local.duskd.Settings"),
      .string(translated("The change may not show")),
      .string(body), .strings([]), .variants([("transient", .bool(true))]), .int32(-1),
    ]
    _ = try? Connection.sessionBus().wait(server, "Notify", arguments, timeout: .seconds(5))
  }
}
