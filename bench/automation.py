"""What --listen costs a live run, and how often a diff marks chance."""

import itertools
import json
import socket
import subprocess
import time
from pathlib import Path

import shapes
from common import GST_TOP, Table, cpu_of, environment, finish, measure
from features import scrape, served_port

RUNS = 6
SECONDS = 8
LIVE = "videotestsrc is-live=true ! videoconvert ! queue ! identity name=work sleep-time={} ! videoscale ! fakesink"


def marks(a: Path, b: Path) -> dict[str, bool]:
    diff = json.loads(subprocess.run([GST_TOP, "--diff", "-f", "json", a, b], check=True, capture_output=True).stdout)
    return {f"{row.get('name')}.{key}": change["significant"] for row in [diff["overall"], *diff["elements"]]
            for key, change in row.items() if isinstance(change, dict) and change["variation"] is not None}


def chance(folder: Path, seed: int) -> None:
    runs = [folder / str(number) for number in range(RUNS + 1)]
    for run in runs:
        pipeline = LIVE.format(12000 if run == runs[-1] else 10000)
        measure([GST_TOP, "-r", "-t", "10", "--record", str(run), pipeline], environment())
    same = [marked for a, b in itertools.combinations(runs[:-1], 2) for marked in marks(a, b).values()]
    found = sum(marks(run, runs[-1])["work.mean_ns"] for run in runs[:-1])
    table = Table(f"What `--diff` marks as a change, among {RUNS} live runs of 10 s.", "Compared", "Marked")
    table.add("The figures of the same pipeline", f"{sum(same)} of {len(same)}")
    table.add("An element made 20% slower", Table.judged(f"{found} of {RUNS}", found == RUNS))


def served(pipeline: list[str], listens: bool, idlers: int) -> list[str]:
    started = time.monotonic()
    top = subprocess.Popen([GST_TOP, "-b", "-f", "json", "-n", str(SECONDS), *(["--listen", "0"] * listens), *pipeline],
                           env=environment(), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert top.stdout and top.stderr
    port = served_port(top.stderr.readline()) if listens else 0
    clients, arrivals, cpu_s, size = [], [], [], 0
    for tick, _ in enumerate(top.stdout, 1):
        arrivals.append(time.monotonic())
        if tick == SECONDS:
            break
        cpu_s.append(cpu_of(top.pid))
        if listens and tick < SECONDS - 1:
            size = len(scrape(port))
            for _ in range(idlers):
                clients.append(socket.create_connection(("127.0.0.1", port)))
                clients[-1].sendall(b"GET /metrics HTTP/1.0\r\n\r\n")
    finish(top, started)
    late = max(later - earlier - 1 for earlier, later in itertools.pairwise(arrivals))
    return [f"{100 * (cpu_s[-1] - cpu_s[0]) / (len(cpu_s) - 1):.2f}%", f"{1000 * late:.0f} ms",
            f"{size // 1000} kB" if size else "-"]


def listen(folder: Path, seed: int) -> None:
    pipeline = shapes.make("mixed", 100, seed).words(30)
    table = Table("100 live elements at 30 fps under `-b -f json`.", "`--listen`", "CPU, of one core", "Latest tick",
                  "A scrape")
    table.add("Off", *served(pipeline, False, 0))
    table.add("A scrape every second", *served(pipeline, True, 0))
    table.add("The same, with ten more clients each second that ask and never read", *served(pipeline, True, 10))
