"""Tracer logs: each dialect, the shapes that logs arrive in, and logs with nothing in them."""

import json
import re
import subprocess

from harness import PATIENCE_S, Case, main
from made_up import COSTS, MS, SECOND, Follower, chain, count, every_event, figures, traces

NONE32 = 2**32 - 1


def log_of(records):
    return "".join(traces.line(*record) for record in records)


class Logs(Case):
    def read(self, text):
        (self.dir / "run.log").write_bytes(text.encode())
        return self.report("run.log")


class Dialects(Logs):
    def test_gstshark_lines_give_what_its_trace_gives(self):
        self.assertEqual(figures(self.read(traces.shark_log(every_event()))),
                         figures(self.report(traces.write_trace(self.dir / "trace", every_event()))))

    def test_hailo(self):
        records = [(n * SECOND, record) for n in range(5) for record in (
            "threadmonitor, name=(string)queue0:src, cpu_usage=(double)42.500000, memory_usage=(double)1.0",
            f"bufferdrop, name=(string)display, buffers_drop=(uint){n * 3}",
            "detections, label=(string)car, pad=(string)a_src, offset=(guint64)1, xmin=(float)0.1")]
        report = self.read(log_of(records))
        self.assertEqual(report["by"]["display"]["dropped"], 12)
        self.assertEqual([(t["name"], t["cpu_pct"], t["busy_pct"]) for t in report["threads"]], [("queue0:src", 42.5, None)])

    def test_latency_old_and_new(self):
        old = "latency, src=(string)my_camera_src, sink=(string)my_sink_sink, time=(guint64)7000000, ts=(guint64)1"
        for record in old, traces.latency("my_camera", "my_sink", 7 * MS, 1):
            by = self.read(log_of((n * 40 * MS, record) for n in range(100)))["by"]
            self.assertEqual(set(by), {"my_camera", "my_sink"})
            sink = by["my_sink"]
            self.assertEqual((sink["buffers_in"], sink["fps"], sink["latency_ns"]["mean"]), (100, 25, 7 * MS))

    def test_elements_of_one_name_stay_apart(self):
        records = ((n * MS, traces.element_latency("conv", 1000 + n % 2, n * MS, f"0x{n % 2}")) for n in range(10))
        by = self.read(log_of(records))["by"]
        self.assertEqual({name: e["latency_ns"]["mean"] for name, e in by.items()}, {"conv": 1000, "conv@0x1": 1001})

    def test_rusage(self):
        report = self.read(log_of((n * SECOND, record) for n in range(5) for record in (
            f"thread-rusage, thread-id=(guint64)255, ts=(guint64)0, current-cpuload=(uint)1, time=(guint64){n * 300 * MS}",
            f"proc-rusage, process-id=(guint64)77, ts=(guint64)0, time=(guint64){9 * SECOND + n * 1500 * MS}")))
        self.assertEqual((report["process"]["pid"], report["process"]["cpu_pct"]), (77, 150))
        self.assertEqual([(thread["name"], thread["cpu_pct"]) for thread in report["threads"]], [("0xff", 30)])

    def test_stats_with_and_without_its_declarations(self):
        def push(time, thread, element):
            return time, (f"buffer, thread-id=(guint64){thread}, ts=(guint64){time}, pad-ix=(uint){2 * element}, "
                          f"element-ix=(uint){element}, peer-pad-ix=(uint){2 * element + 1}, "
                          f"peer-element-ix=(uint){element + 1}, buffer-size=(uint)100, buffer-flags=(GstBufferFlags)0")

        elements = {"camera": "GstV4l2Src", "stash": "GstQueue", "slow": "GstIdentity", "display": "GstFakeSink"}
        declarations = [(0, f"new-element, ix=(uint){ix}, parent-ix=(uint){NONE32}, name=(string){name}, "
                            f"type=(string){kind}, is-bin=(boolean)0") for ix, (name, kind) in enumerate(elements.items())]
        pushes = [push(n * 16 * MS + ms * MS, thread, element)
                  for n in range(100) for ms, thread, element in ((0, 1, 0), (0, 2, 1), (15, 2, 2))]
        report = self.read(log_of(declarations + pushes))
        self.assertEqual({name: (e["buffers_in"], e["buffers_out"]) for name, e in report["by"].items()},
                         {"camera": (None, 100), "stash": (100, 100), "slow": (100, 100), "display": (100, None)})
        self.assertEqual(report["by"]["slow"]["proctime_ns"]["mean"], 15 * MS)
        self.assertIsNone(report["by"]["stash"]["proctime_ns"])
        self.assertEqual((report["verdict"]["element"], report["verdict"]["sink"]), ("slow", "display"))
        self.assertEqual(self.read(log_of(pushes[7:]))["verdict"]["element"], "element-2")

    def test_dl_streamer(self):
        def frame(n, names, point):
            rest = f"avg=(double)1{point}0, min=(double)1{point}0, max=(double)1{point}0"
            for record in (
                    f"latency_tracer_element, name=(string)gvadetect0, frame_latency=(double)38{point}5, is_bin=(boolean)0",
                    f"latency_tracer_element, name=(string)decodebin0, frame_latency=(double)39{point}5, is_bin=(boolean)1",
                    f"latency_tracer_pipeline, {names}frame_latency=(double)40{point}0, {rest}, latency=(double)9{point}0, "
                    f"frame_num=(uint){n + 1}",
                    f"latency_tracer_pipeline_interval, interval=(double)40{point}0, {rest}, fps=(double)1{point}0"):
                yield n * 40 * MS, record

        for names, sink, point in ("", "pipeline", "."), ("pipeline_name=(string)p, sink_name=(string)out, ", "out", ","):
            report = self.read(log_of(record for n in range(100) for record in frame(n, names, point)))
            self.assertEqual(set(report["by"]), {"gvadetect0", sink})
            self.assertEqual((report["by"][sink]["fps"], report["by"][sink]["latency_ns"]["mean"]), (25, 40 * MS))
            self.assertEqual(report["by"]["gvadetect0"]["latency_ns"]["mean"], 38.5 * MS)
            self.assertEqual(report["verdict"]["element"], "gvadetect0")

    def test_what_gstreamer_really_logs(self):
        self.need_gstreamer(16, "each element's latency")
        # No names are given: before 1.20, stats logs only those that elements are made with.
        pipeline = "fakesrc num-buffers=20 ! queue ! ( identity sleep-time=30000 ) ! identity ! fakesink"
        for tracers in "latency(flags=pipeline+element+reported)", "stats;rusage":
            log = self.run_program("gst-launch-1.0", *pipeline.split(), env=self.env | {
                "GST_TRACERS": tracers, "GST_DEBUG": "GST_TRACER:7", "GST_DEBUG_COLOR_MODE": "on"}).stderr
            by = self.read(log)["by"]
            self.assertEqual((by["identity0"]["proctime_ns"]["count"], by["fakesink0"]["buffers_in"]), (20, 20), tracers)
            self.assertGreaterEqual(by["identity0"]["proctime_ns"]["mean"], 30 * MS)
            self.assertIsNone(by["queue0"]["max_fps"])


