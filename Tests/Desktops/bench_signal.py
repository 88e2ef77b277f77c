"""Prints how soon an app on GNOME hears of its override, of the key, and of GNOME's own switch without duskd."""

from statistics import median

from desktop import Desktop

desktop = Desktop("gnome")
times = {"duskd": [], "key": [], "gnome": []}
try:
    desktop.start()
    for way in 2 * list(times):
        desktop.duskctl("disable" if way == "gnome" else "enable")
        if way == "gnome":
            desktop.run("systemctl", "--user", "stop", "duskd")
        times[way] += map(int, desktop.run("python3", "/io/time-signal.py", way).split())
finally:
    desktop.rig("stop")
ours, key, theirs = map(median, times.values())
print(f"| An app's signal / GNOME's own switch | {ours:.0f} µs | {theirs:.0f} µs | {ours / theirs:.2f} |")
print(f"| The key / SetAppOverride | {key:.0f} µs | {ours:.0f} µs | {key / ours:.2f} |")
