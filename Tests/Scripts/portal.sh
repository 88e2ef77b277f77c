#!/bin/bash
# shellcheck source=Tests/Scripts/common.sh
. "$(dirname "$0")/common.sh"

in_use() { duskctl portal status | grep "In use: $1\$"; }

start_display
install_for_user
gsettings set org.gnome.desktop.interface color-scheme prefer-light
duskctl set dark

# Installing has enabled it.
expect "v v u 1" portal
duskctl disable >/dev/null
expect "v v u 2" portal
expect "" find ~/.config -name '*dusk*'

# Enabling changes nothing until the portal restarts.
duskctl portal enable &>/dev/null
expect "v v u 2" portal
duskctl portal enable --restart >/dev/null
expect "v v u 1" portal
await in_use yes
await prints 's "light"' dusk get-property SystemScheme
expect 'v v s "Adwaita"' portal org.gnome.desktop.interface cursor-theme
duskctl doctor >report || fail "$(cat report)"

# At login, the portal starts us while graphical-session.target still waits for its caller.
systemctl --user stop xdg-desktop-portal duskd
cat >~/.config/systemd/user/shell.service <<EOF
[Unit]
Before=graphical-session.target
[Service]
Type=oneshot
ExecStart=busctl --user --timeout=10 call org.freedesktop.portal.Desktop /org/freedesktop/portal/desktop org.freedesktop.portal.Settings Read ss org.freedesktop.appearance color-scheme
StandardOutput=file:$HOME/first-read
[Install]
WantedBy=graphical-session.target
EOF
systemctl --user --quiet enable shell.service
start_graphical_session
await prints active unit ActiveState graphical-session.target
expect "v v u 1" cat first-read

# systemd brings a killed front back, even with no daemon to ask for it.
systemctl --user stop duskd
kill -9 "$(pgrep -f '/duskd __fron[t]')"
await prints 1 unit NRestarts xdg-desktop-portal
await prints "v v u 1" portal

duskctl portal disable --restart >/dev/null
expect "v v u 2" portal
await in_use no

# An interrupted `disable` leaves systemd with a drop-in whose script has gone.
duskctl portal enable &>/dev/null
rm -r ~/.config/systemd/user/xdg-desktop-portal.service.d
systemctl --user restart xdg-desktop-portal 2>/dev/null
expect "v v u 2" portal

# A folder that is a link into a read-only store: each file's name is followed by its lines.
duskctl disable &>/dev/null
mv ~/.config/systemd/user ~/store
ln -s ~/store ~/.config/systemd/user
chmod -R a-w ~/store
inodes() { find ~/.config ~/store ! -path '*/dconf*' -printf '%p %i %n %m %l\n' | sort; }
before=$(inodes)
if duskctl enable >lines 2>/dev/null; then fail "enable reported success"; fi
duskctl disable &>/dev/null || fail "disable found something left"
expect "$before" inodes
chmod -R u+w ~/store
while IFS= read -r line; do
  case $line in
  "Wrote "*) ;;
  "# At the top of "*) file=${line#*of } file=${file%:} && mkdir -p "${file%/*}" ;;
  *) echo "$line" >>"$file" ;;
  esac
done <lines
duskctl enable &>report || fail "$(cat report)"
await in_use yes
if duskctl disable &>report; then fail "disable passed over the pasted lines"; fi
rm -r ~/store/{xdg-desktop-portal.service,default.target}.d ~/.config/systemd/user
mv ~/store ~/.config/systemd/user

# Removed without `disable`, duskd leaves a working portal behind.
duskctl portal enable --restart >/dev/null
mv ~/.local/bin ~/.local/away
systemctl --user stop duskd
systemctl --user restart xdg-desktop-portal
expect "v v u 2" portal

mv ~/.local/away ~/.local/bin
make -s -C "$project" uninstall-user >/dev/null
expect "" find ~/.config ~/.local/share -name '*dusk*'
echo passed