class Shapes(Logs):
    def test_shapes_change_nothing(self):
        plain, coloured = traces.shark_log(every_event(80)), traces.shark_log(every_event(80), colour=True)
        decoys = (traces.line(0, "proctime.class, element=(structure)\"scope\\,\\ type\\=\\(type\\)gchararray\\;\"")
                  + "0:00:00.000000001 1 0x1 DEBUG GST_TRACER gsttracerrecord.c:123:build: new format string: "
                  "proctime, element=(string)%s, time=(string)%s;\n"
                  "Setting pipeline to PLAYING, time=(string)9:00:00.000000000;\n")

        def each(change, text=plain):
            return "".join(change(n, line) for n, line in enumerate(text.splitlines(keepends=True)))

        stamp = "2026-01-02T03:04:05.123456789Z"
        shapes = {
            "colour": coloured,
            "crlf": plain.replace("\n", "\r\n"),
            "returns alone": ("x" * 99 + "\r") * 20000 + plain.replace("\n", "\r"),
            "blank lines and spaces": each(lambda n, line: f"\t {line[:-1]} \n\n"),
            "no last newline": plain[:-1],
            "byte order mark": "\ufeff" + plain,
            "emptied under its writer": "\0" * 300000 + plain,
            "squeezed": re.sub(" +", " ", plain),
            "journald": each(lambda n, line: f"Mar 05 10:11:{n % 60:02} board app[{n}]: {line}"),
            "compose": each(lambda n, line: "camera-1  | " + line, coloured),
            "kubernetes": each(lambda n, line: f"{stamp} stderr F {line}"),
            "docker": each(lambda n, line: json.dumps({"log": line, "time": stamp}) + "\n", coloured),
            "android": re.sub(r"(?m)^(\S+) +\d+ (\S+) TRACE +GST_TRACER :0::", r"I/GStreamer+GST_TRACER: \1 \2 :0:", plain),
            "progress": each(lambda n, line: "0:00:00.1 / 0:00:02.0 (8.5 %)\r" * (n % 3) + line),
            "other text": each(lambda n, line: decoys + line),
            "cut lines": each(lambda n, line: line[:n % (len(line) - 1)] + "\n" + line),
            "torn lines": each(lambda n, line: line[:60 + n % (len(line) - 61)] + line),
            "a later start": traces.shark_log(every_event(80, start=100 * 3600 * SECOND)),
        }
        expected = figures(self.read(plain))
        for name, text in shapes.items():
            self.assertEqual(figures(self.read(text)), expected, name)

    def test_lines_out_of_order(self):
        lines = traces.shark_log(chain(COSTS, 25, 200)).splitlines(keepends=True)
        for n in range(4, len(lines) - 5, 7):
            lines[n], lines[n + 1] = lines[n + 1], lines[n]
        report = self.read("".join(lines))
        self.assertEqual((count(report, "inference"), round(report["duration_s"])), (200, 5))

    def test_runs_one_after_another_and_side_by_side(self):
        run = traces.shark_log(chain({"a": 1}, 25, 400))
        self.assertEqual(round(self.read(run + run)["duration_s"]), 20)
        other = traces.shark_log(chain({"b": 1}, 25, 400, start=500 * SECOND), pid=7)
        report = self.read("".join(a + b for a, b in zip(run.splitlines(True), other.splitlines(True))))
        self.assertEqual((round(report["by"]["a"]["fps"]), round(report["by"]["b"]["fps"])), (40, 40))

    def test_a_line_past_the_limit_is_counted_as_lost(self):
        run = traces.shark_log(chain(COSTS, 25, 10))
        report = self.read(run + "x" * 3 * 2**20 + "\n" + run)
        self.assertEqual((count(report, "inference"), report["lost_records"]), (20, 1))

    def test_a_log_with_no_records_gets_the_reason(self):
        head = "0:00:00.021270409 62289 0x5c5213458360 "
        for text, reason in (
                (head + "INFO GST_INIT gst.c:586:init_pre: Initializing", "without the GST_TRACER category"),
                (head + "DEBUG GST_TRACER gsttracer.c:172:gst_tracer_register: update existing", "none measured anything"),
                (head + "WARN default gsttracerutils.c:139:init: no tracer named 'proctime'", 'no tracer named "proctime"'),
                (head + "TRACE GST_TRACER gsttracerrecord.c:109:build: latency.class, a=(b)c;", "no buffer flowed"),
                (traces.line(0, "object-alive, type-name=(string)GstCaps"), '"object-alive"'),
                ("Mar 05 10:11:12 board app[7]: [212B blob data]", "journalctl -a")):
            message = self.top("-r", "-", input=text, status=1).stderr
            self.assertIn(reason, message)
            self.assertIn("GST_DEBUG=GST_TRACER:7 GST_TRACERS=", message)


