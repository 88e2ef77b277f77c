"""A desktop in an emulated machine, which has a graphics device, a display manager and suspend."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from desktop import PROJECT, Desktop


class Machine(Desktop):
    rig_program = PROJECT / "Tests/Rigs/vm-session"

    def start(self, packages=None):
        subprocess.run([self.rig_program, "image"], check=True)
        self.folder = tempfile.TemporaryDirectory()
        self.io = Path(self.folder.name)
        Desktop.slowness = 5
        super().start(packages)

    def stop(self):
        Desktop.slowness = 1
        super().stop()
        self.folder.cleanup()

    def put(self, *paths):
        self.rig("put", *paths)

    def install_effect(self):
        """It is built in the root that the disk was made from, since the machine would take minutes."""
        shutil.copytree(PROJECT / "Sources/Plugins", self.io / "Sources/Plugins")
        script = 'mount --bind "$0" $1/mnt; chroot $1 make -C /mnt -f Sources/Plugins/adapters.mk kwin WERROR=1'
        subprocess.run(["unshare", "--mount", "sh", "-ec", script, self.io, "/var/tmp/desktop-roots/sid-vm"], check=True)
        self.put(*self.io.glob(".build/**/duskd-invert.so"))
        self.rig("root", "install", "-Dt", "/usr/lib/duskd/kwin/effects/plugins", "/io/duskd-invert.so")

    def x(self, verb, *keys):
        """It has only a keyboard, whose keys have QEMU's names."""
        if verb == "key":
            super().x(verb, *(key.lower().replace("escape", "esc") for key in keys))

    def cpu_seconds(self):
        pid = Path("/var/tmp/vm-session", self.name, "pid").read_text().strip()
        return sum(map(int, Path("/proc", pid, "stat").read_text().split()[13:15])) / 100

    def screen(self):
        return self.shot()
