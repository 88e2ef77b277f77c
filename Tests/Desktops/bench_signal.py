"""Prints how soon an app on GNOME hears of its override, and of GNOME's own switch without duskd."""

from statistics import median

from desktop import Desktop

desktop = Desktop("gnome")
times = {"duskd": [], "gnome": []}
try:
    desktop.start()
    for way in 2 * ["duskd", "gnome"]:
        desktop.duskctl("enable" if way == "duskd" else "disable")
        if way == "gnome":
            desktop.run("systemctl", "--user", "stop", "duskd")
        times[way] += map(int, desktop.run("python3", "/io/time-signal.py", way).split())
finally:
    desktop.rig("stop")
ours, theirs = map(median, times.values())
print(f"| An app's signal / GNOME's own switch | {ours:.0f} µs | {theirs:.0f} µs | {ours / theirs:.2f} |")
