"""The window in a generated language that runs from right to left."""

import re
import subprocess

from desktop import PROJECT, until
from test_real_apps import InWideRoot

CONFIGURATION = ".config/duskd/duskd.conf"


def pseudo(text):
    return re.sub("[a-z]", lambda letter: chr(0x5D0 + ord(letter[0]) - ord("a")), text.lower()) + " <&_"


def install_pseudo_language(desktop):
    subprocess.run([PROJECT / "Tests/Scripts/pseudo-language", desktop.io], check=True)
    subprocess.run(["msgfmt", "he.po", "-o", "duskd.mo"], cwd=desktop.io, check=True)
    desktop.rig("root", "install", "-Dm644", "/io/duskd.mo", "/usr/share/locale/he/LC_MESSAGES/duskd.mo")
    desktop.rig("root", "localedef", "-i", "he_IL", "-f", "UTF-8", "he_IL.UTF-8")


class Language_sway(InWideRoot):
    @classmethod
    def setUpClass(cls):
        cls.start("sway")
        install_pseudo_language(cls.desktop)

    def find(self, name):
        return until(
            name, lambda: next((each for each in self.desktop.widgets() if each["name"] == name), None)
        )

    def test_each_page_is_translated_and_mirrored_and_the_file_keeps_its_keys(self):
        desktop = self.desktop
        desktop.configure("[schedule]\nmode = sun\nlatitude = 52.5\nlongitude = 13.4\n")
        with desktop.app("env", "LANG=he_IL.UTF-8", "duskd-settings"):
            follow, dark = (
                self.find(f"{pseudo('All apps')}: {pseudo(mode)}")["box"][0]
                for mode in ("Follow System", "Dark")
            )
            self.assertGreater(follow, dark)
            pages = {1: "Shift Sunrise", 3: "Dark Look", 4: "Reset Everything"}
            for number, label in pages.items():
                desktop.x("key", f"alt+{number}")
                self.find(pseudo(label))
                desktop.screenshot(f"language-{number}")
                labels = [each["name"] for each in self.desktop.widgets() if each["role"] == "label"]
                # Paths, keys, themes and the lines for sway's config have their own names.
                lines = [line for text in labels for line in text.splitlines()]
                english = [line for line in lines if re.search("[A-Za-z]", re.sub(r"/\S+", "", line))]
                self.assertEqual([line for line in english if not line.startswith(("Super+", "bindsym", "include", "Adwaita"))], [])
            desktop.x("key", "--delay", 250, "alt+3", "Tab", "Return")
            desktop.x("key", "--delay", 250, "Tab", "Return", "Shift_L", "Shift_L", "Down", "Return")
            until("the key", lambda: re.search(r"\nlight-[a-z-]+ = ", desktop.run("cat", CONFIGURATION)))
