"""One `enable` and one login, on every desktop. Only a compositor's keys need lines pasted."""

import json
import os
import time
import unittest
from dataclasses import dataclass, replace

from desktop import INTERFACE, NIGHT, Desktop, fixed_schedule, until
from distributions import DISTRIBUTIONS, imitate
from machine import Machine

APPS = {
    "gtk-app.py": ["python3", "/io/gtk-app.py", "3"],
    "qt-app.py": ["python3", "/io/qt-app.py", "6"],
    "org.gnome.Calculator": ["gnome-calculator"],
}
MORE_APPS = {
    "org.gtk.Demo4": ["gtk4-demo"],
    "org.kde.dolphin": ["dolphin"],
}
# Their desktops start them, and their windows are an app's.
FILE_MANAGERS = ("pcmanfm-qt", "thunar")
LINGER = "/var/lib/systemd/linger/tester"
GNOMES_KEY = f"gsettings get {INTERFACE} color-scheme"
GNOMES_SWITCH = f"gsettings set {INTERFACE} color-scheme prefer-dark"


@dataclass
class Row:
    # Commands that print a setting, with what each has at night.
    night: dict
    # What the desktop's own settings do when the user asks for dark.
    switch: str
    # A point on a panel that is light by day.
    panel: tuple = ()
    has_wallpaper: bool = True
    is_started_by_systemd: bool = False
    # The rig's name for the desktop, if that is not the row's.
    kind: str = ""
    suite: str = "wide"
    app_key: str = "super+ctrl+d"


ROWS = {
    "gnome": Row({GNOMES_KEY: "prefer-dark"}, GNOMES_SWITCH, is_started_by_systemd=True),
    "plasma": Row(
        {"kreadconfig6 --group General --key ColorScheme": "BreezeDark"},
        "plasma-apply-colorscheme BreezeDark",
        is_started_by_systemd=True,
    ),
    "sway": Row({GNOMES_KEY: "prefer-dark"}, GNOMES_SWITCH, has_wallpaper=False),
    "labwc": Row({GNOMES_KEY: "prefer-dark"}, GNOMES_SWITCH, has_wallpaper=False),
    "i3": Row({GNOMES_KEY: "prefer-dark"}, GNOMES_SWITCH, has_wallpaper=False),
    "cinnamon": Row(
        {
            "gsettings get org.x.apps.portal color-scheme": "prefer-dark",
            "gsettings get org.cinnamon.desktop.interface gtk-theme": "Adwaita-dark",
        },
        "gsettings set org.x.apps.portal color-scheme prefer-dark",
    ),
    "xfce": Row(
        {"xfconf-query -c xsettings -p /Net/ThemeName": "Adwaita-dark"},
        "xfconf-query -c xsettings -p /Net/ThemeName -s Greybird-dark",
    ),
    "mate": Row(
        {
            "gsettings get org.mate.interface gtk-theme": "Adwaita-dark",
            "gsettings get org.mate.Marco.general theme": "BlackMATE",
        },
        "gsettings set org.mate.interface gtk-theme Arc-Dark",
        panel=(640, 12),
    ),
    "lxqt": Row(
        {
            "grep ^window_color .config/lxqt/lxqt.conf": "#232323",
            "grep ^theme= .config/lxqt/lxqt.conf": "dark",
            "grep ^icon_theme= .config/lxqt/lxqt.conf": "breeze-dark",
            "grep -sA1 '<theme>' .config/openbox/rc.xml": "Onyx",
        },
        "cat /usr/share/lxqt/palettes/Ambiance >>.config/lxqt/lxqt.conf",
        panel=(800, 785),
    ),
}
ROWS["console-xfce"] = ROWS["xfce"]
ROWS["gnome-51"] = replace(ROWS["gnome"], kind="gnome", suite="sid")
ROWS["hyprland"] = replace(ROWS["sway"], suite="sid")
ROWS["ubuntu"] = replace(
    ROWS["gnome"],
    kind="gnome",
    night={GNOMES_KEY: "prefer-dark", f"gsettings get {INTERFACE} gtk-theme": "Yaru-dark"},
    app_key="super+alt+d",
)
ROWS["mint"] = replace(
    ROWS["cinnamon"],
    kind="cinnamon",
    night={
        "gsettings get org.x.apps.portal color-scheme": "prefer-dark",
        "gsettings get org.cinnamon.desktop.interface gtk-theme": "Mint-Y-Dark-Aqua",
    },
)
ROWS["mint-xfce"] = Row(
    {"xfconf-query -c xsettings -p /Net/ThemeName": "Mint-Y-Dark-Aqua"},
    "gsettings set org.x.apps.portal color-scheme prefer-dark",
    kind="xfce",
)
KEYS_IN_A_FILE = ("sway", "labwc", "i3", "hyprland")


