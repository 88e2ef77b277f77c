"""census.py [WORD...]: judges real apps on each desktop and under each theme, and writes the docs' tables.

Words narrow it down to those desktops, themes, toolkits and apps. An app's row is written only once it has been
judged everywhere, with no fault.
"""

import os
import shlex
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from desktop import PROJECT, Desktop, manual, opposite
from judging import REACHES, RIGHT_CLICK, App, Result, choose_themes, judge

# The GTK theme and the icons of each desktop's second pass.
THEMES = {"gnome": ("Yaru", "Papirus"), "plasma": ("Arc", "Papirus"), "sway": ("Arc", "Papirus")}
PASSES = ["stock", "themed"]
TEXT = "/etc/os-release"
EMACS_RECIPE = shlex.quote(manual("configuration.md", "elisp")[0])
NO_NOTICE = 'user_pref("datareporting.policy.dataSubmissionEnabled", false);\n'
RING = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="1" fill="teal"/></svg>'
SAMPLE = "bash /io/colours.sh"
TERMINALS = [
    App("Alacritty", "Alacritty", "Terminal", f"alacritty -e {SAMPLE}"),
    App("foot", "foot", "Terminal", f"foot {SAMPLE}"),
    App("org.gnome.Terminal", "GNOME Terminal", "Terminal", f"gnome-terminal --wait -- {SAMPLE}"),
    App("kitty", "kitty", "Terminal", f"kitty {SAMPLE}"),
    App("org.kde.konsole", "Konsole", "Terminal", f"konsole -e {SAMPLE}"),
    App("lxterminal", "LXTerminal", "Terminal", f"lxterminal -e {SAMPLE}"),
    App("mate-terminal", "MATE Terminal", "Terminal", f"mate-terminal -x {SAMPLE}"),
    App("terminator", "Terminator", "Terminal", f"terminator -x {SAMPLE}"),
    App("xfce4-terminal", "xfce4-terminal", "Terminal", f"xfce4-terminal -x {SAMPLE}"),
    App("debian-xterm", "xterm", "Terminal", f"xterm -fa mono -e {SAMPLE}"),
]
ON_X11 = "env -u WAYLAND_DISPLAY GDK_BACKEND=x11 QT_QPA_PLATFORM=xcb "
SERVER = "/usr/libexec/gnome-terminal-server & gdbus wait --session org.gnome.Terminal; "


def on_x11(app):
    command = SERVER * (app.id == "org.gnome.Terminal") + "exec " + app.command
    return replace(app, name=app.name + " on X11", command=f"{ON_X11} sh -c {shlex.quote(command)}")


def libreoffice(plugin, toolkit):
    command = f"env SAL_USE_VCLPLUGIN={plugin} localc --norestore --nologo"
    excused = "with the session" if plugin in ("qt6", "kf6") else ""
    return App("libreoffice-startcenter", f"LibreOffice Calc, {plugin}", toolkit, command, stray_tiles=6, excused_step=excused)


APPS = [
    App("audacity", "Audacity", "GTK 3", "audacity", menu=("key Escape", *RIGHT_CLICK)),
    App("emacs", "Emacs", "GTK 3", f"emacs --no-splash {TEXT}", remedy=f"printf %s {EMACS_RECIPE} >.emacs", menu=("key F10",)),
    App("org.gnome.Evince", "Evince", "GTK 3", "evince"),
    App("geany", "Geany", "GTK 3", f"geany {TEXT}"),
    App(
        "gimp",
        "GIMP",
        "GTK 3",
        "gimp --no-splash",
        {".config/GIMP/3.0/gimprc": '(config-version "9.0.0")\n(show-welcome-dialog no)\n'},
    ),
    App("org.inkscape.Inkscape", "Inkscape", "GTK 3", "inkscape ring.svg", {"ring.svg": RING}, menu=RIGHT_CLICK),
    App("org.xfce.mousepad", "Mousepad", "GTK 3", f"mousepad {TEXT}"),
    App("nemo", "Nemo", "GTK 3", "nemo /usr"),
    App("pluma", "Pluma", "GTK 3", "pluma"),
    App("thunar", "Thunar", "GTK 3", "thunar /usr", stray_tiles=3),
    App("transmission-gtk", "Transmission", "GTK 3", "transmission-gtk"),
    App("org.gtk.Demo4", "GTK Demo", "GTK 4", "gtk4-demo"),
    App("org.gnome.Calculator", "Calculator", "libadwaita", "gnome-calculator"),
    App(
        "org.gnome.Console",
        "Console",
        "libadwaita",
        "kgx",
        remedy="gsettings set org.gnome.Console theme auto",
        menu=RIGHT_CLICK,
    ),
    App("org.gnome.Nautilus", "Files", "libadwaita", "nautilus /usr"),
    App("org.gnome.Ptyxis", "Ptyxis", "libadwaita", "ptyxis --standalone"),
    App("org.gnome.TextEditor", "Text Editor", "libadwaita", f"gnome-text-editor --standalone {TEXT}"),
    App("org.keepassxc.KeePassXC", "KeePassXC", "Qt 5", "keepassxc"),
    App("vlc", "VLC", "Qt 5", "vlc --no-qt-privacy-ask --no-qt-system-tray", menu=("key alt+m",)),
    App("featherpad", "FeatherPad", "Qt 6", f"featherpad {TEXT}", menu=RIGHT_CLICK),
    App("pcmanfm-qt", "PCManFM-Qt", "Qt 6", "pcmanfm-qt /usr"),
    App(
        "org.qbittorrent.qBittorrent",
        "qBittorrent",
        "Qt 6",
        "qbittorrent --confirm-legal-notice", stray_tiles=4
    ),
    App("org.kde.dolphin", "Dolphin", "KDE", "dolphin /usr"),
    App("org.kde.kate", "Kate", "KDE", f"kate --block --startanon {TEXT}"),
    App("org.kde.kcalc", "KCalc", "KDE", "kcalc", menu=("key alt+s",)),
    App("org.kde.okular", "Okular", "KDE", "okular"),
    App("systemsettings", "System Settings", "KDE", "systemsettings", stray_tiles=3),
    *map(libreoffice, ("gtk3", "qt5", "qt6", "kf6", "gen"), ("GTK 3", "Qt 5", "Qt 6", "KDE", "Its own")),
    App("SwingApp.java", "Swing, with GTK's look", "Its own", "java /io/SwingApp.java"),
    App("chromium", "Chromium", "Its own", " ".join(Desktop.CHROMIUM)),
    App("thunderbird", "Thunderbird", "Its own", "thunderbird --profile bird", {"bird/user.js": NO_NOTICE}),
    App("firefox-esr", "Firefox", "Its own", "firefox-esr --profile fox /io/page.html", {"fox/user.js": NO_NOTICE}),
    *TERMINALS,
    # foot runs only on Wayland, and xterm only on X11.
    *(on_x11(app) for app in TERMINALS if app.name not in ("foot", "xterm")),
    App("com.gexperts.Tilix", "Tilix", "Terminal", f"tilix -e tail -f {TEXT}", menu=("key shift+F10",)),
    App("qterminal", "QTerminal", "Terminal", f"qterminal -e {SAMPLE}", menu=RIGHT_CLICK),
]
PAGE = PROJECT / "docs/tested-apps.md"
LIVE = ["live", "live", "live", ""]
LIVE_HEADER = "| Toolkit | `live` on GNOME, Plasma and sway |\n| --- | --- |\n"
OTHERS_HEADER = "\n| App | Toolkit | GNOME | Plasma | sway | Advice |\n| --- | --- | --- | --- | --- | --- |\n"


