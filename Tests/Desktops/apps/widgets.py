"""Prints the settings window's widgets as a screen reader finds them, as JSON."""

import json

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi  # noqa: E402


def children(node):
    return [node.get_child_at_index(index) for index in range(node.get_child_count())]


def walk(node):
    states = node.get_state_set()
    box = node.get_extents(Atspi.CoordType.WINDOW) if node.get_component_iface() else None
    if box and box.width > 0:
        yield {
            "name": node.get_name(),
            "role": node.get_role_name(),
            "box": [box.x, box.y, box.width, box.height],
            "on": states.contains(Atspi.StateType.PRESSED) or states.contains(Atspi.StateType.CHECKED),
        }
    for child in children(node):
        yield from walk(child)


apps = [app for app in children(Atspi.get_desktop(0)) if "duskd" in app.get_name()]
print(json.dumps([widget for app in apps for window in children(app) for widget in walk(window)]))
