"""Has the portal open a link, and stays on the bus, or the request would be dropped."""

from gi.repository import Gio, GLib

NAME, PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
bus = Gio.bus_get_sync(Gio.BusType.SESSION)
arguments = GLib.Variant("(ssa{sv})", ("", "http://localhost/", {}))
bus.call_sync(NAME, PATH, "org.freedesktop.portal.OpenURI", "OpenURI", arguments, None, 0, -1)
GLib.MainLoop().run()
