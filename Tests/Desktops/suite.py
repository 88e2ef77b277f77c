"""Every test. In the environment, SHORT leaves some out, and SHUFFLE is a seed for another order."""

import os
import random

from desktop import HERE

# The first builds the earlier releases. The others repeat what another desktop's tests show.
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
    "EveryDesktop_x11_console_xfce",
}


def load_tests(loader, _tests, _pattern):
    cases = [list(case) for module in loader.discover(HERE) for case in module if case.countTestCases()]
    if os.environ.get("SHORT"):
        cases = [case for case in cases if type(case[0]).__name__ not in LONG]
    if seed := os.environ.get("SHUFFLE"):
        shuffle = random.Random(seed).shuffle
        for tests in [*cases, cases]:
            shuffle(tests)
    return loader.suiteClass(test for case in cases for test in case)
