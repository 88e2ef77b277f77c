#!/bin/bash
# Installs org.example.Boxed, a real Flatpak of this machine's dbus-send, in a test's own home.
# shellcheck source=Tests/Scripts/common.sh
. "$(dirname "$0")/common.sh"
arch=$(flatpak --default-arch)
mkdir -p runtime/{files,usr/{bin,lib,lib64}} app/{files,export}
cp /usr/bin/dbus-send runtime/usr/bin
ln -s /usr/bin/dbus-send runtime/usr/bin/main
cp /bin/busybox runtime/usr/bin/sh
# Flatpak runs it as: ldconfig -X -C CACHE
printf '#!/bin/sh\n: >"%s"\n' "\$3" >runtime/usr/bin/ldconfig
chmod +x runtime/usr/bin/ldconfig
ldd /usr/bin/dbus-send | grep -o '/[^ ]*' | xargs cp -L -t runtime/usr/lib
cp runtime/usr/lib/ld-* runtime/usr/lib64
printf '[Runtime]\nname=org.example.Runtime\n' >runtime/metadata
printf '[Application]\nname=org.example.Boxed\nruntime=org.example.Runtime/%s/master\ncommand=main\n' \
  "$arch" >app/metadata
flatpak build-export --runtime repository runtime
flatpak build-export repository app
flatpak --user remote-add --no-gpg-verify local "$HOME/repository"
flatpak --user install --noninteractive local org.example.Boxed
