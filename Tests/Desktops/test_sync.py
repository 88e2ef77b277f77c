"""The desktop's own switch and duskd's are one."""

import json
import time

from desktop import DAY, INTERFACE, NIGHT, fixed_schedule, on_desktops, until

CALCULATOR = "org.gnome.Calculator"


@on_desktops("gnome", "plasma")
class Sync:
    def state(self, key):
        return json.loads(self.desktop.duskctl("get", "--json"))[key]

    def setting(self):
        if self.kind == "gnome":
            return self.desktop.run("gsettings", "get", INTERFACE, "color-scheme")
        return self.desktop.run("kreadconfig6", "--group", "General", "--key", "ColorScheme")

    def choose_own_light(self):
        """One that duskd would not pick by itself."""
        if self.kind == "gnome":
            self.desktop.run("gsettings", "set", INTERFACE, "color-scheme", "prefer-light")
        else:
            self.desktop.run("plasma-apply-colorscheme", "BreezeClassic")
        self.desktop.wait_for_rest()
        return self.setting()

    def expect_desktop(self, scheme):
        """By GNOME's wallpaper, or Plasma's panel."""

        def is_shown():
            screen = self.desktop.screen()
            if self.kind == "gnome":
                return screen.getpixel((300, 600)) == (NIGHT if scheme == "dark" else DAY)
            # The menu's icon, since Qt's software renderer does not repaint the panel's background.
            is_white = any(min(pixel) > 245 for pixel in screen.crop((20, 760, 50, 786)).getdata())
            return is_white == (scheme == "dark")

        until(f"a {scheme} desktop", is_shown)
        self.desktop.wait_for_rest()

    def click_the_switch(self, scheme):
        desktop = self.desktop
        if self.kind == "plasma":
            return desktop.switch(scheme)
        desktop.x("mousemove", 1230, 16, "click", 1, "sleep", 1)
        desktop.x("mousemove", *desktop.DARK_STYLE, "click", 1, "sleep", 0.5)
        desktop.screenshot(f"switch-{scheme}")
        desktop.x("key", "Escape")

    def test_the_desktop_follows_and_goes_back_to_the_users_own(self):
        desktop = self.desktop
        own = self.choose_own_light()
        desktop.duskctl("toggle")
        self.expect_desktop("dark")
        self.assertEqual(self.state("SystemScheme"), "light")
        desktop.log_in_again()
        self.expect_desktop("dark")
        desktop.duskctl("toggle")
        self.expect_desktop("light")
        self.assertEqual((self.state("Override"), self.setting()), ("follow", own))

    def test_disable_puts_it_back(self):
        desktop = self.desktop
        own = self.choose_own_light()
        desktop.duskctl("set", "dark")
        self.expect_desktop("dark")
        self.addCleanup(desktop.duskctl, "enable")
        desktop.duskctl("disable")
        self.assertEqual((self.state("Override"), self.setting()), ("dark", own))

    def test_the_users_click_wins_and_moves_no_pinned_app(self):
        desktop = self.desktop
        self.addCleanup(desktop.duskctl, "set", "follow", "--app", CALCULATOR)
        desktop.duskctl("set", "dark", "--app", CALCULATOR)
        desktop.duskctl("set", "dark")
        self.expect_desktop("dark")
        with desktop.app("gnome-calculator"):
            desktop.expect("dark")
            self.click_the_switch("light")
            until("the override to end", lambda: self.state("Override") == "follow")
            desktop.expect_to_stay("dark")
        self.expect_desktop("light")

    def test_under_a_schedule_a_click_holds_until_the_next_switch(self):
        desktop = self.desktop
        self.addCleanup(desktop.configure, "")
        desktop.configure(fixed_schedule(light_in=3600, dark_in=-3600))
        self.expect_desktop("dark")
        self.click_the_switch("light")
        self.expect_desktop("light")
        until("the hold", lambda: self.state("Override") == "light")
        self.assertEqual(self.state("OverrideUntil"), self.state("NextTransition"))

    def test_a_burst_ends_on_the_last_and_then_nothing_wakes(self):
        desktop = self.desktop
        desktop.run("sh", "-c", "for delay in 0 0 0.1 0.2 0.4 0.3 0; do duskctl toggle; sleep $delay; done")
        desktop.wait_for_rest()
        self.expect_desktop("dark")
        self.assertEqual(self.state("Override"), "dark")
        desktop.wait_for_rest()
        before = desktop.wakeups("/usr/bin/duskd")
        time.sleep(3)
        self.assertEqual(desktop.wakeups("/usr/bin/duskd"), before)

    def test_a_choice_ends_by_itself(self):
        self.desktop.duskctl("set", "dark", "--for", "1h")
        self.expect_desktop("dark")
        self.desktop.duskctl("set", "dark", "--for", "1s")
        until("the end", lambda: self.state("Override") == "follow")
        self.expect_desktop("light")


@on_desktops("plasma")
class AutomaticMode:
    def test_plasmas_own_is_followed_and_not_driven(self):
        desktop = self.desktop
        desktop.run("kwriteconfig6", "--group", "KDE", "--key", "AutomaticLookAndFeel", "true")
        self.addCleanup(
            desktop.run, "kwriteconfig6", "--group", "KDE", "--key", "AutomaticLookAndFeel", "false"
        )
        desktop.duskctl("set", "dark")
        desktop.wait_for_rest()
        self.assertNotIn("Dark", desktop.run("kreadconfig6", "--group", "General", "--key", "ColorScheme"))
        self.assertIn("Plasma switches", desktop.run("duskctl", "doctor", check=False))
