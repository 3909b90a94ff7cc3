"""The dashboard on a live pipeline: its first screen, the time to answer a key, and what watching costs."""

import os
import random
import select
import statistics
import threading
import time
from pathlib import Path

import shapes
from common import GST_TOP, Table, duration
from terminal import COLUMNS, ROWS, Program

FIRST_SCREEN_S = 0.1
STARTS = 5
KEY_MS = 16
PRESSES = 60  # in each view
VIEWS = {"elements": "1", "tree": "t", "graph": "t2", "threads": "3", "queues": "4", "log": "6", "details": "1\n"}
ADDED_PERCENT, ADDED_MIB = 1, 16
WATCHES, WATCHED_S = 11, 10
RUNNERS = {"gst-launch-1.0": ["gst-launch-1.0", "-q"], "gst-top": [GST_TOP], "`gst-top -b`": [GST_TOP, "-b"]}


def time_start(pipeline: list[str], fifo: Path) -> tuple[float, float]:
    """To the first screen that lists elements: from the launch, and from the first buffer to reach a sink."""
    arrivals = []

    def note_arrival() -> None:
        with fifo.open("rb", buffering=0) as data:
            select.select([data], [], [])
            arrivals.append(time.monotonic())
            data.readall()

    reader = threading.Thread(target=note_arrival)
    reader.start()
    witness = f"costsrc live=30 ! filesink buffer-mode=unbuffered sync=false async=false location={fifo}"
    with Program([GST_TOP, *witness.split(), *pipeline]) as top:
        shown = top.wait_for(b"filesink0")
        top.read_for(0.2)
    reader.join()
    return shown - top.started, shown - arrivals[0]


def first_screen(folder: Path, seed: int) -> None:
    os.mkfifo(fifo := folder / "fifo")
    table = Table(f"The first screen that lists the elements (goal: {duration(FIRST_SCREEN_S)} after the pipeline starts), "
                  f"in {STARTS} runs.", "Elements", "After the launch, median", "After the first buffer, median", "Longest")
    for size in (10, 100, 1000):
        pipeline = shapes.make("tee", size, seed).words(30 if size < 1000 else 5)
        launched, flowing = zip(*(time_start(pipeline, fifo) for _ in range(STARTS)))
        table.add(f"{size:,}", duration(statistics.median(launched)),
                  *(Table.judged(duration(s), s <= FIRST_SCREEN_S) for s in (statistics.median(flowing), max(flowing))))


def keys(folder: Path, seed: int) -> None:
    chance = random.Random(seed)
    table = Table(f"From a key to the last byte of its answer, with 1,000 live elements on {COLUMNS}x{ROWS} (goal: {KEY_MS} "
                  f"ms). Each of a view's {PRESSES} keys jumps from one end of it to the other. The last column "
                  "leaves out the time for which other programs had the cores.",
                  "View", "Median", "p95", "Longest", "Longest, with a core")
    with Program([GST_TOP, *shapes.make("mixed", 1000, seed).words(5)]) as top:
        top.read_for(7)
        for view, way in VIEWS.items():
            for key in way + "G":
                os.write(top.fd, key.encode())
                top.read_for(0.2)
            answers = []
            for press in range(PRESSES):
                top.read_for(chance.uniform(0.01, 0.06))  # so that some keys meet a tick
                answers.append(top.answer_ms("gG"[press % 2]))
            times, net_times = zip(*answers)
            spread = statistics.median(times), statistics.quantiles(times, n=20)[-1], max(times)
            table.add(view, *(f"{ms:.1f} ms" for ms in spread),
                      Table.judged(f"{max(net_times):.1f} ms", max(net_times) <= KEY_MS))
    with Program([GST_TOP, "-w", "1", *shapes.make("tee", 10, seed).words(5)]) as top:
        top.read_for(1)
        os.write(top.fd, b"p2")
        top.read_for(3)
        sizes = [len(top.read_for(1)) for _ in range(3)]
    print(f"\nA paused pipeline's screen sends {statistics.median(sizes)} bytes a tick.")


def weigh(command: list[str]) -> tuple[float, float, float]:
    """Its CPU and that of gst-top's own threads, in percent of a core, and its memory in MiB."""
    with Program(command) as program:
        program.read_for(4)
        before = program.cpu_s(), program.thread_cpu_s("gst-top")
        program.read_for(WATCHED_S)
        after = program.cpu_s(), program.thread_cpu_s("gst-top")
        whole, own = (100 * (b - a) / WATCHED_S for a, b in zip(before, after))
        return whole, own, program.rss_mib()


def watch(shape: str, pipeline: list[str]) -> None:
    """One after another, since each would warm the caches, or take them, for the others."""
    table = Table(f"{shape}, live at 30 fps: the median of {WATCHES} runs of {WATCHED_S} s each, in turn (goal: at most "
                  f"{ADDED_PERCENT}% of a core and {ADDED_MIB} MiB added).",
                  "Run by", "CPU, of one core", "In gst-top's threads", "Added", "Resident memory", "Added")
    rounds = [[weigh([*command, *pipeline]) for command in RUNNERS.values()] for _ in range(WATCHES)]
    plain, *watched = ([statistics.median(values) for values in zip(*runs)] for runs in zip(*rounds))
    plain_title, *titles = RUNNERS
    table.add(plain_title, f"{plain[0]:.2f}%", "", "", f"{plain[2]:.1f} MiB", "")
    for title, (whole, own, mib) in zip(titles, watched):
        table.add(title, f"{whole:.2f}%", f"{own:.2f}%",
                  Table.judged(f"{whole - plain[0]:.2f}%", whole - plain[0] <= ADDED_PERCENT),
                  f"{mib:.1f} MiB", Table.judged(f"{mib - plain[2]:.1f} MiB", mib - plain[2] <= ADDED_MIB))


def watching(folder: Path, seed: int) -> None:
    watch("A tee of 100 elements", shapes.make("tee", 100, seed).words(30))
    watch("A chain of 100 elements in 50 threads", f"costsrc live=30 ! {'queue ! identity ! ' * 49}fakesink".split())
