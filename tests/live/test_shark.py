"""GstShark trace directories: decoding, time, following, and what is refused."""

import collections
import random
import re
import shutil
import statistics
import unittest

from harness import Case, main
from made_up import COSTS, MS, SECOND, Follower, chain, count, every_event, figures, together, traces

WRAP = 2**32 * 1000


class Decoding(Case):
    def write(self, events, name="trace", **options):
        return traces.write_trace(self.dir / name, events, **options)

    @unittest.skipUnless(shutil.which("babeltrace"), "needs babeltrace")
    def test_counts_means_and_maxima_equal_babeltrace(self):
        chance = random.Random(7)
        names = ["a", "eight_ch", "nine_char", "avdec_h264-0", "queue0", "a_name_of_more_than_thirty_two_characters"]
        noise = [(chance.randrange(5 * SECOND), "proctime", (chance.choice(names), int(chance.lognormvariate(13, 2))))
                 for _ in range(30000)]
        folder = self.write(together(every_event(), noise))
        text = self.run_program("babeltrace", folder).stdout
        times = collections.defaultdict(list)
        for name, ns in re.findall(r'proctime: .* element = "(.*)", time = (\d+)', text):
            times[name].append(int(ns))
        self.assertEqual(len(times), 7)
        for report in self.report(folder), self.ticks("-d", "0.1", "-w", "100", folder)[-1]:
            for name, values in times.items():
                ours = report["by"][name]["proctime_ns"]
                self.assertEqual((ours["count"], ours["max"]), (len(values), max(values)), name)
                self.assertAlmostEqual(ours["mean"], statistics.mean(values), delta=0.5)
                self.assertAlmostEqual(ours["p50"] / statistics.median_low(values), 1, delta=0.016)
            self.assertEqual(report["by"]["display"]["latency_ns"]["count"], text.count('to_pad = "display_sink"'))
            self.assertEqual(report["by"]["inference"]["buffers_out"], text.count('pad = "inference:src"'))

    def test_all_eight_events(self):
        report = self.report(self.write(every_event()))
        by = report["by"]
        self.assertEqual(set(by), {"camera", "in", "avdec_h264-0", "inference", "display"})
        self.assertEqual(by["inference"]["buffers_out"], 200)
        self.assertAlmostEqual(by["inference"]["fps"], 40, delta=0.1)
        self.assertAlmostEqual(by["inference"]["bytes_per_s"], 40000, delta=100)
        self.assertEqual(by["display"]["latency_ns"]["mean"], 22.85 * MS)
        self.assertEqual(by["in"]["queue"], {"buffers": 3, "bytes": 100, "time_ns": MS, "fill_pct": 75})
        self.assertEqual((round(by["camera"]["fps"], 1), by["camera"]["bytes_per_s"]), (40, 1000))
        self.assertIn("The machine's 3 cores were 40% busy, and the busiest of them 100%.", report["verdict"]["notes"])

    def test_what_was_not_measured_is_null(self):
        element = self.report(self.write(chain(COSTS, 25, 50)))["by"]["inference"]
        for key in "cpu_pct", "time_pct", "latency_ns", "queue", "dropped", "bytes_per_s", "buffers_in", "factory":
            self.assertIsNone(element[key], key)

    def test_periodic_counts_do_not_beat_against_ticks(self):
        events = [(n * 1003 * MS, "framerate", ("demux_1_video_0", 30)) for n in range(400)]
        rates = {tick["by"]["demux_1"]["fps"] for tick in self.ticks("-w", "2", self.write(events))[2:]}
        self.assertEqual(rates, {round(30 / 1.003, 4)})

    def test_metadata_may_be_cut_anywhere_or_missing(self):
        folder = self.write(every_event())
        expected, text = figures(self.report(folder)), traces.metadata()
        for size in range(0, len(text), 97):
            (folder / "metadata").write_text(text[:size])
            self.assertEqual(figures(self.report(folder)), expected, size)
        (folder / "metadata").unlink()
        self.assertEqual(figures(self.report(folder)), expected)
        self.assertEqual(figures(self.report("-", input=traces.datastream(every_event()), text=False)), expected)

    def test_a_cut_event_is_left_out(self):
        folder = self.write(chain(COSTS, 25, 10))
        whole = (folder / "datastream").read_bytes()
        for missing in range(1, len(traces.pack((0, "proctime", ("inference", 0)))) + 1):
            (folder / "datastream").write_bytes(whole[:-missing])
            report = self.report(folder)
            self.assertEqual((count(report, "inference"), count(report, "avdec_h264-0"), report["lost_records"]), (9, 10, 0))

    def test_forks_are_decoded_by_what_they_declare(self):
        forks = [({"gpuusage": (9, [("_gc0", "f"), ("_gc1", "f")])}, ("gpuusage", (1.0, 2.0))),
                 ({"detectioncount": (9, [("pad", "s"), ("pts", "Q"), ("a", "I"), ("b", "I")])},
                  ("detectioncount", ("inference_src", 2, 2, 2))),
                 ({"rangetime": (10, [("element", "s"), ("_time", "Q")])}, ("rangetime", ("inference", 99 * MS)))]
        expected = figures(self.report(self.write(chain(COSTS, 25, 100))))
        for extra, event in forks:
            events = together(chain(COSTS, 25, 100), ((n * 25 * MS + 5 * MS, *event) for n in range(99)))
            folder = self.write(events, layouts=traces.LAYOUTS | extra)
            quoted = re.sub(r"name = (\w+); id", r'name = "\1"; id', (folder / "metadata").read_text())
            (folder / "metadata").write_text(quoted)
            self.assertEqual(figures(self.report(folder)), expected, event)
            (folder / "metadata").write_text("")
            self.assertEqual(figures(self.report(folder)), expected | {"lost_records": 99}, event)

    def test_older_layouts(self):
        old = {"queuelevel": (6, [("queue", "s"), ("size_bytes", "I"), ("size_buffers", "I"), ("size_time", "Q")]),
               "proctime": (2, [("elementname", "s"), ("_time", "Q")])}
        events = together(chain(COSTS, 25, 20), ((n * 25 * MS, "queuelevel", ("in", 100, 3, MS)) for n in range(20)))
        report = self.report(self.write(events, layouts=old))
        self.assertEqual(report["by"]["in"]["queue"], {"buffers": 3, "bytes": 100, "time_ns": MS, "fill_pct": None})
        self.assertEqual(count(report, "inference"), 20)

    def test_time_wraps(self):
        expected = figures(self.report(self.write(every_event())))
        self.assertEqual(figures(self.report(self.write(every_event(start=WRAP - 2 * SECOND)))), expected)
        hours = self.report(self.write(chain({"rare": 1}, 50 * 60 * 1000, 7)))
        self.assertEqual((hours["duration_s"], count(hours, "rare")), (5 * 3600, 7))

    def test_damage_is_stepped_over_and_counted(self):
        folder = self.write(chain(COSTS, 25, 400))
        whole = (folder / "datastream").read_bytes()
        for junk in bytes(500), b"\xff" * 500, random.Random(1).randbytes(500):
            (folder / "datastream").write_bytes(whole[:5014] + junk + whole[5514:])
            report = self.report(folder)
            self.assertGreater(report["lost_records"], 0)
            self.assertEqual(set(report["by"]), set(COSTS))
            self.assert_between(count(report, "inference"), 388, 391)
            self.assert_between(report["duration_s"], 9.9, 10.1)

    def test_names_stay_text(self):
        name = "\x1b]0;title\x07%s"
        folder = self.write(chain({name: 20}, 21, 50))
        self.assertEqual(self.report(folder)["verdict"]["element"], name)
        self.assertNotRegex(self.top("-r", folder).stdout, "[\x1b\x07]")

    def test_elements_past_the_limit_are_counted(self):
        folder = self.write((n * 1000, "proctime", (f"e{n}", 500)) for n in range(10007))
        self.assertIn("7 more not shown", self.top("-r", folder).stdout.splitlines()[0])


