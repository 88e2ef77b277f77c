"""Every test, in the order that needs the fewest logins."""

from desktop import HERE, DesktopCase


def order(case):
    test = next(iter(case))
    return (test.kind, test.is_last, test.logs_in_again) if isinstance(test, DesktopCase) else ("",)


def load_tests(loader, _tests, _pattern):
    cases = [case for module in loader.discover(HERE) for case in module if case.countTestCases()]
    return loader.suiteClass(sorted(cases, key=order))
