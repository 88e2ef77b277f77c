"""pictures.py [DESKTOP...]: takes the manual's pictures, on each desktop as it comes."""

import sys
import time

from desktop import PROJECT, Desktop, until
from PIL import Image, ImageDraw, ImageFont

CALCULATOR = "org.gnome.Calculator"
NAMES = {"gnome": "GNOME", "plasma": "Plasma", "cinnamon": "Cinnamon", "xfce": "Xfce", "mate": "MATE", "lxqt": "LXQt"}
# Debian's metapackages set these, and the root has none of those.
WALLPAPERS = {
    "cinnamon": "org.cinnamon.desktop.background picture-uri file:///usr/share/images/desktop-base/desktop-background",
    "mate": "org.mate.background picture-filename /usr/share/backgrounds/mate/nature/Aqua.jpg",
}
TAKEN = PROJECT / ".build/pictures"


class StockDesktop(Desktop):
    """It keeps its own wallpaper, by which nothing can be awaited. So it waits for the screen to rest."""

    def settle(self):
        if self.kind == "gnome":
            until("the shell", lambda: self.ask_shell("Main.layoutManager._startingUp") == "false")
            self.x("key", "Escape")
        elif self.kind == "plasma":
            self.run("plasma-apply-desktoptheme", "default")
        elif self.kind in WALLPAPERS:
            self.run("gsettings", "set", *WALLPAPERS[self.kind].split())
            until("the wallpaper", lambda: any(self.screen().getpixel((1200, 600))))
        self.rest()

    def rest(self):
        def is_still():
            before = self.cpu_seconds()
            time.sleep(1.5)
            return self.cpu_seconds() - before < 0.4

        until("the desktop to rest", is_still)

    def take(self, name, box=None):
        self.rest()
        self.screen().crop(box).save(TAKEN / f"{self.kind}-{name}.png")

    def open(self, app, *files):
        self.rig("launch", app, *files)
        self.rest()

    def place(self, x, y, width, height):
        """GNOME's newest window."""
        window = "global.get_window_actors().at(-1).meta_window"
        self.ask_shell(f"{window}.move_resize_frame(true, {x}, {y}, {width}, {height})")
        self.rest()
        # That does nothing to a window of a fixed size.
        self.ask_shell(f"{window}.move_frame(true, {x}, {y})")


def day_and_night(desktop):
    desktop.write("notes.txt", "Mousepad: GTK 3\nDolphin: Qt 6\nCalculator: GTK 4\n")
    desktop.open("org.xfce.mousepad", "notes.txt")
    desktop.x("mousemove", 1279, 400)
    desktop.take("day")
    desktop.duskctl("set", "dark")
    desktop.take("night")
    desktop.duskctl("set", "follow")


def side_by_side(desktop):
    desktop.place(548, 426, 310, 300)
    for app, mode, box in (
        ("org.kde.dolphin", "dark", (548, 72, 620, 320)),
        (CALCULATOR, "dark", (890, 160, 360, 616)),
        ("local.duskd.Settings", "follow", (24, 72, 500, 680)),
    ):
        desktop.duskctl("set", mode, "--app", app)
        desktop.open(app)
        desktop.place(*box)
    for number in (4, 3, 2, 1):
        desktop.x("key", f"alt+{number}")
        desktop.take(f"page-{number}", (12, 60, 536, 764))
    desktop.take("desktop")


def window_menu(desktop, keys, box):
    for key in keys:
        desktop.x("key", key, "sleep", 0.7)
    desktop.take("menu", box)
    desktop.x("key", "Escape")


def join(name, parts, columns, width, captions=()):
    pictures = [Image.open(TAKEN / f"{part}.png") for part in parts]
    height = width * pictures[0].height // pictures[0].width
    top = 24 if captions else 0
    sheet = Image.new("RGB", (columns * width, len(pictures) // columns * (top + height)), "white")
    for index, picture in enumerate(pictures):
        x, y = index % columns * width, index // columns * (top + height)
        sheet.paste(picture.resize((width, height), Image.LANCZOS), (x, y + top))
        if captions:
            ImageDraw.Draw(sheet).text((x + 4, y + 4), captions[index], "black", ImageFont.truetype("DejaVuSans", 14))
    sheet.save(PROJECT / f"docs/images/{name}.jpg", quality=88, subsampling=0)


TAKEN.mkdir(exist_ok=True)
for kind in sys.argv[1:] or NAMES:
    # Only with OpenGL does Plasma repaint its panel, and can it invert.
    desktop = StockDesktop("plasma-x11" if kind == "plasma" else kind)
    try:
        desktop.start()
        if kind == "plasma":
            desktop.install_effect()
        desktop.rig("root", "ln", "-sf", "/usr/share/zoneinfo/Europe/Berlin", "/etc/localtime")
        desktop.enable_and_log_in()
        day_and_night(desktop)
        if kind == "gnome":
            window_menu(desktop, ["alt+space", "Up", "Up"], (270, 130, 1010, 730))
            side_by_side(desktop)
        elif kind == "plasma":
            window_menu(desktop, ["alt+F3", "e", "Right", "Down", "Down"], (270, 80, 1010, 680))
    finally:
        desktop.stop()

join("desktop", ["gnome-desktop"], 1, 1280)
join("window", [f"gnome-page-{number}" for number in (1, 2, 3, 4)], 4, 420)
join("menu", ["gnome-menu", "plasma-menu"], 2, 560)
sides = [(kind, side) for kind in NAMES for side in ("day", "night")]
join("desktops", ["-".join(pair) for pair in sides], 4, 400, [f"{NAMES[kind]} by {side}" for kind, side in sides])
