"""A real desktop in a container, with duskd's packages installed."""

import atexit
import json
import os
import re
import shlex
import shutil
import struct
import subprocess
import threading
import time
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path

from PIL import Image, ImageDraw

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent.parent
RIG = PROJECT / "Tests/Rigs/real-session"
INTERFACE = "org.gnome.desktop.interface"
INSPECTION = ["local.duskd.Appearance1", "/local/duskd/Private2", "local.duskd.Private2.Inspection"]
# Wallpapers that no app could be mistaken for.
DAY, NIGHT = (200, 60, 200), (40, 160, 60)
DAY_WALLPAPER = {
    "cinnamon": "gsettings set org.cinnamon.desktop.background picture-uri file:///io/day.png",
    "xfce": "xfconf-query -c xfce4-desktop -p /backdrop/screen0/monitorscreen/workspace0/last-image"
    " -n -t string -s /io/day.png",
    "mate": "gsettings set org.mate.background picture-filename /io/day.png",
    "lxqt": "busctl --user status org.pcmanfm.PCManFM && pcmanfm-qt -w /io/day.png --wallpaper-mode stretch",
    "i3": "xsetroot -solid '#c83cc8'",
}


def opposite(scheme):
    return "light" if scheme == "dark" else "dark"


def fixed_schedule(light_in, dark_in):
    """With its switches that many seconds from now. Without AM or PM, the doctor questions some times."""
    now = time.time()
    light, dark = (time.strftime("%I:%M:%S %p", time.gmtime(now + shift)) for shift in (light_in, dark_in))
    return f"[schedule]\nmode = fixed\nlight-at = {light}\ndark-at = {dark}\n"


def manual(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (PROJECT / "docs" / page).read_text(), re.DOTALL)


def until(what, condition, seconds=60):
    deadline = time.monotonic() + seconds * Desktop.slowness
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"timed out waiting for {what}")
        time.sleep(0.05)
    return result


