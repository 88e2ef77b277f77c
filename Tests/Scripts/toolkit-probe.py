"""toolkit-probe.py gtk3|gtk4|qt5|qt6 [SETTING VALUE]: prints how many microseconds the toolkit took to start, and its thread count.

Then it prints "dark" or "light" for a window's colours, at once and whenever that changes.
With PROBE_SHUTS_LIBDBUS_DOWN set, it calls dbus_shutdown first, as some libraries do.
With PROBE_COPIES_PREFERENCE set, it sets GTK's preference anew whenever that is announced, as Xournal++ does.
With PROBE_TRIES_VARIANTS set, it answers each new GTK theme by trying both variants, as Firefox does, and prints "tried".
With PROBE_IS_DARK set, a Qt app gives itself a dark palette after its first events, and takes the focus.
With PROBE_MENU_BAR set, a Qt window has a menu bar with a palette of its own, as under Breeze.
With PROBE_STYLE set, the window has a label named `caption` above one named `page`, under that style sheet.
With PROBE_PANELS set, it has three buttons too, between labels named `panel`.
With PROBE_TELLS_DRAWING set, it prints "drawn" whenever GTK 3 or Qt draws the window.
"""

import ctypes
import importlib
import os
import sys
import time

STYLE = os.environ.get("PROBE_STYLE")
PANELS = [("panel", 20), ("button", 30)] * 3 + [("panel", 20)]
LABELS = [("caption", 60), ("page", 240)] + PANELS * ("PROBE_PANELS" in os.environ)
shown = None


def show(is_dark):
    global shown
    if is_dark != shown:
        print("dark" if is_dark else "light", flush=True)
    shown = is_dark
    return True


def started(start):
    print(round((time.monotonic() - start) * 1e6), len(os.listdir("/proc/self/task")), flush=True)


def shut_libdbus_down():
    """Before the window, for which Qt makes a connection of its own."""
    if os.environ.get("PROBE_SHUTS_LIBDBUS_DOWN"):
        ctypes.CDLL("libdbus-1.so.3").dbus_shutdown()


def copy_preference(settings, *_):
    settings.handler_block_by_func(copy_preference)
    settings.reset_property("gtk-application-prefer-dark-theme")
    settings.props.gtk_application_prefer_dark_theme = settings.props.gtk_application_prefer_dark_theme
    settings.handler_unblock_by_func(copy_preference)


def run_gtk(version):
    import gi

    gi.require_version("Gtk", f"{version}.0")
    start = time.monotonic()
    from gi.repository import GLib, Gtk

    Gtk.init(*[None] * (version == "3"))
    if sys.argv[2:]:
        value = {"true": True, "false": False}.get(sys.argv[3], sys.argv[3])
        Gtk.Settings.get_default().set_property(sys.argv[2], value)
    if os.environ.get("PROBE_COPIES_PREFERENCE"):
        Gtk.Settings.get_default().connect("notify::gtk-application-prefer-dark-theme", copy_preference)
        copy_preference(Gtk.Settings.get_default())

    def try_variant(is_dark):
        Gtk.Settings.get_default().props.gtk_application_prefer_dark_theme = is_dark
        print("tried", flush=True) if is_dark else GLib.idle_add(try_variant, True)

    if os.environ.get("PROBE_TRIES_VARIANTS"):
        Gtk.Settings.get_default().connect("notify::gtk-theme-name", lambda *_: GLib.idle_add(try_variant, False))
    shut_libdbus_down()
    window = Gtk.Window()
    if STYLE:
        provider = Gtk.CssProvider()
        provider.load_from_data(STYLE.encode())
        box = Gtk.Box(orientation="vertical", visible=True)
        for name, height in LABELS:
            label = (Gtk.Button if name == "button" else Gtk.Label)(
                label="Words", name=name, width_request=300, height_request=height, visible=True
            )
            label.get_style_context().add_provider(provider, Gtk.STYLE_PROVIDER_PRIORITY_APPLICATION)
            (box.add if version == "3" else box.append)(label)
        window.props.child = box
    window.show()
    if os.environ.get("PROBE_TELLS_DRAWING"):
        window.get_frame_clock().connect("paint", lambda _: print("drawn", flush=True))
    started(start)

    def look():
        return show(window.get_style_context().get_color(*[0] * (version == "3")).red > 0.5)

    look()
    GLib.timeout_add(10, look)
    GLib.MainLoop().run()


def run_qt(version):
    core, widgets = (importlib.import_module(f"PyQt{version}.{name}") for name in ("QtCore", "QtWidgets"))
    start = time.monotonic()
    app = widgets.QApplication(["probe"])
    if os.environ.get("PROBE_IS_DARK"):
        app.processEvents()
        palette = app.palette()
        palette.setColor(palette.ColorRole.Window, palette.windowText().color())
        app.setPalette(palette)
    shut_libdbus_down()
    window = widgets.QWidget()
    if os.environ.get("PROBE_TELLS_DRAWING"):
        window.paintEvent = lambda _: print("drawn", flush=True)
    if STYLE:
        layout = widgets.QVBoxLayout(window)
        layout.setSpacing(0)
        for name, height in LABELS:
            kind = widgets.QPushButton if name == "button" else widgets.QLabel
            label = kind("Words", objectName=name, styleSheet=STYLE)
            label.setMinimumSize(300, height)
            layout.addWidget(label)
        if os.environ.get("PROBE_MENU_BAR"):
            bar = widgets.QMenuBar()
            bar.addMenu("File")
            palette = bar.palette()
            palette.setColor(palette.ColorRole.WindowText, palette.windowText().color())
            bar.setPalette(palette)
            layout.setMenuBar(bar)
    window.show()
    if os.environ.get("PROBE_IS_DARK"):
        window.activateWindow()
        while not window.isActiveWindow():
            app.processEvents(core.QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    started(start)

    def look():
        show(window.palette().window().color().lightness() < 128)

    look()
    timer = core.QTimer(timeout=look)
    timer.start(10)
    app.exec()


(run_gtk if sys.argv[1].startswith("gtk") else run_qt)(sys.argv[1][-1])
