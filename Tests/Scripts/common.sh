# shellcheck shell=bash
# Sourced by the scripts that run as a throwaway user under a real `systemd --user`.
set -euo pipefail
[ "$HOME" = /run/home/tester ] || { echo "run this under Tests/Rigs/with-user-systemd" >&2; exit 2; }
project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cd "$HOME"
PATH=$HOME/.local/bin:$PATH

fail() {
  echo "FAILED at line ${BASH_LINENO[-2]}: $*" >&2
  journalctl --user --no-pager -n 15 -o cat >&2
  exit 1
}

# prints EXPECTED COMMAND...
prints() { [ "$("${@:2}" 2>&1)" = "$1" ]; }
expect() {
  local actual
  actual=$("${@:2}" 2>&1) || true
  [ "$actual" = "$1" ] || fail "'${*:2}' printed '$actual', not '$1'"
}
await() {
  local deadline=$((SECONDS + 30))
  until "$@" &>/dev/null; do
    [ $SECONDS -lt $deadline ] || fail "timed out on: $*"
    sleep 0.05
  done
}

dusk() {
  busctl --user "$1" local.duskd.Appearance1 /local/duskd/Appearance1 local.duskd.Appearance1 "${@:2}"
}
unit() { systemctl --user show --value -p "$1" "${2:-duskd}"; }
logged() { journalctl --user -o cat "${@:2}" | grep -F -- "$1" >/dev/null; }
install_for_user() { make -s -C "$project" install-user BINARIES="$project/bin" >/dev/null; }

# Stands in for a desktop's own target.
start_graphical_session() {
  printf '[Unit]\nBindsTo=graphical-session.target\n' >~/.config/systemd/user/desktop.target
  systemctl --user daemon-reload
  systemctl --user start desktop.target
}

portal() {
  busctl --user --timeout=10 call org.freedesktop.portal.Desktop /org/freedesktop/portal/desktop \
    org.freedesktop.portal.Settings Read ss "${1-org.freedesktop.appearance}" "${2-color-scheme}"
}

start_display() {
  Xvfb -displayfd 3 -nolisten tcp -nolisten unix -noreset 3>display &>/dev/null &
  await test -s display
  DISPLAY=":$(cat display)"
  # GNOME's own backend may be installed, and would wait for its shell.
  systemctl --user --quiet mask --runtime xdg-desktop-portal-gnome.service
  export DISPLAY XDG_CURRENT_DESKTOP=GNOME
  dbus-update-activation-environment --systemd DISPLAY XDG_CURRENT_DESKTOP
}
