"""What `enable` says of its own result, and what the doctor says once that is broken."""

import os
import time
import unittest

from desktop import INTERFACE, NIGHT, Desktop, on_desktops, until

EXTENSION = "/usr/share/gnome-shell/extensions/duskd@duskd.local"
# Each gives Super+Ctrl+D to something else, as the desktop's own settings would.
TAKING_THE_KEY = {
    "gnome": "gsettings set org.gnome.shell.keybindings toggle-message-tray \"['<Control><Super>d']\"",
    "plasma": "busctl --user call org.kde.kglobalaccel /kglobalaccel org.kde.KGlobalAccel setForeignShortcut"
    f" asai 4 kwin 'Window Minimize' '' '' 1 {1 << 28 | 1 << 26 | ord('D')}",
    "xfce": "xfconf-query -c xfce4-keyboard-shortcuts -p '/commands/custom/<Super><Control>d' -n -t string -s true",
    "cinnamon": "gsettings set org.cinnamon.desktop.keybindings.wm minimize \"['<Primary><Super>d']\"",
    "mate": "gsettings set org.mate.Marco.window-keybindings minimize '<Control><Mod4>d'",
    # The window manager has keys of its own, in a file that duskd does not read.
    "lxqt": """mkdir -p .config/openbox && cp -n /etc/xdg/openbox/rc.xml .config/openbox
        sed -i 's|<keyboard>|&<keybind key="W-C-d"><action name="Iconify"/></keybind>|' .config/openbox/rc.xml
        openbox --reconfigure""",
}
KEY_IS_LOST = "has not given Super+Ctrl+D to duskd"
BREAKAGES = {
    "gnome": [
        ("gnome-extensions disable duskd@duskd.local", "turned off in this desktop"),
        ("rm .config/environment.d/zz-duskd.conf", "zz-duskd.conf lacks"),
        ("rm .config/systemd/user/xdg-desktop-portal.service.d/duskd.conf", "service.d/duskd.conf lacks"),
    ],
    "plasma": [
        (
            "busctl --user call org.kde.KWin /Scripting org.kde.kwin.Scripting unloadScript s duskd",
            "could not run",
        ),
        (
            "busctl --user call org.kde.kglobalaccel /kglobalaccel org.kde.KGlobalAccel setForeignShortcut"
            " asai 4 kwin duskd-flip-app '' '' 0",
            KEY_IS_LOST,
        ),
    ],
    "xfce": [
        ("xfconf-query -c xfce4-keyboard-shortcuts -p '/commands/custom/<Super><Primary>d' -r", KEY_IS_LOST),
        ("rm .xsessionrc", ".xsessionrc lacks"),
        ("rm .profile", "login by bash does not get"),
    ],
    "cinnamon": [("gsettings reset org.cinnamon.desktop.keybindings custom-list", KEY_IS_LOST)],
    "mate": [("dconf reset -f /org/mate/desktop/keybindings/custom0/", KEY_IS_LOST)],
    "lxqt": [("systemctl --user stop duskd-login.path", "duskd-login.path is off")],
}


@unittest.skipIf(os.environ.get("SUITE") == "sid", "they are in the wide root")
class InOwnSession(unittest.TestCase):
    """For tests that change what no other should find changed."""

    def start(self, kind, packages=None):
        self.desktop = Desktop(kind, f"setup-{kind}-{os.getpid()}", suite="wide")
        self.addCleanup(self.desktop.stop)
        self.desktop.start(packages)
        return self.desktop

    def expect_refusal(self, words, *prefix):
        """From `enable`, and from the doctor."""
        for command in ("enable", "doctor"):
            result = self.desktop.rig("run", *prefix, "duskctl", command, check=False)
            self.assertEqual((result.returncode, words in result.stderr + result.stdout), (1, True), result)


