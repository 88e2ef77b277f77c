# Written by duskctl: 9e5de6ccfc30a2fe 3
# Starts the portal behind duskd's front or, if duskd has been removed, as it is.
duskctl='/home/user/.local/bin/duskctl'
# The distribution's command is looked up each time, since an upgrade may change it.
line=$(systemctl --user cat xdg-desktop-portal.service 2>/dev/null |
  sed -nE '/duskd-portal.sh/d; s/^Exec(Start)? *= *(.+)/\2/p' | tail -n 1)
set -f
command eval "set -- $line" 2>/dev/null
command -v "$1" >/dev/null || set -- '/home/user/system/libexec/xdg-desktop-portal'
# With a folder that is gone, the portal would have no backends.
[ -d "$XDG_DESKTOP_PORTAL_DIR" ] || unset XDG_DESKTOP_PORTAL_DIR
"$duskctl" help enable >/dev/null 2>&1 && exec "$duskctl" portal exec -- "$@"
exec "$@"
