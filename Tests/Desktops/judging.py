"""Takes a real app through every change, and judges it over its whole window."""

import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader

from desktop import INTERFACE, PROJECT, opposite, until
from PIL import Image, ImageChops

loader = SourceFileLoader("legible", str(PROJECT / "Tests/Rigs/legible"))
legible = module_from_spec(spec_from_loader(loader.name, loader))
loader.exec_module(legible)

# Without the panels, which change with the desktop and not with the app.
BETWEEN_PANELS = {
    "gnome": (0, 32, 1280, 800),
    "plasma": (0, 0, 1280, 736),
    "sway": (0, 32, 1280, 800),
    "i3": (0, 0, 1280, 800),
}
# What may be on the other side in a window that counts as changed: a title bar, or Arc's dark sidebar.
STRAY_SHARE = 0.25
# From the best to the worst.
REACHES = ["live", "partial", "own-theme", "unknown", "restart", "unreachable", "stopped"]
RIGHT_CLICK = ("mousemove 600 420", "click 3")


@dataclass
class App:
    id: str
    name: str
    toolkit: str
    command: str
    # By their paths in the home folder, so that no greeting covers the window.
    files: dict = field(default_factory=dict)
    # A command that does what the advice for it says, after which it has to be live.
    remedy: str = ""
    # How many tiles may go from having detail to having none. The page of tested apps gives each reason for more.
    stray_tiles: int = 2
    # The step at which it loses its icons under the desktop's own switch too, without duskd.
    excused_step: str = ""
    # The commands for xdotool that open a menu.
    menu: tuple = ("key alt+f",)


@dataclass
class Result:
    reach: str = "live"
    advice: str = ""
    faults: list = field(default_factory=list)


def choose_themes(desktop, gtk, icons):
    if desktop.kind == "plasma":
        gtk_config = ["org.kde.GtkConfig", "/GtkConfig", "org.kde.GtkConfig"]
        desktop.run("busctl", "--user", "call", *gtk_config, "setGtkTheme", "s", gtk)
        desktop.run("sh", "-c", f"/usr/lib/*/libexec/plasma-changeicons {icons}")
    else:
        desktop.run("gsettings", "set", INTERFACE, "gtk-theme", gtk)
        desktop.run("gsettings", "set", INTERFACE, "icon-theme", icons)
    until("the icons", lambda: icons in desktop.run("gsettings", "get", INTERFACE, "icon-theme"))
    desktop.wait_for_rest()


def settled_screen(desktop, quiet_time=0.5, patience=6):
    """Once the screen is still and the session idle; or after a while, for an app that animates."""

    def sample():
        return desktop.screen().reduce(8), desktop.cpu_seconds()

    deadline = time.monotonic() + patience * desktop.slowness
    while time.monotonic() < deadline:
        before, used = sample()
        time.sleep(quiet_time)
        after, now_used = sample()
        moved = ImageChops.difference(before, after).convert("L").histogram()[12:]
        if sum(moved) < 12 and now_used - used < 0.25 * quiet_time:
            break
    return desktop.screen().crop(BETWEEN_PANELS[desktop.kind])


def share_of(scheme, desktop):
    shares = desktop.shares(BETWEEN_PANELS[desktop.kind])
    return shares[scheme] / max(shares["dark"] + shares["light"], 0.001)


def rows(image):
    data = image.convert("L").tobytes()
    return [data[start : start + image.width] for start in range(0, len(data), image.width)]


def lost_tiles(before, after):
    def has_colour(x, y):
        """That rig would take a red icon on dark grey for lost."""
        tile = after.crop((x, y, x + legible.TILE, y + legible.TILE))
        return any(most - least >= legible.CLEAR for least, most in tile.getextrema())

    return [tile for tile in legible.lost_tiles(rows(before), rows(after)) if not has_colour(*tile)]


def row_of(desktop, app):
    rows = map(json.loads, desktop.duskctl("apps", "--json").splitlines())
    return next((row for row in rows if row["id"] == app.id), {"reach": "stopped", "advice": ""})


