"""Real apps get the id that a person would look for."""

import json

from desktop import on_desktops, until


class WithList:
    def rows(self):
        rows = map(json.loads, self.desktop.duskctl("apps", "--json").splitlines())
        return {row["id"]: (row["mode"], row["reach"]) for row in rows}


@on_desktops("gnome")
class WhichApp(WithList):
    def test_gnome_terminal_is_its_entry(self):
        desktop = self.desktop
        self.pin("org.gnome.Terminal", "dark")
        with desktop.app("gnome-terminal"):
            try:
                desktop.expect("dark")
                self.assertEqual(self.rows(), {"org.gnome.Terminal": ("dark", "live")})
                desktop.duskctl("set", "light", "--app", "org.gnome.Terminal")
                desktop.expect("light")
            finally:
                desktop.run("systemctl", "--user", "stop", "gnome-terminal-server")

    def test_libreoffice_is_one_app_whichever_entry_is_named(self):
        desktop = self.desktop

        def toolbar():
            shares = desktop.shares((100, 80, 1180, 170))
            return next((scheme for scheme in ("dark", "light") if shares[scheme] > 0.5), None)

        for command in (["gtk-launch", "libreoffice-calc"], ["lowriter", "--norestore"]):
            self.pin("libreoffice-writer", "light")
            with desktop.app(*command):
                until("a light toolbar", lambda: toolbar() == "light")
                warning = desktop.rig("run", "duskctl", "set", "dark", "--app", "libreoffice-writer").stderr
                until("a dark toolbar", lambda: toolbar() == "dark")
                desktop.screenshot("libreoffice")
                self.assertIn("keeps the ones that it started with", warning)
                self.assertEqual(list(self.rows().values()), [("dark", "partial")])


@on_desktops("plasma")
class AppImage(WithList):
    def test_one_that_starts_by_a_script_is_its_entry(self):
        desktop = self.desktop
        # What an AppImage's runtime does, but for the mounting.
        runtime = '#!/bin/sh\nexport APPIMAGE=$0 APPDIR=$HOME/mount\nexec "$APPDIR/AppRun"\n'
        desktop.write("Sums.AppImage", runtime)
        desktop.write("mount/AppRun", '#!/bin/sh\n"$APPDIR/usr/bin/adder"\n')
        desktop.run("install", "-D", "/usr/bin/kcalc", "mount/usr/bin/adder")
        desktop.run("chmod", "+x", "Sums.AppImage", "mount/AppRun")
        entry = ".local/share/applications/sums.desktop"
        desktop.write(
            entry, "[Desktop Entry]\nType=Application\nName=Sums\nExec=/home/tester/Sums.AppImage\n"
        )
        # A newer Qt tells the portal that it is KCalc, which would count while that is installed.
        original = ".local/share/applications/org.kde.kcalc.desktop"
        desktop.write(original, "[Desktop Entry]\nHidden=true\n")
        self.addCleanup(desktop.run, "rm", entry, original)
        self.pin("sums", "dark")
        with desktop.app("kioclient", "exec", f"/home/tester/{entry}"):
            try:
                desktop.expect("dark")
                self.assertEqual(self.rows(), {"sums": ("dark", "live")})
            finally:
                desktop.run("systemctl", "--user", "stop", "app-sums*")


@on_desktops()
class Run(WithList):
    def test_every_toolkit_obeys_under_another_id(self):
        desktop = self.desktop
        for toolkit in (["gtk-app.py", "4"], ["gtk-app.py", "3"], ["qt-app.py", "6"]):
            self.pin("named", "dark")
            with desktop.app(
                "duskctl", "run", "--app", "named", "--", "python3", f"/io/{toolkit[0]}", toolkit[1]
            ):
                desktop.expect("dark", strictly=True)
                self.assertEqual(self.rows(), {"named": ("dark", "live")})
                desktop.duskctl("set", "light", "--app", "named")
                desktop.expect("light")
