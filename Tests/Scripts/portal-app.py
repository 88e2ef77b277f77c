"""portal-app.py [METHOD]: an app that knows nothing of duskd. It prints each color-scheme that it is told.

It first reads with METHOD, if one is named. SIGUSR1 makes it read again.
"""

import signal
import sys

from gi.repository import Gio, GLib

NAME, PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
SETTINGS = "org.freedesktop.portal.Settings"
KEY = ("org.freedesktop.appearance", "color-scheme")
bus = Gio.bus_get_sync(Gio.BusType.SESSION)


def read(method):
    arguments = GLib.Variant("(as)", ([],)) if method == "ReadAll" else GLib.Variant("(ss)", KEY)
    (value,) = bus.call_sync(NAME, PATH, SETTINGS, method, arguments, None, 0, -1).unpack()
    print("read", value[KEY[0]][KEY[1]] if method == "ReadAll" else value, flush=True)
    return True


def changed(_bus, _sender, _path, _interface, _member, arguments):
    if arguments.unpack()[:2] == KEY:
        print(arguments[2], flush=True)


bus.signal_subscribe(NAME, SETTINGS, "SettingChanged", PATH, None, 0, changed)
GLib.unix_signal_add(0, signal.SIGUSR1, read, "Read")
if sys.argv[1:]:
    read(sys.argv[1])
else:
    bus.call_sync("org.freedesktop.DBus", "/", "org.freedesktop.DBus", "GetId", None, None, 0, -1)
    print("listening", flush=True)
GLib.MainLoop().run()
