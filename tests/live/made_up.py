"""Made-up runs, as the events that tracers would give for them, and a gst-top that follows a growing input."""

import json
import queue
import subprocess
import sys
import threading
from pathlib import Path

from harness import GST_TOP, PATIENCE_S, index

sys.path.append(str(Path(__file__).resolve().parents[2] / "bench"))
import traces  # noqa: E402

MS = 10**6
SECOND = 10**9
COSTS = {"avdec_h264-0": 1.5, "inference": 21.35}


def chain(costs_ms, period_ms, frames, start=0, every_tracer=False):
    """One thread that takes each frame from "camera" through the elements to "display"."""
    for frame in range(frames):
        now = began = start + round(frame * period_ms * MS)
        for element, ms in costs_ms.items():
            now += round(ms * MS)
            if every_tracer:
                yield now, "buffer", (f"{element}:src", began, traces.NONE, SECOND // 30, 0, 1, 1000, 0, 1)
                if frame:
                    yield now, "scheduling", (f"{element}_src", round(period_ms * MS))
                yield now, "interlatency", ("camera_src", f"{element}_src", now - began)
            yield now, "proctime", (element, round(ms * MS))
        if every_tracer:
            yield now, "interlatency", ("camera_src", "display_sink", now - began)


def together(*runs):
    return sorted((event for run in runs for event in run), key=lambda event: event[0])


def periodic(seconds, start=0):
    for second in range(1, seconds + 1):
        now = start + second * SECOND
        yield now, "cpuusage", (0.0, 100.0, 20.0)
        yield now, "framerate", ("camera_src", 500 if second == 1 else 40)
        yield now, "bitrate", ("camera_src", 8000)
        yield now, "framerate", ("avdec_h264_0_src", 40)


def every_event(frames=200, start=0):
    levels = ((start + frame * 25 * MS, "queuelevel", ("in", 100, 1000, 3, 4, MS, SECOND)) for frame in range(frames))
    return together(chain(COSTS, 25, frames, start, every_tracer=True), levels, periodic(frames // 40, start))


def figures(report):
    """What must not depend on how a trace arrived."""
    return {key: report[key] for key in ("elements", "verdict", "duration_s", "lost_records")}


def count(report, element):
    return ((report["by"].get(element) or {}).get("proctime_ns") or {}).get("count")


class Follower:
    """gst-top -b -F, with a window that takes in everything."""

    def __init__(self, case, path, **options):
        self.process = subprocess.Popen([GST_TOP, "-b", "-F", "-f", "json", "-w", "80000", str(path)], env=case.env,
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)
        self.reports, self.messages = queue.Queue(), queue.Queue()
        self.threads = [threading.Thread(target=lambda s=stream, q=lines: [q.put(line) for line in s], daemon=True)
                        for stream, lines in ((self.process.stdout, self.reports), (self.process.stderr, self.messages))]
        for thread in self.threads:
            thread.start()
        case.addCleanup(self.process.kill)

    def wait_for_message(self, text):
        while text not in self.messages.get(timeout=PATIENCE_S):
            pass

    def wait_for_count(self, element, number):
        while count(report := index(json.loads(self.reports.get(timeout=PATIENCE_S))), element) != number:
            pass
        return report

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE_S)
