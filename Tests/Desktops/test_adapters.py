"""KDE, Qt and plain GTK apps obey too, after one new login."""

import os
import shutil
import unittest

from desktop import INTERFACE, PROJECT, on_desktops, opposite, until
from judging import settled_screen

GTK3 = ["python3", "/io/gtk-app.py", "3"]
GTK4 = ["python3", "/io/gtk-app.py", "4"]
KATE = ["kate", "--block", "--startanon"]
QT5 = ["python3", "/io/qt-app.py", "5"]
QT6 = ["python3", "/io/qt-app.py", "6"]


class WithAdapters:
    def prove_light_on_dark(self, app, *command):
        """Light at launch, and on `follow` exactly as if it had never been."""
        desktop = self.desktop
        desktop.switch("dark")
        with desktop.app(*command):
            desktop.expect("dark")
            desktop.expect_to_stay("dark")
            usual = desktop.commonest_colours()
        self.pin(app, "light")
        with desktop.app(*command):
            desktop.expect("light", strictly=True)
            desktop.duskctl("set", "follow", "--app", app)
            until(f"the usual colours, {usual}", lambda: desktop.commonest_colours() == usual)


@on_desktops("sway")
class ThemeInAResource(WithAdapters):
    @unittest.skipUnless(os.environ.get("SUITE") == "sid", "it needs GTK 4.20")
    def test_gtk4_keeps_yaru_whichever_signal_comes_last(self):
        desktop = self.desktop
        self.addCleanup(desktop.run, "gsettings", "reset", INTERFACE, "gtk-theme")
        desktop.run("gsettings", "set", INTERFACE, "gtk-theme", "Yaru")
        with desktop.app("python3", "/io/gtk-app.py", "4", as_child=True):
            desktop.expect("light")
            desktop.expect_to_stay("light")
            usual = desktop.commonest_colours()
            for _ in range(12):
                self.pin("gtk-app.py", "dark")
                desktop.expect("dark")
                desktop.duskctl("set", "follow", "--app", "gtk-app.py")
                desktop.expect("light")
                desktop.expect_to_stay("light")
                self.assertEqual(desktop.commonest_colours(), usual)


