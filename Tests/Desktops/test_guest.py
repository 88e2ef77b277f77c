"""Nothing waits for duskd, or dies with it."""

from desktop import on_desktops, until

CALCULATOR = "org.gnome.Calculator"


class WithFront:
    def front(self):
        return self.desktop.run("pgrep", "-f", "/duskd __fron[t]", check=False)

    def forget_the_fronts_ends(self):
        """Three in a minute would leave it out."""
        self.desktop.run("rm", "-f", "/run/user/1000/duskd/front-starts")

    def doctor(self):
        return self.desktop.run("duskctl", "doctor", check=False)


@on_desktops()
class Guest(WithFront):
    def test_what_the_portal_opens_has_a_bus_and_outlives_every_restart(self):
        desktop = self.desktop
        ask = "busctl --user call org.freedesktop.DBus / org.freedesktop.DBus GetId"
        desktop.write("opener", f'while :; do {ask} >>/io/opened; sleep 0.2; done & echo $! >"$0.pid"; wait')
        entry = "[Desktop Entry]\nType=Application\nName=Opener\nExec=sh /home/tester/opener %u\n"
        desktop.write(".local/share/applications/opener.desktop", entry + "MimeType=x-scheme-handler/http;\n")
        self.addCleanup(desktop.run, "rm", ".local/share/applications/opener.desktop")
        desktop.run("gio", "mime", "x-scheme-handler/http", "opener.desktop")
        opened = desktop.io / "opened"

        def expect_a_call():
            opened.unlink(missing_ok=True)
            until("the opened app's call", lambda: opened.exists() and opened.read_text().startswith('s "'))

        def kill_the_front():
            self.forget_the_fronts_ends()
            desktop.run("kill", "-KILL", old := self.front())
            desktop.run("duskctl", "toggle", "--app", "any")
            until("another front", lambda: self.front() not in ("", old))

        self.addCleanup(desktop.duskctl, "set", "follow", "--app", "any")
        self.addCleanup(desktop.duskctl, "enable")
        for restart in (
            kill_the_front,
            lambda: desktop.duskctl("disable"),
            lambda: desktop.duskctl("enable"),
        ):
            with desktop.app("python3", "/io/open-uri.py"):
                expect_a_call()
            restart()
            expect_a_call()
            desktop.run("kill", desktop.run("cat", "opener.pid"))

    def test_a_front_that_hangs_is_named_and_replaced(self):
        desktop = self.desktop
        with desktop.app("gnome-calculator"):
            desktop.expect("light")
            desktop.run("kill", "-STOP", front := self.front())
            self.assertIn(f"(process {front}) does not answer", self.doctor())
            self.pin(CALCULATOR, "dark")
            desktop.expect("dark")
        self.assertIn("duskd is in front of the portal", self.doctor())


@on_desktops("gnome", "plasma")
class Login:
    def test_it_does_not_wait_for_a_daemon_that_hangs_as_it_starts(self):
        desktop = self.desktop
        drop_in, autostart = (
            ".config/systemd/user/duskd.service.d/hang.conf",
            ".config/autostart/mark.desktop",
        )
        self.addCleanup(desktop.log_in_again)
        self.addCleanup(desktop.run, "rm", "-r", drop_in.rpartition("/")[0], autostart)
        desktop.write(drop_in, "[Service]\nExecStart=\nExecStart=sleep infinity\nTimeoutStartSec=infinity\n")
        desktop.write(autostart, "[Desktop Entry]\nType=Application\nName=Mark\nExec=touch /io/autostarted\n")
        desktop.log_in_again()
        until("autostart", (desktop.io / "autostarted").exists)
        with desktop.app("gnome-calculator"):
            desktop.expect("light")
        states = desktop.run("systemctl", "--user", "is-active", "graphical-session.target", "duskd")
        self.assertEqual(states.split(), ["active", "activating"])


@on_desktops("gnome")
class ScreenShare(WithFront):
    """The other desktops share no screen without a GPU."""

    def share(self):
        """Starts a real one, and returns a test of whether it goes on."""
        desktop = self.desktop
        state = desktop.io / "share"
        state.unlink(missing_ok=True)
        self.enterContext(desktop.app("python3", "/io/share-screen.py"))

        def is_shared():
            if desktop.shade():
                desktop.x("key", "alt+s")
            return state.exists()

        until("the share", is_shared)
        return lambda: "Video" in desktop.run("env", "DISABLE_RTKIT=1", "pw-cli", "list-objects", "Node")

    def test_enable_ends_none_unless_told_to(self):
        desktop = self.desktop
        desktop.duskctl("disable")
        self.addCleanup(desktop.duskctl, "enable", "--restart")
        goes_on = self.share()
        self.assertIn("a screen is being shared", desktop.rig("run", "duskctl", "enable").stderr)
        self.assertEqual((goes_on(), self.front()), (True, ""))
        desktop.duskctl("enable", "--restart")
        self.assertIn("In use: yes", desktop.duskctl("portal", "status"))

    def test_a_front_that_hangs_stays(self):
        desktop = self.desktop
        goes_on = self.share()
        desktop.run("kill", "-STOP", front := self.front())
        self.addCleanup(desktop.run, "kill", "-CONT", front, check=False)
        since = "--since=" + desktop.run("date", "+@%s")
        self.pin("any", "dark")
        until("the log", lambda: "stays while a screen" in desktop.run("journalctl", "--user", since))
        self.assertIn("It stays while a screen is being shared", self.doctor())
        self.assertEqual((goes_on(), self.front()), (True, front))

    def test_a_session_that_shares_nothing_does_not_keep_it(self):
        desktop = self.desktop
        with desktop.app("python3", "/io/share-screen.py", "idle"):
            backend = "org.freedesktop.impl.portal.desktop.gnome"
            until("the session", lambda: "/session/" in desktop.run("busctl", "--user", "tree", backend))
            desktop.run("kill", "-STOP", front := self.front())
            self.addCleanup(desktop.run, "kill", "-CONT", front, check=False)
            self.assertIn("duskd replaces it", self.doctor())
