"""Apps that nothing else reaches are flipped by the compositor."""

import json
import os
import unittest

from desktop import DAY, Desktop, until
from judging import App, judge_inverted, settled_screen
from machine import Machine
from PIL import Image

TK = ["python3", "/io/tk-app.py"]
# Where the Tk app has its window, its menu and its dialog, and nothing else.
WINDOW, MENU, DIALOG = (450, 350, 750, 600), (1030, 320, 1100, 450), (60, 200, 250, 380)
IS_SID = os.environ.get("SUITE") == "sid"


class Inversion:
    rig = Desktop
    suite = "wide"

    @classmethod
    def setUpClass(cls):
        cls.desktop = cls.rig(cls.session, f"invert-{cls.session}-{os.getpid()}", suite=cls.suite)
        cls.addClassCleanup(cls.desktop.stop)
        cls.desktop.start_inverting()

    def setUp(self):
        self.desktop.duskctl("reset")
        self.desktop.wait_for_rest()

    def invert(self, app, when="dark"):
        self.desktop.duskctl("invert", when, "--app", app)
        self.desktop.duskctl("set", when, "--app", app)

    def expect_inverted(self, box):
        """Never white. An X11 window is black until its app has drawn, which shows as a light grey."""

        def is_shown():
            pixels = self.desktop.screen().crop(box).resize((20, 20), Image.NEAREST).getdata()
            assert sum(min(pixel) > 240 for pixel in pixels) < 100, f"{box} was not inverted at first"
            return sum(max(pixel) < 90 for pixel in pixels) > 240

        until(f"{box} to be dark", is_shown)

    def await_focus(self):
        until("the focus", lambda: self.desktop.run("duskctl", "get", "--focused", check=False))

    def test_each_window_from_its_first_frame_and_in_the_overview(self):
        desktop = self.desktop
        self.invert("tk-app.py")
        with desktop.app(*TK):
            self.expect_inverted(WINDOW)
            self.await_focus()
            screen = settled_screen(desktop)
            # A shadow only darkens the wallpaper, white becomes a grey, and red stays red.
            self.assertLessEqual(screen.crop((240, 300, 282, 400)).getextrema()[1][1], DAY[1] + 2)
            self.assertAlmostEqual(screen.getpixel((640, 500))[1], 28, delta=3)
            self.assertTrue(any(red > 220 and green == blue < 120 for red, green, blue in screen.getdata()))
            for key, box in (("F2", MENU), ("F3", DIALOG)):
                desktop.x("key", key)
                self.expect_inverted(box)
                desktop.x("key", "Escape")
            before = settled_screen(desktop)
            desktop.x("key", "super" if desktop.kind == "gnome" else "super+w")
            until("the overview", lambda: desktop.screen().getpixel((20, 600)) != DAY)
            self.assertNotEqual(settled_screen(desktop), before)
            desktop.screenshot("inverted-overview")
            shares = desktop.shares((200, 250, 1100, 650))
            self.assertEqual((shares["light"] < 0.1, shares["dark"] > 0.2), (True, True), shares)
            desktop.x("key", "Escape")
        with desktop.app(*TK):
            desktop.expect("dark")
            self.await_focus()
            desktop.x("key", "F11")
            self.expect_inverted((0, 0, 100, 800))

    def test_a_frame_of_the_desktops_is_on_the_side_of_its_window(self):
        desktop = self.desktop
        with desktop.app(*TK, "dark"):
            desktop.expect("dark")
            self.assertEqual(desktop.duskctl("invert", "--app", "tk-app.py"), "light")
            # The desktop's own frame is light already.
            until("all to be light", lambda: desktop.shares()["dark"] < 0.01 < desktop.shares()["light"])
        self.invert("tk-app.py")
        with desktop.app(*TK):
            until("all to be dark", lambda: desktop.shares()["light"] < 0.01 < desktop.shares()["dark"])

    def test_a_document_turns_with_its_frame(self):
        evince = App("org.gnome.Evince", "Evince", "", "evince /io/page.pdf", menu=("key F10",))
        self.assertEqual(judge_inverted(self.desktop, evince), [])

    def test_the_key_flips_it_and_it_is_as_it_was_without_the_daemon(self):
        desktop = self.desktop
        with desktop.app(*TK):
            desktop.expect("light")
            self.await_focus()
            self.assertIn("duskctl invert --app tk-app.py", desktop.rig("run", "duskctl", "toggle", "--focused").stderr)
            self.assertEqual(desktop.duskctl("invert", "--focused"), "dark")
            desktop.expect("dark")
            for scheme in ("light", "dark"):
                desktop.x("key", "super+ctrl+d")
                desktop.expect(scheme)
            desktop.run("systemctl", "--user", "stop", "duskd")
            desktop.expect("light")
            desktop.run("systemctl", "--user", "start", "duskd")
            desktop.expect("dark")


