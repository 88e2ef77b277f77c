import CAdwaita
import DuskCore
import DuskSetup
import Linux

/// What opens above the window.
struct Dialogs {
  let window: Object

  func tell(_ heading: String, _ text: String) {
    gtk_window_present(message(heading, text.asSentence, closing: translated("_Close")).typed())
  }

  func askToResetEverything(then reset: @escaping () -> Void) {
    let text = translated(
      "Your choices for the style and for each app are removed. The other settings stay in duskd.conf as comments."
    )
    let dialog = message(translated("Reset Everything?"), text, closing: translated("_Cancel"))
    adw_message_dialog_add_response(dialog.typed(), "reset", translated("_Reset"))
    adw_message_dialog_set_response_appearance(dialog.typed(), "reset", ADW_RESPONSE_DESTRUCTIVE)
    dialog.on("response::reset", reset)
    gtk_window_present(dialog.typed())
  }

  func help() {
    let paragraphs = [
      translated("For dark at sunset, choose Sunset to Sunrise under Style."),
      translated(
        "To keep one app light or dark, find it under Apps, or press a key while you are in it. Set-Up shows which."
      ),
      translated(
        "If an app has no dark mode, click Invert beside it, and again to undo that. It needs GNOME or Plasma."
      ),
      translated("To undo it all, click Turn Off under Set-Up."),
    ]
    tell(translated("Help"), paragraphs.joined(separator: "\n\n"))
  }

  func about() {
    let about = Object(adw_about_window_new())
    about[text: "application-name"] = Page.windowTitle
    about[text: "application-icon"] = SettingsWindow.appID.description
    about[text: "developer-name"] = "duskd"
    about[text: "version"] = duskVersion
    gtk_window_set_transient_for(about.typed(), window.typed())
    gtk_window_present(about.typed())
  }

  private func message(_ heading: String, _ text: String, closing: String) -> Object {
    let dialog = Object(adw_message_dialog_new(window.typed(), heading, text))
    adw_message_dialog_add_response(dialog.typed(), "close", closing)
    return dialog
  }
}
