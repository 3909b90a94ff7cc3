"""What the benchmarks share: where the build is, and how a run is measured."""

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(os.environ.get("GTOP_BUILD", Path(__file__).resolve().parents[1] / "build"))
GST_TOP = str(BUILD / "gst-top")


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


def measure(command: list[str], env: dict[str, str]) -> Cost:
    started = time.monotonic()
    process = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - started, usage.ru_maxrss)
