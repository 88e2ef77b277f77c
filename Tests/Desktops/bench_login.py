"""Prints the time from the start of a login to graphical-session.target, with duskd and without."""

from contextlib import ExitStack
from statistics import median

from desktop import Desktop, until

# With 15, the ratio varies by more than duskd adds.
ROUNDS = 45


def login_milliseconds(desktop):
    show = ["systemctl", "show", "--value", "--property"]
    desktop.rig("relogin")
    reached = until(
        "the target",
        lambda: int(
            desktop.run(*show, "ActiveEnterTimestampMonotonic", "--user", "graphical-session.target")
        ),
    )
    started = int(desktop.rig("root", *show, "ExecMainStartTimestampMonotonic", "desktop").stdout)
    # So that it takes no time from the other's login.
    desktop.log_out()
    return (reached - started) / 1000


for kind in ("gnome", "plasma"):
    ours, plain = Desktop(kind, f"bench-{kind}"), Desktop(kind, f"bench-{kind}-plain")
    with ExitStack() as stack:
        for desktop, packages in ((ours, None), (plain, [])):
            stack.callback(desktop.rig, "stop")
            desktop.start(packages)
        ours.duskctl("enable")
        rounds = [[login_milliseconds(desktop) for desktop in (ours, plain)] for _ in range(1 + ROUNDS)]
    with_duskd, without = map(median, zip(*rounds[1:], strict=True))
    print(
        f"| Login to {kind} / without duskd | {with_duskd:.0f} ms | {without:.0f} ms | {with_duskd / without:.2f} |"
    )
