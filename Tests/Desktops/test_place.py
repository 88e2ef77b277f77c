"""The place comes from the real GeoClue, with GNOME's shell as its agent."""

from desktop import on_desktops, until

LOCATION = ["gsettings", "set", "org.gnome.system.location", "enabled"]


@on_desktops("gnome")
class Place:
    def test_it_comes_once_location_is_switched_on(self):
        desktop = self.desktop
        # GeoClue's static source: latitude, longitude, altitude and accuracy.
        desktop.rig("root", "sh", "-c", r"printf '%s\n' 52.5 13.4 0 1000 >/etc/geolocation")
        desktop.run(*LOCATION, "false")
        self.addCleanup(desktop.configure, "")
        desktop.configure("[schedule]\nmode = sun\nlocation = geoclue\n[desktop]\nsync = no\n")
        until(
            "the refusal", lambda: "switch Location on" in desktop.run("journalctl", "--user", "-u", "duskd")
        )
        desktop.run(*LOCATION, "true")
        place = until("a place", lambda: desktop.run("cat", ".cache/duskd/place", check=False))
        # GeoClue blurs a place for those who ask for a city's accuracy.
        for degrees, expected in zip(place.split(), (52.5, 13.4), strict=True):
            self.assertAlmostEqual(float(degrees), expected, delta=0.2)
        until("the schedule", lambda: '"Source":"schedule"' in desktop.duskctl("get", "--json"))