class InContainer(Inversion):
    def test_one_click_on_the_notification(self):
        desktop = self.desktop
        log = desktop.io / "offers"
        with desktop.app("sh", "-c", f"dbus-monitor member=Notify >/io/offers & exec {' '.join(TK)}"):
            desktop.expect("light")
            self.await_focus()
            until("the monitor", lambda: "NameLost" in log.read_text())
            bare = desktop.screen().getpixel(self.banner)
            # As people do when the first press shows nothing.
            desktop.x("key", "--delay", 60, "super+ctrl+d", "super+ctrl+d")
            until("both offers", lambda: log.read_text().count("destination=org.freedesktop.Notifications") == 2)
            until("the offer", lambda: desktop.screen().getpixel(self.banner) != bare)
            for place in (self.banner, self.button):
                desktop.x("mousemove", *place)
                settled_screen(desktop)
            desktop.screenshot("offer")
            desktop.x("click", 1)
            desktop.expect("dark")
            desktop.x("mousemove", 1279, 400)
            self.assertEqual(json.loads(desktop.duskctl("get", "--json", "--app", "tk-app.py"))["Inversion"], "dark")
            until("the offer to end", lambda: not desktop.run("pgrep", "-x", "duskctl", check=False))

    def test_the_offer_goes_once_the_app_is_inverted_in_another_way(self):
        desktop = self.desktop
        # Under another name, since Plasma refuses the same notification twice in a second.
        desktop.run("cp", "/io/tk-app.py", "/io/other.py")
        with desktop.app("python3", "/io/other.py"):
            desktop.expect("light")
            self.await_focus()
            desktop.x("key", "super+ctrl+d")
            until("the offer", lambda: "local.duskd.Offer" in desktop.run("busctl", "--user", "list"))
            desktop.duskctl("invert", "dark", "--app", "other.py")
            until("the offer to end", lambda: not desktop.run("pgrep", "-x", "duskctl", check=False), seconds=30)

    def test_no_app_that_shares_its_launcher_or_interpreter(self):
        desktop = self.desktop
        desktop.run("cp", "/io/tk-app.py", "/io/store.py")
        # Neither program has an entry, so both go by the script's.
        desktop.write("launch", "#!/bin/sh\npython3 /io/store.py & read _ <~/go; python3 /io/tk-app.py\n")
        desktop.write(".local/share/applications/store.desktop", "[Desktop Entry]\nType=Application\nName=Store\nExec=/home/tester/launch\n")
        desktop.run("sh", "-c", "chmod +x launch; mkfifo go")
        self.invert("store")
        desktop.run("systemd-run", "--user", "--collect", "--unit=app-store@1", "/home/tester/launch")
        try:
            desktop.expect("dark")
            desktop.run("sh", "-c", "echo >go")
            desktop.expect("light")
            self.await_focus()
            desktop.expect_to_stay("light")
            refusal = desktop.rig("run", "duskctl", "invert", "--focused", check=False)
            self.assertEqual((refusal.returncode, "another program" in refusal.stderr), (1, True), refusal)
            # A launcher may put its window away while its game runs.
            desktop.run("touch", "/io/store.py.hide")
            settled_screen(desktop, quiet_time=1.5)
            for scheme in ("light", "dark"):
                desktop.duskctl("set", scheme, "--app", "store")
            settled_screen(desktop)
            desktop.expect_to_stay("light")
        finally:
            desktop.run("rm", "-f", "/io/store.py.hide")
            desktop.run("systemctl", "--user", "stop", "app-store@1", check=False)
            until("the windows to close", desktop.is_bare)

    def test_a_flatpak_on_x11_which_may_not_ask_the_compositor(self):
        desktop = self.desktop
        desktop.rig("flatpak", "org.example.Tk", "python3")
        self.invert("org.example.Tk")
        on_x11 = ["--nosocket=wayland", "--nosocket=fallback-x11", "--socket=x11"]
        with desktop.app("flatpak", "run", *on_x11, "org.example.Tk", "/io/tk-app.py"):
            self.expect_inverted(WINDOW)
            inverter = ["local.duskd.Inverter2", "/local/duskd/Private2", "local.duskd.Private2.Inverter"]
            for call in (["ListProcesses"], ["Measure", "i", "1"], ["Renew", "b", "false"]):
                refusal = desktop.rig("run", "busctl", "--user", "call", *inverter, *call, check=False)
                self.assertIn("Access denied", refusal.stderr)
            desktop.expect_to_stay("dark")

    def test_a_daemon_that_is_stuck_keeps_no_window_hidden(self):
        desktop = self.desktop
        self.invert("tk-app.py")
        pid = desktop.run("systemctl", "--user", "show", "--value", "-pMainPID", "duskd")
        self.addCleanup(desktop.run, "kill", "-CONT", pid)
        desktop.run("kill", "-STOP", pid)
        with desktop.app(*TK):
            desktop.expect("light")
            desktop.run("kill", "-CONT", pid)
            desktop.expect("dark")

    def test_the_compositor_asks_nothing_while_no_app_is_inverted(self):
        desktop, log = self.desktop, self.desktop.io / "questions"
        desktop.duskctl("invert", "dark", "--app", "tk-app.py")
        watch = f"dbus-monitor member=GetInversion member=GetAppID >/io/questions & exec {' '.join(TK)}"
        with desktop.app("sh", "-c", watch):
            desktop.expect("light")
            self.await_focus()
            until("the monitor", lambda: "GetAppID" in log.read_text() or self.await_focus())
            self.assertNotIn("GetInversion", log.read_text())
            desktop.duskctl("set", "dark", "--app", "tk-app.py")
            until("a question", lambda: "GetInversion" in log.read_text())

    @unittest.skipIf(os.environ.get("SHORT"), "it takes a minute")
    def test_a_thousand_flips_leak_nothing(self):
        desktop = self.desktop

        def kibibytes_after(flips):
            desktop.run("sh", "-c", f"for _ in $(seq {flips}); do duskctl toggle --app tk-app.py; sleep 0.02; done")
            if desktop.kind == "gnome":
                desktop.ask_shell("imports.system.gc()")
            settled_screen(desktop)
            status = "/proc/$(pgrep -x 'gnome-shell|kwin_x11')/status"
            return int(desktop.run("sh", "-c", f"grep RssAnon {status}").split()[1])

        # Otherwise malloc keeps freed pictures, and the size swings by 100 MiB.
        variables = ".config/environment.d/malloc.conf"
        self.addCleanup(desktop.log_in_again)
        self.addCleanup(desktop.run, "rm", variables)
        desktop.write(variables, "MALLOC_MMAP_THRESHOLD_=65536\n")
        desktop.log_in_again()
        self.invert("tk-app.py")
        with desktop.app(*TK):
            desktop.expect("dark")
            before, after = kibibytes_after(400), kibibytes_after(1000)
            print(f"{before} KiB, then {after}")
            # One picture of the window is 1,400.
            self.assertLess(after - before, 2000)
            desktop.expect("dark")

    def test_disable_leaves_every_window_as_it_was(self):
        desktop = self.desktop
        self.invert("tk-app.py")
        self.addCleanup(desktop.enable_and_log_in)
        with desktop.app(*TK):
            desktop.expect("dark")
            desktop.duskctl("disable")
            desktop.expect("light")
            refusal = desktop.rig("run", "duskctl", "invert", "dark", "--app", "other", check=False)
            self.assertEqual((refusal.returncode, "duskctl enable" in refusal.stderr), (1, True), refusal)


