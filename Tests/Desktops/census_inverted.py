"""census_inverted.py [WORD...]: inverts each app that the docs' table does not call live, and a few that it lacks.

Words narrow it down to those desktops and apps.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from census import APPS, LIVE, chosen, read_tables
from desktop import Desktop
from judging import RIGHT_CLICK, App, judge_inverted

DESKTOPS = {"gnome-48": ("gnome", "census"), "gnome-51": ("gnome", "sid-census"), "plasma": ("plasma-x11", "census")}
NOT_LIVE = {name for name, row in read_tables()[1].items() if row != LIVE}
OTHERS = [
    App("notepad.exe", "Wine's Notepad", "Wine", "wine notepad"),
    App("tk-app.py", "Tk", "Tk", "python3 /io/tk-app.py", menu=("key F2",)),
    App("org.gnome.Evince", "Evince", "GTK 3", "evince /io/page.pdf", menu=("key F10",)),
    App("org.kde.okular", "Okular", "KDE", "okular /io/page.pdf", menu=RIGHT_CLICK),
]
ON_SID = {
    # Its first dialog keeps the menus shut.
    "audacity": {"id": "org.audacityteam.Audacity", "menu": ()},
    "libreoffice-startcenter": {"menu": RIGHT_CLICK},
    "org.kde.kcalc": {"menu": ("mousemove 454 203", "click 1")},
}


def take_census(name):
    kind, suite = DESKTOPS[name]
    desktop = Desktop(kind, f"inverted-{name}-{os.getpid()}", suite)
    has_faults = False
    try:
        desktop.start_inverting()
        desktop.x("mousemove", 1279, 500)
        # It would dim a window behind its dialog.
        desktop.run("gsettings", "set", "org.gnome.mutter", "attach-modal-dialogs", "false")
        desktop.run("env", "WINEDLLOVERRIDES=mscoree,mshtml=", "DISPLAY=", "wineboot", "--init")
        for app in chosen([app for app in APPS if app.name in NOT_LIVE] + OTHERS, lambda app: [app.id]):
            if suite == "sid-census":
                app = replace(app, **ON_SID.get(app.id, {}))
            try:
                faults = judge_inverted(desktop, app, name)
            except AssertionError as failure:
                faults = [str(failure)]
            print("; ".join([name, app.name, *faults]) + "\n", end="", flush=True)
            has_faults |= bool(faults)
    finally:
        desktop.stop()
    return has_faults


with ThreadPoolExecutor(3) as pool:
    if any(list(pool.map(take_census, chosen(list(DESKTOPS))))):
        sys.exit("Some apps have faults; see above.")
