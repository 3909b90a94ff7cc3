#!/usr/bin/env python3
"""What tracing costs: added CPU per push beside other tracers, and the rate that a real transcode loses."""

import argparse
import statistics
import subprocess
import tempfile

from common import GST_TOP, environment, measure

PUSHES = 2_000_000
LIST_LENGTH = 32
SLOW_TRACER_DIVISOR = 20  # they get fewer pushes, or a run would take minutes


def tracers(scratch: str, peers: bool) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {
        "none": {},
        "empty": {"GST_TRACERS": "empty"},
        "top": {"GST_TRACERS": f"top(dir={scratch}/top)"},
    }
    if not peers:
        return found
    log = {"GST_DEBUG": "GST_TRACER:7", "GST_DEBUG_FILE": "/dev/null"}
    found["stats"] = {"GST_TRACERS": "stats", **log}
    found["latency"] = {"GST_TRACERS": "latency(flags=pipeline+element)", **log}
    if subprocess.run(["gst-inspect-1.0", "sharktracers"], env=environment(), capture_output=True).returncode == 0:
        found["GstShark"] = {"GST_TRACERS": "proctime;framerate;queuelevel", "GST_SHARK_LOCATION": f"{scratch}/shark"}
    return found


def chain(shape: str, length: int, buffers: int) -> list[str]:
    source, links = "fakesrc", ["identity"] * length
    if shape == "lists":  # identity would take them apart
        source, links = f"costsrc list={LIST_LENGTH}", ["tee"] * length
    if shape == "threads":
        links[length // 2] = "queue"
    if shape == "bins":
        links = ["bin.( identity )"] * length
    return ["gst-launch-1.0", "-q", *" ! ".join([f"{source} num-buffers={buffers}", *links, "fakesink"]).split()]


def per_push(shape: str, length: int, rounds: int, peers: bool) -> None:
    """Each tracer runs once a round, so that drift hits all alike. Start-up is measured, and taken off."""
    with tempfile.TemporaryDirectory() as scratch:
        settings = tracers(scratch, peers)
        samples: dict[str, list[float]] = {name: [] for name in settings}
        for _ in range(rounds):
            for name, variables in settings.items():
                env = environment(**variables)
                buffers = PUSHES // (length + 1) // (1 if name in ("none", "empty", "top") else SLOW_TRACER_DIVISOR)
                cpu_s = (
                    measure(chain(shape, length, buffers + 10), env).cpu_s
                    - measure(chain(shape, length, 10), env).cpu_s
                )
                samples[name].append(cpu_s * 1e9 / buffers / (length + 1))
    # Other programs only ever add time, so the lower quartile is steadier than the mean.
    typical = {name: statistics.quantiles(values, n=4, method="inclusive")[0] for name, values in samples.items()}
    added = {name: value - typical["none"] for name, value in typical.items() if name != "none"}
    print(f"{shape}, N = {length}: {typical['none']:.0f} ns a push with no tracer")
    for name, value in added.items():
        print(f"  {name:9} +{value:6.0f} ns  {value / added['empty']:6.2f}x empty hooks")


def transcode(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        clip = f"{scratch}/clip.mp4"
        make = (
            "videotestsrc num-buffers=300 pattern=smpte horizontal-speed=5 ! video/x-raw,width=1280,height=720,format=I420"
            f" ! x264enc speed-preset=ultrafast ! mp4mux ! filesink location={clip}"
        )
        measure(["gst-launch-1.0", "-q", *make.split()], environment())
        words = (
            f"filesrc location={clip} ! qtdemux ! h264parse ! avdec_h264 ! queue ! videoconvert"
            " ! x264enc speed-preset=veryfast ! mp4mux ! fakesink"
        ).split()
        ratios = []
        for round_number in range(rounds):
            commands = [["gst-launch-1.0", "-q", *words], [GST_TOP, "-b", *words]]
            order = (0, 1) if round_number % 2 else (1, 0)
            wall_s = {which: measure(commands[which], environment()).wall_s for which in order}
            ratios.append(wall_s[0] / wall_s[1])
    low, middle, high = (100 * (1 - ratio) for ratio in reversed(statistics.quantiles(ratios, n=4, method="inclusive")))
    print(
        f"720p transcode: gst-top loses {middle:.1f}% of gst-launch-1.0's rate (quartiles {low:.1f}% and {high:.1f}%)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "what",
        nargs="*",
        default=["chain", "threads", "bins", "lists", "transcode"],
        help="any of chain, threads, bins, lists and transcode (default: all)",
    )
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--no-peers", action="store_true", help="compare with the empty hooks only")
    options = parser.parse_args()
    measure(chain("chain", 1, 1), environment())  # builds the registry
    for what in options.what:
        if what == "transcode":
            transcode(options.rounds)
            continue
        for length in (10, 50) if what == "chain" else (10,):
            per_push(what, length, options.rounds, what == "chain" and not options.no_peers)


if __name__ == "__main__":
    main()
