"""A program on a pseudo-terminal."""

import fcntl
import os
import pty
import select
import struct
import tempfile
import termios
import time
from pathlib import Path

from common import cpu_of, environment

COLUMNS, ROWS = 200, 50
QUIET_S = 0.004  # an answer has ended once nothing has come for this long
REST_S = 0.05
PATIENCE_S = 60


class Program:
    def __init__(self, command: list[str]):
        self.config = tempfile.TemporaryDirectory()
        self.started = time.monotonic()
        self.pid, self.fd = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
            os.execvpe(command[0], command,
                       environment(TERM="xterm-256color", LANG="C.UTF-8", XDG_CONFIG_HOME=self.config.name))

    def __enter__(self) -> "Program":
        return self

    def __exit__(self, *unused: object) -> None:
        os.write(self.fd, b"\x03")
        try:
            while os.read(self.fd, 65536):
                pass
        except OSError:  # how a pseudo-terminal ends
            pass
        os.waitpid(self.pid, 0)
        os.close(self.fd)
        self.config.cleanup()

    def read_for(self, seconds: float) -> bytes:
        sent, end = b"", time.monotonic() + seconds
        while select.select([self.fd], [], [], max(end - time.monotonic(), 0))[0]:
            sent += os.read(self.fd, 65536)
        return sent

    def wait_for(self, text: bytes) -> float:
        """Returns the time at which it came."""
        sent, end = b"", time.monotonic() + PATIENCE_S
        while text not in sent:
            if not select.select([self.fd], [], [], max(end - time.monotonic(), 0))[0]:
                raise TimeoutError(f"{text!r} was never shown")
            sent = sent[-len(text):] + os.read(self.fd, 65536)
        return time.monotonic()

    def wait_for_rest(self) -> float:
        """Returns the time since which it has had next to nothing to do."""
        while True:
            since, cpu_s = time.monotonic(), self.cpu_s()
            self.read_for(REST_S)
            states = [(task / "stat").read_text().rpartition(") ")[2][0] for task in self.tasks()]
            if self.cpu_s() - cpu_s < REST_S / 100 and "R" not in states:
                return since

    def tasks(self) -> list[Path]:
        return list(Path(f"/proc/{self.pid}/task").iterdir())

    def coreless_s(self) -> float:
        """How long the main thread has been ready to run with no free core."""
        return int(Path(f"/proc/{self.pid}/schedstat").read_text().split()[1]) / 1e9

    def answer_ms(self, key: str) -> tuple[float, float]:
        """From the key to the last byte of its answer; and the same less the time that other programs had the cores."""
        coreless, started = self.coreless_s(), time.monotonic()
        os.write(self.fd, key.encode())
        if not select.select([self.fd], [], [], 5)[0]:
            raise TimeoutError(f"{key!r} changed nothing")
        ended = started
        lost = 0.0
        while select.select([self.fd], [], [], QUIET_S)[0]:
            os.read(self.fd, 65536)
            ended, lost = time.monotonic(), self.coreless_s() - coreless
        return 1000 * (ended - started), 1000 * (ended - started - lost)

    def cpu_s(self) -> float:
        return cpu_of(self.pid)

    def thread_cpu_s(self, prefix: str) -> float:
        """Of the threads whose names start with prefix."""
        return sum(int((task / "schedstat").read_text().split()[0]) for task in self.tasks()
                   if (task / "comm").read_text().startswith(prefix)) / 1e9

    def rss_mib(self) -> float:
        return int(Path(f"/proc/{self.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
