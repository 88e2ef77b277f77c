"""Real terminals change, also in each new window, and get their own colours back."""

import os
import shlex
import unittest
from collections import Counter

from census import TERMINALS
from desktop import Desktop, on_desktops, until
from judging import settled_screen
from test_real_apps import InWideRoot

BACKGROUNDS = {"light": (0xFB, 0xFA, 0xF7), "dark": (0x1D, 0x1C, 0x21)}
OWN_LIGHT, OWN_DARK = (0xF0, 0xE8, 0xD8), (0x10, 0x28, 0x20)


def background(desktop):
    pixels = desktop.screen().resize((64, 40), 0).getdata()
    return Counter(pixels).most_common(1)[0][0] if desktop.shade() else None


def expect_background(desktop, colour):
    until(f"a background of {colour}", lambda: background(desktop) == colour, seconds=20)


class RealTerminals:
    def test_each(self):
        desktop: Desktop = self.desktop
        # Otherwise these two take GTK's colours.
        for folder in (
            "gnome/terminal/legacy/profiles:/:b1dcc9dd-5262-4d8d-a863-c897e6d979b9",
            "mate/terminal/profiles/default",
        ):
            desktop.run("dconf", "write", f"/org/{folder}/use-theme-colors", "false")
        for app in TERMINALS:
            if (app.name, desktop.kind) == ("foot", "i3"):
                continue
            with self.subTest(app.name):
                self.addCleanup(desktop.duskctl, "set", "follow", "--app", app.id)
                with desktop.app(*shlex.split(app.command)):
                    until("its text", lambda: desktop.run("pgrep", "-xf", "sleep 600", check=False))
                    own = until("the window", lambda: settled(desktop))
                    for scheme, colour in BACKGROUNDS.items():
                        self.assertEqual(
                            desktop.rig("run", "duskctl", "set", scheme, "--app", app.id).stderr, ""
                        )
                        expect_background(desktop, colour)
                    desktop.duskctl("set", "follow", "--app", app.id)
                    expect_background(desktop, own)
                desktop.duskctl("set", "light", "--app", app.id)
                with desktop.app(*shlex.split(app.command)):
                    expect_background(desktop, BACKGROUNDS["light"])
                    desktop.run("systemctl", "--user", "restart", "duskd")
                    desktop.duskctl("set", "follow", "--app", app.id)
                    expect_background(desktop, own)
        self.assertEqual(desktop.run("find", ".local/share", "-name", "duskd-*"), "")


def settled(desktop):
    settled_screen(desktop)
    return background(desktop)


class RealTerminals_sway(RealTerminals, InWideRoot):
    @classmethod
    def setUpClass(cls):
        cls.start("sway")


class RealTerminals_x11_i3(RealTerminals, InWideRoot):
    @classmethod
    def setUpClass(cls):
        cls.start("i3")


@on_desktops("sway")
class OwnWays:
    """In a new enough foot, Neovim hears of the change too, also inside tmux."""

    def prove(self, app, files, *wrapper):
        desktop = self.desktop
        for path, text in files.items():
            desktop.write(f".config/{app}/{path}", text)
        self.addCleanup(desktop.run, "rm", "-r", f".config/{app}")
        heard = desktop.io / "background"
        heard.write_text("")
        heard.chmod(0o666)
        # Without true colours, Neovim shows the terminal's background.
        tell = "au OptionSet background call writefile([&background], '/io/background')"
        tell += "\nau UIEnter * call timer_start(500, {-> writefile(['ready'], '/io/background')})"
        desktop.write("tell.vim", f"set notermguicolors\n{tell}\n")
        self.pin(app, "dark")
        with desktop.app(app, *wrapper, "nvim", "-u", "tell.vim"):
            until("Neovim", lambda: "ready" in heard.read_text())
            expect_background(desktop, OWN_DARK)
            for scheme, colour in (("light", OWN_LIGHT), ("dark", OWN_DARK)):
                desktop.duskctl("set", scheme, "--app", app)
                expect_background(desktop, colour)
                if app == "foot":
                    until(f"Neovim to be {scheme}", lambda: scheme in heard.read_text(), seconds=20)  # noqa: B023

    KITTY = {"light-theme.auto.conf": "background #f0e8d8\n", "dark-theme.auto.conf": "background #102820\n"}
    FOOT = {"foot.ini": "[colors-dark]\nbackground=102820\n[colors-light]\nbackground=f0e8d8\n"}

    def test_kitty(self):
        self.prove("kitty", self.KITTY)

    @unittest.skipUnless(os.environ.get("SUITE") == "sid", "it needs foot 1.26")
    def test_foot(self):
        self.prove("foot", self.FOOT)

    @unittest.skipUnless(os.environ.get("SUITE") == "sid", "it needs tmux 3.6")
    def test_tmux_in_foot(self):
        self.prove("foot", self.FOOT, "tmux", "new")
