#!/usr/bin/env python3
"""The dashboard's speed, on a pseudo-terminal: the time to answer a key, what it sends at rest, and its cost."""

import argparse
import fcntl
import os
import pty
import random
import select
import statistics
import struct
import tempfile
import termios
import time
from pathlib import Path

from common import GST_TOP, environment

QUIET_S = 0.004  # an answer has ended once nothing has come for this long
VIEWS = {"elements": "1", "tree": "t", "graph": "t2", "threads": "3", "queues": "4", "log": "6", "details": "1\n"}


def pipeline(elements: int, rate: int) -> str:
    """Branches of a tee, ten elements to a thread."""
    branch = " t. ! queue ! " + "identity ! " * 8 + "fakesink"
    return f"costsrc live={rate} ! tee name=t" + branch * (elements // 10)


class Program:
    def __init__(self, command: list[str], size: tuple[int, int]):
        self.config = tempfile.TemporaryDirectory()
        self.pid, self.fd = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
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
        self.config.cleanup()

    def read_for(self, seconds: float) -> bytes:
        sent, end = b"", time.monotonic() + seconds
        while select.select([self.fd], [], [], max(end - time.monotonic(), 0))[0]:
            sent += os.read(self.fd, 65536)
        return sent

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

    def cpu_s(self, prefix: str) -> float:
        """Of the threads whose names start with prefix."""
        return sum(int((task / "schedstat").read_text().split()[0]) for task in Path(f"/proc/{self.pid}/task").iterdir()
                   if (task / "comm").read_text().startswith(prefix)) / 1e9

    def rss_mib(self) -> float:
        return int(Path(f"/proc/{self.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def time_keys(elements: int, size: tuple[int, int], presses: int) -> None:
    print(f"ms to answer a key, {elements} elements, {size[0]}x{size[1]}:")
    print(f"{'':10}{'median':>8}{'p95':>8}{'max':>8}{'max with a core':>18}{'over 16 ms':>12}")
    with Program([GST_TOP, pipeline(elements, 5)], size) as top:
        top.read_for(8)
        for view, keys in VIEWS.items():
            for key in keys + "G":
                os.write(top.fd, key.encode())
                top.read_for(0.3)
            answers = []
            for press in range(presses):
                top.read_for(random.uniform(0.01, 0.06))  # so that some keys meet a tick
                answers.append(top.answer_ms("gG"[press % 2]))
            times, net_times = zip(*answers)
            print(f"{view:10}{statistics.median(times):8.1f}{statistics.quantiles(times, n=20)[-1]:8.1f}{max(times):8.1f}"
                  f"{max(net_times):18.1f}{sum(ms > 16 for ms in times):12}")


def count_bytes_at_rest(size: tuple[int, int]) -> None:
    with Program([GST_TOP, "-w", "1", pipeline(10, 5)], size) as top:
        top.read_for(1)
        os.write(top.fd, b"p2")
        top.read_for(4)
        ticks = [top.read_for(1) for _ in range(10)]
        print(f"bytes a tick while paused: median {statistics.median(map(len, ticks)):.0f}, such as {ticks[-1]!r}")


def weigh(seconds: float, size: tuple[int, int]) -> None:
    for command in (["gst-launch-1.0", "-q", *pipeline(100, 30).split()], [GST_TOP, pipeline(100, 30)]):
        with Program(command, size) as program:
            program.read_for(3)
            before = program.cpu_s(""), program.cpu_s("gst-top")
            program.read_for(seconds)
            whole, own = program.cpu_s("") - before[0], program.cpu_s("gst-top") - before[1]
            print(f"100 elements at 30 fps under {Path(command[0]).name}: {100 * whole / seconds:.2f}% of a core "
                  f"({100 * own / seconds:.2f}% in gst-top's own threads), {program.rss_mib():.1f} MiB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--elements", type=int, default=1000)
    parser.add_argument("--size", type=lambda text: tuple(map(int, text.split("x"))), default=(200, 50),
                        help="COLUMNSxROWS")
    parser.add_argument("--presses", type=int, default=200, help="in each view; 0 leaves the keys out")
    parser.add_argument("--seconds", type=float, default=30, help="over which the cost is taken; 0 leaves it out")
    arguments = parser.parse_args()
    if arguments.presses:
        time_keys(arguments.elements, arguments.size, arguments.presses)
    count_bytes_at_rest(arguments.size)
    if arguments.seconds:
        weigh(arguments.seconds, arguments.size)
