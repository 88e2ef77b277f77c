#!/bin/bash
# shellcheck source=Tests/Scripts/common.sh
. "$(dirname "$0")/common.sh"

units=~/.config/systemd/user
start_display
# shellcheck disable=SC2016 # systemd expands it.
mkdir -p $units/xdg-desktop-portal.service.d && printf '%s\n' '[Service]' 'Environment=OPTIONS=--verbose' \
  'ExecStart=' 'ExecStart=/usr/libexec/xdg-desktop-portal $OPTIONS' >$units/xdg-desktop-portal.service.d/a.conf
install_for_user
grep -qz -- --verbose "/proc/$(unit MainPID xdg-desktop-portal)/cmdline" || fail "the user's own option is lost"

# A login does not wait for a daemon that hangs as it starts.
systemctl --user stop duskd
mkdir $units/duskd.service.d
printf '[Service]\nExecStart=\nExecStart=sleep infinity\n' >$units/duskd.service.d/hang.conf
start_graphical_session
await prints active unit ActiveState graphical-session.target
expect activating unit ActiveState
rm -r $units/duskd.service.d
systemctl --user daemon-reload
systemctl --user restart duskd
duskctl set dark

# What the portal has opened is in its unit, and outlives every restart.
systemd-run --user --quiet --unit opened sleep infinity
unit MainPID opened | tee opened >"/sys/fs/cgroup$(unit ControlGroup xdg-desktop-portal)/cgroup.procs"
front() { pgrep -f '/duskd __fron[t]'; }
is_replaced() { [ "$(front)" != "$1" ] && prints "v v u 1" portal; }
lives() { grep -q xdg-desktop-portal "/proc/$(cat opened)/cgroup" || fail "the opened app has died"; }
lives
old=$(front)
kill -KILL "$old"
await is_replaced "$old"
lives
duskctl disable &>/dev/null
lives
expect "" find "$XDG_RUNTIME_DIR/systemd/user" -name '*duskd-opened*'
duskctl enable &>/dev/null
lives

# Also when the daemon replaces a front that hangs.
old=$(front)
kill -STOP "$old"
duskctl set dark --app app &>/dev/null
await logged "replacing the front"
await is_replaced "$old"
lives

# A front that hangs does not keep the portal's name from the next.
old=$(front)
kill -STOP "$old"
: >"$XDG_RUNTIME_DIR/duskd/front-starts" # Or so many ends would leave the front out.
systemctl --user restart xdg-desktop-portal
await is_replaced "$old"
duskctl disable &>/dev/null

# The shell's variables do not move what systemd and the daemon read.
export XDG_CONFIG_HOME=~/other XDG_STATE_HOME=~/other
duskctl enable &>report || fail "$(cat report)"
expect "v v u 1" portal
[ ! -e ~/other ] || fail "enable wrote where nothing looks"
{ duskctl doctor || true; } | grep "this shell's XDG_CONFIG_HOME" >/dev/null || fail "the doctor is silent"
duskctl disable &>/dev/null
unset XDG_CONFIG_HOME XDG_STATE_HOME
expect "" find ~/.config -name 'duskd*' ! -name '*.disabled'

# From 1.21 the portal's unit needs a target that some sessions never start.
systemctl --user stop graphical-session.target xdg-desktop-portal
printf '[Unit]\nRequisite=graphical-session.target\nAfter=graphical-session.target\n' \
  >$units/xdg-desktop-portal.service.d/b.conf
systemctl --user daemon-reload
{ duskctl doctor || true; } | grep "fault.*needs graphical-session.target" >/dev/null || fail "the doctor is content"
/usr/libexec/xdg-desktop-portal &>/dev/null &
by_hand=$!
await busctl --user status org.freedesktop.portal.Desktop
if duskctl enable &>report; then fail "enable claims success"; fi
grep -q "duskctl portal exec -- /usr/libexec" report || fail "$(cat report)"
if duskctl doctor >report; then fail "the doctor is content"; fi
grep -q "duskctl portal exec" report || fail "$(cat report)"
duskctl disable &>/dev/null
busctl --user status org.freedesktop.portal.Desktop | grep -x "PID=$by_hand" >/dev/null || fail "the portal was taken away"
echo passed
