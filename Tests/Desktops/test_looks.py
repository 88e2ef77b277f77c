"""A switch moves the whole look, and the user's own always comes back."""

import json
import os
import random
import unittest

from desktop import DAY, INTERFACE, NIGHT, on_desktops, until

ADWAITA = '@import url("resource:///org/gtk/libgtk/theme/Adwaita/gtk-contained{}.css");'
WHOLE_LOOK = "[desktop]\ndark-wallpaper = /io/night.png\ndark-cursor-theme = Breeze_Light\n"


def in_effect(look):
    """Plasma's own writes leave the colour scheme's name out of kdeglobals while it is the default one."""
    name = "kdeglobals [General] ColorScheme="
    return {line for line in look if not (line.startswith(name) and "kdedefaults/" + line in look)}


class WithLooks:
    maxDiff = None

    def expect_look(self, expected):
        self.assertEqual(sorted(set(self.desktop.settled_look()) ^ set(expected)), [])

    def get(self, key):
        return self.desktop.run("gsettings", "get", INTERFACE, key).strip("'")

    def set(self, mode):
        self.assertEqual(self.desktop.rig("run", "duskctl", "set", mode).stderr, "")

    def pick_gtk_theme(self, name):
        if self.kind == "plasma":
            config = ["org.kde.GtkConfig", "/GtkConfig", "org.kde.GtkConfig"]
            self.desktop.run("busctl", "--user", "call", *config, "setGtkTheme", "s", name)
        else:
            self.desktop.run("gsettings", "set", INTERFACE, "gtk-theme", name)
        until("the theme", lambda: self.get("gtk-theme") == name)

    def use_own_themes(self):
        desktop = self.desktop
        for name, variant in (("Fern-Aqua", ""), ("Fern-Dark-Aqua", "-dark"), ("Ink", "-dark")):
            desktop.write(f".themes/{name}/gtk-3.0/gtk.css", ADWAITA.format(variant))
        self.addCleanup(self.pick_gtk_theme, self.get("gtk-theme"))
        self.pick_gtk_theme("Fern-Aqua")
        if self.kind != "plasma":
            self.addCleanup(desktop.run, "gsettings", "reset", INTERFACE, "icon-theme")
            desktop.run("gsettings", "set", INTERFACE, "icon-theme", "breeze")
        self.addCleanup(desktop.duskctl, "set", "follow")

    def configure(self, text):
        self.addCleanup(self.desktop.configure, "")
        self.desktop.configure(text)
        self.desktop.run("pkill", "-HUP", "-xf", "/usr/bin/duskd")
        self.desktop.wait_for_rest()


@on_desktops()
class Looks(WithLooks):
    def test_themes_move_to_their_partners_and_a_pick_joins_its_side(self):
        desktop = self.desktop
        self.use_own_themes()
        own = self.desktop.settled_look()
        self.pin("gtk-app.py", "light")
        with desktop.app("python3", "/io/gtk-app.py", "3"):
            desktop.expect("light")
            with desktop.never("dark"):
                self.set("dark")
                until("the partners", lambda: self.get("icon-theme") == "breeze-dark")
            self.assertEqual(self.get("gtk-theme"), "Fern-Dark-Aqua")
            desktop.expect_to_stay("light")
        self.pick_gtk_theme("Ink")
        self.set("follow")
        self.expect_look(own)
        self.set("dark")
        self.assertEqual(self.get("gtk-theme"), "Ink")