class Options(Case):
    def setUp(self):
        super().setUp()
        self.trace = traces.write_trace(self.dir / "trace", together(
            chain({"inference": 10}, 25, 200), chain({"inference": 20}, 25, 200, start=5 * SECOND)))

    def test_ticks_follow_the_traces_own_time(self):
        ticks = self.ticks("-d", "2", "-w", "2", self.trace)
        self.assertEqual([tick["time_s"] for tick in ticks], [2, 4, 6, 8, 9.985])
        self.assertEqual([tick["by"]["inference"]["proctime_ns"]["mean"] // MS for tick in ticks], [10, 10, 15, 20, 20])

    def test_iterations(self):
        self.assertEqual(len(self.ticks("-n", "3", self.trace)), 3)
        self.assertEqual(count(self.report("-n", "3", self.trace), "inference"), 120)

    def test_duration_ends_following(self):
        self.assertEqual(count(self.report("-F", "-t", "3", self.trace), "inference"), 400)

    def test_gstreamer_is_not_started(self):
        self.top("-r", self.trace, env=self.env | {"GST_REGISTRY": str(self.dir / "registry.bin")})
        self.assertFalse((self.dir / "registry.bin").exists())

    def test_dashboard(self):
        terminal = self.terminal()
        terminal.start("-", before=f"cat {self.trace}/datastream |")
        self.assertIn("inference", terminal.wait_for("ENDED"))
        self.assertRegex(terminal.wait_for("ELEMENT"), r"ELEMENT +BUSY▼ +MEAN")  # a trace has no threads or CPU
        terminal.press("q")
        terminal.wait_for("status 0")


class Following(Case):
    def test_the_newest_of_a_parents_traces_is_taken(self):
        for name, day in ("old", "09"), ("new", "11"), ("older", "08"):
            traces.write_trace(self.dir / f"gstshark_2026-02-{day}_10:00:00", chain({name: 1}, 25, 10))
        self.assertEqual(set(self.report(self.dir)["by"]), {"new"})

    def test_a_trace_is_awaited_and_read_as_it_is_written(self):
        folder = self.dir / "trace"
        folder.mkdir()
        follower = Follower(self, folder)
        follower.wait_for_message("is empty")
        (folder / "metadata").touch()
        first, whole = traces.datastream(every_event()[:900]), traces.datastream(every_event())
        with (folder / "datastream").open("wb", buffering=0) as out:
            out.write(whole[:20])
            follower.wait_for_message("no measurements")
            out.write(whole[20:len(first) + 9])
            follower.wait_for_count("inference", first.count(b"inference\0"))
            out.write(whole[len(first) + 9:])
            self.assertEqual(follower.wait_for_count("inference", 200)["lost_records"], 0)
        self.assertEqual(follower.stop(), 0)

    def test_a_replaced_trace_starts_afresh(self):
        def rewrite(events):
            with (folder / "datastream").open("r+b") as out:
                out.write(traces.datastream(events))

        def remake(events):
            shutil.rmtree(folder)
            traces.write_trace(folder, events)

        def add_newer(events):
            traces.write_trace(self.dir / "gstshark_2", events)

        folder = traces.write_trace(self.dir / "gstshark_1", chain({"first": 1}, 25, 50))
        follower = Follower(self, self.dir)
        follower.wait_for_count("first", 50)
        for replace in rewrite, remake, add_newer:
            replace(chain({replace.__name__: 2}, 25, 90))
            follower.wait_for_message("replaced")
            self.assertEqual(set(follower.wait_for_count(replace.__name__, 90)["by"]), {replace.__name__})


class Refusals(Case):
    def assert_refused(self, path, text):
        done = self.top("-r", path, status=1)
        self.assertIn(text, done.stderr)
        self.assertEqual(done.stdout, "")

    def test_paths_that_do_not_exist(self):
        for path in "missing.log", "some/folder", "./nothing", "gstshark_2026-01-01_10:00:00":
            self.assert_refused(path, f"cannot read {path}: No such file")

    def test_folders_without_a_trace(self):
        self.assert_refused(".", "is empty (-F waits")
        (self.dir / "notes.txt").touch()
        self.assert_refused(".", "holds no trace")
        (self.dir / "proctime.log").touch()
        self.assert_refused(".", "such as proctime.log")

    def test_other_files(self):
        for content, text in ((b"", "is empty"), (b"\x1f\x8b\x08\0", "zcat"), ("log".encode("utf-16"), "iconv"),
                              (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary data"), (b"Dear diary,\n", "is not a trace"),
                              (traces.metadata().encode(), "name the folder")):
            (self.dir / "file").write_bytes(content)
            self.assert_refused("file", text)

    def test_a_trace_with_no_events(self):
        self.assert_refused(traces.write_trace(self.dir / "trace", []), 'GST_TRACERS="proctime')

    def test_too_much_metadata(self):
        folder = traces.write_trace(self.dir / "trace", chain(COSTS, 25, 5))
        (folder / "metadata").write_text(" " * (4 * 2**20 + 1))
        self.assert_refused(folder, "4 MiB")


if __name__ == "__main__":
    main()
