#!/usr/bin/env python3
"""How long a diff and a gate take on a day's recording, how often a diff marks chance, and what --listen costs."""

import argparse
import http.client
import itertools
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import BUILD, GST_TOP, environment, measure

TARGET_S = 5
RUNS = 6
LIVE = "videotestsrc is-live=true ! videoconvert ! queue ! identity name=work sleep-time={} ! videoscale ! fakesink"
HUNDRED = "videotestsrc is-live=true ! video/x-raw,width=16,height=16 ! " + "identity ! " * 97 + "fakesink"


def day(folder: Path) -> bool:
    file = str(folder / "day.gsttop")
    subprocess.run([BUILD / "bench/recordings", file, "24"], check=True, stdout=subprocess.DEVNULL)
    times = []
    for arguments in (["-r", "--fail-if=fps<1", file], ["-r", "--fail-if=stall", file], ["--diff", file, file],
                      ["--diff", "--fail-if=stall", file, file]):
        times.append(measure([GST_TOP, *arguments], environment()).wall_s)
        print(f"{times[-1]:6.2f} s  {' '.join(arguments).replace(file, 'DAY')}")
    return max(times) < TARGET_S


def marks(a: Path, b: Path) -> dict[str, bool]:
    diff = json.loads(subprocess.run([GST_TOP, "--diff", "-f", "json", a, b], check=True, capture_output=True).stdout)
    return {f"{row.get('name')}.{key}": change["significant"] for row in [diff["overall"], *diff["elements"]]
            for key, change in row.items() if isinstance(change, dict) and change["variation"] is not None}


def chance(folder: Path) -> bool:
    runs = [folder / str(number) for number in range(RUNS + 1)]
    for run in runs:
        pipeline = LIVE.format(12000 if run == runs[-1] else 10000)
        measure([GST_TOP, "-r", "-t", "10", "--record", str(run), pipeline], environment())
    same = [marked for a, b in itertools.combinations(runs[:-1], 2) for marked in marks(a, b).values()]
    found = sum(marks(run, runs[-1])["work.mean_ns"] for run in runs[:-1])
    print(f"the same pipeline twice: {sum(same)} of {len(same)} figures marked; 20% slower: marked in {found} of {RUNS}")
    return found == RUNS


def served(seconds: int, scrape_every: int, idlers: int) -> None:
    """With no scrapes it does not listen."""
    command = [GST_TOP, "-b", "-f", "json", "-n", str(seconds), *(["--listen", "0"] if scrape_every else []), HUNDRED]
    process = subprocess.Popen(command, env=environment(), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert process.stdout and process.stderr
    port = int(re.findall(r":(\d+)/", process.stderr.readline())[0]) if scrape_every else 0
    clients, arrivals, size = [], [], 0
    for tick, _ in enumerate(process.stdout, 1):
        arrivals.append(time.monotonic())
        if scrape_every and tick % scrape_every == 0 and tick < seconds - 1:
            connection = http.client.HTTPConnection("127.0.0.1", port)
            connection.request("GET", "/metrics")
            size = len(connection.getresponse().read())
            for _ in range(idlers):
                clients.append(socket.create_connection(("127.0.0.1", port)))
                clients[-1].sendall(b"GET /metrics HTTP/1.0\r\n\r\n")
    usage = os.wait4(process.pid, 0)[2]
    late = max(later - earlier - 1 for earlier, later in zip(arrivals, arrivals[1:]))
    print(f"scrape every {scrape_every:2} s, {len(clients):2} clients that never read: "
          f"{100 * (usage.ru_utime + usage.ru_stime) / seconds:.2f}% of a core, {usage.ru_maxrss / 1024:.1f} MiB, "
          f"latest tick {1000 * late:.0f} ms late, {size // 1000} kB a scrape")


def listen(folder: Path) -> bool:
    measure([GST_TOP, "-r", "-t", "0.1", HUNDRED], environment())  # builds the registry
    for scrape_every, idlers in ((0, 0), (15, 0), (1, 0), (1, 2)):
        served(32, scrape_every, idlers)
    return True


def main() -> int:
    parts = {part.__name__: part for part in (day, chance, listen)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts)
    chosen = parser.parse_args().part
    with tempfile.TemporaryDirectory() as folder:
        return not all([part(Path(folder)) for name, part in parts.items() if chosen in (None, name)])


if __name__ == "__main__":
    sys.exit(main())
