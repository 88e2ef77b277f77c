"""The focused window, the windows' menu, and the moments of switches, by real input."""

import time

from desktop import fixed_schedule, on_desktops, until
from judging import settled_screen
from test_real_apps import InWideRoot

CALCULATOR = "org.gnome.Calculator"


class Focus:
    def test_focused_names_the_app_of_the_window_also_in_a_sandbox(self):
        desktop = self.desktop
        refusal = desktop.rig("run", "duskctl", "get", "--focused", check=False)
        self.assertEqual((refusal.returncode, "has the focus" in refusal.stderr), (1, True), refusal)
        desktop.rig("flatpak", "org.example.Sums", "gnome-calculator", "--own-name=org.gnome.Calculator")
        for app, command in (
            (CALCULATOR, ["gnome-calculator"]),
            ("org.example.Sums", ["flatpak", "run", "org.example.Sums"]),
        ):
            self.addCleanup(desktop.duskctl, "set", "follow", "--app", app)
            with desktop.app(*command):
                desktop.expect("light")
                until("the focus", lambda: desktop.run("duskctl", "get", "--focused", check=False))
                self.assertEqual(desktop.duskctl("toggle", "--focused"), "dark")
                desktop.expect("dark")
                self.assertIn(app, desktop.duskctl("list"))

    def test_a_switch_waits_for_a_pause(self):
        desktop = self.desktop
        self.addCleanup(desktop.configure, "")
        desktop.duskctl("get")
        # In one process, so that no slow command of the test's makes a pause.
        with desktop.app("env", "DISPLAY=:9", "xdotool", "key", "--repeat=1000", "--delay=400", "Shift_L"):
            desktop.configure(fixed_schedule(light_in=-3600, dark_in=10) + "wait-for-idle = 5\n")
            until("the switch to be due", lambda: "one is waiting" in desktop.duskctl("status"))
            began = time.monotonic()
            while time.monotonic() < began + 6:
                self.assertIn("one is waiting", desktop.duskctl("status"))
            self.assertEqual(desktop.duskctl("get"), "light")
        # It may have been ended with the key down.
        desktop.x("keyup", "Shift_L")
        until("the switch", lambda: desktop.duskctl("get") == "dark")


@on_desktops()
class Controls(Focus):
    pass


class Controls_x11_xfce(Focus, InWideRoot):
    @classmethod
    def setUpClass(cls):
        cls.start("xfce")


@on_desktops("gnome", "plasma")
class Scripts:
    def test_the_windows_menu(self):
        desktop = self.desktop
        self.addCleanup(desktop.duskctl, "reset")
        with desktop.app("gnome-calculator"):
            desktop.expect("light")
            desktop.duskctl("set", "light", "--app", CALCULATOR)
            desktop.expect_to_stay("light")
            # Ours are the last items on GNOME, before the inversion, and on Plasma in the menu of extensions.
            opening = (
                ["alt+space", "Up", "Up"] if desktop.kind == "gnome" else ["alt+F3", "e", "Right", "Down", "Down"]
            )
            for key in opening:
                desktop.x("key", key)
                settled_screen(desktop)
            desktop.screenshot("menu")
            desktop.x("key", "Return")
            until("the choice", lambda: desktop.duskctl("list") == f"{CALCULATOR}  dark", seconds=20)

    def test_a_flip_that_cannot_show_brings_a_notification(self):
        desktop = self.desktop
        self.addCleanup(desktop.duskctl, "reset")
        watch = (
            "dbus-monitor member=Notify >/io/notifications & GTK_THEME=Adwaita exec python3 /io/gtk-app.py 3"
        )
        with desktop.app("sh", "-c", watch):
            desktop.expect("light")
            until("the focus", lambda: desktop.run("duskctl", "get", "--focused", check=False))
            desktop.x("key", "super+ctrl+d")
            until("the advice", lambda: "GTK_THEME" in (desktop.io / "notifications").read_text())
            desktop.expect_to_stay("light")
            desktop.screenshot("notification")
            # GNOME keeps a banner up for as long as the user is away.
            desktop.x("key", "Shift_L")

    def set_night_light(self, key, value):
        run = self.desktop.run
        if self.kind == "gnome":
            run("gsettings", "set", "org.gnome.settings-daemon.plugins.color", "night-light-" + key, value)
        else:
            run("kwriteconfig6", "--file", "kwinrc", "--group", "NightColor", "--key", key, value)
            # On a busy machine, `kwriteconfig6 --notify` often exits before it has sent this.
            changed = ["/kwinrc", "org.kde.kconfig.notify", "ConfigChanged", "a{saay}"]
            run("busctl", "--user", "emit", *changed, 1, "NightColor", 1, len(key), *key.encode())

    def test_the_night_light(self):
        desktop = self.desktop
        self.addCleanup(desktop.configure, "")
        desktop.configure("[schedule]\nmode = night-light\n")
        switch, all_day = {
            "gnome": ("enabled", {"schedule-automatic": "false", "schedule-from": "0", "schedule-to": "24"}),
            "plasma": ("Active", {"Mode": "Constant"}),
        }[self.kind]
        for key, value in all_day.items():
            self.set_night_light(key, value)
        self.addCleanup(self.set_night_light, switch, "false")
        for is_on, scheme in (("true", "dark"), ("false", "light")):
            self.set_night_light(switch, is_on)
            until(scheme, lambda: f"{scheme} (source: schedule)" in desktop.duskctl("status"), seconds=20)  # noqa: B023
