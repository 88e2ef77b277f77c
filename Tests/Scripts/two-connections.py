"""two-connections.py ID: reads the scheme on one connection, registers ID on another, and prints what each gets."""

import os
import sys

from gi.repository import Gio, GLib

NAME, PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
SETTINGS = "org.freedesktop.portal.Settings"
FLAGS = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
first, second = (
    Gio.DBusConnection.new_for_address_sync(os.environ["DBUS_SESSION_BUS_ADDRESS"], FLAGS) for _ in range(2)
)


def read(bus):
    key = GLib.Variant("(ss)", ("org.freedesktop.appearance", "color-scheme"))
    return bus.call_sync(NAME, PATH, SETTINGS, "Read", key, None, 0, -1)[0]


first.signal_subscribe(
    NAME, SETTINGS, "SettingChanged", PATH, None, 0, lambda *s: print("first", s[5][2], flush=True)
)
print("first", read(first), flush=True)
# An older portal refuses this, after the front has seen it.
second.call(
    NAME,
    PATH,
    "org.freedesktop.host.portal.Registry",
    "Register",
    GLib.Variant("(sa{sv})", (sys.argv[1], {})),
    None,
    0,
    -1,
)
print("second", read(second), flush=True)
GLib.MainLoop().run()
