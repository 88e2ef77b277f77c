"""A handful of the census, and the styles and themes that only the wide root has."""

import os
import unittest

from census import APPS, THEMES
from desktop import INTERFACE, Desktop, until
from judging import App, choose_themes, judge

GTK4 = ["python3", "/io/gtk-app.py", "4"]


@unittest.skipIf(os.environ.get("SUITE") == "sid", "they are in the wide root")
class InWideRoot(unittest.TestCase):
    @classmethod
    def start(cls, kind):
        cls.desktop = Desktop(kind, f"wide-{kind}-{os.getpid()}", suite="wide")
        cls.addClassCleanup(cls.desktop.rig, "stop")
        cls.desktop.start()
        cls.desktop.duskctl("enable")
        cls.desktop.log_in_again()

    def setUp(self):
        self.desktop.duskctl("set", "follow")
        self.desktop.wait_for_rest()

    def assert_judged(self, app, *reaches):
        self.setUp()
        result = judge(self.desktop, app, "light", self._testMethodName)
        self.assertEqual(result.faults, [], app.id)
        self.assertIn(result.reach, reaches, app.id)


class RealApps_plasma(InWideRoot):
    @classmethod
    def setUpClass(cls):
        cls.start("plasma")
        choose_themes(cls.desktop, *THEMES["plasma"])

    def test_a_handful_under_third_party_themes(self):
        reaches = {
            "geany": "partial",
            "transmission-gtk": "live",
            "org.qbittorrent.qBittorrent": "live",
            "org.gnome.Console": "own-theme",
        }
        for app in APPS:
            if app.id in reaches:
                self.assert_judged(app, reaches.pop(app.id))
        self.assertEqual(reaches, {})

    def test_libreoffice_on_qt_is_left_whole(self):
        desktop = self.desktop
        desktop.duskctl("set", "dark")
        self.addCleanup(desktop.duskctl, "reset")
        desktop.duskctl("set", "light", "--app", "libreoffice-calc")
        with desktop.app("env", "SAL_USE_VCLPLUGIN=kf6", "localc", "--norestore", "--nologo"):
            desktop.expect("dark")
            until("its reach", lambda: "own-theme" in desktop.duskctl("apps"))
            self.assertLess(desktop.shares((0, 30, 1280, 130))["light"], 0.2)


class RealApps_gnome(InWideRoot):
    @classmethod
    def setUpClass(cls):
        cls.start("gnome")

    def test_kates_first_start(self):
        """Its greeting has links, whose blue is not faint."""
        desktop = self.desktop
        desktop.duskctl("set", "dark", "--app", "org.kde.kate")
        with desktop.app("kate", "--block"):
            desktop.expect("dark")
            self.assertEqual(desktop.rig("run", "duskctl", "set", "dark", "--app", "org.kde.kate").stderr, "")
            desktop.expect_to_stay("dark")

    def test_a_qt_program_that_only_renders_is_not_painted(self):
        """Qt takes its colours from GTK here."""
        desktop = self.desktop
        self.addCleanup(desktop.switch, "light")
        desktop.switch("dark")
        script = """from PyQt6.QtWidgets import QApplication
app = QApplication([])
app.processEvents()
print(app.palette().text().color().name())"""
        desktop.write("render.py", script)
        entry = "[Desktop Entry]\nType=Application\nName=Render\nExec=python3 /home/tester/render.py\n"
        desktop.write(".local/share/applications/render.desktop", entry)
        self.assertEqual(desktop.run("python3", "render.py"), "#000000")


class RealApps_sway(InWideRoot):
    @classmethod
    def setUpClass(cls):
        cls.start("sway")

    def test_a_style_with_colours_of_its_own_is_changed_wholly_or_left_alone(self):
        files = {".config/Kvantum/kvantum.kvconfig": "[General]\ntheme=KvArc\n"}
        command = "env QT_STYLE_OVERRIDE=kvantum pcmanfm-qt /usr"
        self.assert_judged(App("pcmanfm-qt", "", "", command, files), "live", "own-theme")

    def test_qt6ct(self):
        command = "env QT_QPA_PLATFORMTHEME=qt6ct pcmanfm-qt /usr"
        files = {".config/qt6ct/qt6ct.conf": "[Appearance]\nstyle=Fusion\nicon_theme=Papirus\n"}
        self.assert_judged(App("pcmanfm-qt", "", "", command, files), "live")

    def prove_gtk4_obeys(self, *launcher):
        desktop = self.desktop
        self.addCleanup(desktop.duskctl, "set", "follow", "--app", "gtk-app.py")
        desktop.duskctl("set", "dark", "--app", "gtk-app.py")
        with desktop.app(*launcher, *GTK4):
            for scheme in ("dark", "light", "dark"):
                desktop.duskctl("set", scheme, "--app", "gtk-app.py")
                desktop.expect(scheme)

    def test_gtk4_under_third_party_themes(self):
        desktop = self.desktop
        self.addCleanup(desktop.run, "gsettings", "reset", INTERFACE, "gtk-theme")
        for theme in ("Arc-Darker", "Greybird", "Greybird-dark"):
            desktop.run("gsettings", "set", INTERFACE, "gtk-theme", theme)
            self.prove_gtk4_obeys()

    def test_gtk4_whose_settings_prefer_dark(self):
        path = ".config/gtk-4.0/settings.ini"
        self.addCleanup(self.desktop.run, "rm", path)
        self.desktop.write(path, "[Settings]\ngtk-application-prefer-dark-theme=1\n")
        self.prove_gtk4_obeys()

    def test_gtk4_under_run(self):
        self.prove_gtk4_obeys("duskctl", "run", "--app", "gtk-app.py", "--")

    def test_gtk4_as_the_first_app_of_a_login(self):
        desktop = self.desktop
        self.addCleanup(desktop.duskctl, "set", "follow", "--app", "gtk-app.py")
        self.addCleanup(desktop.log_in_again)
        self.addCleanup(desktop.run, "rm", "-r", ".config/sway")
        desktop.duskctl("set", "dark", "--app", "gtk-app.py")
        # Without the system's lines, nothing gives the display to the services.
        lines = ["output X11-1 mode 1280x800", "output * bg /io/day.png fill", "exec " + " ".join(GTK4)]
        desktop.write(".config/sway/config", "\n".join(lines) + "\n")
        desktop.rig("relogin")
        until(
            "the display", lambda: "WAYLAND_DISPLAY" in desktop.run("systemctl", "--user", "show-environment")
        )
        desktop.expect("dark")
        desktop.expect_to_stay("dark")
