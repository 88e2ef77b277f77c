"""Apps that ask the portal obey."""

from desktop import on_desktops, until

CALCULATOR = "org.gnome.Calculator"


@on_desktops()
class Front:
    def test_libadwaita(self):
        self.prove_obedience(CALCULATOR, "gtk-launch", CALCULATOR)

    def test_flatpak(self):
        self.desktop.rig("flatpak", "org.example.Boxed", "gnome-calculator", "--own-name=" + CALCULATOR)
        self.prove_obedience("org.example.Boxed", "flatpak", "run", "org.example.Boxed")

    def test_firefox(self):
        preferences = ["browser.aboutwelcome", "browser.preonboarding"]
        self.desktop.write(
            "profile/user.js",
            "".join(f'user_pref("{name}.enabled", false);\n' for name in preferences)
            + 'user_pref("datareporting.policy.dataSubmissionEnabled", false);',
        )
        command = ["firefox-esr", "--profile", "/home/tester/profile", "/io/page.html"]
        self.prove_obedience("firefox-esr", *command, first_paint=False)

    def test_chromium(self):
        self.prove_obedience("chromium", *self.desktop.CHROMIUM, first_paint=False)

    def test_kitty(self):
        for name, background in (("dark", "#202020"), ("light", "#f0f0f0"), ("no-preference", "#f0f0f0")):
            self.desktop.write(f".config/kitty/{name}-theme.auto.conf", f"background {background}\n")
        self.prove_obedience("kitty", "kitty", first_paint=False)

    def test_a_flatpak_stays_confined_and_chooses_a_file(self):
        desktop = self.desktop
        desktop.rig("flatpak", "org.example.Chooser", "python3")

        def is_chosen():
            if desktop.shade():
                desktop.x("key", "Return")
            return (desktop.io / "chosen").exists()

        with desktop.app("flatpak", "run", "org.example.Chooser", "/io/choose-file.py"):
            until("the chosen file", is_chosen)
        # Only a caller that the portal knows for a sandbox gets its file through the document store.
        self.assertRegex((desktop.io / "chosen").read_text(), "^file:///run/.*/doc/.*/picked.txt$")

    def test_a_killed_front_comes_back(self):
        desktop = self.desktop
        self.addCleanup(desktop.duskctl, "set", "follow", "--app", CALCULATOR)
        with desktop.app("gnome-calculator"):
            desktop.expect("light")
            desktop.run("pkill", "-KILL", "-f", "/duskd __fron[t]")
            desktop.duskctl("set", "dark", "--app", CALCULATOR)
            desktop.expect("dark")

    def test_enable_needs_no_new_login(self):
        desktop = self.desktop
        desktop.duskctl("disable")
        desktop.log_in_again()
        self.pin(CALCULATOR, "dark")
        with desktop.app("gnome-calculator"):
            desktop.expect("light")
            desktop.duskctl("enable")
            desktop.expect("dark")

    def test_a_new_login_and_then_disable_and_enable_under_a_running_app(self):
        desktop = self.desktop
        self.addCleanup(desktop.duskctl, "set", "follow", "--app", CALCULATOR)
        desktop.duskctl("set", "dark", "--app", CALCULATOR)
        desktop.log_in_again()
        with desktop.app("gnome-calculator"):
            desktop.expect("dark", strictly=True)
            desktop.duskctl("disable")
            desktop.expect("light")
            self.assertEqual(desktop.run("find", ".config", ".local/share", "-name", "*dusk*"), "")
            desktop.duskctl("enable")
            desktop.expect("dark")
            desktop.duskctl("set", "follow", "--app", CALCULATOR)
            desktop.expect("light")
            desktop.duskctl("toggle")
            desktop.expect("dark")