def chosen(choices, names=lambda each: [each]):
    return [each for each in choices if set(names(each)) & set(sys.argv)] or choices


def judge_safely(desktop, app, session, label):
    desktop.duskctl("set", "dark" if session == "dark" else "follow")
    try:
        return judge(desktop, app, session, label)
    except AssertionError as failure:
        return Result("stopped", faults=[str(failure)])


def take_census(kind, themes):
    results = {}
    desktop = Desktop(kind, f"census-{kind}-{themes}-{os.getpid()}")
    try:
        desktop.start()
        desktop.duskctl("enable")
        desktop.log_in_again()
        desktop.duskctl("set", "follow")
        desktop.configure("[terminals]\nfollow = true\n")
        # Where it brings up no tooltip.
        desktop.x("mousemove", 1279, 500)
        if themes == "themed":
            choose_themes(desktop, *THEMES[kind])
        # So each app is launched once by day, and once by night.
        session = "light" if themes == "stock" else "dark"
        for app in chosen(APPS, lambda app: [app.id, app.toolkit]):
            result = judge_safely(desktop, app, session, themes)
            if app.remedy and (kind, themes) == ("gnome", "stock"):
                desktop.run("sh", "-c", app.remedy)
                remedied = judge_safely(desktop, app, session, "remedied")
                if remedied.reach != "live" or remedied.faults:
                    result.faults.append(f"with its advice taken, it is {remedied}")
            # In one piece, since three desktops print at once.
            line = "; ".join([kind, themes, app.name, result.reach, result.advice, *result.faults])
            print(line + "\n", end="", flush=True)
            results[app.name] = result
            session = opposite(session)
    finally:
        desktop.rig("stop")
    return results


def read_tables():
    """The page's text; and by each app's name, its three reaches and its advice."""
    text, tables = PAGE.read_text().split(LIVE_HEADER)
    rows = {}
    for cells in (line[2:-2].split(" | ") for line in tables.splitlines() if line.startswith("| ")):
        if len(cells) == 2:
            rows |= dict.fromkeys(cells[1].split("; "), LIVE)
        else:
            rows[cells[0]] = cells[2:]
    return text, rows


def write_tables(runs):
    text, rows = read_tables()
    for app in APPS:
        results = [[runs.get((kind, themes), {}).get(app.name) for themes in PASSES] for kind in THEMES]
        if all(one and not one.faults for both in results for one in both):
            worst = [max(both, key=lambda one: REACHES.index(one.reach)) for both in results]
            rows[app.name] = [*(one.reach for one in worst), next((one.advice for one in worst if one.advice), "")]
    live, others = defaultdict(list), ""
    for app in (app for app in APPS if app.name in rows):
        if rows[app.name] == LIVE:
            live[app.toolkit].append(app.name)
        else:
            others += f"| {' | '.join([app.name, app.toolkit, *rows[app.name]])} |\n"
    by_toolkit = "".join(f"| {toolkit} | {'; '.join(names)} |\n" for toolkit, names in live.items())
    PAGE.write_text(text + LIVE_HEADER + by_toolkit + OTHERS_HEADER + others)


if __name__ == "__main__":
    runs = [(kind, themes) for themes in chosen(PASSES) for kind in chosen(list(THEMES))]
    # They mostly wait for windows.
    with ThreadPoolExecutor(3) as pool:
        results = dict(zip(runs, pool.map(lambda run: take_census(*run), runs), strict=True))
    write_tables(results)
    if any(result.faults for run in results.values() for result in run.values()):
        sys.exit("Some apps have faults; see above.")
