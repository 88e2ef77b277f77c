"""A theme for each terminal that has more colours of its own than the palette, as a command that sets it."""

GNOME = "/org/gnome/terminal/legacy/profiles:/:b1dcc9dd-5262-4d8d-a863-c897e6d979b9/"
COLOURS = "use-theme-colors=false\nbackground-color='#102820'\nforeground-color='#d0d8c0'\n"
BOLD = "bold-color='#ffffff'\nbold-color-same-as-fg=false\nbold-color-set=true\n"
SELECTION = "highlight-colors-set=true\nhighlight-background-color='#204060'\nhighlight-foreground-color='#ffffff'\n"


def file(path, text):
    return f"mkdir -p \"$(dirname {path})\" && cat >{path} <<'END'\n{text}\nEND"


def dconf(folder, text):
    return f"dconf load {folder} <<'END'\n[/]\n{text}\nEND"


def xfconf(**values):
    types = {False: "bool -s false"}
    return "\n".join(
        f"xfconf-query -c xfce4-terminal -n -p /{key.replace('_', '-')} -t {types.get(value, f'string -s {value!r}')}"
        for key, value in values.items()
    )


BY_SCRIPT = r"printf '\033]11;#102820\033\\\033]10;#d0d8c0\033\\\033]4;2;#80ff80\033\\' >colours"
THEMES = {
    "Alacritty": file(
        ".config/alacritty/alacritty.toml",
        '[colors.primary]\nbackground = "#102820"\n[colors.selection]\nbackground = "#204060"\ntext = "#ffffff"',
    ),
    "foot": BY_SCRIPT,
    "GNOME Terminal": dconf(GNOME, BOLD + SELECTION)
    + "\ngsettings set org.gnome.Terminal.Legacy.Settings theme-variant dark",
    "kitty": BY_SCRIPT + "\n" + file(".config/kitty/kitty.conf", "selection_foreground none\nselection_background #204060"),
    "Konsole": file(".config/konsolerc", "[Desktop Entry]\nDefaultProfile=Mine.profile")
    + "\n"
    + file(".local/share/konsole/Mine.profile", "[General]\nName=Mine\n[Appearance]\nColorScheme=Solarized"),
    "LXTerminal": file(".config/lxterminal/lxterminal.conf", "[general]\ncolor_preset=Custom\nbgcolor=#102820\nfgcolor=#d0d8c0"),
    "MATE Terminal": dconf("/org/mate/terminal/profiles/default/", COLOURS + BOLD),
    "Terminator": file(".config/terminator/config", '[profiles]\n[[default]]\nbackground_color = "#102820"'),
    # As Xubuntu has it.
    "xfce4-terminal": xfconf(
        color_background="#131926",
        color_bold="#ffffff",
        color_bold_use_default=False,
        color_selection_background="#163b59",
        color_selection_use_default=False,
    ),
    "xterm": BY_SCRIPT,
}
