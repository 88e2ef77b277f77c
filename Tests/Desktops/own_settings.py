"""What each desktop's own switch and settings do, as commands."""

from desktop import INTERFACE

YARU = [(name, name + "-dark") for name in ("Yaru", "Yaru-purple", "Yaru-olive", "Yaru-red")]
ACCENTS = {"Yaru": "orange", "Yaru-purple": "purple", "Yaru-olive": "green", "Yaru-red": "red"}
ICONS = [("breeze", "breeze-dark"), ("Papirus", "Papirus-Dark")]
PICTURES = ["/io/day.png", "/io/night.png", "/io/slides/1.png"]


class Settings:
    """A theme is a pair of a light and a dark name. Each method returns a shell command."""

    THEMES = (("Arc", "Arc-Dark"), ("Greybird", "Greybird-dark"))

    def __init__(self):
        self.is_dark = False

    def begin(self):
        self.theme, self.icons = YARU[0], YARU[0]
        return "; ".join([self.switch(), self.slideshow(False), self.wallpaper(PICTURES[0])])

    def switch(self):
        return "; ".join([self.scheme(), self.pick_theme(self.theme), self.pick_icons(self.icons)])

    def pick_theme(self, pair):
        self.theme = pair
        return self.set("gtk-theme", pair[self.is_dark])

    def pick_icons(self, pair):
        self.icons = pair
        return self.set("icon-theme", pair[self.is_dark])

    def accent(self, pair):
        return f"{self.pick_theme(pair)}; {self.pick_icons(pair)}"

    def scheme_name(self):
        return "prefer-dark" if self.is_dark else "default"


class Gnome(Settings):
    """As Ubuntu's settings do it."""

    BACKGROUND = "org.gnome.desktop.background"
    SHOW = f"""for key in color-scheme gtk-theme icon-theme accent-color; do gsettings get {INTERFACE} $key; done
        for key in picture-uri picture-uri-dark; do gsettings get {BACKGROUND} $key; done"""

    def set(self, key, value):
        return f"gsettings set {INTERFACE} {key} {value}"

    def begin(self):
        return f"{super().begin()}; {self.accent(YARU[0])}"

    def scheme(self):
        return self.set("color-scheme", self.scheme_name())

    def accent(self, pair):
        return f"{self.set('accent-color', ACCENTS[pair[0]])}; {super().accent(pair)}"

    def wallpaper(self, path):
        return f"for end in '' -dark; do gsettings set {self.BACKGROUND} picture-uri$end file://{path}; done"

    def slideshow(self, is_on):
        return self.wallpaper(
            "/usr/share/images/desktop-base/desktop-background.xml" if is_on else PICTURES[0]
        )


class Cinnamon(Settings):
    BACKGROUND = "org.cinnamon.desktop.background"
    SLIDESHOW = f"{BACKGROUND}.slideshow slideshow-enabled"
    SHOW = f"""gsettings get org.x.apps.portal color-scheme
        for schema in org.cinnamon.desktop.interface {INTERFACE}; do
            gsettings get $schema gtk-theme; gsettings get $schema icon-theme
        done
        gsettings get {SLIDESHOW} | grep true || gsettings get {BACKGROUND} picture-uri"""

    def set(self, key, value):
        return f"gsettings set org.cinnamon.desktop.interface {key} {value}"

    def scheme(self):
        return f"gsettings set org.x.apps.portal color-scheme {self.scheme_name()}"

    def wallpaper(self, path):
        # Its settings take a picture only once the slideshow is off. To end one, Cinnamon first starts it.
        return f"""[ $(gsettings get {self.SLIDESHOW}) = false ] || gsettings set {self.SLIDESHOW} false
            while busctl --user status org.Cinnamon.Slideshow; do sleep 0.05; done
            gsettings set {self.BACKGROUND} picture-uri file://{path}"""

    def slideshow(self, is_on):
        if not is_on:
            return self.wallpaper(PICTURES[0])
        return f"""gsettings set {self.BACKGROUND}.slideshow image-source directory:///io/slides
            gsettings set {self.SLIDESHOW} true
            until busctl --user status org.Cinnamon.Slideshow; do sleep 0.05; done"""


class Xfce(Settings):
    BACKDROP = "xfconf-query -c xfce4-desktop -p /backdrop/screen0/monitorscreen/workspace0"
    SHOW = f"""for name in Theme IconTheme; do xfconf-query -c xsettings -p /Net/${{name}}Name; done
        for key in gtk-theme icon-theme; do gsettings get {INTERFACE} $key; done
        {BACKDROP}/last-image; {BACKDROP}/backdrop-cycle-enable"""

    def set(self, key, value):
        name = {"gtk-theme": "ThemeName", "icon-theme": "IconThemeName"}[key]
        return f"xfconf-query -c xsettings -p /Net/{name} -s {value}"

    def scheme(self):
        return "true"

    def wallpaper(self, path):
        return f"{self.BACKDROP}/last-image -n -t string -s {path}"

    def slideshow(self, is_on):
        return f"{self.BACKDROP}/backdrop-cycle-enable -n -t bool -s {str(is_on).lower()}"


class Plasma(Settings):
    THEMES = (("BreezeLight", "BreezeDark"), ("KvArc", "KvArcDark"))
    SHELL = "qdbus6 org.kde.plasmashell /PlasmaShell evaluateScript"
    SHOW = f"""for key in General/ColorScheme General/AccentColor Icons/Theme Colors:Window/BackgroundNormal \\
            Colors:View/DecorationFocus Colors:Selection/BackgroundNormal; do
            kreadconfig6 --group ${{key%/*}} --key ${{key#*/}}
        done
        {SHELL} "const d = desktops()[0]; d.currentConfigGroup = ['Wallpaper', 'org.kde.image', 'General'];
            print(d.wallpaperPlugin, d.readConfig('Image'))" """

    def begin(self):
        super().begin()
        self.theme, self.icons = self.THEMES[0], ICONS[0]
        return "; ".join([self.switch(), self.accent(YARU[0]), self.wallpaper(PICTURES[0])])

    def set(self, key, value):
        tool = "plasma-apply-colorscheme" if key == "gtk-theme" else "/usr/lib/*/libexec/plasma-changeicons"
        return f"{tool} {value}"

    def scheme(self):
        return "true"

    def accent(self, pair):
        colour = {"orange": "233,84,32", "purple": "128,0,128", "green": "0,128,0", "red": "200,0,0"}
        channels = colour[ACCENTS[pair[0]]]
        # As its settings do, it tells of the key once the colours have it. GTK's copy is made then.
        key = " ".join(map(str, [11, *b"AccentColor"]))
        return f"""kwriteconfig6 --group General --key AccentColor {channels}
            plasma-apply-colorscheme --accent-color '#{bytes(map(int, channels.split(","))).hex()}'
            busctl --user emit /kdeglobals org.kde.kconfig.notify ConfigChanged 'a{{saay}}' 1 General 1 {key}"""

    def wallpaper(self, path):
        return f"plasma-apply-wallpaperimage {path}"

    def slideshow(self, is_on):
        plugin = "org.kde.slideshow" if is_on else "org.kde.image"
        return f"{self.SHELL} \"desktops()[0].wallpaperPlugin = '{plugin}'\""
