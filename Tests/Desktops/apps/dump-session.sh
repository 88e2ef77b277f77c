#!/bin/bash
# Prints all that `enable` or a switch could leave changed, one fact a line, on any desktop.
cd || exit
{
  bash /io/dump-look.sh
  for folder in org/{cinnamon/{desktop/{interface,background,keybindings},theme},x/apps/portal,mate/{desktop/{interface,background,keybindings},marco}}; do
    dconf dump "/$folder/" | sed "s|^|$folder |"
  done
  if [ "$XDG_CURRENT_DESKTOP" = XFCE ]; then
    for channel in xsettings xfwm4 xfce4-{desktop,keyboard-shortcuts}; do xfconf-query -c "$channel" -lv; done | tr -s ' '
  fi
  grep -s . .config/lxqt/lxqt.conf .config/openbox/rc.xml
  grep -s ^Wallpaper= .config/pcmanfm-qt/lxqt/settings.conf
  for list in {en,dis}abled-extensions; do dconf read "/org/gnome/shell/$list"; done
  grep -s duskd .config/{kwinrc,kglobalshortcutsrc,lxqt/globalkeyshortcuts.conf}
  cksum .profile .bash* .x{sessionrc,profile,initrc} 2>/dev/null
  find .config/{autostart,systemd,environment.d,i3,openbox} .local/share/dbus-1 2>/dev/null
} | sort
