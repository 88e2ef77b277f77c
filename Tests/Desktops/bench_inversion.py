"""Prints the compositor's CPU time for a frame of a window that fills the screen, inverted and not."""

import time
from statistics import median

from desktop import Desktop
from judging import settled_screen

ROUNDS, FRAMES = 7, 40


def milliseconds_used(desktop):
    script = "cat /proc/$(pgrep -x 'gnome-shell|kwin_x11')/task/*/schedstat"
    return sum(int(line.split()[0]) for line in desktop.run("sh", "-c", script).splitlines()) / 1e6


def frame_time(desktop, scheme):
    desktop.duskctl("set", scheme, "--app", "tk-app.py")
    desktop.expect(scheme)
    settled_screen(desktop)
    before = milliseconds_used(desktop)
    desktop.x("key", "F4")
    time.sleep(3)
    return (milliseconds_used(desktop) - before) / FRAMES


for kind in ("gnome", "plasma-x11"):
    desktop = Desktop(kind, suite="wide")
    try:
        desktop.start_inverting()
        desktop.duskctl("invert", "dark", "--app", "tk-app.py")
        with desktop.app("python3", "/io/tk-app.py"):
            desktop.expect("light")
            settled_screen(desktop)
            desktop.x("key", "F11")
            rounds = [[frame_time(desktop, scheme) for scheme in ("dark", "light")] for _ in range(ROUNDS)]
        inverted, plain = map(median, zip(*rounds, strict=True))
        print(f"{kind}: inverted {inverted:.1f} ms, plain {plain:.1f} ms, ratio {inverted / plain:.2f}")
    finally:
        desktop.stop()
