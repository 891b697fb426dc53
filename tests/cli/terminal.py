"""Drives dice through a pseudo-terminal."""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios

import harness
from common import wait_until

ESCAPES = re.compile(r"\x1b\[[0-9;?]*[@-~]|[\r\a]")


class Terminal:
    def __init__(self, case, *arguments, columns=80, **changes):
        self.master, slave = os.openpty()
        self.resize(columns)
        settings = {"TERM": "xterm", "COLUMNS": None, "HOME": case.folder, "XDG_STATE_HOME": None}
        self.process = subprocess.Popen(
            [harness.DICE, *arguments],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            cwd=case.folder,
            env=harness.environment(**{**settings, **changes}),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(slave)
        case.addCleanup(self.close)
        self.received = b""
        self.seen = 0

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.master)

    def resize(self, columns):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))

    def receive(self):
        """Takes what has come, and tells whether the other end is still open."""
        while select.select([self.master], [], [], 0)[0]:
            try:
                piece = os.read(self.master, 65536)
            except OSError:
                return False
            if not piece:
                return False
            self.received += piece
        return True

    @property
    def raw(self):
        return self.received.decode(errors="replace")

    @property
    def text(self):
        return ESCAPES.sub("", self.raw)

    def send(self, keys):
        os.write(self.master, keys.encode())

    def expect(self, wanted):
        """Waits for a text, and returns what came since the last one, up to its end."""

        def has_come():
            self.receive()
            return wanted in self.text[self.seen :]

        wait_until(has_come, lambda: f"for {wanted!r} in:\n{self.text[self.seen :]}")
        start, self.seen = self.seen, self.text.index(wanted, self.seen) + len(wanted)
        return self.text[start : self.seen]

    def finish(self):
        """Waits for the end, and returns the exit status."""
        wait_until(lambda: not self.receive(), lambda: self.text)
        return self.process.wait(harness.PATIENCE)
