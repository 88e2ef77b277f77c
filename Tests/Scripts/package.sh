#!/bin/bash
# package.sh DEB...
# Installs a clone, the tarball and then the packages, as their users would, outside the checkout. Needs root:
# the packages go into private overlays, so this machine's own folders are not touched.
# With SHORT set, the clone installs this checkout's binaries, and builds none.
set -euo pipefail
project=$(cd "$(dirname "$0")/../.." && pwd)

if [ "$(id -u)" != 0 ] && [ -z "${CI-}" ]; then
  echo "Skipped: installing the package needs root."
  exit 0
fi
if [ -z "${STAGE-}" ]; then
  STAGE=$(mktemp -d)
  trap 'rm -rf "$STAGE"' EXIT
  chmod 755 "$STAGE"
  STAGE=$STAGE unshare --mount --propagation private "$0" "$@"
  exit
fi

errors=$(lintian --allow-root "$@" | grep '^E:' | grep -vE 'no-(copyright-file|changelog)' || true)
[ -z "$errors" ] || { echo "$errors"; exit 1; }

make -s -C "$project" install PREFIX=/usr DESTDIR="$STAGE/made" >/dev/null
for deb in "$@"; do dpkg-deb --extract "$deb" "$STAGE/unpacked"; done
diff -r "$STAGE/made" "$STAGE/unpacked"
if ldd "$STAGE"/made/usr/bin/* | grep -i swift; then exit 1; fi
# With packed relocations, no older glibc starts the programs.
if [[ $(readelf --dynamic "$STAGE/made/usr/bin/duskd") == *RELR* ]]; then
  for deb in "$@"; do
    dpkg --compare-versions "$(dpkg-deb --field "$deb" Depends | grep -oP 'libc6 \(>= \K[^)]+')" ge 2.36
  done
fi
make -s -C "$project" uninstall PREFIX=/usr DESTDIR="$STAGE/made"
[ -z "$(find "$STAGE/made" ! -type d)" ]

folders=(PREFIX=/usr LIBDIR=/usr/lib64 DESTDIR="$STAGE/made")
make -s -C "$project" install "${folders[@]}" >/dev/null
test -f "$STAGE/made/usr/lib64/duskd/libduskd-gtk3.so"
module=$("$STAGE/made/usr/bin/duskctl" env | grep -oP "${STAGE}[^']*gtk3.so")
test "$module" -ef "$STAGE/made/usr/lib64/duskd/libduskd-gtk3.so"
make -s -C "$project" uninstall "${folders[@]}"
[ -z "$(find "$STAGE/made" ! -type d)" ]

# The work tree as it is, in a repository that an ordinary user can read.
mkdir "$STAGE/duskd"
tar -C "$project" --exclude=.build --exclude=.git -c . | tar -C "$STAGE/duskd" -x
git -C "$STAGE/duskd" init --quiet
git -C "$STAGE/duskd" add .
git -C "$STAGE/duskd" -c user.name=Test -c user.email=test@example.org commit --quiet -m Test
chmod -R a+rX "$STAGE/duskd"
as_user=("$STAGE/duskd/Tests/Rigs/with-user-systemd" bash "$STAGE/duskd/Tests/Scripts/installed.sh")
PATH=/usr/bin:/bin:/usr/sbin:$(dirname "$(realpath "$(command -v swift)")")
if [ -n "${SHORT-}" ]; then
  mkdir "$STAGE/duskd/built"
  cp -r "$project"/.build/release/{duskd,duskctl,duskd-desktop,adapters} "$STAGE/duskd/built"
  chmod -R a+rX "$STAGE/duskd/built"
fi
"${as_user[@]}" clone
cp "$project"/.build/duskd-*.tar.gz "$STAGE/duskd/tarball"
"${as_user[@]}" tarball

mkdir "$STAGE/layers"
mount -t tmpfs tmpfs "$STAGE/layers"
for folder in usr etc var; do
  mkdir "$STAGE/layers/$folder" "$STAGE/layers/$folder.work"
  mount -t overlay overlay "/$folder" \
    -o "lowerdir=/$folder,upperdir=$STAGE/layers/$folder,workdir=$STAGE/layers/$folder.work"
done
# Containers often have dpkg leave out man pages.
install_packages() { dpkg --path-include='*' --no-triggers --install "$@" >/dev/null; }
install_packages "$@"
test -L /etc/systemd/user/graphical-session.target.wants/duskd.service

# The user's script asks for the upgrade on its output, and gets the answer on its input.
coproc session { "${as_user[@]}" package; }
pid=$!
read -r request <&"${session[0]}"
[ "$request" = upgrade ]
install_packages "$@"
echo upgraded >&"${session[1]}"
wait $pid

dpkg --no-triggers --purge duskd-settings duskd >/dev/null
[ -z "$(find "$STAGE/layers"/{usr,etc} -name '*dusk*' ! -type c)" ]
echo "The packages, the tarball and the clone work."