@on_desktops("gnome", "plasma")
class WayBack(WithLooks):
    def test_a_wallpaper_moves_where_configured_and_the_users_next_stays(self):
        desktop = self.desktop
        self.configure(WHOLE_LOOK.replace("night", "day") if self.kind == "gnome" else WHOLE_LOOK)
        own = self.desktop.settled_look()
        self.set("dark")
        # GNOME has a dark wallpaper of its own.
        colour = DAY if self.kind == "gnome" else NIGHT
        until("the wallpaper", lambda: desktop.screen().getpixel((300, 600)) == colour)
        until("the cursor", lambda: self.get("cursor-theme") == "Breeze_Light")
        self.set("follow")
        self.expect_look(own)
        until("the user's wallpaper", lambda: desktop.screen().getpixel((300, 600)) == DAY)

        self.set("dark")
        desktop.run("cp", "/io/day.png", "/io/mine.png")
        self.addCleanup(desktop.settle)
        if self.kind == "gnome":
            key = ["org.gnome.desktop.background", "picture-uri-dark"]
            desktop.run("gsettings", "set", *key, "file:///io/mine.png")
        else:
            desktop.run("plasma-apply-wallpaperimage", "/io/mine.png")
        until("the user's choice", lambda: "mine.png" in "".join(self.desktop.look()))
        self.set("follow")
        if self.kind == "plasma":
            # It has one wallpaper, and the pick has taken the place of the night's.
            self.expect_look(own)
            self.set("dark")
        self.assertIn("mine.png", "".join(self.desktop.settled_look()))
        self.set("follow")

    def test_a_random_run_ends_on_the_users_own_look(self):
        desktop = self.desktop
        self.use_own_themes()
        own = {}
        for side in ("dark", "light"):
            desktop.switch(side)
            own[side] = self.desktop.settled_look()
        side = "light"
        self.configure(WHOLE_LOOK)
        self.addCleanup(desktop.duskctl, "enable")
        choose = random.Random(int(os.environ.get("DUSK_SEED", "1"))).choice
        # One that is waiting for the disk keeps its name on the bus a little longer.
        kill = """for id in $(pgrep -xf /usr/bin/duskd); do
            kill -KILL $id; while [ -e /proc/$id ]; do sleep 0.01; done
        done; systemctl --user reset-failed duskd"""
        for _ in range(int(os.environ.get("DUSK_STEPS", "16"))):
            step = choose(["set"] * 3 + ["kill"] * 4 + ["flip"] * 2 + ["login"])
            mode = choose(["dark", "light", "follow"])
            if step == "set":
                desktop.duskctl("set", mode)
            elif step == "kill":
                delay = choose([0.02, 0.05, 0.1, 0.2, 0.4])
                desktop.run("sh", "-c", f"duskctl get; duskctl set {mode} & sleep {delay}; {kill}; wait")
            elif step == "flip":
                desktop.duskctl("get")
                desktop.wait_for_rest()
                side = "light" if desktop.duskctl("get") == "dark" else "dark"
                desktop.switch(side)
                until(
                    "the flip", lambda: json.loads(desktop.duskctl("get", "--json"))["Override"] == "follow"
                )
            else:
                desktop.rig("relogin")
        desktop.run("sh", "-c", f"duskctl get; duskctl set dark & sleep 0.1; {kill}; wait")
        desktop.duskctl("disable")
        self.assertEqual(in_effect(desktop.settled_look()) ^ in_effect(own[side]), set())


