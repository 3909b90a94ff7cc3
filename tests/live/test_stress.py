"""The watched program does what it would have done anyway, however hard it is on the tracer."""

import json
import re
from unittest import mock

import harness
import programs

STRESS = harness.BUILD / "tests/programs/stress"
MIB = 1 << 20


class StressCase(programs.ProgramCase):
    def stress(self, way, count, delay=0.02, options=()):
        """Returns how many buffers the program's sinks got, and how many gst-top says that they got."""
        self.env["G_DEBUG"] = "fatal-criticals"
        self.done = self.top("-r", "-f", "json", "-o", "out.json", "-d", delay, *options, "--", STRESS, way, count)
        self.figures = json.loads((self.dir / "out.json").read_text())
        self.assertEqual(self.figures["lost_records"], 0)
        return int(self.done.stdout), sum(
            element["buffers_in"] or 0 for element in self.figures["elements"] if element["factory"] == "fakesink"
        )

    def expect_leaks(self):
        """Under a sanitizer: gst_deinit leaks each tracer's factory."""
        self.env["LSAN_OPTIONS"] = "detect_leaks=0"

    def elements_seen(self):
        return len(self.figures["elements"]) + self.figures["not_shown"]


class Stress(StressCase):
    def test_pipelines_in_turn(self):
        self.assertEqual(self.stress("pipelines", 100), (300, 300))

    def test_pipelines_from_several_threads(self):
        self.assertEqual(self.stress("makers", 400, delay=0.01)[0], 1200)
        self.assertEqual(self.elements_seen(), 1600)

    def test_200_threads(self):
        self.assertEqual(self.stress("threads", 200), (40000, 40000))

    def test_sampling_threads_that_come_and_go(self):
        self.assertEqual(self.stress("makers", 100, options=["--functions"]), (300, 300))

    def test_relinking_before_each_buffer(self):
        self.assertEqual(self.stress("relinks", 1000), (1000, 1000))

    def test_probes_that_come_and_go(self):
        self.assertEqual(self.stress("probes", 4000), (3000, 3000))

    def test_branches_added_and_removed_from_another_thread(self):
        rendered, arrived = self.stress("branches", 100)
        self.assert_between(rendered, 100, arrived)

    def test_seeks_and_changes_of_state(self):
        rendered, arrived = self.stress("seeks", 300)
        self.assert_between(rendered, 1, arrived)  # a prerolled buffer can be flushed unrendered

    def test_threads_that_share_a_pad(self):
        self.assertEqual(self.stress("pushers", 8), (800, 800))

    def test_tasks_that_end_unannounced(self):
        self.assertEqual(self.stress("orphans", 20, delay=0.01), (1, 1))

    def test_flushes(self):
        rendered, arrived = self.stress("flushes", 300)
        self.assert_between(rendered, 75, arrived)

    def test_exit_from_a_streaming_thread(self):
        self.assertEqual(self.stress("exit", 500), (500, 500))

    def test_beside_other_tracers(self):
        self.expect_leaks()
        self.need_gstreamer(16, "each element's latency")
        others = "latency(flags=pipeline+element);stats;log;rusage"
        for tracers in f"top;{others}", f"{others};top":
            with self.subTest(tracers):
                self.env.update(GST_TRACERS=tracers, GST_DEBUG="GST_TRACER:7")
                self.assertEqual(self.stress("deinit", 20), (60, 60))
                for record in "element-latency,", "buffer,", "thread-rusage,":
                    self.assertIn(record, self.done.stderr)

    def test_the_leaks_tracer_finds_no_object_left(self):
        self.expect_leaks()
        self.env.update(GST_TRACERS="leaks", GST_DEBUG="GST_TRACER:7")
        self.assertEqual(self.stress("deinit", 50, delay=0.01), (150, 150))
        self.assertIn("object-alive", self.done.stderr)  # it announces its record
        self.assertEqual(re.findall(r"object-alive, type-name=\(string\)(\w+)", self.done.stderr), [])


class Forks(StressCase):
    def test_children_of_a_fork_play_and_stay_out_of_the_parents_figures(self):
        self.assertEqual(self.stress("forks", 50, delay=0.01), (50, 50))

    def test_children_of_a_fork_stay_out_of_the_parents_recording(self):
        self.run_program(STRESS, "forks", 50, env={**self.env, "GST_TRACERS": "top(dir=saved,interval=0.01)"})
        (recording,) = (self.dir / "saved").iterdir()
        report = self.report(recording)
        self.assertEqual(report["lost_records"], 0)
        self.assertEqual([element["buffers_in"] for element in report["elements"] if element["factory"] == "fakesink"],
                         [1] * 50)


@mock.patch("harness.PATIENCE_S", 300)
class Scale(StressCase):
    """Too large for the sanitizers. With no tick due for an hour, holding on to what is gone would take several times
    the memory that is allowed here."""

    def test_10000_pipelines(self):
        self.assertEqual(self.stress("makers", 10000, delay=3600)[0], 30000)
        self.assertEqual(self.elements_seen(), 40000)
        # Without a viewer, for which up to 100,000 entities may wait if it is short of a core.
        self.run_program(STRESS, "makers", 10000, env={**self.env, "GST_TRACERS": "top(dir=saved,interval=3600)"})
        self.assertLess(self.report("saved")["process"]["rss_bytes"], 200 * MIB)

    def test_threads_that_query_a_long_chain(self):
        report = self.report("-d", 3600, f"fakesrc num-buffers=5 ! audio/x-any ! {'queue ! identity ! ' * 300} fakesink")
        self.assertLess(report["process"]["rss_bytes"], 220 * MIB)

    def test_a_lasting_thread_lets_go_of_the_elements_that_it_queried(self):
        self.stress("queries", 80000, delay=3600)
        self.assertLess(self.figures["process"]["rss_bytes"], 64 * MIB)

    def test_more_threads_than_are_followed(self):
        rendered, arrived = self.stress("threads", 1100, delay=0.2)
        self.assertEqual(rendered, 1100 * 200)
        self.assert_between(arrived, 1000 * 200, rendered)
        sinks = [element for element in self.figures["elements"] if element["factory"] == "fakesink"]
        self.assertEqual((len(sinks), {sink["buffers_in"] for sink in sinks}), (1100, {200, None}))

    def test_more_elements_than_are_followed(self):
        self.assertEqual(self.stress("crowd", 10500, delay=3600)[0], 210)


if __name__ == "__main__":
    harness.main()
