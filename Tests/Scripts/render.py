"""render.py gtk3|qt5|qt6: renders a label with no window, and then shows one. It prints the text's colour for each."""

import importlib
import sys


def report(is_white):
    print("white" if is_white else "black", flush=True)


if sys.argv[1] == "gtk3":
    import gi

    gi.require_version("Gtk", "3.0")
    from gi.repository import Gtk

    for window in (Gtk.OffscreenWindow(), Gtk.Window()):
        label = Gtk.Label(label="Text")
        window.add(label)
        window.show_all()
        while Gtk.events_pending():
            Gtk.main_iteration()
        report(label.get_style_context().get_color(0).red > 0.5)
else:
    widgets = importlib.import_module(f"PyQt{sys.argv[1][2]}.QtWidgets")
    app = widgets.QApplication(["render"])
    label = widgets.QLabel("Text")
    for step in (label.grab, label.show):
        step()
        app.processEvents()
        report(label.palette().windowText().color().lightness() > 128)
