"""The defaults of Ubuntu and of Linux Mint, imitated on Debian."""

OVERRIDE = "/usr/share/glib-2.0/schemas/90_imitated.gschema.override"
# Debian lacks Mint-Y. That began as Arc, and has the side in the middle of its names.
MINT_THEMES = """cd /usr/share/themes
    cp -a Arc Mint-Y-Aqua && cp -a Arc-Dark Mint-Y-Dark-Aqua && cp -a Arc Mint-Y && cp -a Arc-Dark Mint-Y-Dark"""

# Each has a script for root, and defaults for GSettings.
DISTRIBUTIONS = {
    # Its settings count only under its own name for the desktop.
    "ubuntu": (
        "sed -i s/=GNOME/=ubuntu:GNOME/ /usr/local/bin/start-desktop",
        """[org.gnome.desktop.interface:ubuntu]
        gtk-theme='Yaru'
        icon-theme='Yaru'
        cursor-theme='Yaru'
        [org.gnome.desktop.wm.keybindings:ubuntu]
        show-desktop=['<Primary><Super>d', '<Primary><Alt>d', '<Super>d']""",
    ),
    "mint": (
        MINT_THEMES,
        """[org.cinnamon.desktop.interface]
        gtk-theme='Mint-Y-Aqua'
        icon-theme='Mint-Y-Sand'
        [org.cinnamon.theme]
        name='Mint-Y-Dark-Aqua'""",
    ),
    # There the portal's settings come from xapp's backend, and not from GTK's.
    "mint-xfce": (
        MINT_THEMES
        + """
        printf '[preferred]\\ndefault=xapp;gtk;\\n' >/usr/share/xdg-desktop-portal/xfce-portals.conf
        cd /etc/xdg/xfce4/xfconf/xfce-perchannel-xml
        sed -i -E '/"ThemeName"/s/type=.*/type="string" value="Mint-Y-Aqua"\\/>/
            /"IconThemeName"/s/type=.*/type="string" value="Mint-Y-Sand"\\/>/' xsettings.xml""",
        "",
    ),
}


def imitate(desktop, name):
    script, defaults = DISTRIBUTIONS[name]
    desktop.log_out()
    lines = "\n".join(line.strip() for line in defaults.splitlines())
    compiling = f'echo "$0" >{OVERRIDE}; glib-compile-schemas /usr/share/glib-2.0/schemas'
    # The first login has copied Debian's defaults.
    forgetting = "rm -rf /home/tester/.config/{dconf,xfce4}"
    desktop.rig("root", "bash", "-ec", f"{script}\n{compiling}\n{forgetting}", lines)
    desktop.log_in_again()