def schedule(is_night):
    light_in = (3 if is_night else -3) * 3600
    return fixed_schedule(light_in, dark_in=-light_in)


class EveryDesktop:
    def setUp(self):
        self.row = ROWS[self.name]
        self.kind = self.row.kind or self.name
        rig = Machine if self.kind == "hyprland" else Desktop
        self.desktop = rig(self.kind, f"every-{self.name}-{os.getpid()}", suite=self.row.suite)
        self.addCleanup(self.desktop.stop)
        self.desktop.start()
        if self.name in DISTRIBUTIONS:
            imitate(self.desktop, self.name)

    def app(self, *command):
        return self.desktop.app(*command, as_child=not self.row.is_started_by_systemd)

    def dump(self):
        return self.desktop.run("bash", "/io/dump-session.sh").splitlines()

    def state(self):
        return json.loads(self.desktop.duskctl("get", "--json"))

    def expect_look(self, is_night):
        desktop = self.desktop
        for command, value in self.row.night.items():
            until(command, lambda: (value in desktop.run("sh", "-c", command, check=False)) == is_night)  # noqa: B023
        if self.row.panel:
            until("the panel", lambda: (max(desktop.screen().getpixel(self.row.panel)) < 110) == is_night)
        desktop.wait_for_rest()

    def expect_focus(self, text):
        ask = "duskctl status --focused 2>&1"
        until(f"the focus: {text}", lambda: text in self.desktop.run("sh", "-c", ask, check=False))

    def prove_apps_obey(self, apps):
        desktop = self.desktop
        for app, command in apps.items():
            desktop.duskctl("set", "dark", "--app", app)
            with self.app(*command):
                desktop.expect("dark")
                desktop.duskctl("set", "follow", "--app", app)
                desktop.expect("light")
                rows = [json.loads(line) for line in desktop.duskctl("apps", "--json").splitlines()]
                listed = {row["id"]: row["reach"] for row in rows if row["id"] not in FILE_MANAGERS}
                self.assertEqual(listed, {app: "live"})
                self.expect_focus("does not tell" if self.kind == "labwc" else app)

    def prove_the_keys_flip(self):
        desktop = self.desktop
        if self.kind in KEYS_IN_A_FILE:
            desktop.paste_keys()
        keys = {"app": self.row.app_key, "session": "super+shift+d"}
        until(f"the keys {keys}", lambda: desktop.keys() == keys)
        with self.app("gnome-calculator"):
            desktop.expect("light")
            if self.kind != "labwc":
                self.expect_focus("org.gnome.Calculator")
                desktop.x("key", keys["app"])
                desktop.expect("dark")
                self.assertEqual(desktop.duskctl("list"), "org.gnome.Calculator  dark")
                desktop.duskctl("reset")
                desktop.expect("light")
            desktop.x("key", keys["session"])
            desktop.expect("dark")
            self.assertEqual(desktop.duskctl("get"), "dark")
            desktop.duskctl("reset")
            self.expect_look(is_night=False)

    def prove_a_schedule_holds_across_a_suspend(self):
        desktop = self.desktop
        with self.app("gnome-calculator"):
            switch = time.time() + 120
            desktop.configure(fixed_schedule(light_in=-3600, dark_in=120))
            desktop.expect("light")
            desktop.rig("suspend")
            self.assertLess(time.time(), switch, "it fell asleep too late to show anything")
            until("the time of the switch", lambda: time.time() > switch + 5)
            desktop.rig("wake")
            desktop.expect("dark")
            # A timer that had stood still meanwhile would have rung only now.
            slept = "journalctl -b -o short-unix --grep 'PM: suspend entry'"
            asleep_since = float(desktop.rig("root", "sh", "-c", slept).stdout.split()[0])
            self.assertLess(time.time() - switch, switch - asleep_since)

    def prove_a_schedule_moves_it(self):
        desktop = self.desktop
        wallpaper = "[desktop]\ndark-wallpaper = /io/night.png\n" * self.row.has_wallpaper
        with self.app("mousepad", "/etc/os-release"):
            for name in ("day", "night"):
                desktop.configure(schedule(name == "night") + wallpaper)
                self.expect_look(name == "night")
                desktop.expect("dark" if name == "night" else "light")
                if name == "night" and wallpaper:
                    until("the wallpaper", lambda: desktop.screen().getpixel((1275, 600)) == NIGHT)
                desktop.expect_to_stay("dark" if name == "night" else "light")
                desktop.screenshot(f"every-{name}")
        for app, command in APPS.items():
            desktop.duskctl("set", "light", "--app", app)
            with self.app(*command):
                desktop.expect("light")
                desktop.duskctl("set", "follow", "--app", app)
                desktop.expect("dark")

    def prove_its_own_switch_wins(self):
        desktop = self.desktop
        desktop.duskctl("set", "light")
        desktop.wait_for_rest()
        desktop.run("sh", "-c", self.row.switch)
        until("the flip", lambda: self.state()["Override"] == "follow")
        self.assertEqual((self.state()["SystemScheme"], desktop.duskctl("get")), ("dark", "dark"))

    def prove_a_dark_theme_in_gtks_file_is_the_systems_dark(self):
        desktop = self.desktop
        desktop.write(".config/gtk-3.0/settings.ini", "[Settings]\ngtk-theme-name=Arc-Dark\n")
        desktop.forget("overrides")
        with self.app("mousepad"):
            desktop.expect("dark")
            for scheme in ("light", "dark"):
                self.assertEqual(desktop.duskctl("toggle"), scheme)
                desktop.expect(scheme)
        desktop.run("rm", ".config/gtk-3.0/settings.ini")

    def test_from_enable_to_disable(self):
        desktop = self.desktop
        before = self.dump()
        desktop.duskctl("enable")
        desktop.log_in_again()
        until("the daemon and the front", lambda: desktop.run("pgrep", "-cx", "duskd", check=False) == "2")
        self.prove_apps_obey(APPS | (MORE_APPS if self.name == "xfce" else {}))
        self.prove_the_keys_flip()
        self.prove_a_schedule_moves_it()
        if isinstance(desktop, Machine):
            self.prove_a_schedule_holds_across_a_suspend()
        self.assertEqual(desktop.faults(), "")

        desktop.duskctl("disable")
        desktop.configure("")
        self.assertEqual(self.dump(), before)

        desktop.duskctl("enable")
        if self.kind == "i3":
            self.prove_a_dark_theme_in_gtks_file_is_the_systems_dark()
        self.prove_its_own_switch_wins()