def judge(desktop, app, session, label=""):
    """Begins with the session on one side, and leaves it on the other."""
    other = opposite(session)
    steps = [
        ("at launch", None, other),
        ("flipped", [session, "--app", app.id], session),
        ("flipped back", [other, "--app", app.id], other),
        ("following", ["follow", "--app", app.id], session),
        ("with the session", ["dark" if other == "dark" else "follow"], other),
        ("pinned", [session, "--app", app.id], session),
    ]
    result, pictures, shares = Result(), [], []
    for path, text in app.files.items():
        desktop.write(path, text)
    desktop.duskctl("set", other, "--app", app.id)
    with desktop.app("sh", "-c", "exec " + app.command):
        until("its window", lambda: desktop.shares()["wallpaper"] < 0.93, seconds=120)
        settled_screen(desktop, quiet_time=1.2, patience=25)
        for step, change, scheme in steps:
            if change:
                desktop.duskctl("set", *change)
            settled_screen(desktop)
            row = row_of(desktop, app)
            if row["reach"] == "live":
                # An app that waits for a processor looks settled too.
                with suppress(AssertionError):
                    until(step, lambda: share_of(scheme, desktop) >= 1 - STRAY_SHARE, seconds=10)  # noqa: B023
            pictures.append(settled_screen(desktop, quiet_time=0.2))
            shares.append(share_of(scheme, desktop))
            if REACHES.index(row["reach"]) > REACHES.index(result.reach):
                result.reach, result.advice = row["reach"], row["advice"]
            if row["reach"] == "live" and shares[-1] < 1 - STRAY_SHARE:
                result.faults.append(f"{step}, it is called live, but is {shares[-1]:.0%} {scheme}")
            if row["reach"] == "partial" and shares[-1] < 0.02:
                result.faults.append(f"{step}, it is called partial, but none of it is {scheme}")
    desktop.duskctl("set", "follow", "--app", app.id)

    save(pictures, f"{desktop.kind}-{label}-{app.name or app.id}")
    if result.reach != "live" and min(shares) >= 1 - STRAY_SHARE:
        result.faults.append(f"it is called {result.reach}, but changed wholly")
    for index, (step, _, _) in enumerate(steps[1:]):
        before, after = pictures[index : index + 2]
        for which, lost in (("before", lost_tiles(after, before)), ("once", lost_tiles(before, after))):
            if len(lost) > app.stray_tiles and step != app.excused_step:
                result.faults.append(f"{which} {step}, {len(lost)} tiles are lost, from {lost[0]}")
    return result


def share_inverted(plain, inverted, scheme):
    """Of the greys that are far from the middle, how many have become the grey that they should."""
    pairs = zip(*(picture.reduce(4).getdata() for picture in (plain, inverted)), strict=True)
    greys = [(old[1], new[1]) for old, new in pairs if max(old) - min(old) < 20 and abs(old[1] - 128) > 40]
    shown = {"dark": lambda grey: 237 - 0.82 * grey, "light": lambda grey: min(270 - 1.02 * grey, 255)}[scheme]
    return sum(abs(new - shown(old)) < 16 for old, new in greys) / max(len(greys), 1)


def judge_inverted(desktop, app, label="inverted"):
    """Flips it by inversion as it opens, after typing, and with a menu open. Returns the faults."""
    faults, pictures = [], []
    for path, text in app.files.items():
        desktop.write(path, text)
    with desktop.app("sh", "-c", "exec " + app.command):
        until("its window", lambda: desktop.shares()["wallpaper"] < 0.93, seconds=120)
        settled_screen(desktop, quiet_time=1.2, patience=25)
        scheme = desktop.duskctl("invert", "--app", app.id)
        for step, commands in (("as it opens", []), ("after typing", ["key 1 2 3"]), ("with a menu", app.menu)):
            for command in commands:
                desktop.x(*command.split())
            inverted = settled_screen(desktop)
            desktop.duskctl("toggle", "--app", app.id)
            plain = settled_screen(desktop)
            desktop.duskctl("toggle", "--app", app.id)
            pictures += [plain, inverted]
            if (share := share_inverted(plain, inverted, scheme)) < 0.85:
                faults.append(f"{step}, only {share:.0%} of it is inverted")
            if len(lost := legible.lost_tiles(rows(plain), rows(inverted))) > 2:
                faults.append(f"{step}, {len(lost)} tiles are lost, from {lost[0]}")
        if app.menu and sum(ImageChops.difference(*pictures[2::2]).convert("L").histogram()[12:]) < 800:
            faults.append("no menu has opened")
        if (reach := row_of(desktop, app)["reach"]) != "inverted":
            faults.append(f"it is called {reach}")
        desktop.x("key", "Escape")
        desktop.x("mousemove", 1279, 500)
    desktop.duskctl("reset")
    save(pictures, f"{desktop.kind}-{label}-{app.name}")
    return faults


def save(pictures, name):
    if folder := os.environ.get("DUSK_SCREENSHOTS"):
        width, height = pictures[0].size
        sheet = Image.new("RGB", (2 * width, 3 * height))
        for index, picture in enumerate(pictures):
            sheet.paste(picture, (index % 2 * width, index // 2 * height))
        sheet.save(f"{folder}/{name}.png", compress_level=1)