class Desktop:
    rig_program = RIG
    # Every wait is this many times as long while an emulated machine runs.
    slowness = 1
    # In GNOME's quick settings.
    DARK_STYLE = (980, 170)
    CHROMIUM = "chromium --no-first-run --allow-browser-signin=false --disable-gpu --password-store=basic --ozone-platform=wayland /io/page.html".split()

    def __init__(self, kind, name=None, suite=None):
        self.environment = os.environ | ({"SUITE": suite} if suite else {})
        # As the rig calls it.
        self.session = kind
        self.kind = kind.removesuffix("-x11")
        self.name = name or f"test-{kind}-{os.getpid()}"
        self.io = Path("/var/tmp/real-session", self.name, "io")
        self.launches = 0

    def start(self, packages=None):
        self.rig("start", self.session, *(PROJECT.glob(".build/duskd*.deb") if packages is None else packages))
        self.put_files()
        self.settle()

    def install_this_release(self):
        """In mid-session."""
        packages = list(PROJECT.glob(".build/duskd*.deb"))
        for package in packages:
            shutil.copy(package, self.io)
        self.rig("root", "dpkg", "--install", *(f"/io/{package.name}" for package in packages))

    def put_files(self):
        for path in (HERE / "apps").iterdir():
            shutil.copy(path, self.io)
        for name, colour in (("day", DAY), ("night", NIGHT)):
            Image.new("RGB", (64, 40), colour).save(self.io / f"{name}.png")
        page = Image.new("RGB", (600, 800), "white")
        ImageDraw.Draw(page).multiline_text((60, 60), "Some words on a page of paper\n" * 30, "black")
        page.save(self.io / "page.pdf")
        self.put(*self.io.iterdir())

    def start_inverting(self):
        self.start()
        if self.kind == "plasma":
            self.install_effect()
        self.enable_and_log_in()

    def enable_and_log_in(self):
        self.duskctl("enable")
        if self.kind == "plasma":
            # The rig's logout is more abrupt than a user's.
            until("Plasma to save the keys", lambda: "flip-app=Meta" in self.run("cat", ".config/kglobalshortcutsrc"))
        self.log_in_again()

    def install_effect(self):
        """Builds it for this root's KWin, as `make` would."""
        subprocess.run(["tar", "cf", self.io / "plugins.tar", "Sources/Plugins", ".clang-tidy"], cwd=PROJECT, check=True)
        self.put(self.io / "plugins.tar")
        script = """mkdir -p /opt/duskd; cd /opt/duskd; tar xf /io/plugins.tar; make -f Sources/Plugins/adapters.mk kwin WERROR=1
            cp -r .build/release/adapters/kwin /usr/lib/duskd"""
        self.rig("root", "sh", "-ec", script)

    def put(self, *paths):
        """They are in `io`, which a container shares."""

    def stop(self):
        self.rig("stop")

    def log_in_again(self):
        self.rig("relogin", self.session)
        self.settle()

    def log_out(self):
        self.rig("root", "sh", "-c", "loginctl terminate-user tester; systemctl stop desktop user@1000")

    def settle(self):
        if self.kind == "gnome":
            for key, name in (("picture-uri", "day"), ("picture-uri-dark", "night")):
                self.run("gsettings", "set", "org.gnome.desktop.background", key, f"file:///io/{name}.png")

            # A key during its opening animation would leave the shell deaf.
            until("the shell", lambda: self.ask_shell("Main.layoutManager._startingUp") == "false")
        elif self.kind == "plasma":
            # Debian's own keeps the panel dark.
            self.run("plasma-apply-desktoptheme", "default")
            # Plasma sets this at the first login, but on a busy machine its write can be lost.
            self.run("gsettings", "set", INTERFACE, "gtk-theme", "Breeze")
        elif self.kind == "sway":
            # Only once, since each leaves the screen dark for a moment.
            until(
                "sway",
                lambda: "true" in self.run("swaymsg", "-r", "output * bg /io/day.png fill", check=False),
            )
        elif self.kind == "labwc":
            # Its window has no name, and is too small.
            window = self.rig("x", "getmouselocation").stdout.split("window:")[1].strip()
            self.x("windowsize", window, 1280, 800)
        if self.kind in ("labwc", "hyprland"):
            self.run("sh", "-c", "setsid -f swaybg -i /io/day.png >/dev/null 2>&1")

        def comes_to_be_bare():
            if self.kind == "gnome":
                self.x("key", "Escape")
            elif self.kind == "plasma":
                self.run("plasma-apply-wallpaperimage", "/io/day.png", check=False)
            elif command := DAY_WALLPAPER.get(self.kind.removeprefix("console-")):
                self.run("sh", "-c", command, check=False)
            return self.is_bare()

        until("a bare desktop", comes_to_be_bare)

    def cpu_seconds(self):
        usage = Path((self.io.parent / "cgroup").read_text().strip(), "cpu.stat")
        return int(usage.read_text().split()[1]) / 1e6

    def is_bare(self):
        return self.shares()["wallpaper"] > 0.97

    def rig(self, verb, *arguments, check=True):
        result = subprocess.run(
            [self.rig_program, verb, self.name, *map(str, arguments)],
            capture_output=True,
            text=True,
            timeout=240 * self.slowness,
            env=self.environment,
        )
        if check and result.returncode != 0:
            raise AssertionError(f"{arguments} gave {result.returncode}: {result.stdout}{result.stderr}")
        return result

    def run(self, *command, check=True):
        return self.rig("run", *command, check=check).stdout.strip()

    def duskctl(self, *arguments):
        return self.run("duskctl", *arguments)

    def faults(self):
        """All that the doctor prints but its `ok` lines."""
        lines = self.run("duskctl", "doctor", check=False).splitlines()
        return "\n".join(line for line in lines if not line.startswith("ok"))

    def keys(self):
        """Those that the doctor says work, as the rig presses them, under `app` and `session`."""
        found = re.findall(
            r"^ok +(\S+) flips the (?:focused )?(\w+)", self.run("duskctl", "doctor", check=False), re.M
        )
        return {name: key.lower() for key, name in found}

    def paste_keys(self):
        """Does what `enable` asks of someone whose keys are in a file."""
        result = self.rig("run", "duskctl", "enable")
        path = re.search(r"put these lines in (\S+)", result.stderr)[1]
        self.run("sh", "-c", 'mkdir -p "${0%/*}" && printf %s "$1" >>"$0"', path, result.stdout)
        reload = {"i3": "i3-msg reload", "labwc": "pkill -HUP -x labwc", "hyprland": "hyprctl reload"}
        if self.kind == "sway":
            self.log_in_again()
        else:
            self.run("sh", "-c", reload[self.kind])

    def ask_shell(self, script):
        shell = ["org.gnome.Shell", "/org/gnome/Shell", "org.gnome.Shell"]
        reply = self.run("busctl", "--user", "call", *shell, "Eval", "s", script, check=False)
        return reply.removeprefix("bs true ").strip('"')

    def widgets(self):
        """The settings window's, as a screen reader finds them."""
        return json.loads(self.run("python3", "/io/widgets.py", check=False) or "[]")

    def x(self, *arguments):
        self.rig("x", *arguments)

    def write(self, path, text):
        self.run("sh", "-c", 'mkdir -p "$(dirname "$1")" && printf %s "$2" >"$1"', "sh", path, text)

    def configure(self, text):
        self.write(".config/duskd/duskd.conf", text)

    def wait_for_rest(self):
        """Until the daemon has no child, and all its threads sleep with no timer: it has nothing more to do."""
        self.run("busctl", "--user", "--auto-start=no", "call", *INSPECTION, "AwaitDesktop", check=False)
        # For each thread, the timeout of its poll, how often it has slept, and its children.
        script = """for task in /proc/"$(pgrep -xf /usr/bin/duskd)"/task/*; do
            echo $(cut -d" " -f4 $task/syscall) $(grep ^voluntary $task/status | cut -f2) $(cat $task/children)
        done"""

        def threads():
            return self.rig("root", "sh", "-c", script, check=False).stdout

        def is_at_rest():
            # Twice, since work may pass from a thread that is read later to one that has been read.
            first = threads()
            return re.fullmatch(r"(0x(ffffffff)+ \d+\n)+", first) and threads() == first

        until("the daemon to rest", is_at_rest)

    def forget(self, *names):
        """Removes files of the daemon's state, while it does not run."""
        self.wait_for_rest()
        self.run("systemctl", "--user", "stop", "duskd")
        self.run("rm", "-rf", *(f".local/state/duskd/{name}" for name in names))
        self.run("sh", "-c", "systemctl --user reset-failed; duskctl get")
        until("the front", lambda: "In use: yes" in self.duskctl("portal", "status"))
        self.wait_for_rest()

    def look(self):
        return self.run("/io/dump-look.sh").splitlines()

    def settled_look(self):
        """Plasma makes its copies a moment after a change, and says nothing of it."""
        looks = []

        def is_settled():
            looks.append(self.look())
            return looks[-8:] == 8 * looks[-1:]

        until("the settings to rest", is_settled)
        return looks[-1]

    def wakeups(self, commands):
        """Of each thread of the processes whose command lines match."""
        script = 'for id in $(pgrep -xf "$0"); do grep -H ^voluntary /proc/$id/task/*/status; done'
        counts = self.rig("root", "sh", "-c", script, commands).stdout
        assert counts, f"no process matches {commands}"
        return counts

    def switch(self, scheme):
        """Flips the desktop's own setting, and waits until duskd has heard."""
        if self.kind == "plasma":
            self.run("plasma-apply-colorscheme", f"Breeze{scheme.title()}")
        else:
            self.run(
                "gsettings",
                "set",
                INTERFACE,
                "color-scheme",
                "prefer-dark" if scheme == "dark" else "default",
            )
        until(
            f"the system to be {scheme}",
            lambda: ('"SystemScheme":"dark"' in self.duskctl("get", "--json")) == (scheme == "dark"),
        )

    @contextmanager
    def app(self, *command, as_child=False):
        """Runs a command in a unit that says nothing of which app it is, as a terminal would.

        `as_child` gives it the variables of a session that systemd does not start, and not systemd's.
        """
        self.launches += 1
        unit = f"test-app-{self.launches}"
        launcher = ["systemd-run", "--user", "--quiet", "--collect", "-pTimeoutStopSec=3", f"--unit={unit}"]
        if as_child:
            unit += ".scope"
            line = shlex.join(["setsid", "-f", *launcher, "--scope", *command]) + " >/dev/null 2>&1"
            self.run(*(["swaymsg", "exec", "--"] if self.kind == "sway" else ["sh", "-c"]), line)
        else:
            self.run(*launcher, "-pExitType=cgroup", *command)
        try:
            yield unit
        except Exception as failure:
            self.screenshot("failure")
            for report in (["duskctl", "apps"], ["duskctl", "doctor"], ["journalctl", "--user", "-n40"]):
                failure.add_note(self.run(*report, check=False))
            raise
        finally:
            # These move to units of their own.
            others = ["app-flatpak-*.scope", "app-org.chromium.*.scope", "gnome-terminal-server*"]
            self.run("systemctl", "--user", "stop", unit, *others, check=False)
            until("the window to close", self.is_bare)

    def shot(self):
        self.rig("shot", self.io / "shot.png")
        return Image.open(self.io / "shot.png").convert("RGB")

    def screen(self):
        if self.kind == "gnome" and self.environment.get("SUITE", "").startswith("sid"):
            return self.shot()
        dump = (self.io / "Xvfb_screen0").read_bytes()
        width, height = struct.unpack_from(">II", dump, 16)
        return Image.frombytes("RGB", (width, height), dump[-4 * width * height :], "raw", "BGRX")

    def screenshot(self, name):
        """With DUSK_SCREENSHOTS naming a folder, the tests leave pictures there."""
        if folder := os.environ.get("DUSK_SCREENSHOTS"):
            self.screen().save(f"{folder}/{self.kind}-{name}.png")

    def shares(self, box=(40, 80, 1240, 720)):
        """How much of the screen between the panels is dark, light or wallpaper."""

        def kind(pixel):
            if max(pixel) - min(pixel) > 60:
                return "wallpaper"
            return "dark" if max(pixel) < 90 else "light" if min(pixel) > 190 else "other"

        pixels = self.screen().crop(box).resize((100, 60), Image.NEAREST).getdata()
        return Counter({name: count / len(pixels) for name, count in Counter(map(kind, pixels)).items()})

    def window_corner(self):
        """Where the one open window's contents begin, by the first grey pixels on two lines."""
        if self.kind == "sway":
            node = json.loads(self.run("sh", "-c", "swaymsg -t get_tree | jq '.. | select(.focused?)'"))
            return tuple(node["rect"][axis] + node["window_rect"][axis] for axis in "xy")
        screen = self.screen()

        def first(points):
            return next(point for point in points if max(rgb := screen.getpixel(point)) - min(rgb) < 25)

        return first((x, 400) for x in range(640))[0], first(
            (640, y) for y in range(33 if self.kind == "gnome" else 0, 400)
        )[1]

    def commonest_colours(self):
        """The window's two main colours."""
        pixels = self.screen().crop((40, 80, 1240, 720)).resize((300, 160), Image.NEAREST).getdata()
        counts = Counter(pixel for pixel in pixels if max(pixel) - min(pixel) <= 60)
        return {colour for colour, count in counts.most_common(2) if count > 1000}

    def shade(self):
        """What the one open window shows; None while there is none, or it is mixed."""
        shares = self.shares()
        for scheme in ("dark", "light"):
            if shares[scheme] > 0.06 and shares[scheme] > 5 * shares[opposite(scheme)]:
                return scheme
        return None

    def expect(self, scheme, strictly=False):
        """Waits for the window to show a scheme. If `strictly`, it must never show the other."""

        def is_shown():
            shade = self.shade()
            assert not strictly or shade != opposite(scheme), f"the window was {shade} first"
            return shade == scheme

        until(f"a {scheme} window", is_shown)

    def expect_to_stay(self, scheme):
        """Nothing marks the absence of a repaint, so this watches for longer than one takes."""
        for _ in range(20):
            assert self.shade() != opposite(scheme), f"the window did not stay {scheme}"
            time.sleep(0.05)
        self.expect(scheme)

    @contextmanager
    def never(self, scheme):
        """Watches the window meanwhile, for even a flash of that scheme."""
        is_over = threading.Event()

        def watch():
            while not is_over.wait(0.01):
                assert self.shade() != scheme, f"the window flashed {scheme}"

        with ThreadPoolExecutor() as pool:
            watcher = pool.submit(watch)
            try:
                yield
            finally:
                is_over.set()
            watcher.result()

    def our_errors(self):
        lines = self.rig("root", "journalctl", "--no-pager", "--quiet", "--priority=warning").stdout
        return [line for line in lines.splitlines() if "dusk" in line.split(" ", 4)[-1]]


