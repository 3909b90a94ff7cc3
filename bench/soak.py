#!/usr/bin/env python3
"""Whether memory and descriptors stay flat, over a day of made-up records and over live churn. Fails if not."""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from common import BUILD, GST_TOP, environment

DAY_READINGS = 240
# The first quarter is for filling up. The last may exceed the second by this much.
SLACK_SHARE, SLACK_MIB, SLACK_DESCRIPTORS = 0.05, 1, 1


def quarters(values: list[float]) -> list[float]:
    return [statistics.median(values[len(values) * i // 4:len(values) * (i + 1) // 4]) for i in range(4)]


@dataclass
class Watched:
    name: str
    pid: int
    mib: list[float] = field(default_factory=list)
    descriptors: list[float] = field(default_factory=list)

    def read(self) -> None:
        self.mib.append(int(Path(f"/proc/{self.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20)
        self.descriptors.append(len(os.listdir(f"/proc/{self.pid}/fd")))

    def judge(self) -> bool:
        mib, descriptors = quarters(self.mib), quarters(self.descriptors)
        is_flat = mib[3] <= mib[1] * (1 + SLACK_SHARE) + SLACK_MIB and descriptors[3] <= descriptors[1] + SLACK_DESCRIPTORS
        print(f"| {self.name} | {', '.join(f'{value:.1f}' for value in mib)} | {max(self.mib):.1f} | "
              f"{', '.join(f'{value:.0f}' for value in descriptors)} | {'flat' if is_flat else '**grows**'} |", flush=True)
        return is_flat


@contextmanager
def dashboard(folder: Path, arguments: str) -> Iterator[int]:
    """Runs gst-top in a tmux of its own, recording as well. Yields its pid."""
    tmux = ["tmux", "-f", "/dev/null", "-S", str(folder / "tmux")]
    pid = subprocess.check_output(
        [*tmux, "new-session", "-d", "-P", "-F", "#{pane_pid}", "-x", "120", "-y", "40",
         f"exec {shlex.quote(GST_TOP)} --record saved {arguments}"],
        env=environment(XDG_CONFIG_HOME=str(folder), SHELL="/bin/sh"), cwd=folder)
    try:
        yield int(pid)
    finally:
        subprocess.run([*tmux, "kill-server"], check=False)


def day(folder: Path) -> list[Watched]:
    records = subprocess.check_output([BUILD / "bench/day"])
    folder.mkdir()
    os.mkfifo(folder / "records")
    with dashboard(folder, "- <records") as pid, open(folder / "records", "wb") as pipe:
        viewer = Watched("Dashboard, a made-up day", pid)
        for i in range(DAY_READINGS):
            pipe.write(records[len(records) * i // DAY_READINGS:len(records) * (i + 1) // DAY_READINGS])
            viewer.read()
    return [viewer]


def churn(folder: Path, seconds: int) -> list[Watched]:
    """The program records by itself, a dashboard watches throughout, and another viewer comes and goes."""
    folder.mkdir()
    with subprocess.Popen([BUILD / "tests/programs/stress", "churn", str(10 * seconds)], cwd=folder,
                          env=environment(GST_TRACERS="top(dir=own)")) as program:
        try:
            with dashboard(folder, f"-p {program.pid}") as pid:
                both = [Watched("Traced program, live churn", program.pid), Watched("Dashboard, live churn", pid)]
                end = time.monotonic() + seconds
                while time.monotonic() < end:
                    subprocess.run([GST_TOP, "-r", "-t", "1.5", "--functions", "-p", str(program.pid)], check=True,
                                   stdout=subprocess.DEVNULL)
                    time.sleep(0.5)
                    for watched in both:
                        watched.read()
        finally:
            program.kill()
    return both


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=600, help="of live churn; default %(default)s")
    seconds = parser.parse_args().seconds
    print("| | MiB in each quarter | Peak | Descriptors in each quarter | |\n|---|---|--:|---|---|", flush=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        verdicts = [watched.judge() for watched in day(Path(folder, "day"))]
        verdicts += [watched.judge() for watched in churn(Path(folder, "churn"), seconds)]
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
