"""Reading GstShark traces and tracer logs: beside babeltrace and gst-stats-1.0, and as the input grows."""

import functools
import random
import struct
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import growth
import traces
from common import GST_TOP, Table, duration, environment, least, measure
from features import FEATURES

GOAL = 10  # times as fast as the other program
MEMORY_GROWTH = 1.1
FPS = 30
MINUTE = 60 * 10**9
ELEMENTS = 10
PEER_BYTES = 60_000_000
SMALL_BYTES = 10_000_000
INTERFACES = ("`-r`", "`-b`", "dashboard")

Chain = dict[str, int]  # each element's mean time in ns


def make_chain(size: int, seed: int) -> Chain:
    """Its times add up to most of a frame's."""
    chance = random.Random(seed)
    kinds = ["queue", "capsfilter", "h264parse", "avdec_h264-", "videoscale", "videoconvert", "inference"]
    weights = {f"{chance.choice(kinds)}{number}": 1000 ** chance.random() for number in range(size)}
    return {name: int(0.75 * 10**9 / FPS * weight / sum(weights.values())) for name, weight in weights.items()}


def passages(chain: Chain) -> Iterator[tuple[int, int, str, int]]:
    """For each buffer and element of one minute: when it left the source and the element, and its time there."""
    chance = random.Random(1)
    for frame in range(60 * FPS):
        now = start = frame * 10**9 // FPS
        for element, mean in chain.items():
            ns = int(mean * chance.uniform(0.8, 1.2))
            now += ns
            yield start, now, element, ns


def shark_minute(chain: Chain, every_tracer: bool) -> Iterator[traces.Event]:
    for start, now, element, ns in passages(chain):
        if every_tracer:
            yield now, "buffer", (f"{element}:src", start, traces.NONE, 10**9 // FPS, 0, 1, 172800, 0, 1)
            yield now, "scheduling", (f"{element}_src", 10**9 // FPS)
            yield now, "interlatency", ("camera_src", f"{element}_src", now - start)
            if element.startswith("queue"):
                yield now, "queuelevel", (element, 172800, 10485760, 1, 200, 10**9 // FPS, 10**9)
        yield now, "proctime", (element, ns)


Minute = Callable[[int], bytes]  # by its number


def datastream(chain: Chain, every_tracer: bool) -> Minute:
    events = [(event[0] // 1000, traces.pack(event)) for event in shark_minute(chain, every_tracer)]
    parts = [(stamp, packed[:2], packed[6:]) for stamp, packed in events]
    pack = struct.Struct("<I").pack

    def minute(number: int) -> bytes:
        base = number * MINUTE // 1000
        return b"".join([b"" if number else traces.PREAMBLE,
                         *[head + pack((base + stamp) & 0xffffffff) + body for stamp, head, body in parts]])

    return minute


def latency_minute(chain: Chain) -> Iterator[str]:
    """With @ where the minute goes in each ts."""
    last = list(chain)[-1]
    for start, now, element, ns in passages(chain):
        yield traces.line(now, traces.element_latency(element, ns, f"@{now:011}"))
        if element == last:
            yield traces.line(now, traces.latency("camera", "display", now - start, f"@{now:011}"))


def log(chain: Chain, is_core: bool) -> Minute:
    text = ("\n" + ("".join(latency_minute(chain)) if is_core else traces.shark_log(shark_minute(chain, True)))).encode()

    def minute(number: int) -> bytes:
        dated = text.replace(b"\n0:00:", b"\n%d:%02d:" % divmod(number, 60))
        return dated.replace(b"@", b"%d" % (number + 1))[1:]

    return minute


@dataclass(frozen=True)
class Kind:
    title: str
    is_trace: bool
    make: Callable[[Chain], Minute]

    def write(self, folder: Path, minute: Minute, count: int) -> Path:
        folder.mkdir()
        file = traces.write_trace(folder, []) / "datastream" if self.is_trace else folder / "tracer.log"
        with file.open("wb") as out:
            out.writelines(map(minute, range(count)))
        return folder if self.is_trace else file


KINDS = [Kind("GstShark trace, five tracers", True, functools.partial(datastream, every_tracer=True)),
         Kind("GstShark trace, `proctime`", True, functools.partial(datastream, every_tracer=False)),
         Kind("Core `latency` log", False, functools.partial(log, is_core=True)),
         Kind("GstShark log", False, functools.partial(log, is_core=False))]


def minutes_in(size: int, minute: Minute) -> int:
    return -(-size // len(minute(1)))


def peak_mib(minute: Minute, count: int) -> float:
    """Through a pipe, which holds it open for a look. With -n, every tick is made, as for the dashboard."""
    with subprocess.Popen([GST_TOP, "-r", "-n", "999999999", "-"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as top:
        assert top.stdin
        top.stdin.writelines(map(minute, range(count)))
        top.stdin.flush()
        status = Path(f"/proc/{top.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def peers(folder: Path, seed: int) -> None:
    table = Table(f"CPU time to read {ELEMENTS} elements at {FPS} fps, and how many times less that is than the other "
                  f"program's (goal: {GOAL}). The other program prints nothing, or one summary.",
                  "Input", "Size", "Ticks", "Other program", "Its time", *INTERFACES)
    for number, kind in enumerate(KINDS):
        minute = kind.make(make_chain(ELEMENTS, seed))
        count = minutes_in(PEER_BYTES, minute)
        path = kind.write(folder / str(number), minute, count)
        peer = ["babeltrace", "-o", "dummy"] if kind.is_trace else ["gst-stats-1.0"]
        theirs = least(lambda: measure([*peer, str(path)], environment())).cpu_s
        ours = [least(lambda: FEATURES[name](path)).cpu_s for name in INTERFACES]
        table.add(kind.title, f"{count * len(minute(1)) / 1e6:.0f} MB", f"{60 * count:,}", f"`{' '.join(peer)}`",
                  duration(theirs), *(Table.judged(f"{duration(s)}, {theirs / s:.1f}x", theirs / s >= GOAL) for s in ours))


def readers(folder: Path, seed: int) -> None:
    table = Table(f"CPU time to read about {SMALL_BYTES // 10**6} MB, of {ELEMENTS} elements.", "Input", *growth.HEADINGS)
    memory = []
    for number, kind in enumerate(KINDS):
        narrow, wide = (kind.make(make_chain(size, seed)) for size in (ELEMENTS, growth.FACTOR * ELEMENTS))
        count = minutes_in(SMALL_BYTES, narrow)
        paths = [kind.write(folder / f"{number}-{name}", minute, minutes) for name, minute, minutes in
                 (("small", narrow, count), ("long", narrow, growth.FACTOR * count), ("wide", wide, count))]
        for name in INTERFACES:
            table.add(f"{kind.title}, {name}", *growth.cells(FEATURES[name], paths))
        count = minutes_in(PEER_BYTES, narrow)  # enough for the window to fill, and the histograms
        memory.append((kind.title, peak_mib(narrow, count), peak_mib(narrow, growth.FACTOR * count)))
    table = Table("Peak memory, with every tick made.", "Input", f"{PEER_BYTES // 10**6} MB", growth.HEADINGS[1])
    for title, small, long in memory:
        table.add(title, f"{small:.1f} MiB", Table.judged(f"{long:.1f} MiB", long <= MEMORY_GROWTH * small))
