"""large-window.py gtk3|gtk4|qt5|qt6 COUNT: a 4K window with that many labels. SIGUSR1 has it drawn again."""

import importlib
import signal
import socket
import sys

toolkit, version, count = sys.argv[1][:-1], sys.argv[1][-1], int(sys.argv[2])
COLUMNS = 40

if toolkit == "gtk":
    import gi

    gi.require_version("Gtk", f"{version}.0")
    from gi.repository import GLib, Gtk

    grid = Gtk.Grid(visible=True, row_homogeneous=True, column_homogeneous=True)
    for index in range(count):
        grid.attach(Gtk.Label(label="Words", visible=True), index % COLUMNS, index // COLUMNS, 1, 1)
    window = Gtk.Window(default_width=3840, default_height=2160, child=grid)
    window.show()

    def redraw():
        if version == "4":
            # It draws only what differs.
            grid.set_margin_top(1 - grid.get_margin_top())
        window.queue_draw()
        return True

    GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGUSR1, redraw)
    print(flush=True)
    GLib.MainLoop().run()
else:
    core, widgets = (importlib.import_module(f"PyQt{version}.{name}") for name in ("QtCore", "QtWidgets"))
    app = widgets.QApplication(["large"])
    window = widgets.QWidget()
    window.resize(3840, 2160)
    width, height = 3840 // COLUMNS, 2160 * COLUMNS / count
    for index in range(count):
        label = widgets.QLabel("Words", window)
        label.setGeometry(index % COLUMNS * width, int(index // COLUMNS * height), width, int(height))
    window.show()
    signals, waker = socket.socketpair()
    waker.setblocking(False)
    signal.set_wakeup_fd(waker.fileno())
    signal.signal(signal.SIGUSR1, lambda *_: None)
    notifier = core.QSocketNotifier(signals.fileno(), core.QSocketNotifier.Type.Read)
    notifier.activated.connect(lambda _: (signals.recv(1), window.update()))
    print(flush=True)
    app.exec()
