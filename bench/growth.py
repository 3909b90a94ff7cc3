"""How the time of each feature grows with the length of a recording, and with its number of elements."""

import functools
import subprocess
from pathlib import Path

import shapes
from common import BUILD, GST_TOP, Table, duration, environment, least, measure
from features import FEATURES, Feature

FACTOR = 10
# Sorting, and a larger input's falling out of the caches, make linear work up to this much dearer.
ALLOWANCE = 1.5
FLOOR_S = 0.002  # less cannot be told from the start-up
HEADINGS = ("Small", f"{FACTOR}x as long", f"{FACTOR}x the elements")
ELEMENTS, SECONDS = 100, 300
MOST_ELEMENTS, FEW_SECONDS = 9_900, 8  # with a thread to ten of them, just within the limits
# The other features share their code with one of these.
AT_THE_LIMITS = ("dashboard", "`-b`", "`-r -f json`", "`-r -f csv`", "`-r -f dot`", "`-r -f html`", "`-r -f perfetto`",
                 "`--diff`", "`--listen`, and a scrape")


@functools.cache
def start_up_s() -> float:
    return least(lambda: measure([GST_TOP, "--version"], environment())).cpu_s


def cells(feature: Feature, paths: list[Path]) -> list[str]:
    """The time on the first input, and on each of the others with its ratio to that. A ratio leaves out the start-up."""
    small, *larger = (least(functools.partial(feature, path)).cpu_s for path in paths)
    ratios = [max(cpu_s - start_up_s(), FLOOR_S) / max(small - start_up_s(), FLOOR_S) for cpu_s in larger]
    return [duration(small), *(Table.judged(f"{duration(cpu_s)}, {ratio:.1f}x", ratio <= ALLOWANCE * FACTOR)
                               for cpu_s, ratio in zip(larger, ratios))]


def recordings(folder: Path, seed: int) -> None:
    sizes = [(ELEMENTS, SECONDS), (ELEMENTS, FACTOR * SECONDS), (FACTOR * ELEMENTS, SECONDS)]
    paths = [shapes.make("mixed", size, seed).record(folder / f"{size}-{seconds}.gsttop", seconds)
             for size, seconds in sizes]
    table = Table(f"CPU time on a recording of {ELEMENTS} elements in mixed shapes, and {SECONDS} ticks.",
                  "Interface", *HEADINGS)
    for name, feature in FEATURES.items():
        table.add(name, *cells(feature, paths))


def limits(folder: Path, seed: int) -> None:
    names = [name for name in shapes.SHAPES if name != "mixed"]
    paths = [[shapes.make(name, size, seed).record(folder / f"{name}-{size}.gsttop", FEW_SECONDS)
              for size in (MOST_ELEMENTS // FACTOR, MOST_ELEMENTS)] for name in names]
    table = Table(f"CPU time on {FEW_SECONDS} ticks of {MOST_ELEMENTS:,} elements of one shape, and its ratio to that for a "
                  "tenth of them.", "Interface", *names)
    for name in AT_THE_LIMITS:
        table.add(name, *(cells(FEATURES[name], pair)[1] for pair in paths))


def day(folder: Path, seed: int) -> None:
    path = folder / "day.gsttop"
    subprocess.run([BUILD / "bench/recordings", path, "24"], check=True)
    table = Table(f"A day of 30 elements, a tick a second: {path.stat().st_size / 1e6:.0f} MB.", "Interface", "CPU time")
    for name, feature in FEATURES.items():
        table.add(name, duration(least(functools.partial(feature, path)).cpu_s))
