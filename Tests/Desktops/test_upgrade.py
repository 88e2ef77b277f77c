"""From each release to this one, on to the next, and out."""

import json
import os
import re
import subprocess
import unittest
from xml.etree import ElementTree

from desktop import INTERFACE, PROJECT, Desktop, until

RELEASE_1_0, RELEASE_1_1, RELEASE_1_2 = "ebd4925", "0969f80", "2bdd1a6"
# What docs/changelog.md lists as gone from duskctl.
GONE = {"wrap", "unwrap", "--force-theme"}
CALCULATOR = "org.gnome.Calculator"
PORTAL = "org.freedesktop.portal.Desktop /org/freedesktop/portal/desktop org.freedesktop.portal.Settings"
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
        self.desktop = Desktop(kind, f"upgrade-{kind}-{os.getpid()}")
        self.addCleanup(self.desktop.rig, "stop")
        self.desktop.start(packages)
        return self.desktop

    def contract(self):
        """Every name that a program may rely on."""
        desktop = self.desktop
        daemon = ["local.duskd.Appearance1", "/local/duskd/Appearance1"]
        xml = desktop.run("busctl", "--user", "introspect", "--xml-interface", *daemon)
        names = {
            (interface.get("name"), ElementTree.tostring(member).strip())
            for interface in ElementTree.fromstring(xml).iter("interface")
            for member in interface
        }
        for command in set(desktop.duskctl("__complete", "--", "").split()) - GONE:
            for start in ("--", ""):
                offered = desktop.run("duskctl", "__complete", "--", command, start, check=False)
                names |= {(command, word) for word in set(offered.split()) - GONE} | {command}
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

    def flip(self, app):
        for scheme in ("dark", "light"):
            self.desktop.duskctl("set", scheme, "--app", app)
            self.desktop.expect(scheme)

    def restart_daemon(self):
        self.desktop.run("sh", "-c", "systemctl --user daemon-reload && systemctl --user restart duskd")

    def expect_to_run(self, unit):
        self.assertEqual(self.desktop.run("systemctl", "--user", "is-active", unit), "active")

    def test_from_release_1_0_with_its_backend_and_a_wrapped_app(self):
        desktop = self.start("gnome", [released_package(RELEASE_1_0)])
        desktop.duskctl("set", "light", "--app", CALCULATOR)
        desktop.duskctl("set", "dark")
        desktop.duskctl("wrap", CALCULATOR)
        desktop.duskctl("portal", "enable", "--restart")
        before = self.contract()
        self.assertGreater(len(before), 100)
        leftovers = ["find", ".config", ".local/share", "-type", "f", "-path", "*xdg-desktop-portal*"]
        leftovers += ["-o", "-name", f"{CALCULATOR}.*"]
        self.assertNotEqual(desktop.run(*leftovers), "")
        with desktop.app("gtk-launch", CALCULATOR) as unit:
            desktop.expect("light")
            desktop.install_this_release()
            self.restart_daemon()
            until("the migrations", lambda: desktop.run(*leftovers) == "")
            font = f"busctl --user call {PORTAL} Read ss {INTERFACE} font-name"
            until("the desktop's settings", lambda: "Cantarell" in desktop.run(*font.split(), check=False))
            self.expect_to_run(unit)

        # Until `enable`, apps have the desktop's own setting.
        desktop.log_in_again()
        with desktop.app("nautilus"):
            desktop.expect("light")
            desktop.duskctl("enable")
            desktop.expect("dark")
        with desktop.app("gtk-launch", CALCULATOR):
            desktop.expect("light")
            self.flip(CALCULATOR)
        self.assertEqual(before - self.contract(), set())

    def prove_running_parts_stand_down(self, release):
        desktop = self.start("plasma", [released_package(release)])
        desktop.duskctl("enable")
        desktop.log_in_again()
        desktop.duskctl("set", "dark", "--app", "qt-app.py")
        before = self.contract()
        with desktop.app(*QT5) as unit:
            desktop.expect("dark")
            desktop.install_this_release()
            desktop.expect_to_stay("dark")
            self.assertIn("log in again", desktop.rig("run", "duskctl", "enable", check=False).stderr)
            self.restart_daemon()
            desktop.expect("light")
            desktop.duskctl("enable")
            self.assertIn('"reach":"restart"', desktop.duskctl("apps", "--json"))
            desktop.expect_to_stay("light")
            self.expect_to_run(unit)
        desktop.log_in_again()
        with desktop.app(*QT5):
            desktop.expect("dark")
            self.flip("qt-app.py")
        self.assertEqual(before - self.contract(), set())
        desktop.duskctl("disable")
        self.assertEqual(desktop.run("find", ".config", ".local/share", "-name", "*dusk*"), "")

    def test_from_release_1_1_with_its_front_and_adapters_running(self):
        self.prove_running_parts_stand_down(RELEASE_1_1)

    def test_from_release_1_2_with_its_front_and_adapters_running(self):
        self.prove_running_parts_stand_down(RELEASE_1_2)

    def prove_an_owed_restore_is_made(self, release):
        """In the same session, with a wrapped app running, and with no step but the next login."""
        desktop = self.start("gnome", [released_package(release)])
        scheme = ["dconf", "read", "/org/gnome/desktop/interface/color-scheme"]
        desktop.run("gsettings", "set", INTERFACE, "color-scheme", "prefer-light")
        desktop.duskctl("enable")
        desktop.log_in_again()
        desktop.duskctl("wrap", CALCULATOR)
        desktop.duskctl("set", "dark")
        with desktop.app("gtk-launch", CALCULATOR) as unit:
            desktop.expect("dark")
            until("the desktop", lambda: desktop.run(*scheme) == "'prefer-dark'")
            desktop.install_this_release()
            self.restart_daemon()
            desktop.expect_to_stay("dark")
            desktop.duskctl("reset")
            self.assertEqual(desktop.run(*scheme), "'prefer-light'")
            desktop.expect("light")
            self.expect_to_run(unit)
        desktop.log_in_again()
        self.assertEqual(desktop.run("ls", ".local/share/applications"), "duskd-launchers")
        for app, command in ((CALCULATOR, ["gtk-launch", CALCULATOR]), ("gtk-app.py", GTK3)):
            with desktop.app(*command):
                self.flip(app)

    def test_a_restore_that_release_1_1_owes(self):
        self.prove_an_owed_restore_is_made(RELEASE_1_1)

    def test_a_restore_that_release_1_2_owes(self):
        self.prove_an_owed_restore_is_made(RELEASE_1_2)

    def test_a_later_upgrade_disturbs_no_app_and_a_purge_leaves_a_working_desktop(self):
        desktop = self.start("plasma")
        for disables in (True, False):
            desktop.duskctl("enable")
            desktop.log_in_again()
            desktop.duskctl("set", "dark", "--app", "qt-app.py")
            with desktop.app(*QT5):
                desktop.expect("dark")
                desktop.install_this_release()
                desktop.run("systemctl", "--user", "restart", "duskd")
                desktop.expect_to_stay("dark")
                self.flip("qt-app.py")
            if disables:
                desktop.duskctl("disable")
            desktop.rig("root", "dpkg", "--purge", "duskd-settings", "duskd")
            desktop.log_out()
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
            desktop.install_this_release()