class SharedDesktop(Desktop):
    """One that has been enabled, and that each test finds as the first one did, whatever ran before."""

    # What tests change beside the look, and the state of the services.
    SET_UP = """echo $XDG_CURRENT_DESKTOP; systemctl --user is-active duskd duskd-tray
        find .themes .config/duskd .config/systemd .config/environment.d .config/autostart .config/sway \\
            .config/kitty .config/foot .config/mimeapps.list .local/share/applications \\
            .local/share/color-schemes .local/share/plasma/look-and-feel .local/state/duskd/enabled \\
            -type f -size +0 -exec cksum {} + | sort"""

    def start(self):
        self.rig("stop", check=False)
        atexit.register(self.rig, "stop", check=False)
        super().start()
        self.duskctl("enable")
        self.log_in_again()
        # The first change writes keys that were left to their defaults.
        self.switch("dark")
        self.switch("light")
        self.first_look = self.settled_look()
        self.first_set_up = self.set_up()
        self.rig("root", "cp", "-ax", "/home/tester", "/home/first")

    def set_up(self):
        return self.run("sh", "-c", self.SET_UP, check=False)

    def reset(self):
        if not self.can_be_switched_back():
            self.log_out()
            self.rig("root", "sh", "-c", "rm -rf /home/tester && cp -a /home/first /home/tester")
            self.log_in_again()
        # Three ends of the front in a minute would leave it out.
        self.run("truncate", "-cs0", "/run/user/1000/duskd/front-starts")
        self.run("rm", "-rf", ".config/duskd")
        self.forget("ledgers", "overrides")

    def can_be_switched_back(self):
        """It tries, since that is much quicker than a new login."""
        if self.set_up() != self.first_set_up:
            return False
        try:
            self.duskctl("reset")
            self.wait_for_rest()
            self.switch("light")
        except AssertionError:
            # The last test has broken it, and has failed for that.
            return False
        return (self.look() == self.first_look or self.settled_look() == self.first_look) and self.is_bare()