class Effects:
    def expect_keys(self, **keys):
        until(f"the keys {keys}", lambda: self.desktop.keys() == keys)

    def prove_the_doctor_names_each_that_is_broken(self):
        desktop = self.desktop
        for command, words in BREAKAGES[self.kind]:
            self.assertEqual(desktop.faults(), "")
            desktop.run("sh", "-c", command)
            until(words, lambda: words in desktop.faults(), seconds=20)  # noqa: B023
            desktop.duskctl("enable")
        self.assertEqual(desktop.faults(), "")

    def prove_a_free_key_is_taken_and_another_can_be_chosen(self):
        desktop = self.desktop
        desktop.duskctl("disable")
        desktop.run("sh", "-c", TAKING_THE_KEY[self.kind])
        self.assertIn("Super+Alt+D flips the focused app", desktop.rig("run", "duskctl", "enable").stderr)

        desktop.configure("[keys]\napp = none\nsession = super+alt+F11\n")
        self.expect_keys(session="super+alt+f11")
        desktop.configure("[keys]\nsession = Super+Alt+D\n")
        self.expect_keys(app="super+ctrl+n", session="super+alt+d")
        desktop.x("key", "super+alt+d")
        until("the flip", lambda: desktop.duskctl("get") == "dark")

        desktop.configure("[keys]\napp = Super+Ctrl+D\n")
        self.expect_refusal("something else uses Super+Ctrl+D")
        desktop.configure("")

    def test_each_is_checked(self):
        desktop = self.start(self.kind)
        desktop.duskctl("enable")
        desktop.log_in_again()
        until("all to be well", lambda: desktop.faults() == "")
        self.prove_the_doctor_names_each_that_is_broken()
        self.prove_a_free_key_is_taken_and_another_can_be_chosen()
        if self.kind == "plasma":
            self.expect_refusal("this is Plasma 5", "env", "KDE_SESSION_VERSION=5")
        if self.kind == "gnome":
            for edit, words in (
                (f"echo 'throw Error(1234)' >>{EXTENSION}/extension.js", "1234"),
                (f"""sed -i 's/"48", //' {EXTENSION}/metadata.json""", "this is GNOME 48"),
            ):
                desktop.rig("root", "sh", "-c", edit)
                desktop.log_in_again()
                self.expect_refusal(words)


for kind in BREAKAGES:
    title = f"Effects_{kind}" if kind in ("gnome", "plasma") else f"Effects_x11_{kind}"
    globals()[title] = type(title, (Effects, InOwnSession), {"kind": kind})


@on_desktops("gnome", "plasma")
class Dialog:
    def test_an_open_one_still_saves_after_disable_and_after_enable(self):
        desktop = self.desktop
        chosen = desktop.io / "chosen"

        def is_chosen():
            if desktop.shade():
                desktop.x("key", "Return")
            return chosen.exists()

        self.addCleanup(desktop.duskctl, "enable")
        for command, words in (("disable", "at the next login"), ("enable", "a Save dialog")):
            chosen.unlink(missing_ok=True)
            with desktop.app("python3", "/io/choose-file.py"):
                desktop.expect("light")
                self.assertIn(words, desktop.rig("run", "duskctl", command).stderr)
                until("the chosen file", is_chosen)
            chosen.unlink()
            desktop.duskctl("disable")


class OwnConfig_sway(InOwnSession):
    def test_one_that_starts_waybar_and_tells_systemd_nothing(self):
        desktop = self.start("sway")
        desktop.duskctl("enable")
        desktop.write(
            ".config/sway/config",
            "output X11-1 mode 1280x800 bg /io/day.png fill\nexec waybar\n",
        )
        desktop.write(".config/duskd/hooks.d/ask", "#!/bin/sh\nswaymsg -t get_version >/io/sway-$1\n")
        desktop.run("chmod", "+x", ".config/duskd/hooks.d/ask")
        desktop.rig("relogin")
        # The bus gives up on a backend after 25 s, and the portal would then go on without it.
        portal = ["org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"]
        read = ["org.freedesktop.portal.Settings", "ReadOne", "ss", INTERFACE, "gtk-theme"]
        ask = ["busctl", "--user", "--timeout=20", "call", *portal, *read]
        until("the portal", lambda: "Adwaita" in desktop.run(*ask, check=False), seconds=20)
        desktop.duskctl("set", "dark")
        answer = desktop.io / "sway-dark"
        until("the hook", lambda: answer.exists() and "sway" in answer.read_text(), seconds=20)


class Slow_gnome(InOwnSession):
    def test_a_shell_that_is_slow_or_gives_no_version_is_not_called_unfit(self):
        # The version is asked of a shell that has not met the extension yet.
        desktop = self.start("gnome", packages=[])
        desktop.install_this_release()

        def give_version_by(script):
            getter = f"{{configurable: true, get() {{ {script} }}}}"
            desktop.ask_shell(f"Object.defineProperty(Main.shellDBusService, 'ShellVersion', {getter})")

        give_version_by("imports.gi.GLib.usleep(3e6); return '48.0'")
        self.assertIn("come with your next login", desktop.rig("run", "duskctl", "enable").stderr)
        give_version_by("return null")
        self.expect_refusal("GNOME could not run")


class Slow_x11_lxqt(InOwnSession):
    def test_a_file_manager_that_stalls_still_gets_its_wallpaper(self):
        desktop = self.start("lxqt")
        desktop.duskctl("enable")
        desktop.configure("[desktop]\ndark-wallpaper = /io/night.png\n")
        desktop.wait_for_rest()
        desktop.run("pkill", "-STOP", "-x", "pcmanfm-qt")
        desktop.duskctl("set", "dark")
        # The stall itself, which has been seen to outlast 10 s.
        time.sleep(12)
        desktop.run("pkill", "-CONT", "-x", "pcmanfm-qt")
        until("the wallpaper", lambda: desktop.screen().getpixel((1275, 600)) == NIGHT)
        desktop.wait_for_rest()
        self.assertNotIn("wallpaper", desktop.faults())
