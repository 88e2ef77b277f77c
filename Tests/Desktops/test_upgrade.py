"""From each release to this one, on to the next, and out."""

import json
import re
import shutil
import subprocess
import unittest
from xml.etree import ElementTree

from desktop import INTERFACE, PROJECT, Desktop

RELEASE_1_0, RELEASE_1_1 = "ebd4925", "0969f80"
CALCULATOR = "org.gnome.Calculator"
GTK3 = ["python3", "/io/gtk-app.py", "3"]
QT5 = ["python3", "/io/qt-app.py", "5"]


def released_package(release):
    folder = PROJECT / ".build" / release
    if not list(folder.glob(".build/*.deb")):
        folder.mkdir(exist_ok=True)
        script = f'git archive {release} | tar -x -C "$0" && env -i PATH="$PATH" HOME="$HOME" make -s -C "$0" deb MAINTAINER="Test <test@example.org>"'
        subprocess.run(["sh", "-c", script, folder], cwd=PROJECT, check=True, stdout=subprocess.DEVNULL)
    return next(folder.glob(".build/duskd_*.deb"))


class Upgrade(unittest.TestCase):
    def start(self, kind, packages=None):
        self.desktop = Desktop(kind)
        self.addCleanup(self.desktop.rig, "stop")
        self.desktop.start(packages)
        return self.desktop

    def install_this_release(self):
        packages = list(PROJECT.glob(".build/duskd*.deb"))
        for package in packages:
            shutil.copy(package, self.desktop.io)
        self.desktop.rig("root", "dpkg", "--install", *(f"/io/{package.name}" for package in packages))

    def contract(self):
        """Every name that a program may rely on."""
        desktop = self.desktop
        names = set()
        for name, path in (
            ("local.duskd.Appearance1", "/local/duskd/Appearance1"),
            ("org.freedesktop.impl.portal.desktop.duskd", "/org/freedesktop/portal/desktop"),
        ):
            xml = desktop.run("busctl", "--user", "introspect", "--xml-interface", name, path)
            for interface in ElementTree.fromstring(xml).iter("interface"):
                names |= {
                    (interface.get("name"), ElementTree.tostring(member).strip()) for member in interface
                }
        for command in desktop.duskctl("__complete", "--", "").split():
            for start in ("--", ""):
                offered = desktop.run("duskctl", "__complete", "--", command, start, check=False)
                names |= {(command, word) for word in offered.split()} | {command}
        for command in ("get", "status --app a", "schedule", "list"):
            names |= {(command, key) for key in json.loads(desktop.duskctl(*command.split(), "--json"))}
        desktop.write(
            "every-key.conf",
            "[schedule]\nmode = sun\nlatitude = 1\nlongitude = 2\n[link a]\npath = /a\nlight = /b\ndark = /c\napp = d\n",
        )
        names |= set(desktop.duskctl("check", "every-key.conf").splitlines())
        return names | set(
            re.findall(r"^ *([A-Z][a-z ]+):", desktop.duskctl("portal", "status"), re.MULTILINE)
        )

    def prove_release_1_set_up(self):
        """The wrapped app obeys its override, and another the session's."""
        desktop = self.desktop
        with desktop.app("gtk-launch", CALCULATOR):
            desktop.expect("light")
            self.flip(CALCULATOR)
        with desktop.app("nautilus"):
            desktop.expect("dark")

    def flip(self, app):
        for scheme in ("dark", "light"):
            self.desktop.duskctl("set", scheme, "--app", app)
            self.desktop.expect(scheme)

    def test_from_release_1(self):
        desktop = self.start("gnome", [released_package(RELEASE_1_0)])
        desktop.duskctl("set", "dark")
        desktop.duskctl("set", "light", "--app", CALCULATOR)
        desktop.duskctl("wrap", CALCULATOR)
        desktop.duskctl("portal", "enable", "--restart")
        before = self.contract()
        self.assertGreater(len(before), 100)
        with desktop.app("gtk-launch", CALCULATOR):
            desktop.expect("light")
            self.install_this_release()
            self.flip(CALCULATOR)
            desktop.run("systemctl", "--user", "restart", "duskd")
            self.flip(CALCULATOR)
        self.prove_release_1_set_up()
        desktop.log_in_again()
        self.prove_release_1_set_up()
        self.assertEqual(before - self.contract(), set())

        self.assertIn("unwrap --all", desktop.rig("run", "duskctl", "enable").stderr)
        self.assertEqual(desktop.run("find", ".config", ".local/share", "-path", "*xdg-desktop-portal/*"), "")
        desktop.duskctl("unwrap", "--all")
        self.assertEqual(desktop.duskctl("list"), f"{CALCULATOR}  light")
        self.prove_release_1_set_up()

    def test_from_release_1_1_with_its_front_and_adapters_running(self):
        desktop = self.start("plasma", [released_package(RELEASE_1_1)])
        desktop.duskctl("enable")
        desktop.log_in_again()
        desktop.duskctl("set", "dark")
        desktop.duskctl("set", "light", "--app", "qt-app.py")
        before = self.contract()
        with desktop.app(*QT5):
            desktop.expect("light")
            self.install_this_release()
            self.flip("qt-app.py")
            desktop.run("systemctl", "--user", "restart", "duskd")
            self.flip("qt-app.py")
        # The files of its `enable` start the new front.
        desktop.log_in_again()
        with desktop.app(*QT5):
            desktop.expect("light")
            self.assertIn("older duskd", desktop.run("duskctl", "doctor", check=False))
            desktop.duskctl("enable")
            self.assertNotIn("older duskd", desktop.run("duskctl", "doctor", check=False))
            self.flip("qt-app.py")
        self.assertEqual(before - self.contract(), set())
        desktop.duskctl("disable")
        self.assertEqual(desktop.run("find", ".config", ".local/share", "-name", "*dusk*"), "")
        with desktop.app("kcalc"):
            desktop.expect("light")

    def test_a_restore_that_release_1_1_owes_is_made_in_the_same_session(self):
        desktop = self.start("gnome", [released_package(RELEASE_1_1)])
        scheme = ["dconf", "read", "/org/gnome/desktop/interface/color-scheme"]
        desktop.run("gsettings", "set", INTERFACE, "color-scheme", "prefer-light")
        desktop.duskctl("enable")
        desktop.log_in_again()
        desktop.duskctl("set", "dark")
        with desktop.app(*GTK3):
            desktop.expect("dark")
            self.assertEqual(desktop.run(*scheme), "'prefer-dark'")
            self.install_this_release()
            desktop.run("systemctl", "--user", "restart", "duskd")
            desktop.expect_to_stay("dark")
            self.flip("gtk-app.py")
            desktop.duskctl("reset")
            self.assertEqual(desktop.run(*scheme), "'prefer-light'")
            desktop.expect_to_stay("light")

    def test_enable_replaces_a_daemon_of_release_1(self):
        desktop = self.start("sway", [released_package(RELEASE_1_0)])
        desktop.duskctl("set", "dark", "--app", CALCULATOR)
        self.install_this_release()
        desktop.duskctl("enable")
        with desktop.app("gnome-calculator"):
            desktop.expect("dark")

    def test_a_later_upgrade_disturbs_no_app_and_a_purge_leaves_a_working_desktop(self):
        desktop = self.start("plasma")
        for disables in (True, False):
            desktop.duskctl("enable")
            desktop.log_in_again()
            desktop.duskctl("set", "dark", "--app", "qt-app.py")
            with desktop.app(*QT5):
                desktop.expect("dark")
                self.install_this_release()
                desktop.run("systemctl", "--user", "restart", "duskd")
                desktop.expect_to_stay("dark")
                self.flip("qt-app.py")
            if disables:
                desktop.duskctl("disable")
            desktop.rig("root", "dpkg", "--purge", "duskd-settings", "duskd")
            desktop.rig(
                "root", "sh", "-c", "loginctl terminate-user tester; systemctl stop desktop user@1000"
            )
            cursor = desktop.rig("root", "journalctl", "-n0", "--quiet", "--show-cursor").stdout.split()[-1]
            desktop.log_in_again()
            for command in (GTK3, QT5):
                with desktop.app(*command):
                    desktop.expect("light")
            with desktop.app("gnome-calculator"):
                for scheme in ("dark", "light"):
                    desktop.run("plasma-apply-colorscheme", f"Breeze{scheme.title()}")
                    desktop.expect(scheme)
            journal = desktop.rig("root", "journalctl", "--output=cat", f"--after-cursor={cursor}").stdout
            self.assertEqual([line for line in journal.splitlines() if "dusk" in line], [])
            self.install_this_release()
