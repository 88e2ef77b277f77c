"""adwaita-app.py TITLE: a libadwaita app that knows nothing of duskd."""

import sys

import gi

gi.require_version("Adw", "1")
from gi.repository import Adw, GLib  # noqa: E402

Adw.init()
page = Adw.StatusPage(title=sys.argv[1], icon_name="weather-clear-symbolic")
Adw.Window(title=sys.argv[1], content=page, default_width=300, default_height=300).present()
GLib.MainLoop().run()
