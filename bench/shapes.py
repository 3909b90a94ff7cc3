"""Seeded pipelines of any size, as words for gst-launch-1.0 and as made-up recordings."""

import itertools
import random
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from common import BUILD

STAGE = 10  # elements to a thread, on average
DEPTH = 50  # of the deepest bins
FACTORIES = {"src": "costsrc live={rate}", "sink": "fakesink", "q": "queue", "tee": "tee", "mix": "funnel", "f": "identity"}


@dataclass
class Shape:
    """An element is a key of FACTORIES and a number."""

    chance: random.Random
    chains: list[list[str]] = field(default_factory=list)
    bins: dict[str, str] = field(default_factory=dict)  # the bin around an element or a bin
    size: int = 0

    def new(self, kind: str) -> str:
        self.size += 1
        return f"{kind}{self.size}"

    def filters(self, count: int) -> list[str]:
        return [self.new("q" if self.chance.random() < 1 / STAGE else "f") for _ in range(count)]

    def stage(self) -> list[str]:
        return [self.new("f") for _ in range(self.chance.randint(STAGE // 2, 3 * STAGE // 2) - 2)]

    def words(self, rate: int) -> list[str]:
        members: dict[str, list[str]] = {}
        for name, around in self.bins.items():
            members.setdefault(around, []).append(name)
        declared = set(self.bins)

        def declare(name: str) -> str:
            declared.add(name)
            if name in members:
                return f"( name={name} {' '.join(map(declare, members[name]))} )"
            return f"{FACTORIES[name.rstrip('0123456789')].format(rate=rate)} name={name}"

        words = [declare(name) for name in members if name not in self.bins]
        # By name only where it must be: GStreamer searches the whole pipeline for each.
        for names in self.chains:
            is_open = False
            for a, b in itertools.pairwise(names):
                if not is_open:
                    words.append(f"{a}." if a in declared else declare(a))
                is_open = b not in declared
                words += ["!", declare(b) if is_open else f"{b}."]
        return " ".join(words).split()

    def record(self, file: Path, seconds: int) -> Path:
        lines = ["  ".join(" ! ".join(chain) for chain in self.chains), *(" ".join(pair) for pair in self.bins.items())]
        subprocess.run([BUILD / "bench/recordings", "--shape", file, str(seconds / 3600)], input="\n".join(lines),
                       text=True, check=True)
        return file


def chain(shape: Shape, size: int) -> None:
    shape.chains.append([shape.new("src"), *shape.filters(size - shape.size - 1), shape.new("sink")])


def tee(shape: Shape, size: int) -> None:
    shape.chains.append([shape.new("src"), hub := shape.new("tee")])
    while shape.size < size:
        shape.chains.append([hub, shape.new("q"), *shape.stage(), shape.new("sink")])


def mixer(shape: Shape, size: int) -> None:
    hub, sink = shape.new("mix"), shape.new("sink")
    while shape.size < size:
        shape.chains.append([shape.new("src"), *shape.stage(), hub])
    shape.chains.append([hub, sink])


def graphs(shape: Shape, size: int) -> None:
    while shape.size < size:
        shape.chains.append([shape.new("src"), *shape.stage(), shape.new("sink")])


def bins(shape: Shape, size: int, depth: int = DEPTH) -> None:
    """A chain that goes down into bins, one element in each, and comes out again."""
    names = [shape.new("src")]
    while shape.size < size:
        outer = ""
        for _ in range(min(shape.chance.randint(1, depth), (size - shape.size + 1) // 2)):
            inner = shape.new("bin")
            names.append(shape.new("f"))
            shape.bins |= {names[-1]: inner} | ({inner: outer} if outer else {})
            outer = inner
        names.append(shape.new("q"))
    shape.chains.append([*names, shape.new("sink")])


def mixed(shape: Shape, size: int) -> None:
    parts: list[Callable[[Shape, int], None]] = [chain, tee, mixer, lambda shape, size: bins(shape, size, 4), graphs]
    for number, part in enumerate(parts, 1):
        part(shape, max(size * number // len(parts), shape.size + 3))


SHAPES: dict[str, Callable[[Shape, int], None]] = {
    "mixed": mixed, "chain": chain, "tee": tee, "mixer": mixer, "bins": bins, "graphs": graphs}


def make(name: str, size: int, seed: int) -> Shape:
    """Of about @size elements, bins included."""
    shape = Shape(random.Random(seed))
    SHAPES[name](shape, size)
    return shape
