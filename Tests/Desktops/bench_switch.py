"""Prints the time of `duskctl set`, which waits for the desktop, and of the desktop's own commands."""

from statistics import median

from desktop import INTERFACE, Desktop

ROUNDS = 15
GSETTINGS = f"gsettings set {INTERFACE}"
COMMANDS = {
    "gnome": [
        f"{GSETTINGS} color-scheme {scheme}; {GSETTINGS} gtk-theme {theme}; {GSETTINGS} icon-theme {icons}"
        for scheme, theme, icons in (
            ("prefer-dark", "Adwaita-dark", "breeze-dark"),
            ("default", "Adwaita", "breeze"),
        )
    ],
    "plasma": [
        f"plasma-apply-colorscheme {colours}; /usr/lib/*/libexec/plasma-changeicons {icons}"
        for colours, icons in (("BreezeDark", "breeze-dark"), ("BreezeLight", "breeze"))
    ],
}


def milliseconds(desktop, command):
    """The pause lets the desktop finish repainting."""
    script = f'start=$EPOCHREALTIME; {{ {command}; }} >/dev/null; echo "$start $EPOCHREALTIME"; sleep 1.5'
    start, end = map(float, desktop.run("bash", "-c", script).split())
    return 1000 * (end - start)


for kind, own in COMMANDS.items():
    desktop = Desktop(kind)
    try:
        desktop.start()
        milliseconds(desktop, own[1])
        rounds = []
        for _ in range(ROUNDS):
            desktop.run("systemctl", "--user", "stop", "duskd")
            desktop.run("rm", "-rf", ".local/state/duskd/ledgers")
            theirs = [milliseconds(desktop, command) for command in own]
            desktop.configure("[desktop]\nsync = true\n")
            milliseconds(desktop, "systemctl --user reset-failed; duskctl get")
            rounds.append(
                [milliseconds(desktop, f"duskctl set {mode}") for mode in ("dark", "follow")] + theirs
            )
    finally:
        desktop.rig("stop")
    times = list(map(median, zip(*rounds, strict=True)))
    for way, ours, theirs in zip(("to dark", "and back"), times[:2], times[2:], strict=True):
        print(f"| {kind}, {way} / its own commands | {ours:.0f} ms | {theirs:.0f} ms | {ours / theirs:.2f} |")
