"""A desktop in an emulated machine, which has a graphics device, a display manager and suspend."""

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

    def cpu_seconds(self):
        pid = Path("/var/tmp/vm-session", self.name, "pid").read_text().strip()
        return sum(map(int, Path("/proc", pid, "stat").read_text().split()[13:15])) / 100

    def screen(self):
        return self.shot()
