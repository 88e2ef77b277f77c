#!/usr/bin/python3
"""A libadwaita window whose three-way picker is bound to the app's override."""

import gi

gi.require_version("Adw", "1")
gi.require_version("Gtk", "4.0")
from gi.repository import Adw, Gio, GLib, Gtk  # noqa: E402

APP_ID = "org.example.Editor"
NAME = "local.duskd.Appearance1"
PATH = "/local/duskd/Appearance1"
MODES = {"follow": "Follow System", "dark": "Dark", "light": "Light"}


def bind_appearance(bus: Gio.DBusConnection) -> Gio.SimpleAction:
    """Returns an action whose state is the stored mode, and keeps the whole app in step."""
    mode = Gio.SimpleAction.new_stateful("mode", GLib.VariantType("s"), GLib.Variant("s", "follow"))

    def apply(_bus: Gio.DBusConnection, result: Gio.AsyncResult) -> None:
        state = bus.call_finish(result)[0]
        mode.set_state(GLib.Variant("s", state["AppOverride"]))
        is_dark = state["EffectiveScheme"] == "dark"
        scheme = Adw.ColorScheme.FORCE_DARK if is_dark else Adw.ColorScheme.FORCE_LIGHT
        Adw.StyleManager.get_default().set_color_scheme(scheme)

    def refresh(*_signal: object) -> None:
        bus.call(NAME, PATH, NAME, "GetAppState", GLib.Variant("(s)", [APP_ID]), None, 0, -1, None, apply)

    def store(_action: Gio.SimpleAction, value: GLib.Variant) -> None:
        arguments = GLib.Variant("(ss)", [APP_ID, value.get_string()])
        bus.call(NAME, PATH, NAME, "SetAppOverride", arguments, None, 0, -1, None, refresh)

    mode.connect("change-state", store)
    flags = Gio.DBusSignalFlags.MATCH_ARG0_PATH
    bus.signal_subscribe(NAME, NAME, "Changed", PATH, "/" + APP_ID, flags, refresh)
    refresh()
    return mode


def activate(app: Adw.Application) -> None:
    app.add_action(bind_appearance(app.get_dbus_connection()))
    window = Gtk.ApplicationWindow(application=app, title="Editor", default_height=300)
    picker = Gtk.Box(css_classes=["linked"], homogeneous=True)
    for mode, title in MODES.items():
        target = GLib.Variant("s", mode)
        picker.append(Gtk.ToggleButton(label=title, action_name="app.mode", action_target=target))
    content = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=12)
    content.append(picker)
    content.append(Gtk.Label(label="The dialog changes too, and keeps its text."))
    window.set_child(content)
    window.present()

    note = Gtk.Entry(placeholder_text="Type, then switch", valign=Gtk.Align.CENTER)
    note.connect("activate", lambda entry: print(entry.get_text(), flush=True))
    Gtk.Window(title="Note", transient_for=window, child=note, default_height=120).present()


application = Adw.Application(application_id=APP_ID)
application.connect("activate", activate)
application.run()
