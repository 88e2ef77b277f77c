"""Has the portal ask for a file to save, and writes the answer to /io/chosen."""

from pathlib import Path

from gi.repository import Gio, GLib

NAME, PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
bus = Gio.bus_get_sync(Gio.BusType.SESSION)


def respond(_bus, _sender, _path, _interface, _member, arguments):
    Path("/io/chosen").write_text(arguments[1]["uris"][0])


bus.signal_subscribe(NAME, "org.freedesktop.portal.Request", "Response", None, None, 0, respond)
options = {"current_name": GLib.Variant("s", "picked.txt")}
arguments = GLib.Variant("(ssa{sv})", ("", "Choose", options))
bus.call_sync(NAME, PATH, "org.freedesktop.portal.FileChooser", "SaveFile", arguments, None, 0, -1)
GLib.MainLoop().run()
