"""pty-owner.py COUNT [COMMAND...]: holds ptys as a terminal does, and prints what comes out of each.

It stands in where a test must see the very bytes, or stop reading. Tests run it with a copy of Python
under the name that they need. Each line is a pty's path and, in JSON, what was read. SIGUSR1 opens one
more pty; SIGHUP stops or resumes reading.
"""

import json
import os
import pty
import select
import signal
import sys

masters = {}
is_reading = True


def open_pty(*_):
    pid, master = pty.fork()
    if pid == 0:
        command = sys.argv[2:] or ["cat"]
        os.execvp(command[0], command)
    with open(f"/proc/self/fdinfo/{master}") as info:
        masters[master] = "/dev/pts/" + info.read().split("tty-index:")[1].split()[0]
    print(masters[master], '""', flush=True)


def pause(*_):
    global is_reading
    is_reading = not is_reading


signal.signal(signal.SIGUSR1, open_pty)
signal.signal(signal.SIGHUP, pause)
for _ in range(int(sys.argv[1])):
    open_pty()
while True:
    for master in select.select(list(masters) * is_reading, [], [], 0.02)[0]:
        if is_reading:
            print(masters[master], json.dumps(os.read(master, 65536).decode("latin-1")), flush=True)