for name, row in ROWS.items():
    # Tests/Desktops/run shares them out by these.
    is_x11 = (row.kind or name) not in ("gnome", "plasma", "sway", "labwc")
    group = "sid_" if row.suite == "sid" else "x11_" if is_x11 else ""
    title = f"EveryDesktop_{group}{name}".replace("-", "_")
    if (row.suite == "sid") == (os.environ.get("SUITE") == "sid"):
        globals()[title] = type(title, (EveryDesktop, unittest.TestCase), {"name": name, "maxDiff": None})


@unittest.skipIf(os.environ.get("SUITE") == "sid", "they are in the wide root")
class EveryDesktop_x11_in_turn(EveryDesktop, unittest.TestCase):
    name = "xfce"

    def test_from_enable_to_disable(self):
        """Through a login to another desktop that the user manager outlasts, and from a console."""
        desktop = self.desktop
        before = self.dump()
        desktop.rig("root", "sh", "-c", f"install -D /dev/null {LINGER} && systemctl restart systemd-logind")
        desktop.duskctl("enable")
        desktop.duskctl("set", "dark")
        self.expect_look(is_night=True)
        desktop.rig("relogin", "mate")
        self.row = ROWS["mate"]
        self.expect_look(is_night=True)

        desktop.rig("root", "rm", LINGER)
        desktop.rig("relogin", "xfce")
        self.row = ROWS["xfce"]
        self.expect_look(is_night=True)
        saved = ".config/xfce4/xfconf/xfce-perchannel-xml/xsettings.xml"
        until("Xfce to save", lambda: "Adwaita-dark" in desktop.run("cat", saved))
        ledger = ["grep", "gtk-theme", "/home/tester/.local/state/duskd/ledgers/xfce"]
        history = ["Before the logout:", desktop.rig("root", *ledger).stdout]
        desktop.log_out()
        history += ["After it:", desktop.rig("root", *ledger).stdout]
        desktop.rig(
            "root",
            "setpriv",
            "--reuid=1000",
            "--regid=1000",
            "--init-groups",
            "env",
            "HOME=/home/tester",
            "duskctl",
            "disable",
        )
        desktop.log_in_again()
        # MATE has had its first login meanwhile.
        self.assertEqual(set(before) - set(self.dump()), set(), "\n".join(history))
        self.assertEqual([line for line in self.dump() if "dark" in line.lower() or "Black" in line], [])
