"""Spans, late frames and the Perfetto timeline, on real pipelines."""

import collections
import json
import os
import subprocess
from pathlib import Path

import harness

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SPIKE = "cost name=spiky from=150 until=151"
AROUND = "costsrc live=100 num-buffers=200 ! cost wait-us=2000 ! queue ! {} ! queue ! cost wait-us=3000 ! fakesink name=out"
PRELUDE = """
import ctypes, gi, os, time
gi.require_version("Gst", "1.0")
from gi.repository import Gst
Gst.init(None)
"""
SEEKER = PRELUDE + """
pipeline = Gst.parse_launch("audiotestsrc samplesperbuffer=441 ! queue ! fakesink sync=true")
pipeline.set_state(Gst.State.PLAYING)
for second in range(3):
    time.sleep(0.5)
    assert pipeline.seek_simple(Gst.Format.TIME, Gst.SeekFlags.FLUSH, second * Gst.SECOND)
time.sleep(0.3)
pipeline.set_state(Gst.State.NULL)
"""
CARELESS = PRELUDE + """
tracer = ctypes.PyDLL("libgsttop.so", mode=os.RTLD_NOLOAD)
tracer.gtop_span_end()
for name in [b"deep"] * 100 + [None]:
    tracer.gtop_span_begin(name)
for _ in range(200):
    tracer.gtop_span_end()
for number in range(1000):
    tracer.gtop_span_report(b"%d \\xff\\x1b" % number + b"x" * 100, ctypes.c_uint64(5))
Gst.parse_launch("fakesrc num-buffers=1 ! fakesink").set_state(Gst.State.PAUSED)
"""


def own_doing(report):
    """A busy test machine does make frames late, and they are rightly put down to the lack of a core."""
    return [frame for frame in report["slow_frames"] if frame["cause"] in ("cpu", "wait")]


class Spans(harness.Case):
    def check_example(self, *command):
        report = self.report("--", *command)
        spans = report["by"]["detector"]["spans"]
        self.assertEqual([(span["name"], span["depth"], span["count"]) for span in spans],
                         [("detect", 0, 200), ("prepare", 1, 200), ("infer", 1, 200), ("on the device", 2, 200)])
        detect, prepare, infer, device = (span["mean_ns"] for span in spans)
        self.assert_between(prepare + infer, 5e6, detect)
        self.assertEqual(device, 3_500_000)
        self.run_program(*command)  # and with no tracer
        return report

    def test_from_c(self):
        report = self.check_example(harness.BUILD / "examples/spans")
        self.assertEqual([span["name"] for span in report["spans"]], ["build the pipeline"])

    def test_from_python(self):
        self.check_example(self.python(), EXAMPLES / "spans.py")

    def test_careless_use_is_bounded(self):
        report = self.report("--", self.python(), "-c", CARELESS)
        self.assertEqual((len(report["spans"]), report["spans"][31]["depth"], report["not_shown"]), (256, 31, 1))
        self.assertEqual(len(report["spans"][-1]["name"]), 63)


class LateFrames(harness.Case):
    def spike_in(self, report, element="spiky"):
        found = [frame for frame in report["slow_frames"] if frame["element"] == element and frame["extra_ns"] > 70e6]
        self.assertEqual(len(found), 1, report["slow_frames"])
        self.assertEqual([frame for frame in own_doing(report) if frame is not found[0]], [])
        return found[0]

    def test_a_wait_is_found_and_replayed(self):
        live = self.report("--record", "rec", AROUND.format(f"{SPIKE} wait-us=80000"))
        frame = self.spike_in(live)
        self.assertEqual((frame["cause"], frame["sink"]), ("wait", "out"))
        self.assertEqual(self.report("rec")["slow_frames"], live["slow_frames"])
        self.assertRegex(self.top("-r", "rec").stdout,
                         r"spiky took .* longer than its usual .*, waiting: a frame reached out")
        self.assertIn("spiky took", self.top("-f", "html", "rec").stdout)
        terminal = self.terminal(100, 40)
        terminal.start("rec")
        terminal.wait_for("7 Late")
        terminal.press("7", "\\", "spiky", "Enter")
        self.assertRegex(terminal.wait_for("│spiky"), "▒{10}")

    def test_work_is_found_in_another_program(self):
        words = f"costsrc num-buffers=300 wait-us=1000 ! {SPIKE} cpu-us=80000 ! cost wait-us=2000 ! fakesink".split()
        self.assertIn(self.spike_in(self.report("--", "gst-launch-1.0", "-q", *words))["cause"], ("cpu", "runnable"))

    def test_a_live_source_that_waits(self):
        report = self.report("costsrc name=camera live=100 num-buffers=200 from=150 until=151 wait-us=120000"
                             " ! queue ! fakesink")
        self.assertEqual(self.spike_in(report, "camera")["cause"], "wait")

    def test_an_asynchronous_element(self):
        report = self.report("costsrc live=50 num-buffers=100"
                             " ! device name=spiky depth=20 from=70 until=71 wait-us=120000 ! fakesink")
        self.assertEqual(self.spike_in(report)["cause"], "wait")

    def test_a_drop(self):
        self.need_gstreamer(16, "processing-deadline")
        sink = "fakesink sync=true qos=true max-lateness=5000000 processing-deadline=0"
        frame = self.spike_in(self.report(f"costsrc live=100 num-buffers=200 ! {SPIKE} wait-us=80000 ! {sink}"))
        self.assertGreater(frame["dropped"], 0)

    def test_without_a_core(self):
        core = str(min(os.sched_getaffinity(0)))
        hogs = " costsrc live=1 num-buffers=4 cpu-us=40000 from=3 ! fakesink async=false" * 16
        pipeline = "costsrc live=20 num-buffers=60 ! cost cpu-us=15000 ! fakesink name=out" + hogs
        report = json.loads(self.run_program("taskset", "-c", core, harness.GST_TOP, "-r", "-f", "json", pipeline).stdout)
        causes = {frame["cause"] for frame in report["slow_frames"] if frame["sink"] == "out"}
        self.assertEqual(causes - {None}, {"runnable"})

    def test_none_when_steady_slow_to_start_or_absorbed(self):
        for pipeline in (AROUND.format("cost wait-us=300000 until=1"),
                         "costsrc num-buffers=25 ! queue ! cost wait-us=80000 ! fakesink",
                         "costsrc num-buffers=60 ! cost wait-us=80000 from=40 until=41 ! queue ! fakesink sync=true"):
            self.assertEqual(own_doing(self.report(pipeline)), [], pipeline)

    def test_a_seek_is_not_late(self):
        self.assertEqual(own_doing(self.report("--", self.python(), "-c", SEEKER)), [])

    def test_a_pause_is_not_late(self):
        terminal = self.terminal()
        pipeline = "costsrc live=100 ! queue ! fakesink sync=true  costsrc live=100 ! fakesink"
        terminal.start("-d", 0.1, "-o", "end.json", pipeline)
        for awaited, key in (("00:01", "p"), ("00:02", "p"), ("00:03", "q")):
            terminal.wait_until(lambda screen: screen.partition("00:")[2][:2] >= awaited[3:], awaited)
            terminal.press(key)
        terminal.wait_for("status 0")
        self.assertEqual(own_doing(json.loads((self.dir / "end.json").read_text())), [])


