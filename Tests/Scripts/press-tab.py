"""press-tab.py SHELL WORDS: types `duskctl WORDS`, then Tab, and prints the words that result."""

import os
import pty
import re
import sys

shell, typed = sys.argv[1:]
start, load = {
    "bash": (["bash", "--norc"], "source <(duskctl completion bash)"),
    "zsh": (["zsh", "-f"], "autoload compinit; compinit -Du; source <(duskctl completion zsh)"),
    "fish": (["fish", "--no-config"], "duskctl completion fish | source"),
}[shell]
pid, terminal = pty.fork()
if pid == 0:
    os.execvpe(start[0], start, {**os.environ, "TERM": "vt100"})


def await_output(pattern):
    seen = b""
    while not (match := re.search(pattern, seen)):
        seen += os.read(terminal, 4096)
    return match


os.write(terminal, f"{load}; printf 'rea%s\\n' dy\r".encode())
await_output(rb"ready")
# Ctrl-A goes back to the start of the line, to print it and not run it.
os.write(terminal, f"duskctl {typed}\t\x01printf '<%s>' \r".encode())
words = await_output(rb"<duskctl>((?:<[^<>]*>)+)[^<]")[1].decode()
print(" ".join(re.findall("<(.*?)>", words)))
os.kill(pid, 9)
