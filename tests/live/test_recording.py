"""Recordings made by --record and by the plugin, and read back."""

import json
import re
import resource
import subprocess
from pathlib import Path

import harness

SLOW = "costsrc ! queue ! cost name=slow wait-us=20000 ! fakesink"


class Recording(harness.Case):
    def traced(self):
        return self.env | {
            "GST_TRACERS": "top(dir=rec,interval=0.1)",
            "GST_PLUGIN_PATH": f"{harness.BUILD}/src/tracer:{harness.BUILD}/tests/elements",
            "GST_REGISTRY": str(harness.BUILD / "tests/registry-with-both.bin"),
        }

    def record(self, *options):
        live = self.ticks("-d", 0.1, "-n", 12, "--record", "rec", *options, SLOW)
        return live, next((self.dir / "rec").iterdir())

    def test_replay_has_the_figures_of_the_live_run(self):
        live, file = self.record()
        for replayed in (self.ticks("rec"), self.ticks(file), self.ticks("-", input=file.read_bytes(), text=False)):
            self.assertGreaterEqual(len(replayed), len(live))
            for seen, again in zip(live, replayed):
                self.assertEqual(seen["elements"], again["elements"])
                self.assertEqual(seen["verdict"]["text"], again["verdict"]["text"])

    def test_plugin_records_and_a_later_run_overwrites_nothing(self):
        for count in (30, 40):
            self.run_program(
                "gst-launch-1.0",
                "-q",
                *SLOW.replace("costsrc", f"costsrc num-buffers={count}").split(),
                env=self.traced(),
            )
        self.run_program("gst-inspect-1.0", "fakesink", env=self.traced())
        report = self.report("rec")
        self.assertEqual((report["by"]["slow"]["buffers_in"], report["verdict"]["element"]), (40, "slow"))
        self.assertEqual(
            self.report(sorted((self.dir / "rec").iterdir(), key=lambda file: file.stat().st_mtime_ns)[0])["by"][
                "slow"
            ]["buffers_in"],
            30,
        )

    def test_followed_while_written_and_whole_after_a_kill(self):
        (self.dir / "rec").mkdir()
        with subprocess.Popen(["gst-launch-1.0", "-q", *SLOW.split()], cwd=self.dir, env=self.traced()) as writer:
            try:
                followed = self.ticks("-F", "-n", 15, "rec")
            finally:
                writer.kill()
        after = self.ticks("rec")
        self.assertEqual([tick["elements"] for tick in after[:15]], [tick["elements"] for tick in followed])
        self.assertEqual(after[-1]["lost_records"], 0)

    def test_damage_is_skipped_and_reported(self):
        _, file = self.record()
        whole, data = self.report(file), bytearray(file.read_bytes())
        blocks = [found.start() for found in re.finditer(b"\x89GTOP", data)]
        for place in (blocks[len(blocks) // 2] + 20, len(data) - 20):
            data[slice(place, place + 8)] = b"\xff" * 8
            file.write_bytes(data)
            damaged = self.report(file)
            self.assertGreater(damaged["lost_records"], whole["lost_records"])
            self.assertLess(damaged["duration_s"], whole["duration_s"] + 1e-9)
            self.assertEqual(damaged["verdict"]["element"], "slow")
            whole = damaged

    def test_newer_version_is_refused_by_name(self):
        _, file = self.record()
        file.write_bytes(file.read_bytes().replace(b"\x89GTOP\x01", b"\x89GTOP\x07"))
        self.assertIn("version 7", self.top("-r", file, status=1).stderr)

    def test_typed_text_is_not_saved(self):
        self.top("-r", "--record", "rec", "fakesrc num-buffers=3 ! filesink location=hunter2")
        self.assertNotIn(b"hunter2", next((self.dir / "rec").iterdir()).read_bytes())

    def test_full_disk_stops_no_pipeline(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

        pipeline = SLOW.replace("costsrc", "costsrc num-buffers=50")
        self.run_program(
            "gst-inspect-1.0", "cost", env=self.traced() | {"GST_TRACERS": ""}
        )  # the registries are files too
        self.top("-r", "fakesrc num-buffers=1 ! fakesink")
        self.assertIn(
            "stopped writing",
            self.run_program("gst-launch-1.0", *pipeline.split(), env=self.traced(), preexec_fn=limit).stderr,
        )
        done = self.top("-r", "-f", "json", "-d", 0.1, "--record", "rec", pipeline, status=1, preexec_fn=limit)
        self.assertIn("the recording is not whole", done.stderr)
        self.assertEqual(harness.index(json.loads(done.stdout))["by"]["slow"]["buffers_out"], 50)
        self.assertIn("cannot record in /dev/null/x", self.top("-r", "--record", "/dev/null/x", SLOW, status=1).stderr)

    def test_dashboard_goes_back_to_where_the_verdict_changed(self):
        self.top("-r", "-d", 0.25, "-t", 6.5, "--record", "rec",
                 "costsrc ! cost name=early wait-us=40000 until=50 ! cost name=late wait-us=40000 from=50 ! fakesink")
        terminal = self.terminal()
        terminal.start("-w", 2, "rec")
        terminal.wait_for("whole run")
        terminal.press("[")
        terminal.wait_for("late limits")
        terminal.press("(")
        terminal.wait_until(lambda screen: "At 00:0" in screen and "At 00:06" not in screen, "an earlier moment")
        terminal.press(*"[[[[[[")
        terminal.wait_for("early limits")
        terminal.press("L")
        terminal.wait_until(lambda screen: "FROZEN" not in screen, "the latest figures")


class Released(harness.Case):
    """tests/recordings was written by version 0.1.0, and these are the figures that it gave. Never remake them."""

    def open(self, name, duration_s, kind, element):
        report = self.report(Path(__file__).resolve().parents[1] / f"recordings/{name}.gsttop")
        self.assertEqual((report["duration_s"], report["lost_records"], report["not_shown"]), (duration_s, 0, 0))
        self.assertEqual((report["verdict"]["kind"], report["verdict"]["element"]), (kind, element))
        return report

    def test_elements_and_threads(self):
        report = self.open("two-branches", 8.0005, "wait", "infer")
        self.assertEqual((len(report["elements"]), len(report["threads"])), (11, 3))
        self.assertEqual([report["by"][name]["buffers_out"] for name in ("infer", "split", "jpegenc0")], [359, 731, 365])
        self.assertEqual(report["by"]["infer"]["proctime_ns"]["max"], 14520848)

    def test_spans(self):
        spans = self.open("spans", 1.0726, "wait", "detector")["by"]["detector"]["spans"]
        self.assertEqual([(span["name"], span["count"]) for span in spans],
                         [("detect", 200), ("prepare", 200), ("infer", 200), ("on the device", 200)])

    def test_functions(self):
        functions = self.open("functions", 0.3728, "cpu", "work")["by"]["work"]["functions"]
        self.assertEqual([(row["name"], round(row["pct"])) for row in functions],
                         [("three_quarters", 73), ("one_quarter", 27)])

    def test_a_late_frame(self):
        frame, = self.open("late-frame", 2.5546, "paced", None)["slow_frames"]
        self.assertEqual((frame["element"], frame["extra_ns"], frame["cause"]), ("hiccup", 150083532, "wait"))

    def test_a_gpu(self):
        report = self.open("gpu", 2.0005, "wait", "infer")
        device, = report["devices"]
        self.assertEqual((device["name"], device["load_pct"], device["memory_bytes"]), ("Stand-in 1", 40, 512 << 20))
        self.assertEqual([copy["element"] for copy in report["copies"]], ["testtransfer0"])


if __name__ == "__main__":
    harness.main()
