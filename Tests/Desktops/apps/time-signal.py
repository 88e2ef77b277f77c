"""time-signal.py duskd|key|gnome: a libadwaita app that flips itself, by a call or the key, or flips the desktop.

Prints the microseconds from each flip to the portal's signal.
"""

import os
import subprocess
import sys
import time

import gi

gi.require_version("Adw", "1")
from gi.repository import Adw, Gio, GLib  # noqa: E402

DAEMON = ["local.duskd.Appearance1", "/local/duskd/Appearance1", "local.duskd.Appearance1"]
ROUNDS = 20
OUTER_X = {"DISPLAY": ":9", "PATH": os.environ["PATH"]}

bus = Gio.bus_get_sync(Gio.BusType.SESSION)
settings = Gio.Settings(schema_id="org.gnome.desktop.interface")
heard = []


def signalled(*arguments):
    if arguments[-1].unpack()[:2] == ("org.freedesktop.appearance", "color-scheme"):
        heard.append(time.monotonic())


def ask_shell(script):
    shell = ["org.gnome.Shell", "/org/gnome/Shell", "org.gnome.Shell"]
    return bus.call_sync(*shell, "Eval", GLib.Variant("(s)", (script,)), None, 0, -1)[1]


def run_until(is_done):
    while not is_done():
        GLib.MainContext.default().iteration(True)


def rest():
    """Until the desktop has repainted."""
    rung = []
    GLib.timeout_add(700, rung.append, True)
    run_until(lambda: rung)


def flip(is_dark):
    if sys.argv[1] == "duskd":
        arguments = GLib.Variant("(ss)", (app, "dark" if is_dark else "follow"))
        bus.call(*DAEMON, "SetAppOverride", arguments, None, 0, -1, None, None)
    elif sys.argv[1] == "key":
        # Held down, so that nothing else comes to the shell meanwhile.
        subprocess.Popen("xdotool keydown super+ctrl sleep 0.3 keydown d sleep 0.1 keyup super+ctrl+d".split(), env=OUTER_X)
    else:
        settings.set_string("color-scheme", "prefer-dark" if is_dark else "default")


# Before libadwaita's own, which restyles the app.
bus.signal_subscribe(None, "org.freedesktop.portal.Settings", "SettingChanged", None, None, 0, signalled)
Adw.init()
Adw.Window().present()
if sys.argv[1] == "key":
    note = "globalThis.pressed = imports.gi.GLib.get_monotonic_time() / 1e6"
    ask_shell(f"global.window_manager.connect('filter-keybinding', () => {{ {note}; return false; }})")

if sys.argv[1] == "duskd":
    app = bus.call_sync(*DAEMON, "GetAppID", GLib.Variant("(u)", (os.getpid(),)), None, 0, -1)[0]
for is_dark in ROUNDS // 2 * [True, False]:
    rest()
    heard.clear()
    start = time.monotonic()
    flip(is_dark)
    run_until(lambda: heard and Adw.StyleManager.get_default().get_dark() == is_dark)  # noqa: B023
    if sys.argv[1] == "key":
        start = float(ask_shell("pressed"))
    print(round(1e6 * (heard[0] - start)))
