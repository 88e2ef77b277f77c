#!/bin/bash
# Prints the settings that make up a look, one a line, on any desktop.
cd ~/.config || exit
{
  for schema in interface background; do dconf dump "/org/gnome/desktop/$schema/"; done
  for file in kdeglobals kcminputrc plasmarc ksplashrc kdedefaults/* gtk-[34].0/{settings.ini,colors.css} \
    Trolltech.conf xsettingsd/* ../.gtkrc-2.0; do
    [ ! -e "$file" ] || awk '/^\[/ { group = $0; next } NF { print FILENAME, group, $0 }' "$file"
  done
  grep -s -e ^Image= -e ^wallpaperplugin= plasma-org.kde.plasma.desktop-appletsrc
  # Plasma adds a module of its own to this list whenever it likes.
} | grep -v -e gtk-modules -e 'KFileDialog' -e DirSelect | sort