class Following(Case):
    def test_a_growing_file_that_is_then_rotated(self):
        path, text = self.dir / "run.log", traces.shark_log(chain(COSTS, 25, 100))
        path.write_text("starting\n")
        follower = Follower(self, path)
        follower.wait_for_message("Waiting")
        with path.open("a") as out:
            for piece, seen in (text[:len(text) // 2 + 100], 50), (text[len(text) // 2 + 100:], 100):
                out.write(piece)
                out.flush()
                follower.wait_for_count("inference", seen)
        path.rename(self.dir / "run.log.1")
        path.write_text(traces.shark_log(chain({"other": 1}, 25, 7)))
        self.assertEqual(set(follower.wait_for_count("other", 7)["by"]), {"other"})

    def test_a_pipe_is_shown_while_it_is_open_and_ends_when_it_closes(self):
        follower = Follower(self, "-", stdin=subprocess.PIPE)
        follower.process.stdin.write(traces.shark_log(chain(COSTS, 25, 100)))
        follower.process.stdin.flush()
        follower.wait_for_count("inference", 100)
        follower.process.stdin.close()
        self.assertEqual(follower.process.wait(PATIENCE_S), 0)

    def test_a_silent_pipe_can_be_left(self):
        follower = Follower(self, "-", stdin=subprocess.PIPE)
        follower.wait_for_message("standard input is empty")
        self.assertEqual(follower.stop(), 0)


if __name__ == "__main__":
    main()
