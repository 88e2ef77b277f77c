"""What the manual tells a user of sway to do."""

import json

from desktop import NIGHT, manual, on_desktops, until


@on_desktops("sway")
class Sway:
    def test_the_window_fits_360_pixels(self):
        desktop = self.desktop
        desktop.configure("[schedule]\nmode = sun\nlatitude = 52.5\nlongitude = 13.4\n[desktop]\nsync = no\n")
        self.addCleanup(desktop.configure, "")
        with desktop.app("duskd-settings"):
            until("the window", desktop.shade)
            desktop.run("swaymsg", "floating enable, border none, resize set 360 720")

            def width():
                return json.loads(desktop.run("python3", "/io/widgets.py"))[0]["box"][2]

            until("a narrow window", lambda: width() == 360)
            desktop.screenshot("window-narrow")

    def test_the_tray_has_an_icon_in_swaybar_and_a_click_toggles(self):
        desktop = self.desktop

        def icon():
            pixels = desktop.screen().crop((1255, 0, 1280, 24)).getdata()
            return sum(red > 200 and 140 < green < 190 and blue < 50 for red, green, blue in pixels)

        with desktop.app("duskctl", "tray"):
            half_disc = until("the icon", icon)
            desktop.screenshot("tray-follow")
            desktop.x("mousemove", 1268, 11, "sleep", 0.2, "click", 1, "mousemove", 640, 400)
            until("the toggle", lambda: desktop.duskctl("get") == "dark")
            until("another icon", lambda: icon() not in (0, half_disc))
            desktop.screenshot("tray-dark")

    def test_each_recipe_in_a_hook_that_is_named_for_its_program(self):
        desktop = self.desktop
        self.addCleanup(desktop.log_in_again)
        self.addCleanup(desktop.run, "rm", "-r", ".config/duskd")
        desktop.run("systemd-run", "--user", "mako")
        desktop.run("systemd-run", "--user", "-pType=forking", "tmux", "new", "-d")
        until("mako", lambda: desktop.run("makoctl", "mode", check=False))
        for name, recipe in zip(("nvim", "swaybg", "sway", "mako", "tmux"), manual("configuration.md", "bash"), strict=True):
            desktop.write(f".config/duskd/hooks.d/{name}", "#!/bin/sh\n" + recipe)
            desktop.run("chmod", "+x", f".config/duskd/hooks.d/{name}")
        desktop.configure(
            "[link b]\npath = ~/.cache/wallpaper.png\nlight = /io/day.png\ndark = /io/night.png\n"
        )
        desktop.write(".config/mako/config", "[mode=dark]\nbackground-color=#303446\n")
        desktop.wait_for_rest()
        listener = ["--cmd", "set background=light", "--cmd", "au OptionSet background !touch /io/nvim-dark"]
        with desktop.app("nvim", "--headless", *listener):
            until(
                "Neovim's socket", lambda: desktop.run("sh", "-c", "ls $XDG_RUNTIME_DIR/nvim.*", check=False)
            )
            desktop.duskctl("set", "dark")
            until("Neovim", (desktop.io / "nvim-dark").exists)
        until("the wallpaper", lambda: desktop.screen().getpixel((600, 400)) == NIGHT)
        desktop.wait_for_rest()
        self.assertIn("dark", desktop.run("makoctl", "mode"))
        self.assertIn("#303446", desktop.run("tmux", "show", "-g", "status-style"))
        desktop.run("systemd-run", "--user", "foot")
        until("a dark title bar", lambda: desktop.screen().getpixel((900, 35)) == (0x30, 0x34, 0x46))
        self.assertNotIn("hook ", "".join(line for line in desktop.our_errors()))
