"""gtk-app.py 3|4 [own]: a plain GTK app. With "own", it asks for the dark theme itself."""

import sys

import gi

gi.require_version("Gtk", f"{sys.argv[1]}.0")
from gi.repository import GLib, Gtk  # noqa: E402

if "own" in sys.argv:
    Gtk.Settings.get_default().props.gtk_application_prefer_dark_theme = True
grid = Gtk.Grid(row_spacing=12, column_spacing=12, halign="center", valign="center", visible=True)
for column, state in enumerate(["Enabled", "Disabled"]):
    for row, kind in enumerate([Gtk.Label, Gtk.Button, Gtk.CheckButton]):
        grid.attach(kind(label=state, sensitive=column == 0, visible=True), column, row, 1, 1)
Gtk.Window(child=grid, default_width=600, default_height=400).present()
GLib.MainLoop().run()
