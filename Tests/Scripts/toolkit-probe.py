"""toolkit-probe.py gtk3|qt5|qt6 [SETTING VALUE]: prints how many microseconds the toolkit took to start, and its thread count.

Then it prints "dark" or "light" for a window's colours, at once and whenever that changes.
With PROBE_SHUTS_LIBDBUS_DOWN set, it calls dbus_shutdown first, as some libraries do.
"""

import ctypes
import importlib
import os
import sys
import time

shown = None


def show(is_dark):
    global shown
    if is_dark != shown:
        print("dark" if is_dark else "light", flush=True)
    shown = is_dark
    return True


def started():
    print(round((time.monotonic() - start) * 1e6), len(os.listdir("/proc/self/task")), flush=True)


def shut_libdbus_down():
    """Before the window, for which Qt makes a connection of its own."""
    if os.environ.get("PROBE_SHUTS_LIBDBUS_DOWN"):
        ctypes.CDLL("libdbus-1.so.3").dbus_shutdown()


if sys.argv[1] == "gtk3":
    import gi

    gi.require_version("Gtk", "3.0")
    start = time.monotonic()
    from gi.repository import GLib, Gtk

    if sys.argv[2:]:
        Gtk.Settings.get_default().set_property(sys.argv[2], {"true": True}.get(sys.argv[3], sys.argv[3]))
    shut_libdbus_down()
    window = Gtk.Window()
    window.show()
    started()

    def look():
        return show(window.get_style_context().get_color(0).red > 0.5)

    look()
    GLib.timeout_add(10, look)
    Gtk.main()
else:
    core, widgets = (
        importlib.import_module(f"PyQt{sys.argv[1][2]}.{name}") for name in ("QtCore", "QtWidgets")
    )
    start = time.monotonic()
    app = widgets.QApplication(["probe"])
    shut_libdbus_down()
    window = widgets.QWidget()
    window.show()
    started()

    def look():
        show(window.palette().window().color().lightness() < 128)

    look()
    timer = core.QTimer(timeout=look)
    timer.start(10)
    app.exec()
