"""Real terminals change, also in each new window, and get their own colours back."""

import os
import shlex
import unittest
from collections import Counter

from census import TERMINALS
from desktop import Desktop, on_desktops, until
from judging import BETWEEN_PANELS, lost_tiles, save, settled_screen
from PIL import ImageChops
from terminal_themes import THEMES
from test_real_apps import InWideRoot

BACKGROUNDS = {"light": (0xFB, 0xFA, 0xF7), "dark": (0x1D, 0x1C, 0x21)}
OWN_LIGHT, OWN_DARK = (0xF0, 0xE8, 0xD8), (0x10, 0x28, 0x20)


def background(desktop):
    pixels = desktop.screen().resize((64, 40), 0).getdata()
    return Counter(pixels).most_common(1)[0][0] if desktop.shade() else None


def expect_background(desktop, colour):
    until(f"a background of {colour}", lambda: background(desktop) == colour, seconds=20)


class RealTerminals:
    def prove(self, app):
        """With a selection, and tmux and nano inside."""
        desktop: Desktop = self.desktop
        command = shlex.split(app.command.replace("colours.sh", "programs.sh"))
        self.addCleanup(desktop.duskctl, "set", "follow", "--app", app.id)
        with desktop.app(*command):
            until("its programs", lambda: desktop.run("pgrep", "-fxc", "nano -v .*|sleep 600", check=False) == "2")
            until("the window", lambda: settled(desktop))
            desktop.x(*"mousemove 300 250 mousedown 1 sleep 0.1 mousemove 320 300 sleep 0.1 mouseup 1".split())
            desktop.x("mousemove", 1279, 500)
            pictures = [own := settled_screen(desktop)]
            for scheme, colour in BACKGROUNDS.items():
                self.assertEqual(desktop.rig("run", "duskctl", "set", scheme, "--app", app.id).stderr, "")
                expect_background(desktop, colour)
                pictures.append(settled_screen(desktop))
                save(pictures, f"{desktop.kind}-{self._testMethodName}-{app.name}")
                self.assertLessEqual(len(lost := lost_tiles(own, pictures[-1])), 2, (scheme, lost))
            desktop.run("sh", "-c", "systemctl --user reset-failed; systemctl --user restart duskd")
            desktop.duskctl("set", "follow", "--app", app.id)
            until("all to be as it was", lambda: is_same(own, desktop), seconds=20)
        desktop.run("rm", "-f", "colours")
        desktop.duskctl("set", "light", "--app", app.id)
        with desktop.app(*command):
            expect_background(desktop, BACKGROUNDS["light"])

    def prove_each(self, is_themed):
        for app in TERMINALS:
            if (app.name, self.desktop.kind) != ("foot", "i3"):
                with self.subTest(app.name):
                    self.desktop.run("sh", "-ec", "rm -f colours\n" + THEMES[app.name] * is_themed)
                    self.prove(app)
        self.desktop.duskctl("reset")
        self.desktop.wait_for_rest()
        self.assertEqual(self.desktop.run("find", ".local/share", "-name", "duskd-*"), "")


def settled(desktop):
    settled_screen(desktop)
    return background(desktop)


def is_same(picture, desktop):
    """Below the title, which may name the program a moment late."""
    now = desktop.screen().crop(BETWEEN_PANELS[desktop.kind])
    difference = ImageChops.difference(picture, now).crop((0, 26, *now.size))
    return sum(difference.convert("L").histogram()[8:]) < 200


