"""What the user chooses stands as it would under the desktop's own switch.

DUSK_SEQUENCES is the number of seeded sequences, and DUSK_STEPS their length.
"""

import json
import os
import random
import unittest
from collections import Counter

from desktop import DAY, NIGHT, Desktop, until
from own_settings import ICONS, PICTURES, YARU, Cinnamon, Gnome, Plasma, Xfce

SEEDS = range(1, 1 + int(os.environ.get("DUSK_SEQUENCES", "1")))
STEPS = int(os.environ.get("DUSK_STEPS", "10"))
# The delays between flips, from a held key's to a quick finger's.
DELAYS = (0.03, 0.05, 0.15)
NIGHT_WALLPAPER = "[desktop]\ndark-wallpaper = /io/night.png\n"


def sequence(seed, settings):
    """Each kind of change comes once in five, and flips between most."""
    generator = random.Random(seed)
    choices = {
        "accent": YARU[1:],
        "pick_theme": settings.THEMES,
        "pick_icons": ICONS,
        "wallpaper": PICTURES,
        "slideshow": [True, True, False],
    }
    kinds = generator.sample(sorted(choices), 5)
    for step in range(STEPS // 2):
        yield "flips", (generator.choice([1, 1, 3, 6, 7]), generator.choice(DELAYS))
        yield kinds[step % 5], generator.choice(choices[kinds[step % 5]])


@unittest.skipIf(os.environ.get("SUITE") == "sid", "the themes are in the wide root")
class OwnSwitch:
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.desktop = Desktop(cls.kind, f"own-{cls.kind}-{os.getpid()}", suite="wide")
        cls.addClassCleanup(cls.desktop.rig, "stop")
        cls.desktop.start()
        cls.desktop.run(
            "sh", "-c", "mkdir /io/slides; for n in 1 2; do cp /io/day.png /io/slides/$n.png; done"
        )
        cls.desktop.duskctl("enable")
        cls.desktop.log_in_again()

    def shell(self, script):
        return self.desktop.run("bash", "-ec", script)

    def begin(self, configuration="", is_driven=True):
        self.desktop.duskctl("reset")
        self.desktop.configure("[desktop]\nsync = false\n")
        self.desktop.forget()
        self.settings = self.Settings()
        self.shell(self.settings.begin())
        self.chosen()
        if is_driven:
            self.desktop.configure(configuration)
        self.desktop.forget("ledgers")

    def chosen(self):
        """Once it has stopped changing, since the desktops copy and save a moment later."""
        self.desktop.wait_for_rest()
        seen = []
        until(
            "the settings to rest",
            lambda: seen.append(self.shell(self.Settings.SHOW)) or seen[-4:] == 4 * seen[-1:],
        )
        return seen[-1].splitlines()

    def flip_own_switch(self, count=1, _delay=0):
        for _ in range(2 - count % 2):
            self.settings.is_dark ^= True
            self.shell(self.settings.switch())

    def toggle(self, count=1, delay=0):
        self.shell(f"for n in $(seq {count}); do duskctl toggle & sleep {delay}; done; wait")
        self.settings.is_dark ^= count % 2 == 1

    def play(self, seed, flip):
        """Returns what stands by night and by day."""
        for kind, choice in sequence(seed, self.settings):
            if kind == "flips":
                flip(*choice)
            else:
                self.shell(getattr(self.settings, kind)(choice))
        sides = {}
        for _ in range(2):
            sides[self.settings.is_dark] = self.chosen()
            flip()
        return sides

    def test_flips_and_changes_end_as_under_its_own_switch(self):
        for seed in SEEDS:
            with self.subTest(seed=seed, steps=list(sequence(seed, self.Settings))):
                self.begin(is_driven=False)
                expected = self.play(seed, self.flip_own_switch)
                self.begin()
                self.assertEqual(self.play(seed, self.toggle), expected)
                self.desktop.configure("[desktop]\nsync = false\n")
                self.desktop.forget()
                self.assertEqual(self.chosen(), expected[False])

    def expect_wallpaper(self, colour):
        until("the wallpaper", lambda: self.desktop.screen().getpixel((1275, 600)) == colour)


class WithOneWallpaper(OwnSwitch):
    def test_a_wallpaper_that_is_picked_at_night_is_the_nights(self):
        self.begin("[desktop]\ndark-wallpaper = /io/slides/1.png\n")
        day = self.chosen()
        self.toggle()
        self.shell(self.settings.wallpaper("/io/night.png"))
        self.expect_wallpaper(NIGHT)
        self.toggle()
        self.expect_wallpaper(DAY)
        self.assertEqual(self.chosen(), day)
        self.toggle()
        self.expect_wallpaper(NIGHT)


class OwnSwitch_gnome(OwnSwitch, unittest.TestCase):
    kind, Settings = "gnome", Gnome


class OwnSwitch_x11_xfce(WithOneWallpaper, unittest.TestCase):
    kind, Settings = "xfce", Xfce

    def test_dark_in_xapps_key_stays_dark_under_its_portal(self):
        self.begin()
        choice = ".config/xdg-desktop-portal/portals.conf"
        self.desktop.write(choice, "[preferred]\ndefault=xapp;gtk;\n")
        self.addCleanup(self.shell, f"rm {choice}; gsettings reset org.x.apps.portal color-scheme")
        self.shell("gsettings set org.x.apps.portal color-scheme prefer-dark")
        self.desktop.forget("ledgers")
        self.assertEqual(json.loads(self.desktop.duskctl("get", "--json"))["SystemScheme"], "dark")

    def test_flips_that_its_copier_gets_late_lose_nothing(self):
        self.begin()
        day = self.chosen()
        copier = self.shell("pgrep -x xfsettingsd")
        self.toggle(7, 0.05)
        self.chosen()
        self.shell(f"kill -STOP {copier}")
        try:
            self.toggle()
            self.toggle()
        finally:
            self.shell(f"kill -CONT {copier}")
        self.chosen()
        self.toggle()
        self.assertEqual((self.chosen(), self.desktop.duskctl("get")), (day, "light"))


class OwnSwitch_x11_cinnamon(WithOneWallpaper, unittest.TestCase):
    kind, Settings = "cinnamon", Cinnamon

    def test_its_slideshow_runs_again_though_it_is_slow_to_start(self):
        self.begin(NIGHT_WALLPAPER)
        self.shell(self.settings.slideshow(True))
        day = self.chosen()
        service = ".local/share/dbus-1/services/org.Cinnamon.Slideshow.service"
        self.desktop.write(
            service,
            "[D-BUS Service]\nName=org.Cinnamon.Slideshow\nExec=/bin/sh -c 'sleep 2; exec cinnamon-slideshow'\n",
        )
        self.addCleanup(self.shell, f"rm {service}")
        self.shell("busctl --user call org.freedesktop.DBus / org.freedesktop.DBus ReloadConfig")

        def expect_slideshow():
            until("the player", lambda: "PID=" in self.shell("busctl --user status org.Cinnamon.Slideshow || true"))
            self.assertEqual(self.chosen(), day)

        for _ in range(4):
            self.toggle()
            self.desktop.wait_for_rest()
        expect_slideshow()
        self.toggle(5, 0.05)
        self.expect_wallpaper(NIGHT)
        self.toggle()
        expect_slideshow()

    def test_a_light_theme_that_is_picked_at_night_shows_and_is_the_days(self):
        self.begin()
        self.toggle()
        with self.desktop.app("mousepad", as_child=True):
            self.desktop.expect("dark")
            self.shell(self.settings.set("gtk-theme", "Arc"))
            self.desktop.expect("light")
        self.assertEqual(self.chosen()[:2], ["'default'", "'Arc'"])
        self.toggle()
        self.assertEqual(self.chosen()[:2], ["'prefer-dark'", "'Arc-Dark'"])


class OwnSwitch_plasma(WithOneWallpaper, unittest.TestCase):
    kind, Settings = "plasma", Plasma

    def test_a_pinned_app_has_the_accent(self):
        desktop = self.desktop
        self.begin()

        def primaries():
            """Those of red and green that show. GTK does not draw a selection again for a new colour."""
            desktop.x("key", "ctrl+Home", "ctrl+a")
            pixels = Counter(desktop.screen().crop((40, 80, 1240, 720)).getdata())
            counts = Counter()
            for (red, green, blue), count in pixels.items():
                counts["red"] += count * (red > 50 + green and abs(green - blue) < 8)
                counts["green"] += count * (green > 50 + red and abs(red - blue) < 8)
            return [name for name, count in counts.items() if count > 100]

        for app, command in (
            ("org.kde.kate", "kate -n /etc/os-release"),
            ("org.xfce.mousepad", "mousepad /etc/os-release"),
        ):
            desktop.duskctl("set", "dark", "--app", app)
            with desktop.app(*command.split()):
                desktop.expect("dark")
                for accent, colour in ((YARU[2], "green"), (YARU[3], "red")):
                    self.shell(self.settings.accent(accent))
                    until(f"a {colour} accent", lambda: primaries() == [colour])  # noqa: B023
                desktop.screenshot(f"accent-{app}")
                self.assertGreater(desktop.shares()["dark"], desktop.shares()["light"])

    def test_a_wallpaper_of_any_name_shows(self):
        for name in ("Mum's garden.png", "Night sky #2.png", "50% ä.png"):
            self.desktop.run("cp", "/io/night.png", f"/io/{name}")
            self.begin(f'[desktop]\ndark-wallpaper = "/io/{name}"\n')
            self.assertEqual(self.desktop.rig("run", "duskctl", "set", "dark").stderr, "")
            self.expect_wallpaper(NIGHT)
            self.desktop.duskctl("set", "follow")
            self.expect_wallpaper(DAY)

    def test_what_others_write_during_switches_is_kept(self):
        self.begin()
        write = "for n in $(seq 300); do kwriteconfig6 --group Others --key key$n yes; done"
        self.shell(f"({write}) & while kill -0 $!; do duskctl toggle; done")
        self.assertEqual(self.shell("grep -c '^key.*=yes' .config/kdeglobals"), "300")

    def test_the_stock_wallpaper_outlasts_a_login_under_the_dark_global_theme(self):
        desktop = self.desktop
        # From 6.5, duskd moves the global theme's name.
        entry = ".local/share/wayland-sessions/plasma.desktop"
        desktop.write(entry, "[Desktop Entry]\nX-KDE-PluginInfo-Version=6.5.0\n")
        self.addCleanup(desktop.run, "rm", entry)
        self.begin()
        desktop.log_out()
        applets = "/home/tester/.config/plasma-org.kde.plasma.desktop-appletsrc"
        desktop.rig("root", "sed", "-i", "/^Image=/d", applets)
        desktop.rig("relogin")

        def picture():
            """None until the shell has drawn one, and has faded it in."""
            points = [(x, 500) for x in (100, 640, 1200)]
            first = list(map(desktop.screen().getpixel, points))
            self.chosen()
            is_steady = first == list(map(desktop.screen().getpixel, points))
            return first if is_steady and min(map(sum, first)) > 60 else None

        stock = until("a picture", picture)
        desktop.duskctl("set", "dark")
        self.assertIn("breezedark", self.shell("kreadconfig6 --group KDE --key LookAndFeelPackage"))
        desktop.rig("relogin")
        until("the same picture", lambda: picture() == stock)
        desktop.duskctl("set", "follow")
        self.chosen()
        self.assertNotIn("\nImage=", desktop.run("cat", applets))
