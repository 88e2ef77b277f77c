#!/bin/bash
# recipe.sh rpm|arch-package
# Builds that package as an ordinary user, with the Swift and the flags of the Debian in SUITE, and runs
# the main job from what is in it. Needs root: it works in a private overlay of that desktop root.
set -euo pipefail
project=$(cd "$(dirname "$0")/../.." && pwd)

if [ -z "${STAGE-}" ]; then
  "$project/Tests/Rigs/make-desktop-root"
  STAGE=$(mktemp -d -p /var/tmp)
  trap 'rm -rf "$STAGE"' EXIT
  STAGE=$STAGE unshare --mount --propagation private "$0" "$@"
  exit
fi

root=$STAGE/root
mkdir -p "$STAGE"/{root,upper,work}
mount -t overlay overlay "$root" -o "lowerdir=/var/tmp/desktop-roots/$SUITE,upperdir=$STAGE/upper,workdir=$STAGE/work"
mount -t proc proc "$root/proc"
mount --rbind /dev "$root/dev"
DEBIAN_FRONTEND=noninteractive chroot "$root" eatmydata apt-get install -y -qq --no-install-recommends \
  swiftlang make g++ pkg-config dpkg-dev gettext lowdown rpm makepkg pacman-package-manager fakeroot libarchive-tools zstd \
  lib{dbus-1,systemd,gtk-3,gtk-4,adwaita-1,json-glib,xcb-res0,xcb-screensaver0}-dev \
  qtbase5-dev qt6-base-dev kwin-dev libdrm-dev >/dev/null
mkdir -p "$root/home/tester/duskd"
tar -C "$project" --exclude=.build --exclude=.git -c . | tar -C "$root/home/tester/duskd" -x
chown -R 1000:1000 "$root/home/tester"

as_tester() { chroot --userspec=1000:1000 "$root" env -i HOME=/home/tester PATH=/usr/bin LANG=C.UTF-8 "$@"; }
as_tester swift --version
# Debian's packages have other names than the recipes'.
as_tester make -C /home/tester/duskd "$1" OPTIONS=--nodeps
if [ "$1" = rpm ]; then
  chroot "$root" sh -c 'rpm --install --nodeps /home/tester/duskd/.build/duskd*.rpm'
else
  chroot "$root" sh -c 'bsdtar -C / --exclude ".[A-Z]*" -xf /home/tester/duskd/.build/duskd*.pkg.tar.*'
fi

# shellcheck disable=SC2016
as_tester dbus-run-session -- bash -ec '
  duskctl set dark --app app
  [ "$(duskctl get --app app)" = dark ]
  duskctl set light --until 12:34
  duskctl status | grep 12:34
  duskd-settings --help >/dev/null
  XDG_CURRENT_DESKTOP=sway duskctl env | grep libduskd-gtk3.so
  ls /usr/lib/duskd/{4.0.0/immodules/libduskd-gtk4.so,generic/libduskd-qt{5,6}.so}'
echo "The package from 'make $1' works."