class StockTerminals_x11_i3(RealTerminals, InWideRoot):
    @classmethod
    def setUpClass(cls):
        cls.start("i3")

    def test_stock(self):
        self.prove_each(is_themed=False)

    def test_a_repeated_set_repairs_what_a_program_has_reset(self):
        desktop = self.desktop
        self.addCleanup(desktop.duskctl, "reset")
        desktop.duskctl("set", "light", "--app", "Alacritty")
        with desktop.app("alacritty", "-e", "bash", "/io/colours.sh"):
            expect_background(desktop, BACKGROUNDS["light"])
            pinned = settled_screen(desktop)
            # As nano does when its window is resized.
            desktop.run("sh", "-c", r"printf '\033]104\007' >/proc/$(pgrep -fx 'sleep 600')/fd/1")
            until("the reset", lambda: not is_same(pinned, desktop))
            desktop.duskctl("set", "light", "--app", "Alacritty")
            until("the repair", lambda: is_same(pinned, desktop), seconds=20)

    def test_a_konsole_tab_keeps_all_but_its_colours(self):
        desktop = self.desktop
        self.addCleanup(desktop.duskctl, "reset")

        def tab(*call):
            name = "org.kde.konsole-" + desktop.run("pgrep", "-x", "konsole")
            return desktop.run("busctl", "--user", "--", "call", name, "/Sessions/1", "org.kde.konsole.Session", *call)

        with desktop.app("konsole"):
            until("the window", lambda: settled(desktop))
            tab("setHistorySize", "i", "-1")
            desktop.x("key", "ctrl+plus", "ctrl+plus", "ctrl+plus")
            desktop.x("type", "seq 50000; printf '\\e[?25l'; sleep 600\n")
            until("the numbers", lambda: desktop.run("pgrep", "-fx", "sleep 600", check=False))
            own = settled_screen(desktop, quiet_time=1.5)
            desktop.duskctl("set", "light", "--app", "konsole")
            expect_background(desktop, BACKGROUNDS["light"])
            desktop.duskctl("set", "follow", "--app", "konsole")
            until("all to be as it was", lambda: is_same(own, desktop), seconds=20)
            self.assertEqual(tab("historySize"), "i -1")

            # Its editor of profiles gives the tab another copy, even if that is cancelled.
            usual = background(desktop)
            desktop.duskctl("set", "light", "--app", "konsole")
            expect_background(desktop, BACKGROUNDS["light"])
            desktop.x("key", "ctrl+alt+i")
            settled_screen(desktop)
            desktop.x("type", "Create New Profile")
            settled_screen(desktop)
            desktop.x("key", "Return")
            until("the editor", lambda: "Profile" in tab("profile"))
            settled_screen(desktop)
            desktop.x("key", "Escape")
            desktop.duskctl("set", "follow", "--app", "konsole")
            expect_background(desktop, usual)

            # A split starts with the colours of its tab, and has to get its own too.
            desktop.duskctl("set", "light", "--app", "konsole")
            expect_background(desktop, BACKGROUNDS["light"])
            desktop.x("key", "ctrl+parenleft")
            until("the split", lambda: desktop.run("sh", "-c", "pgrep -cP $(pgrep -x konsole)") == "2")
            settled_screen(desktop)
            desktop.duskctl("set", "follow", "--app", "konsole")
            until("both halves", lambda: desktop.shares((40, 200, 1240, 720))["light"] < 0.1, seconds=20)


class ThemedTerminals_sway(RealTerminals, InWideRoot):
    @classmethod
    def setUpClass(cls):
        cls.start("sway")

    def test_themed(self):
        self.prove_each(is_themed=True)


@on_desktops("sway")
class OwnWays:
    """In a new enough foot, Neovim hears of the change too, also inside tmux."""

    def prove(self, app, files, *wrapper):
        desktop = self.desktop
        for path, text in files.items():
            desktop.write(f".config/{app}/{path}", text)
        self.addCleanup(desktop.run, "rm", "-r", f".config/{app}")
        heard, answered = desktop.io / "background", desktop.io / "answered"
        for file in (heard, answered):
            file.write_text("")
            file.chmod(0o666)
        desktop.write("tell.vim", self.TELL)
        self.pin(app, "dark")
        with desktop.app(app, *wrapper, "nvim", "-u", "tell.vim"):
            until("the terminal to answer Neovim", answered.read_text)
            expect_background(desktop, OWN_DARK)
            for scheme, colour in (("light", OWN_LIGHT), ("dark", OWN_DARK)):
                desktop.duskctl("set", scheme, "--app", app)
                expect_background(desktop, colour)
                if app == "foot":
                    until(f"Neovim to be {scheme}", lambda: scheme in heard.read_text(), seconds=20)  # noqa: B023
            if app == "kitty":
                # The desktop has no preference, for which kitty has no theme.
                desktop.duskctl("set", "follow", "--app", app)
                expect_background(desktop, OWN_LIGHT)

    # Without true colours, Neovim shows the terminal's background. A terminal answers in order,
    # so once it has given its colour, Neovim knows whether it can ask to be told of changes.
    TELL = r"""
        set notermguicolors
        au OptionSet background call writefile([&background], '/io/background')
        au UIEnter * call chansend(v:stderr, "\e]11;?\x07")
        au TermResponse * if v:termresponse =~ ']11;' | call writefile(['yes'], '/io/answered') | endif
    """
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
