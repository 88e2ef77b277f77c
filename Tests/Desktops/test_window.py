"""The settings window, by real clicks and keys. Its widgets are found by their accessible labels."""

import json
import time

from desktop import on_desktops, until
from test_every_desktop import schedule

CALCULATOR = "org.gnome.Calculator"
CONFIGURATION = ".config/duskd/duskd.conf"


@on_desktops()
class Window:
    def open(self):
        self.addCleanup(self.desktop.run, "rm", "-f", CONFIGURATION)
        self.enterContext(self.desktop.app("duskd-settings"))
        self.find("All apps: Dark")
        self.desktop.expect("light")
        self.desktop.expect_to_stay("light")

    def find(self, name, role="", on=None):
        def matches(widget):
            return name in widget["name"] and role in widget["role"] and on in (None, widget["on"])

        return until(f"{role} {name}, on: {on}", lambda: next(filter(matches, self.desktop.widgets()), None))

    def click(self, name, role=""):
        x, y, width, height = self.find(name, role)["box"]
        left, top = self.desktop.window_corner()
        self.desktop.x("mousemove", left + x + width // 2, top + y + height // 2, "sleep", 0.2, "click", 1)

    def keys(self, *keys):
        self.desktop.x("key", "--delay", 250, *keys)

    def expect_output(self, text, *command):
        until(f"{text!r} from {command}", lambda: text in self.desktop.run(*command, check=False))

    def test_the_pickers_are_bound_to_the_stored_values_through_a_restart(self):
        desktop = self.desktop
        self.open()
        desktop.screenshot("window-light")
        self.click("All apps: Dark")
        desktop.expect("dark")
        self.find("Dark, by your choice")
        desktop.screenshot("window-dark")
        desktop.run("systemctl", "--user", "stop", "duskd")
        self.find("duskd is not running")
        desktop.duskctl("set", "follow")
        self.find("All apps: Follow System", on=True)
        desktop.wait_for_rest()

        self.addCleanup(desktop.duskctl, "set", "follow", "--app", CALCULATOR)
        desktop.x("type", "--delay", 150, "gnome.calc")
        until("one row", lambda: sum(": Dark" in widget["name"] for widget in self.desktop.widgets()) == 1)
        self.keys("Down", "Return")
        self.expect_output(f"{CALCULATOR}  dark", "duskctl", "list")
        self.click("Calculator: Light")
        self.expect_output(f"{CALCULATOR}  light", "duskctl", "list")
        desktop.duskctl("set", "follow", "--app", CALCULATOR)
        self.find("Calculator: Follow System", on=True)
        self.keys("Escape")
        until("every row", lambda: sum(": Dark" in widget["name"] for widget in self.desktop.widgets()) > 5)
        desktop.screenshot("window-apps")

    def test_a_choice_under_a_schedule_ends_by_itself(self):
        desktop = self.desktop
        desktop.configure(schedule(is_night=False))
        self.open()
        self.find("lasts until the next switch")
        self.click("All apps: Dark")
        self.find("Dark, by your choice; from")
        self.click("For an Hour", "button")
        until(
            "an hour",
            lambda: 3500
            < json.loads(desktop.duskctl("get", "--json"))["OverrideUntil"] / 1e6 - time.time()
            <= 3601,
        )
        desktop.screenshot("window-schedule")
        self.click("All apps: Fixed Times")
        self.expect_output("source: schedule", "duskctl", "status")

    def test_sunset_acts_at_once_after_a_click_on_light(self):
        desktop = self.desktop
        desktop.configure("[schedule]\nlatitude = 52.5\nlongitude = 13.4\nwait-for-idle = 2.5\n")
        self.open()
        self.click("All apps: Light")
        self.find("Light, by your choice")
        self.click("All apps: Sunset to Sunrise")
        self.expect_output("source: schedule", "duskctl", "status")
        self.find("Today in 52.5° N")
        self.keys(*["Tab"] * 12, "alt+1")
        self.click("All apps: Follow System")
        self.expect_output("mode = off", "cat", CONFIGURATION)
        self.assertEqual(desktop.duskctl("config", "schedule.wait-for-idle"), "2.5")

    def test_a_search_finds_an_app_by_what_it_opens(self):
        self.open()
        self.desktop.x("type", "--delay", 150, "pdf")
        entry = "/usr/share/applications/org.gnome.Evince.desktop"
        self.find(self.desktop.run("grep", "-m1", "-oP", "^Name=\\K.*", entry) + ": Dark")

    def test_looks_terminals_and_a_reset(self):
        desktop = self.desktop
        desktop.duskctl("set", "dark", "--app", CALCULATOR)
        self.open()
        self.keys("alt+3")
        self.click("Terminals Follow Too", "label")
        self.expect_output("follow = true", "cat", CONFIGURATION)
        desktop.screenshot("window-looks")
        self.click("Light colour scheme", "label")
        self.keys("Shift_L", "Shift_L", "Down", "Return")
        self.expect_output("light-", "cat", CONFIGURATION)
        self.keys("alt+4")
        self.find("bindsym" if desktop.kind == "sway" else "Super+Ctrl+D")
        desktop.screenshot("window-setup")
        self.click("Reset…", "button")
        self.find("Reset Everything?")
        until("the reset", lambda: self.keys("alt+r") or desktop.duskctl("list") == "")
        self.find(f"their own: {CALCULATOR}")
        self.assertIn("# follow = true", desktop.run("cat", CONFIGURATION))

    def test_it_obeys_its_own_override_and_shows_markup_as_text(self):
        desktop = self.desktop
        entry = ".local/share/applications/odd.desktop"
        self.addCleanup(desktop.run, "rm", "-f", entry)
        self.open()
        desktop.write(entry, "[Desktop Entry]\nType=Application\nName=<b>A & B\nExec=true\n")
        self.keys("alt+2")
        self.find("<b>A & B", "label")
        self.addCleanup(desktop.duskctl, "set", "follow", "--app", "local.duskd.Settings")
        self.click("Light and Dark: Dark")
        desktop.expect("dark")

    def test_a_failure_is_shown_and_the_control_goes_back(self):
        desktop = self.desktop
        desktop.run("chmod", "500", ".local/state/duskd")
        self.addCleanup(desktop.run, "chmod", "700", ".local/state/duskd")
        self.open()
        self.click("All apps: Dark")
        self.find("Permission denied")
        self.find("All apps: Follow System", on=True)

    def test_the_schedule_and_sync_edit_the_file_and_keep_the_rest(self):
        desktop = self.desktop
        desktop.configure("# mine\n[hooks]\ntimeout = 5  # why\n")
        self.open()
        self.keys("alt+3")
        self.click("Change the Desktop Too", "label")
        self.expect_output("sync = false", "cat", CONFIGURATION)
        self.keys("alt+1")
        self.click("Turn Dark", "label")
        self.keys("Shift_L", "Shift_L", "End", "Up", "Return")
        self.expect_output("mode = fixed", "cat", CONFIGURATION)
        self.click("Dark From", "text")
        self.keys("ctrl+a")
        desktop.x("type", "--delay", 100, "9:30 pm")
        self.keys("Return")
        self.expect_output("21:30", "cat", CONFIGURATION)
        self.assertEqual(
            desktop.run("cat", CONFIGURATION),
            "# mine\n[hooks]\ntimeout = 5  # why\n\n[desktop]\nsync = false\n\n[schedule]\nmode = fixed\ndark-at = 21:30",
        )
        desktop.configure("[schedule]\nmode = sun\nlatitude = 52.5\nlongitude = 13.4\n")
        self.find("13.4° E: light at")
        desktop.screenshot("window-sun")
        desktop.run("chmod", "444", CONFIGURATION)
        self.find("link or read-only")

    def test_its_appstream_data_lacks_only_a_homepage(self):
        data = "/usr/share/metainfo/local.duskd.Settings.metainfo.xml"
        report = self.desktop.run("appstreamcli", "validate", "--no-net", data, check=False)
        faults = [line.split()[2] for line in report.splitlines() if line.startswith(("E:", "W:"))]
        self.assertEqual(faults, ["url-homepage-missing"])

    def test_the_first_run_is_one_button_and_turning_off_leads_back_to_it(self):
        desktop = self.desktop
        desktop.duskctl("disable")
        self.addCleanup(desktop.duskctl, "enable")
        self.enterContext(desktop.app("duskd-settings"))
        desktop.expect("light")
        desktop.expect_to_stay("light")
        desktop.screenshot("window-first-run")
        self.click("Turn On", "button")
        self.find("follow your choices now")
        self.assertIn("In use: yes", desktop.duskctl("portal", "status"))
        self.click("OK", "button")
        self.keys("alt+4")
        self.click("Turn Off", "button")
        self.find("have everything turn dark at sunset")
        self.expect_output("not enabled", "duskctl", "doctor")

    def test_the_trays_switch_and_an_inversion(self):
        desktop = self.desktop
        self.open()
        if desktop.kind == "gnome":
            desktop.x("type", "--delay", 150, "sunset")
            until("one row", lambda: sum(": Dark" in widget["name"] for widget in desktop.widgets()) == 1)
            self.click("Invert", "button")
            self.expect_output('"inversion":"dark"', "duskctl", "apps", "--json")
            desktop.expect("dark")
            self.find("Flipped by inverting its colours")
            return
        self.keys("alt+4")
        self.find("Icon in the Tray", "label")
        for state in ("active", "inactive"):
            until("the page to be ready", lambda: "no tray" not in json.dumps(desktop.widgets()))
            self.click("Icon in the Tray", "label")
            until(state, lambda: desktop.run("systemctl", "--user", "is-active", "duskd-tray", check=False) == state)  # noqa: B023
