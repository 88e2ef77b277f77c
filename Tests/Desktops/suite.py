"""Every test, in the order that needs the fewest logins. SHORT in the environment leaves some out."""

import os

from desktop import HERE, DesktopCase

# The first builds both earlier releases. The others repeat what another desktop's tests show.
LONG = {
    "Upgrade",
    "Front_plasma",
    "Front_sway",
    "Guest_plasma",
    "Guest_sway",
    "Idle_gnome",
    "Idle_plasma",
    "Window_gnome",
    "Window_plasma",
    "Adapters_gnome",
    "Adapters_sway",
    "SideBySide_gnome",
    "EveryDesktop_x11_console_xfce",
}


def first_test(case):
    return next(iter(case))


def order(case):
    test = first_test(case)
    return (test.kind, test.is_last, test.logs_in_again) if isinstance(test, DesktopCase) else ("",)


def load_tests(loader, _tests, _pattern):
    cases = [case for module in loader.discover(HERE) for case in module if case.countTestCases()]
    if os.environ.get("SHORT"):
        cases = [case for case in cases if type(first_test(case)).__name__ not in LONG]
    return loader.suiteClass(sorted(cases, key=order))
