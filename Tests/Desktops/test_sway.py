"""What the manual tells a user of sway to do."""

import json
import re

from desktop import NIGHT, PROJECT, on_desktops, until

CALCULATOR = "org.gnome.Calculator"


def manual(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (PROJECT / "docs" / page).read_text(), re.DOTALL)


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

    def test_the_keys(self):
        desktop = self.desktop
        self.addCleanup(desktop.duskctl, "set", "follow", "--app", CALCULATOR)
        lines = [line for line in manual("desktops.md", "sway")[0].splitlines() if line.startswith("bindsym")]
        desktop.write(".config/sway/config", "include /etc/sway/config\n" + "\n".join(lines) + "\n")
        desktop.log_in_again()
        with desktop.app("gnome-calculator"):
            desktop.expect("light")
            desktop.x("key", "super+ctrl+d")
            desktop.expect("dark")
            self.assertEqual(desktop.duskctl("list"), f"{CALCULATOR}  dark")

    def test_each_recipe_in_a_hook_that_is_named_for_its_program(self):
        desktop = self.desktop
        self.addCleanup(desktop.log_in_again)
        self.addCleanup(desktop.run, "rm", "-r", ".config/duskd", ".config/kitty")
        desktop.run("rm", "-rf", ".config/kitty")
        for name, recipe in zip(("kitty", "nvim", "swaybg"), manual("configuration.md", "bash"), strict=True):
            desktop.write(f".config/duskd/hooks.d/{name}", "#!/bin/sh\n" + recipe)
            desktop.run("chmod", "+x", f".config/duskd/hooks.d/{name}")
        for name, background in (("dark", "#202020"), ("light", "#f0f0f0")):
            desktop.write(f".config/kitty/{name}.conf", f"background {background}\n")
        desktop.write(".config/kitty/kitty.conf", "include theme.conf\n")
        desktop.configure(
            "[link a]\npath = ~/.config/kitty/theme.conf\nlight = ~/.config/kitty/light.conf\ndark = ~/.config/kitty/dark.conf\n"
            "[link b]\npath = ~/.cache/wallpaper.png\nlight = /io/day.png\ndark = /io/night.png\n"
        )
        desktop.wait_for_rest()
        script = 'nvim --headless --cmd "set background=light" --cmd "au OptionSet background !touch /io/nvim-dark" & kitty bash probe'
        # Until kitty answers a question, the hook's signal would end it.
        desktop.write("probe", r"read -rsd c -p $'\e[c'; touch /io/kitty-ready; sleep 600")
        with desktop.app("sh", "-c", script):
            until("kitty", (desktop.io / "kitty-ready").exists)
            desktop.expect("light")
            desktop.duskctl("set", "dark")
            desktop.expect("dark")
            until("Neovim", (desktop.io / "nvim-dark").exists)
        until("the wallpaper", lambda: desktop.screen().getpixel((600, 400)) == NIGHT)
        desktop.wait_for_rest()
        self.assertNotIn("hook ", "".join(line for line in desktop.our_errors()))
