# Written by duskctl: 7265395142a3cd18 3
# Starts the portal behind duskd's front or, if duskd has been removed, as it is.
duskctl='/home/user/.local/bin/duskctl'
set -- '/home/user/system/libexec/xdg-desktop-portal'
# With a folder that is gone, the portal would have no backends.
[ -d "$XDG_DESKTOP_PORTAL_DIR" ] || unset XDG_DESKTOP_PORTAL_DIR
"$duskctl" __portal --help >/dev/null 2>&1 &&
  exec "$duskctl" __portal unit "$@"
# An upgrade may have moved the portal since.
for file in '/home/user/system/share/dbus-1/services/org.freedesktop.portal.Desktop.service'; do
  [ -x "$1" ] || [ ! -r "$file" ] || while IFS='= ' read -r key program _; do
    [ "$key" != Exec ] || set -- "$program"
  done <"$file"
done
exec "$@"
