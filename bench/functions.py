#!/usr/bin/env python3
"""Sampling hot functions: how closely a known 75/25 split is measured, and what sampling costs.

"confined" runs under a seccomp filter, so that only POSIX timers are used, as where perf_event_open is refused."""

import argparse
import json
import statistics
import subprocess

from common import BUILD, GST_TOP, environment, measure

UNPACED = "fakesrc num-buffers={buffers} ! split name=work ! fakesink"
LIVE = "costsrc live={rate} ! split ! fakesink"
TICKED = "ticker ! split ! fakesink"
PACER = "costsrc live=30 num-buffers=10 ! fakesink"
ENCODE = ("videotestsrc num-buffers=600 horizontal-speed=5 ! video/x-raw,width=640,height=360,format=I420"
          " ! x264enc speed-preset=veryfast ! fakesink")
HAND_OVERS = "fakesrc num-buffers=20000 ! cost cpu-us=50 ! queue max-size-buffers=1 ! cost cpu-us=50 ! queue ! fakesink"


def with_split(habit: str = "") -> dict[str, str]:
    env = environment(SPLIT_HABIT=habit, GST_REGISTRY=str(BUILD / "bench/split-registry.bin"))
    return env | {"GST_PLUGIN_PATH": f"{env['GST_PLUGIN_PATH']}:{BUILD / 'tests/split'}"}


def accuracy(title: str, pipeline: str, habit: str, seconds: int, rounds: int) -> None:
    results = []
    for _ in range(rounds):
        done = subprocess.run([GST_TOP, "-r", "-f", "json", "--functions", "-t", str(seconds), pipeline],
                              env=with_split(habit), capture_output=True, check=True)
        rows, = (element["functions"] for element in json.loads(done.stdout)["elements"] if element["factory"] == "split")
        shares = [row["pct"] for row in rows if row["name"] == "three_quarters"]
        share = "unknown" if any(row["pct"] is None for row in rows) else f"{sum(shares):.1f}%"
        results.append(f"{share} of {sum(row['samples'] for row in rows)}")
    print(f"{title}: {', '.join(results)} samples", flush=True)


def cost(title: str, pipeline: str, rounds: int, habit: str = "even") -> None:
    """The CPU time of the whole process, so the naming of functions counts too. The order alternates."""
    added = []
    for number in range(rounds):
        cpu_s = {samples: measure([GST_TOP, "-r", *["--functions"] * samples, pipeline], with_split(habit)).cpu_s
                 for samples in (number % 2, 1 - number % 2)}
        added.append(100 * (cpu_s[1] / cpu_s[0] - 1))
    low, middle, high = statistics.quantiles(added, n=4, method="inclusive")
    print(f"{title}: sampling adds {middle:.1f}% CPU (quartiles {low:.1f}% and {high:.1f}%)", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="*", default=["split", "live", "cost"],
                        help="any of split, live and cost (default: all)")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    measure([GST_TOP, "-r", UNPACED.format(buffers=1)], with_split())  # builds the registry
    if "split" in options.what:
        for habit in "even", "worker":
            accuracy(f"unpaced, {habit}", UNPACED.format(buffers=-1), habit, 5, options.rounds)
    if "live" in options.what:
        for rate, habit in (60, "even"), (30, "even,confined"), (50, "even,confined"), (60, "even,confined,napper"):
            accuracy(f"live at {rate} fps, {habit}", LIVE.format(rate=rate), habit, 30, options.rounds)
        accuracy("a source on its own timer at 50 fps, confined", TICKED, "even,confined", 30, options.rounds)
        for habit in "even,sleeper", "even,sleeper,confined":
            accuracy(f"an element on its own timer, {habit}", UNPACED.format(buffers=-1), habit, 30, options.rounds)
    if "cost" in options.what:
        cost("one busy thread", UNPACED.format(buffers=2000), options.rounds)
        cost("the same beside a live source", UNPACED.format(buffers=2000) + " " + PACER, options.rounds)
        cost("live at 60 fps, confined", LIVE.format(rate="60 num-buffers=1800"), options.rounds, "even,confined")
        cost("x264", ENCODE, options.rounds)
        cost("a hand-over every 50 µs", HAND_OVERS, options.rounds)


if __name__ == "__main__":
    main()
