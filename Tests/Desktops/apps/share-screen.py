"""share-screen.py [idle]: shares the screen, and then creates /io/share; or only opens a session."""

import sys
from pathlib import Path

from gi.repository import Gio, GLib

NAME, PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
bus = Gio.bus_get_sync(Gio.BusType.SESSION)
responses = []


def request(method, signature, *arguments):
    variant = GLib.Variant(signature, arguments)
    bus.call_sync(NAME, PATH, "org.freedesktop.portal.ScreenCast", method, variant, None, 0, -1)
    while not responses:
        GLib.MainContext.default().iteration(True)
    status, results = responses.pop()
    assert status == 0, f"{method} gave {status}"
    return results


bus.signal_subscribe(
    NAME, "org.freedesktop.portal.Request", "Response", None, None, 0, lambda *got: responses.append(got[-1])
)
session = request("CreateSession", "(a{sv})", {"session_handle_token": GLib.Variant("s", "a")})[
    "session_handle"
]
if "idle" not in sys.argv:
    request("SelectSources", "(oa{sv})", session, {"types": GLib.Variant("u", 1)})
    request("Start", "(osa{sv})", session, "", {})
    Path("/io/share").touch()
GLib.MainLoop().run()