class Perfetto(harness.Case):
    def trace(self, *arguments):
        """Checks that calls nest. Returns the trace, and each thread's stacks in the run's last slices."""
        trace = json.loads(self.top("-f", "perfetto", *arguments).stdout)
        open_calls, stacks = collections.defaultdict(list), collections.Counter()
        for event in trace["traceEvents"]:
            calls = open_calls[event["pid"], event["tid"]]
            if event["ph"] == "B":
                calls.append(event)
                stacks[tuple(call["name"] for call in calls)] += event["pid"] == 1
            elif event["ph"] == "E":
                self.assertEqual(calls[-1]["name"], event["name"])
                self.assertLessEqual(calls.pop()["ts"], event["ts"])
        self.assertFalse(any(open_calls.values()))
        return trace, stacks

    def test_last_slices_nest(self):
        trace, stacks = self.trace("fakesrc name=s num-buffers=5000 ! identity name=a ! fakesink name=b")
        self.assertIn("last 4,096 slices", trace["otherData"]["contents"])
        self.assert_between(stacks["a", "b"], 1000, 1024)  # four slices a buffer

    def test_spans_and_levels_from_a_recording(self):
        self.top("-r", "--record", "rec", "--", harness.BUILD / "examples/spans")
        names = collections.Counter((event["ph"], event["name"]) for event in self.trace("rec")[0]["traceEvents"])
        self.assertEqual((names["X", "detect"], names["b", "on the device"]), (200, 200))
        self.assertGreater(names["C", "queue0"], 0)

    def test_from_a_process_that_goes_on(self):
        env = self.env | {"GST_TRACERS": "top", "GST_REGISTRY": str(harness.BUILD / "tests/registry-with-both.bin"),
                          "GST_PLUGIN_PATH": f"{harness.BUILD}/src/tracer:{harness.BUILD}/tests/elements"}
        with subprocess.Popen("gst-launch-1.0 costsrc name=s live=100 ! fakesink name=b".split(), env=env,
                              stdout=subprocess.PIPE, text=True) as process:
            try:
                next(line for line in process.stdout if "PLAYING" in line)
                self.assertGreater(self.trace("-t", 1, "-p", process.pid)[1][("b",)], 20)
            finally:
                process.kill()

    def test_from_a_tracer_log(self):
        self.need_gstreamer(16, "each element's latency")
        env = self.env | {"GST_TRACERS": "latency(flags=element)", "GST_DEBUG": "GST_TRACER:7", "GST_DEBUG_FILE": "log"}
        command = "gst-launch-1.0 -q costsrc num-buffers=20 ! cost name=slow wait-us=5000 ! fakesink"
        self.run_program(*command.split(), env=env)
        trace = self.trace("log")[0]
        self.assertIn("no threads", trace["otherData"]["contents"])
        self.assert_between(sum(event["ph"] == "b" and event["name"] == "slow" for event in trace["traceEvents"]), 19, 20)
        self.assertIsNone(self.report("log")["slow_frames"])


if __name__ == "__main__":
    harness.main()
