#!/bin/bash
# shellcheck source=Tests/Scripts/common.sh
. "$(dirname "$0")/common.sh"

mkdir -p ~/.local/state/duskd
printf 'format 1\nrubbish\n' >~/.local/state/duskd/overrides
install_for_user
expect enabled systemctl --user is-enabled duskd
systemctl --user stop duskd
await logged "is damaged" -p warning..warning

# A call activates it, with no graphical session and without pulling one in.
dusk call SetAppOverride ss org.example.App dark
expect active unit ActiveState
expect inactive unit ActiveState graphical-session.target
grep -q '^Seccomp:.2' "/proc/$(unit MainPID)/status" || fail "no system call filter"

# From inside its own sandbox, the daemon can still tell a Snap from the host.
as_classic_snap() { systemd-run --user --quiet --pipe --wait --collect --unit snap.boxed.app "$@"; }
as_snap() { as_classic_snap bwrap --dev-bind / / "$HOME/.local/bin/duskctl" "$@"; }
as_snap toggle --app boxed_app &>/dev/null
expect dark duskctl get --app boxed_app
if as_snap toggle 2>/dev/null; then fail "a Snap changed the session"; fi
as_classic_snap "$HOME/.local/bin/duskctl" toggle &>/dev/null
expect dark duskctl get
duskctl set follow

# /proc hides a program that cannot be read, as it does one after newgrp or with a capability.
install -m 111 ~/.local/bin/duskctl hidden
./hidden set dark --app hidden 2>/dev/null
expect dark duskctl get --app hidden
duskctl run -- ./hidden set light --app hidden 2>/dev/null
expect light duskctl get --app hidden
printf '[Application]\nname=a.Boxed\n' >info
if bwrap --tmpfs / --ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 --bind /run /run --bind /proc /proc \
  --ro-bind info /.flatpak-info "$HOME/hidden" toggle 2>denial; then fail "a hidden sandbox got in"; fi
grep -qE 'sandboxed|identified' denial || fail "$(cat denial)"

# A real Flatpak keeps its own id, whatever the program that opens it has been given.
# Flatpak insists on a system bus.
with_system_bus() { DBUS_SYSTEM_BUS_ADDRESS=$DBUS_SESSION_BUS_ADDRESS "$@"; }
with_system_bus "$project/Tests/Scripts/install-flatpak.sh" >/dev/null
in_flatpak() {
  with_system_bus duskctl run --app outer -- sh -c '"$@"' sh \
    flatpak run --user --no-documents-portal --no-a11y-bus --talk-name=local.duskd.Appearance1 org.example.Boxed \
    --print-reply=literal --dest=local.duskd.Appearance1 /local/duskd/Appearance1 local.duskd.Appearance1.ToggleApp "string:$1"
}
in_flatpak org.example.Boxed &>report || fail "$(cat report)"
if in_flatpak outer &>report; then fail "a Flatpak changed another app"; fi
grep -q AccessDenied report || fail "$(cat report)"

kill -9 "$(unit MainPID)"
await prints 1 unit NRestarts
await prints active unit ActiveState
expect 's "dark"' dusk call GetAppScheme s org.example.App

systemctl --user stop duskd
expect success unit Result
start_graphical_session
await prints active unit ActiveState
systemctl --user stop graphical-session.target
await prints inactive unit ActiveState

make -s -C "$project" uninstall-user >/dev/null
expect "$HOME/.local/state/duskd/overrides
$HOME/.local/state/duskd/overrides.damaged-1" sh -c 'find ~ ! -type d -path "*dusk*" | sort'
echo passed