class OnGNOME(InContainer):
    session = "gnome"
    banner, button = (640, 90), (640, 165)


if IS_SID:

    class Inversion_sid_gnome(OnGNOME, unittest.TestCase):
        suite = "sid"

    class Inversion_sid_machine(Inversion, unittest.TestCase):
        rig, session, suite = Machine, "plasma", "sid"

else:

    class Inversion_gnome(OnGNOME, unittest.TestCase):
        pass

    class Inversion_x11_plasma(InContainer, unittest.TestCase):
        session = "plasma-x11"
        banner, button = (1100, 620), (1150, 689)

        def test_the_effect_passes_the_linter_which_needs_kwins_headers(self):
            self.desktop.rig("root", "make", "-C", "/opt/duskd", "-f", "Sources/Plugins/adapters.mk", "lint-kwin")

        def test_an_effect_for_another_kwin_is_not_loaded_and_is_named(self):
            desktop = self.desktop
            effect = "/usr/lib/duskd/kwin/effects/plugins/duskd-invert.so"
            self.addCleanup(desktop.log_in_again)
            self.addCleanup(desktop.rig, "root", "sed", "-i", "s/PluginFactory5/PluginFactory6/", effect)
            desktop.rig("root", "sed", "-i", "s/PluginFactory6/PluginFactory5/", effect)
            desktop.log_in_again()
            self.assertIn("built for another KWin", desktop.faults())
