"""Prints the functions of duskd that an ordinary day runs, in the order of their first calls."""

import struct
import subprocess

from desktop import PROJECT, Desktop


def names_by_address():
    listing = subprocess.check_output(["readelf", "-sW", PROJECT / ".build/release/duskd"], text=True)
    rows = [line.split(None, 7) for line in listing.splitlines()]
    functions = [row for row in rows if len(row) == 8 and row[3] == "FUNC" and row[6] != "UND"]
    # The linker folds functions that are the same, and then one name places them all.
    functions.sort(key=lambda row: (-len(row[7]), row[7]))
    return {int(row[1], 16): row[7] for row in functions}


def spend_a_day(desktop):
    """From what every daemon does to what fewer do."""
    desktop.run("systemctl", "--user", "restart", "duskd")
    desktop.switch("dark")
    desktop.switch("light")
    desktop.write(".config/duskd/hooks.d/hook", "#!/bin/sh\n")
    desktop.run("chmod", "+x", ".config/duskd/hooks.d/hook")
    desktop.configure("[schedule]\nmode = sun\n")
    for command in 2 * ["toggle", "toggle --app org.gnome.Calculator", "status"]:
        desktop.duskctl(*command.split())
    desktop.duskctl("enable")
    desktop.log_in_again()
    for app, program in (("org.gnome.Calculator", "gnome-calculator"), ("org.kde.dolphin", "dolphin")):
        with desktop.app(program):
            for scheme in ("dark", "light"):
                desktop.duskctl("set", scheme, "--app", app)
                desktop.expect(scheme)
    for mode in ("dark", "light", "follow"):
        desktop.duskctl("set", mode)
    desktop.wait_for_rest()


def first_calls(kind, addresses):
    desktop = Desktop(kind)
    try:
        desktop.start()
        (desktop.io / "functions").write_text("".join(f"{address:x}\n" for address in addresses))
        source = PROJECT / "Tests/Rigs/first-calls.c"
        subprocess.run(["cc", "-shared", "-fPIC", source, "-o", desktop.io / "first-calls.so"], check=True)
        desktop.rig(
            "root", "sh", "-c", "cp /io/first-calls.so /usr/lib; echo first-calls.so >/etc/ld.so.preload"
        )
        desktop.rig("root", "ln", "-sf", "/usr/share/zoneinfo/Europe/Berlin", "/etc/localtime")
        spend_a_day(desktop)
        return [address for (address,) in struct.iter_unpack("q", (desktop.io / "called").read_bytes())]
    finally:
        desktop.rig("stop")


names = names_by_address()
called = first_calls("gnome", names) + first_calls("plasma", names)
print("# Written by `make hot-functions`. The linker puts these together; a name that is gone does no harm.")
print(*dict.fromkeys(names[address] for address in called), sep="\n")
