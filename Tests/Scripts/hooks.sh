#!/bin/bash
# The hooks below are expanded when they run, not here.
# shellcheck disable=SC2016
# shellcheck source=Tests/Scripts/common.sh
. "$(dirname "$0")/common.sh"

hook() {
  printf '#!/bin/sh\n[ "$1" = dark ] || exit 0\n%s\n' "$2" >~/.config/duskd/hooks.d/"$1"
  chmod +x ~/.config/duskd/hooks.d/"$1"
}
mkdir -p ~/.config/duskd/hooks.d
printf '[hooks]\ntimeout = 3\n' >~/.config/duskd/duskd.conf
hook '1 $HOME ${x} %h' 'sleep 600 & echo $! >~/wallpaper'
hook 2-hangs 'sh -c "echo \$\$ >~/hung; exec sleep 600"; true'
hook 3-fails 'echo broken >&2; exit 3'
hook 4 'echo "$DUSK_SCHEME $LATE $(grep ^NoNewPrivs /proc/self/status | cut -f2)" >~/seen'
hook $'5-\351' 'touch ~/bytes'
install_for_user

systemctl --user set-environment LATE=exported
duskctl set dark
await prints "dark exported 0" cat ~/seen
await test -e ~/bytes
await logged "3-fails exited with status 3"
await logged broken -t duskd-hook
await logged "2-hangs was ended at its timeout"
await test ! -e "/proc/$(cat ~/hung)"
systemctl --user stop duskd
kill -0 "$(cat ~/wallpaper)" || fail "the background program died"
echo passed