class DesktopCase(unittest.TestCase):
    """The tests of one desktop take turns on one session."""

    kind = None
    _sessions = {}

    def setUp(self):
        if self.kind not in self._sessions:
            desktop = SharedDesktop(self.kind)
            desktop.start()
            self._sessions[self.kind] = desktop
        self.desktop = self._sessions[self.kind]
        self.desktop.reset()

    def pin(self, app, mode):
        self.addCleanup(self.desktop.duskctl, "set", "follow", "--app", app)
        self.desktop.duskctl("set", mode, "--app", app)

    def prove_obedience(self, app, *command, first_paint=True):
        """Dark at launch on a light desktop, light live, unmoved by the desktop, and following again."""
        desktop = self.desktop
        self.pin(app, "dark")
        with desktop.app(*command):
            desktop.expect("dark", strictly=first_paint)
            desktop.expect_to_stay("dark")
            desktop.screenshot(f"{app}-dark")
            desktop.duskctl("set", "light", "--app", app)
            desktop.expect("light")
            with desktop.never("dark") if first_paint else nullcontext():
                desktop.switch("dark")
            desktop.expect_to_stay("light")
            desktop.screenshot(f"{app}-light")
            desktop.duskctl("set", "follow", "--app", app)
            desktop.expect("dark")
            desktop.switch("light")
            desktop.expect("light")


def on_desktops(*kinds):
    """Makes a test case of a class for each desktop."""

    def decorate(tests):
        module = __import__(tests.__module__)
        for kind in kinds or ("gnome", "plasma", "sway"):
            name = f"{tests.__name__}_{kind}"
            setattr(
                module, name, type(name, (tests, DesktopCase), {"kind": kind, "__module__": module.__name__})
            )

    return decorate
