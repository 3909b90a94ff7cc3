#!/usr/bin/env python3
"""Times each feature of gst-top through each interface, and prints Markdown tables.

A figure that misses its goal, or grows faster than its input, is bold, and makes the exit status 1.

Inputs are made up from the seed, and read from the page cache. Output goes to /dev/null, and the dashboard to a
pseudo-terminal. A time is the CPU time of the whole process, at its least in up to seven runs. A ratio leaves out the
start-up, and is marked above 15 for ten times the input: sorting and colder caches make linear work that much dearer.
Where the smaller input fits the CPU's cache and the larger does not, as in "limits", they can add more; the instruction
counts of valgrind --tool=callgrind then tell which it is.

It needs a full build, babeltrace and gst-stats-1.0.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import automation
import dashboard
import growth
import readers
from common import GST_TOP, Table, environment, measure


def tracer(folder: Path, seed: int) -> None:
    print(flush=True)
    Table.misses += subprocess.run([sys.executable, "-B", Path(__file__).with_name("overhead.py")]).returncode != 0


USUAL = [dashboard.watching, dashboard.first_screen, dashboard.keys, growth.recordings, growth.limits, growth.day,
         readers.peers, readers.readers, automation.listen, tracer]
PARTS = {part.__name__.replace("_", "-"): part for part in (*USUAL, automation.chance)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (default: all but the last)")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if unknown := [name for name in options.parts if name not in PARTS]:
        parser.error(f"there is no part called {unknown[0]}")
    measure([GST_TOP, "-r", "costsrc num-buffers=1 ! fakesink"], environment())  # builds the registry
    for part in [PARTS[name] for name in options.parts] or USUAL:
        with tempfile.TemporaryDirectory(prefix="gst-top-bench-") as folder:
            part(Path(folder), options.seed)
    print(f"\nFigures that miss their goals: {Table.misses}.")
    return Table.misses > 0


if __name__ == "__main__":
    sys.exit(main())
