"""Prints the compositor's CPU time for a frame of a window that fills the screen, inverted and not."""

import time
from statistics import median

from desktop import Desktop
from judging import settled_screen

ROUNDS, FRAMES = 5, 40


def milliseconds_used(desktop):
    script = "cat /proc/$(pgrep -x 'gnome-shell|kwin_x11')/task/*/schedstat"
    return sum(int(line.split()[0]) for line in desktop.run("sh", "-c", script).splitlines()) / 1e6


def frame_time(desktop, scheme):
    desktop.duskctl("set", scheme, "--app", "tk-app.py")
    return time_flicker(desktop, scheme)


def time_flicker(desktop, scheme):
    desktop.expect(scheme)
    settled_screen(desktop)
    before = milliseconds_used(desktop)
    desktop.x("key", "F4")
    time.sleep(3)
    return (milliseconds_used(desktop) - before) / FRAMES


def frame_time_of_kwins_own(desktop):
    """With its stock effect, which is one pass over the window and nothing else."""
    call = ["busctl", "--user", "call"]
    desktop.run(*call, "org.kde.KWin", "/Effects", "org.kde.kwin.Effects", "loadEffect", "s", "invert")
    desktop.duskctl("set", "light", "--app", "tk-app.py")
    desktop.run(*call, "org.kde.kglobalaccel", "/component/kwin", "org.kde.kglobalaccel.Component", "invokeShortcut", "s", "InvertWindow")
    used = time_flicker(desktop, "dark")
    desktop.run(*call, "org.kde.KWin", "/Effects", "org.kde.kwin.Effects", "unloadEffect", "s", "invert")
    return used


for kind in ("gnome", "plasma-x11"):
    desktop = Desktop(kind, suite="wide")
    try:
        desktop.start_inverting()
        desktop.duskctl("invert", "dark", "--app", "tk-app.py")
        with desktop.app("python3", "/io/tk-app.py"):
            desktop.expect("light")
            settled_screen(desktop)
            desktop.x("key", "F11")
            rounds = [
                [frame_time(desktop, "dark"), frame_time(desktop, "light")]
                + ([frame_time_of_kwins_own(desktop)] if desktop.kind == "plasma" else [])
                for _ in range(ROUNDS)
            ]
        inverted, *others = map(median, zip(*rounds, strict=True))
        for name, other in zip(("as it is", "with KWin's own effect"), others, strict=False):
            print(f"| A frame on {kind}, inverted / {name} | {inverted:.0f} ms | {other:.0f} ms | {inverted / other:.2f} |")
    finally:
        desktop.stop()