@on_desktops("plasma")
class PlasmasOwn(WithLooks):
    def test_colours_with_an_accent_whose_file_is_gone_come_back(self):
        desktop = self.desktop
        file = ".local/share/color-schemes/Sand.colors"
        breeze = desktop.run("cat", "/usr/share/color-schemes/BreezeLight.colors")
        desktop.write(file, breeze.replace("BackgroundNormal=239,240,241", "BackgroundNormal=244,236,216"))
        self.addCleanup(desktop.run, "plasma-apply-colorscheme", "BreezeLight")
        desktop.run("plasma-apply-colorscheme", "Sand")
        desktop.run("plasma-apply-colorscheme", "--accent-color", "red")
        desktop.run("rm", file)
        own = self.desktop.settled_look()
        with desktop.app("dolphin"):
            desktop.expect("light")
            desktop.expect_to_stay("light")
            colours = desktop.commonest_colours()
            self.set("dark")
            desktop.expect("dark")
            self.set("follow")
            until("the user's colours", lambda: desktop.commonest_colours() == colours)
        # Plasma brings GTK's colours up to the accent only at its next change.
        self.assertEqual(
            [line for line in set(self.desktop.settled_look()) ^ set(own) if "colors.css" not in line], []
        )

    def test_an_app_that_starts_during_a_switch_ends_on_it(self):
        for mode, scheme in (("dark", "dark"), ("follow", "light")):
            with self.desktop.app("dolphin"):
                self.set(mode)
                self.desktop.wait_for_rest()
                self.desktop.expect(scheme)

    def test_its_dark_mode_switch_agrees(self):
        desktop = self.desktop
        entry = desktop.run("grep", "PluginInfo-Version", "/usr/share/wayland-sessions/plasma.desktop")
        has_switch = [int(number) for number in entry.split("=")[1].split(".")] >= [6, 5]
        label = ["kreadconfig6", "--group", "KDE", "--key", "LookAndFeelPackage"]
        own, dump = desktop.run(*label), self.desktop.settled_look()
        self.set("dark")
        self.assertEqual(desktop.run(*label), "org.kde.breezedark.desktop" if has_switch else own)
        self.set("follow")
        self.expect_look(dump)

    def test_a_grey_scheme_is_dark_as_plasma_has_it(self):
        desktop = self.desktop
        breeze = desktop.run("cat", "/usr/share/color-schemes/BreezeLight.colors")
        grey = breeze.replace("BackgroundNormal=239,240,241", "BackgroundNormal=176,176,176")
        desktop.write(".local/share/color-schemes/Stone.colors", grey)
        desktop.run("plasma-apply-colorscheme", "Stone")
        until("a dark system", lambda: desktop.duskctl("get") == "dark")
        self.set("light")
        self.assertIn("Breeze", desktop.run("kreadconfig6", "--group", "General", "--key", "ColorScheme"))

    def test_dark_colours_under_a_light_name_can_be_made_light(self):
        desktop = self.desktop
        self.addCleanup(desktop.run, "plasma-apply-colorscheme", "BreezeClassic")
        self.addCleanup(desktop.duskctl, "set", "follow")
        desktop.switch("dark")
        desktop.run("kwriteconfig6", "--group", "General", "--key", "ColorScheme", "BreezeLight")
        desktop.forget("ledgers")
        self.set("light")
        with desktop.app("dolphin"):
            desktop.expect("light")
        self.assertIn("kdeglobals [Colors:Window] BackgroundNormal=239,240,241", self.desktop.look())

    def test_a_global_theme_moves_where_configured(self):
        desktop = self.desktop
        folder = ".local/share/plasma/look-and-feel/org.example.night"
        plugin = {"KPackageStructure": "Plasma/LookAndFeel", "KPlugin": {"Id": "org.example.night"}}
        desktop.write(f"{folder}/metadata.json", json.dumps(plugin))
        defaults = "[kdeglobals][General]\nColorScheme=BreezeDark\n[kdeglobals][KDE]\nwidgetStyle=Fusion\n"
        desktop.write(f"{folder}/contents/defaults", defaults + "[plasmarc][Theme]\nname=breeze-dark\n")
        self.configure("[desktop]\ndark-global-theme = org.example.night\n")
        own = self.desktop.settled_look()
        with desktop.app("dolphin"):
            desktop.expect("light")
            self.set("dark")
            desktop.expect("dark")
            self.assertIn("kdedefaults/kdeglobals [KDE] widgetStyle=Fusion", self.desktop.look())
            self.set("follow")
            desktop.expect("light")
        self.expect_look(own)

    def test_disable_from_a_console_after_the_logout(self):
        desktop = self.desktop
        self.use_own_themes()
        self.configure(WHOLE_LOOK)
        own = self.desktop.settled_look()
        self.set("dark")
        self.desktop.settled_look()
        desktop.log_out()
        console = ["runuser", "-u", "tester", "--", "env", "HOME=/home/tester"]
        try:
            desktop.rig("root", *console, "duskctl", "disable")
            dump = desktop.rig("root", *console, "/io/dump-look.sh").stdout.splitlines()
        finally:
            desktop.rig("root", *console, "duskctl", "enable")
            desktop.log_in_again()
        self.assertEqual(sorted(set(dump) ^ set(own)), [])


@on_desktops("plasma")
class OtherDesktop(WithLooks):
    @unittest.skipIf(os.environ.get("SUITE") == "sid", "its GNOME cannot run in the rig")
    def test_what_plasma_has_copied_is_put_back_from_gnome(self):
        own = self.desktop.settled_look()
        self.set("dark")
        until("the copies", lambda: self.get("icon-theme") == "breeze-dark")
        self.desktop.rig("relogin", "gnome")
        until("the daemon", lambda: "moves with" in self.desktop.run("duskctl", "doctor", check=False))
        self.set("follow")
        self.assertEqual(sorted(set(own) - set(self.desktop.settled_look())), [])
