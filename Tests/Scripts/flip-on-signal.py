"""Flips the desktop's colour scheme at each SIGUSR1."""

import signal

signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])

from gi.repository import Gio  # noqa: E402

settings = Gio.Settings.new("org.gnome.desktop.interface")
is_dark = settings.get_string("color-scheme") == "prefer-dark"
print("ready", flush=True)
while signal.sigwait([signal.SIGUSR1]):
    is_dark = not is_dark
    settings.set_string("color-scheme", "prefer-dark" if is_dark else "prefer-light")
