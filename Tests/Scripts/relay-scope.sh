#!/bin/bash
# shellcheck source=Tests/Scripts/common.sh
. "$(dirname "$0")/common.sh"
# Only a process inside the user's manager can be moved between its units.
grep -q app.slice /proc/self/cgroup || exec systemd-run --user --quiet --pipe --wait bash "$0"
install_for_user
# Behind a front, there would be no relay.
duskctl disable &>/dev/null

# As GNOME does: spawn, and then move only that pid.
mkfifo moved
systemd-run --user --quiet --scope duskctl run --app app -- \
  sh -c 'read -r _ <moved; busctl --user list >/dev/null; exec sleep 60' &
app=$!
await pgrep -f "__relay app $app"
relay=$(pgrep -f "__relay app $app")
busctl --user --quiet call org.freedesktop.systemd1 /org/freedesktop/systemd1 \
  org.freedesktop.systemd1.Manager StartTransientUnit 'ssa(sv)a(sa(sv))' app-test.scope fail \
  1 PIDs au 1 $app 0
await grep -q app-test.scope /proc/$app/cgroup
echo >moved
await grep -q app-test.scope "/proc/$relay/cgroup"

# A sandbox that gets as far as the socket is refused, and the journal says so.
socket=$(echo "$XDG_RUNTIME_DIR"/duskd/relay-*)
printf '[Application]\nname=org.example.Boxed\n' >info
if bwrap --ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 --bind /run /run \
  --ro-bind info /.flatpak-info busctl --address "unix:path=$socket" list &>/dev/null; then
  fail "a Flatpak got through"
fi
if systemd-run --user --quiet --scope --unit snap.boxed.app-1 \
  bwrap --dev-bind / / busctl --address "unix:path=$socket" list &>/dev/null; then
  fail "a Snap got through"
fi
await logged "is the Flatpak 'org.example.Boxed'"
await logged "is the Snap 'boxed'"

# A classic Snap is no sandbox, and neither is a program that /proc hides.
systemd-run --user --quiet --scope --unit snap.classic.app-1 busctl --address "unix:path=$socket" list >/dev/null
hidden='import ctypes; ctypes.CDLL(None).prctl(4, 0)
from gi.repository import Gio
print(Gio.bus_get_sync(Gio.BusType.SESSION).get_unique_name()[0])'
expect : duskctl run python3 -c "$hidden"
# shellcheck disable=SC2016
expect : duskctl run sh -c 'python3 -c "$0"; true' "$hidden"

# A real Flatpak that a wrapped app opens gets the real bus, since the relay would refuse it.
export DBUS_SYSTEM_BUS_ADDRESS=$DBUS_SESSION_BUS_ADDRESS # Flatpak insists on one.
"$project/Tests/Scripts/install-flatpak.sh" >/dev/null
for access in --socket=session-bus --talk-name=local.duskd.Appearance1; do
  # shellcheck disable=SC2016
  expect "   light" duskctl run sh -c '"$@"' sh flatpak run --user --no-documents-portal --no-a11y-bus $access org.example.Boxed \
    --print-reply=literal --dest=local.duskd.Appearance1 /local/duskd/Appearance1 \
    local.duskd.Appearance1.GetAppScheme string:a
done

systemctl --user stop app-test.scope
await test ! -e "$socket"
echo passed
