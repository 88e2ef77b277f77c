"""Prints the private memory of the daemon and the front, after 20 launches and 60 flips."""

from desktop import Desktop

APPS = {
    "org.gnome.Calculator": "gnome-calculator",
    "org.kde.dolphin": "dolphin",
    "org.xfce.mousepad": "mousepad",
    "org.kde.kate": "kate",
}


def private_kibibytes(desktop):
    rollups = desktop.rig("root", "sh", "-c", "for pid in $(pgrep -x duskd); do cat /proc/$pid/smaps_rollup; done")
    return [int(line.split()[1]) for line in rollups.stdout.splitlines() if line.startswith("Private_Dirty")]


for kind in ("gnome", "plasma"):
    desktop = Desktop(kind)
    try:
        desktop.start()
        desktop.enable_and_log_in()
        for app, program in 5 * list(APPS.items()):
            with desktop.app(program):
                desktop.expect("light")
                for scheme in ("dark", "light"):
                    desktop.duskctl("set", scheme, "--app", app)
                    desktop.expect(scheme)
        for mode in 10 * ["dark", "follow"]:
            desktop.duskctl("set", mode)
        desktop.wait_for_rest()
        daemon, front = private_kibibytes(desktop)
        print(f"| Daemon and front on {kind} | {daemon} KiB | {front} KiB | {(daemon + front) / 1024:.2f} MiB |")
    finally:
        desktop.stop()
