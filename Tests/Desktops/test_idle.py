"""With every feature on and nothing happening, none of duskd's processes wakes."""

import time

from desktop import on_desktops, until

EVERYTHING = """
[schedule]
{schedule}
dark-on-battery = true
wait-for-idle = 5
[desktop]
sync = true
dark-wallpaper = /io/night.png
[terminals]
follow = true
[hooks]
darkman = true
[link picture]
path = ~/.cache/picture.png
light = /io/day.png
dark = /io/night.png
"""
SCHEDULES = {
    "gnome": "mode = night-light",
    "plasma": "mode = night-light",
    "sway": "mode = sun\nlatitude = 52.5\nlongitude = 13.4",
}
OURS = "/usr/bin/duskd|/usr/bin/duskd __front .*|/usr/bin/duskctl tray"
HOOK = ".config/duskd/hooks.d/note"


@on_desktops()
class Idle:
    def sleeps_for(self, seconds):
        before = self.desktop.wakeups(OURS)
        for _ in range(seconds):
            time.sleep(1)
            if self.desktop.wakeups(OURS) != before:
                return False
        return True

    def test_nothing_wakes_with_every_feature_on(self):
        desktop = self.desktop
        self.addCleanup(desktop.run, "rm", HOOK)
        desktop.write(HOOK, '#!/bin/sh\necho "$1" >/io/hooked\n')
        desktop.run("chmod", "+x", HOOK)
        self.addCleanup(desktop.configure, "")
        desktop.configure(EVERYTHING.format(schedule=SCHEDULES[desktop.kind]))
        self.addCleanup(desktop.run, "systemctl", "--user", "stop", "duskd-tray")
        desktop.run("systemctl", "--user", "start", "duskd-tray")
        self.pin("org.gnome.Calculator", "dark")
        with desktop.app("sh", "-c", "foot & exec gnome-calculator"):
            until("both apps", lambda: desktop.duskctl("apps", "--json").count('"reach":"live"') == 2)
            for scheme in ("dark", "light"):
                desktop.duskctl("set", scheme)
                until("the hook", lambda: desktop.run("cat", "/io/hooked", check=False) == scheme)  # noqa: B023
            desktop.duskctl("set", "follow")
            self.assertIn("(source: schedule)", desktop.duskctl("status"))
            self.assertEqual(len(desktop.run("pgrep", "-xf", OURS).split()), 3)
            # After an app has opened, the portal itself checks on it a few times, through the front.
            until("15 s without a wakeup", lambda: self.sleeps_for(15), seconds=120)
