"""What the benchmarks share: where the build is, and how a run is measured."""

import os
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(os.environ.get("GTOP_BUILD", Path(__file__).resolve().parents[1] / "build"))
GST_TOP = str(BUILD / "gst-top")
MOST_RUNS = 7
ENOUGH_S = 0.6  # of runs, after which no more are made


@dataclass
class Cost:
    cpu_s: float
    wall_s: float
    peak_kib: int


def environment(**extra: str) -> dict[str, str]:
    """The caller's, with the built plugins on the path and no tracer switched on."""
    plugins = [str(BUILD / folder) for folder in ("src/tracer", "bench", "tests/elements")]
    env = {name: value for name, value in os.environ.items() if name not in ("GST_TRACERS", "GST_DEBUG")}
    env["GST_PLUGIN_PATH"] = os.pathsep.join([*plugins, *filter(None, [env.get("GST_PLUGIN_PATH")])])
    env["GST_REGISTRY"] = str(BUILD / "bench/registry.bin")
    return env | extra


def measure(command: list[str], env: dict[str, str], stdin: int = subprocess.DEVNULL) -> Cost:
    started = time.monotonic()
    return finish(subprocess.Popen(command, env=env, stdin=stdin, stdout=subprocess.DEVNULL), started)


def finish(process: "subprocess.Popen[bytes]", started: float) -> Cost:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - started, usage.ru_maxrss)


def cpu_of(pid: int) -> float:
    """The seconds that a running process has used, to the ns."""
    return time.clock_gettime(~pid << 3 | 2)  # Linux's number for its CPU clock


def least(run: Callable[[], Cost]) -> Cost:
    """The best of several runs, and of fewer the longer they are. Other programs only ever add time."""
    costs = [run()]
    while len(costs) < MOST_RUNS and sum(cost.wall_s for cost in costs) < ENOUGH_S:
        costs.append(run())
    return Cost(min(cost.cpu_s for cost in costs), min(cost.wall_s for cost in costs), costs[0].peak_kib)


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 0.9995 else f"{1000 * seconds:.{0 if seconds >= 0.00995 else 1}f} ms"


class Table:
    """Markdown, printed a row at a time. A figure that misses its goal is bold."""

    misses = 0  # in all tables

    def __init__(self, caption: str, *headings: str):
        print(f"\n{caption}\n")
        self.add(*headings)
        print("|---|" + "--:|" * (len(headings) - 1))

    def add(self, *cells: str) -> None:
        print(f"| {' | '.join(cells)} |", flush=True)

    @classmethod
    def judged(cls, text: str, is_met: bool) -> str:
        cls.misses += not is_met
        return text if is_met else f"**{text}**"
