#!/bin/bash
# installed.sh package|clone|tarball: the main job, an upgrade under a running app, and removal from the home.
# shellcheck source=Tests/Scripts/common.sh
. "$(dirname "$0")/common.sh"

case $1 in
clone)
  git config --global safe.directory '*'
  git clone --quiet "file://$project" checkout
  add=(make -C checkout install-user) remove=(make -s -C checkout uninstall-user)
  [ ! -d "$project/built" ] || add+=(BINARIES="$project/built")
  # The checkout is built without a packager's flags, so the clone takes them.
  eval "$(DEB_BUILD_MAINT_OPTIONS=hardening=+all dpkg-buildflags --export=sh)"
  # As Fedora's macros do.
  export CC=gcc CXX=g++
  ;;
tarball)
  mkdir checkout tools
  tar -C checkout --strip-components=1 -xf "$project/tarball"
  # No make, compiler, strip or lowdown.
  ln -s /usr/bin/{cat,chmod,dirname,mkdir,mv,readlink,rm,rmdir,systemctl} tools
  add=(env PATH="$PWD/tools" checkout/install) remove=(env PATH="$PWD/tools" checkout/uninstall)
  ;;
esac
start_display
if [ "$1" = package ]; then
  duskctl enable >build.log 2>&1 || fail "$(tail build.log)"
else
  "${add[@]}" >build.log 2>&1 || fail "$(tail build.log)"
fi
for page in duskd duskctl duskd.conf; do
  MANPATH=~/.local/share/man:/usr/share/man man "$page" | grep "$page - " >/dev/null || fail "no man page $page"
done
duskctl set dark --app app 2>/dev/null
expect active unit ActiveState
duskctl run --app app -- \
  gdbus monitor --session --dest org.freedesktop.portal.Desktop >heard 2>&1 &
app=$!
await grep "is owned by" heard
duskctl set light --app app 2>/dev/null
await grep "uint32 2" heard
front=$(pgrep -f '/duskd __fron[t]')

if [ "$1" != package ]; then
  "${add[@]}" >build.log 2>&1 || fail "$(tail build.log)"
else
  echo upgrade
  read -r _
  systemctl --user daemon-reload
  systemctl --user restart duskd
fi
readlink "/proc/$front/exe" | grep -q deleted || fail "the upgrade did not replace duskd"
expect "app  light" duskctl list
duskctl set dark --app app 2>/dev/null
await sh -c 'tail -n1 heard | grep "uint32 1"'
kill $app

if [ "$1" != package ]; then
  "${remove[@]}"
  rm -rf checkout ~/.cache ~/.swiftpm
  # The ledger has the user's picks for each side.
  expect "$HOME/.local/state/duskd/overrides" find ~ ! -type d -path '*dusk*' ! -path '*/state/duskd/ledgers/gnome'
fi
