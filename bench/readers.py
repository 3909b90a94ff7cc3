#!/usr/bin/env python3
"""How fast gst-top reads traces, beside babeltrace and gst-stats-1.0, and whether its memory grows with them."""

import argparse
import random
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import traces
from common import GST_TOP, environment, measure

TARGET = 10
MEMORY_GROWTH = 1.1
FPS = 30
MINUTE = 60 * 10**9
EVENTS = 3_000_000
LOG_BYTES = 60_000_000
# Each element's mean time in µs.
CHAIN = {"capsfilter0": 40, "source_queue": 150, "h264parse0": 110, "avdec_h264-0": 1400, "scale_q": 120,
         "videoscale0": 1000, "videoconvert0": 450, "inference_q": 130, "inference": 21000, "out_q": 200}


def passages() -> Iterator[tuple[int, int, str, int]]:
    """For each buffer and element of one minute: when it left the source and the element, and its time there."""
    chance = random.Random(1)
    for frame in range(60 * FPS):
        now = start = frame * 10**9 // FPS
        for element, mean in CHAIN.items():
            ns = int(mean * chance.uniform(800, 1200))
            now += ns
            yield start, now, element, ns


def shark_minute(every_tracer: bool) -> Iterator[traces.Event]:
    for start, now, element, ns in passages():
        if every_tracer:
            yield now, "buffer", (f"{element}:src", start, traces.NONE, 10**9 // FPS, 0, 1, 172800, 0, 1)
            yield now, "scheduling", (f"{element}_src", 10**9 // FPS)
            yield now, "interlatency", ("camera_src", f"{element}_src", now - start)
            if element.endswith(("_q", "queue")):
                yield now, "queuelevel", (element, 172800, 10485760, 1, 200, 10**9 // FPS, 10**9)
        yield now, "proctime", (element, ns)


def datastream(every_tracer: bool, scale: int) -> Iterator[bytes]:
    minute = [(event[0] // 1000, traces.pack(event)) for event in shark_minute(every_tracer)]
    parts = [(stamp, packed[:2], packed[6:]) for stamp, packed in minute]
    pack = struct.Struct("<I").pack
    yield traces.PREAMBLE
    for number in range(-(-scale * EVENTS // len(minute))):
        base = number * MINUTE // 1000
        yield b"".join([head + pack((base + stamp) & 0xffffffff) + body for stamp, head, body in parts])


def latency_minute() -> Iterator[str]:
    """With @ where the minute goes in each ts."""
    for start, now, element, ns in passages():
        yield traces.line(now, traces.element_latency(element, ns, f"@{now:011}"))
        if element == "out_q":
            yield traces.line(now, traces.latency("camera", "display", now - start, f"@{now:011}"))


def log(is_core: bool, scale: int) -> Iterator[bytes]:
    minute = ("\n" + ("".join(latency_minute()) if is_core else traces.shark_log(shark_minute(True)))).encode()
    for number in range(-(-scale * LOG_BYTES // len(minute))):
        dated = minute.replace(b"\n0:00:", b"\n%d:%02d:" % divmod(number, 60))
        yield dated.replace(b"@", b"%d" % (number + 1))[1:]


def peak_kib(chunks: Iterator[bytes]) -> int:
    """Through a pipe, so that nothing goes to disk. With -n, every tick is made, as for the dashboard."""
    with subprocess.Popen([GST_TOP, "-r", "-n", "999999999", "-"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as top:
        assert top.stdin
        top.stdin.writelines(chunks)
        top.stdin.flush()
        status = Path(f"/proc/{top.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0])


def compare(title: str, path: Path, rival: list[str], runs: int) -> bool:
    """The best of each, run in turns, so that both meet the same machine."""
    commands = [rival + [str(path)], [GST_TOP, "-r", str(path)]]
    theirs, ours = zip(*([measure(command, environment()) for command in commands] for _ in range(runs)))
    wall = [min(cost.wall_s for cost in costs) for costs in (theirs, ours)]
    cpu = [min(cost.cpu_s for cost in costs) for costs in (theirs, ours)]
    print(f"{title}\n  wall  {rival[0]} {wall[0]:.3f} s, gst-top {wall[1]:.3f} s: {wall[0] / wall[1]:.1f}x"
          f"\n  CPU   {rival[0]} {cpu[0]:.3f} s, gst-top {cpu[1]:.3f} s: {cpu[0] / cpu[1]:.1f}x", flush=True)
    return bool(wall[0] / wall[1] >= TARGET and cpu[0] / cpu[1] >= TARGET)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="of each program on each input (default 5)")
    parser.add_argument("--no-memory", action="store_true", help="leave out the inputs of ten times the size")
    options = parser.parse_args()
    inputs: list[tuple[str, bool, Callable[[int], Iterator[bytes]]]] = [
        ("GstShark trace, five tracers", True, lambda scale: datastream(True, scale)),
        ("GstShark trace, proctime only", True, lambda scale: datastream(False, scale)),
        ("core latency log", False, lambda scale: log(True, scale)),
        ("GstShark log", False, lambda scale: log(False, scale)),
    ]
    is_met = True
    for title, is_trace, make in inputs:
        with tempfile.TemporaryDirectory(prefix="gst-top-bench-") as scratch:
            folder = Path(scratch)
            file = traces.write_trace(folder, []) / "datastream" if is_trace else folder / "tracer.log"
            with file.open("wb") as out:
                out.writelines(make(1))
            is_met &= compare(f"{title}, {file.stat().st_size / 1e6:.0f} MB", folder if is_trace else file,
                              ["babeltrace", "-o", "dummy"] if is_trace else ["gst-stats-1.0"], options.runs)
        if not options.no_memory:
            small, large = peak_kib(make(1)), peak_kib(make(10))
            print(f"  memory  {small / 1024:.1f} MiB; at ten times the size, {large / 1024:.1f} MiB", flush=True)
            is_met &= large <= MEMORY_GROWTH * small
    print("every target is met" if is_met else "a target is missed")
    return not is_met


if __name__ == "__main__":
    sys.exit(main())