@on_desktops()
class Adapters(WithAdapters):
    def test_kate(self):
        self.prove_obedience("org.kde.kate", *KATE)

    def test_dolphin(self):
        self.prove_obedience("org.kde.dolphin", "dolphin")
        self.prove_light_on_dark("org.kde.dolphin", "dolphin")

    def test_evince_which_says_light_before_it_asks(self):
        self.prove_obedience("org.gnome.Evince", "evince", first_paint=False)

    def test_qt6(self):
        self.prove_obedience("qt-app.py", *QT6)
        self.prove_light_on_dark("qt-app.py", *QT6)

    def test_qt6_is_whole_after_each_of_many_flips(self):
        """Its platform theme hears of each too, before the adapter or after."""
        with self.desktop.app(*QT6):
            for scheme in ["dark", "light"] * 6:
                self.pin("qt-app.py", scheme)
                self.desktop.expect(scheme)
                self.desktop.expect_to_stay(scheme)

    def test_qt5(self):
        self.prove_obedience("qt-app.py", *QT5)

    def test_gtk3_on_wayland(self):
        self.prove_obedience("gtk-app.py", *GTK3)
        self.prove_light_on_dark("gtk-app.py", *GTK3)

    def test_gtk3_on_x11(self):
        self.prove_obedience("gtk-app.py", "env", "GDK_BACKEND=x11", *GTK3)

    def test_gtk4(self):
        self.prove_obedience("gtk-app.py", *GTK4)
        self.prove_light_on_dark("gtk-app.py", *GTK4)

    def test_the_session_reaches_them_and_stays_when_the_desktop_has_followed(self):
        desktop = self.desktop
        for command in (KATE, QT5, GTK3, GTK4):
            with desktop.app(*command):
                until("the window", desktop.shade)
                for scheme in ("light", "dark"):
                    desktop.duskctl("set", scheme)
                    desktop.wait_for_rest()
                    desktop.expect(scheme)
                    desktop.expect_to_stay(scheme)

    def test_a_choice_made_in_the_app_wins(self):
        desktop = self.desktop
        desktop.write(".config/katerc", "[UiSettings]\nColorScheme=Breeze Light\n")
        self.addCleanup(desktop.run, "rm", ".config/katerc")
        choices = [("org.kde.kate", KATE, "light"), ("qt-app.py", [*QT6, "own"], "light")]
        # On Plasma, a GTK 3 app's own choice has no effect, with duskd or without.
        if self.kind != "plasma":
            choices.append(("gtk-app.py", [*GTK3, "own"], "dark"))
        for app, command, own in choices:
            self.pin(app, opposite(own))
            with desktop.app(*command):
                desktop.expect(own)
                desktop.expect_to_stay(own)

    def test_a_colour_scheme_of_the_users_own(self):
        desktop = self.desktop
        breeze = desktop.run("cat", "/usr/share/color-schemes/BreezeDark.colors")
        own = breeze.replace("BackgroundNormal=32,35,38", "BackgroundNormal=48,32,16")
        desktop.write(".local/share/color-schemes/Cocoa.colors", own)
        desktop.configure("[desktop]\ndark-colors = Cocoa\n")
        self.addCleanup(desktop.configure, "")
        self.pin("qt-app.py", "dark")
        with desktop.app(*QT5):
            until("the scheme's brown", lambda: list(desktop.screen().getdata()).count((48, 32, 16)) > 5000)

    def test_chromium_is_light_under_a_dark_gtk_theme(self):
        desktop = self.desktop
        theme = desktop.run("gsettings", "get", INTERFACE, "gtk-theme")
        self.addCleanup(desktop.run, "gsettings", "set", INTERFACE, "gtk-theme", theme)
        desktop.switch("dark")
        desktop.run("gsettings", "set", INTERFACE, "gtk-theme", "Adwaita-dark")
        self.pin("chromium", "light")
        with desktop.app(*desktop.CHROMIUM):
            desktop.expect("light")
            # That may be its blank first frame, and a dark one follow until it has heard the portal.
            settled_screen(desktop)
            desktop.expect_to_stay("light")

    def test_without_the_adapters_files_a_login_and_its_apps_work(self):
        desktop = self.desktop
        desktop.rig("root", "mv", "/usr/lib/duskd", "/usr/lib/duskd.away")
        # A profile sets their variables only where they are there.
        self.addCleanup(desktop.log_in_again)
        self.addCleanup(desktop.rig, "root", "mv", "/usr/lib/duskd.away", "/usr/lib/duskd")
        desktop.log_in_again()
        for command in (QT6, GTK3):
            with desktop.app(*command):
                desktop.expect("light")


@on_desktops("plasma")
class OtherGTKTheme(WithAdapters):
    """Plasma recolours only Breeze."""

    def choose(self, theme):
        self.addCleanup(self.desktop.run, "gsettings", "set", INTERFACE, "gtk-theme", "Breeze")
        self.desktop.run("gsettings", "set", INTERFACE, "gtk-theme", theme)

    def test_gtk3_under_a_light_one(self):
        self.choose("Adwaita")
        self.prove_obedience("gtk-app.py", *GTK3)
        self.prove_light_on_dark("gtk-app.py", *GTK3)

    def test_gtk4_under_a_light_one(self):
        self.choose("Adwaita")
        self.prove_obedience("gtk-app.py", *GTK4)
        self.prove_light_on_dark("gtk-app.py", *GTK4)

    def prove_a_dark_one_stays_until_light_is_chosen(self, command):
        desktop = self.desktop
        self.choose("Adwaita-dark")
        with desktop.app(*command):
            desktop.expect("dark")
            self.pin("gtk-app.py", "light")
            desktop.expect("light")
            desktop.duskctl("set", "follow", "--app", "gtk-app.py")
            desktop.expect("dark")

    def test_gtk3_under_a_dark_one(self):
        self.prove_a_dark_one_stays_until_light_is_chosen(GTK3)

    def test_gtk4_under_a_dark_one(self):
        self.prove_a_dark_one_stays_until_light_is_chosen(GTK4)


@on_desktops("gnome")
class PlatformTheme:
    def test_an_app_that_it_has_made_unreadable_is_turned_back(self):
        desktop = self.desktop
        shutil.copy(PROJECT / "Tests/Scripts/toolkit-probe.py", desktop.io)
        self.pin("toolkit-probe.py", "dark")
        style = "PROBE_STYLE=#caption { color: #222; } #page { padding: 100px 200px; }"
        with desktop.app("env", style, "python3", "/io/toolkit-probe.py", "qt6"):
            until("the advice", lambda: "unreadable" in desktop.duskctl("apps", "--json"))
            desktop.expect("light")
            desktop.expect_to_stay("light")
