"""Verdicts on inputs that know no threads."""

import random

from harness import Case, main
from made_up import MS, SECOND, chain, together, traces


def full_queue(name, period_ms, frames, drained=40):
    """It lets a buffer go as each frame starts, and gets the next soon after, until its input ends."""
    for frame in range(1, frames):
        waited = max(frame - (frames - drained), 0) * period_ms + period_ms - 1
        yield round(frame * period_ms * MS), "proctime", (name, round(waited * MS))


def stays(name, ms, period_ms, frames, start_ms=0):
    for frame in range(frames):
        departure = round((start_ms + frame * period_ms + ms) * MS)
        yield departure, traces.element_latency(name, round(ms * MS), departure)


class Estimates(Case):
    def verdict(self, *runs):
        return self.report(traces.write_trace(self.dir / "trace", together(*runs)))["verdict"]

    def log_report(self, *runs):
        return self.report("-", input="".join(traces.line(*record) for record in together(*runs)))

    def test_the_ceiling_is_the_slowest_elements_max_fps(self):
        report = self.report(traces.write_trace(self.dir / "trace", chain({"scale": 0.5, "inference": 21.35}, 22, 200)))
        verdict = report["verdict"]
        self.assertEqual((verdict["kind"], verdict["element"]), ("busy", "inference"))
        self.assertEqual(round(verdict["ceiling_fps"], 2), 46.84)
        self.assertEqual(verdict["ceiling_fps"], report["by"]["inference"]["max_fps"])
        self.assertIn("estimated ceiling of 46.84 fps; 45.5 fps observed", verdict["text"])
        self.assertIn("scale comes next", verdict["advice"][0]["text"])

    def test_it_says_what_is_missing(self):
        notes = " ".join(self.verdict(chain({"inference": 21}, 22, 50))["notes"])
        for tracer in "the tracer top", "interlatency", "queuelevel":
            self.assertIn(tracer, notes)
        rates_only = self.verdict((n * SECOND, "framerate", ("camera_src", 30)) for n in range(5))
        self.assertEqual((rates_only["kind"], rates_only["ceiling_fps"]), ("unknown", None))
        self.assertIn("proctime", rates_only["text"])

    def test_queues_are_not_blamed(self):
        work = {"a": 8.5, "b": 6, "c": 5.4}
        for name in "queue3", "pre_q_0", "stash":
            self.assertEqual(self.verdict(chain(work, 20, 200), full_queue(name, 20, 200))["element"], "a", name)

    def test_a_queue_before_a_slow_sink_is_not_blamed(self):
        levels = ((n * 20 * MS, "queuelevel", ("stash", 0, 0, 3, 3, 0, 0)) for n in range(200))
        verdict = self.verdict(chain({"a": 1}, 20, 200), full_queue("stash", 20, 200), levels)
        self.assertEqual((verdict["kind"], verdict["element"]), ("unknown", None))
        self.assertIn("after the queues that stay full: stash", " ".join(verdict["notes"]))

    def test_a_queue_before_a_sink_that_keeps_time_is_not_blamed(self):
        verdict = self.verdict(chain({"a": 1}, 1000 / 30, 200), full_queue("stash", 1000 / 30, 200, drained=5))
        self.assertIsNone(verdict["element"])
        self.assertIn("may be a queue", verdict["text"])
        self.assertEqual(self.verdict(full_queue("x264enc0", 1000 / 30, 200, drained=5))["element"], "x264enc0")

    def test_a_slow_element_is_not_taken_for_a_queue(self):
        verdict = self.verdict(chain({"slow": 19.9}, 20, 200), chain({"next": 15}, 20, 200, 20 * MS))
        self.assertEqual(verdict["element"], "slow")

    def test_an_element_that_sees_few_frames_has_time_to_spare(self):
        self.assertEqual(self.verdict(chain({"scale": 19}, 20, 200), chain({"rare": 60}, 200, 20))["element"], "scale")

    def test_nobody_is_blamed_where_all_have_time_to_spare(self):
        verdict = self.verdict(chain({"a": 2, "b": 5}, 40, 100))
        self.assertEqual((verdict["kind"], verdict["element"], verdict["ceiling_fps"]), ("unknown", None, 200))

    def test_keeping_up_with_real_time_is_healthy(self):
        for ms in 21.35, 33:
            verdict = self.verdict(chain({"inference": ms}, 1000 / 30, 100, every_tracer=True))
            self.assertEqual((verdict["kind"], verdict["element"], verdict["sink"]), ("paced", None, "display"))
        self.assertEqual(self.verdict(chain({"inference": 34}, 34, 100, every_tracer=True))["element"], "inference")
        self.assertIn("a clock may be setting it", self.verdict(chain({"inference": 33}, 1000 / 30, 100))["text"])

    def test_one_long_start_is_not_the_limit(self):
        loading = [(0, "proctime", ("scale", MS)), (9 * SECOND, "proctime", ("model", 9 * SECOND))]
        self.assertIsNone(self.verdict(loading, chain({"scale": 1, "model": 2}, 40, 100, 9 * SECOND))["element"])

    def test_many_outputs_for_one_input_are_not_added_up(self):
        packets = ((frame * 40 * MS + n * MS, "proctime", ("pay", n * MS)) for frame in range(50) for n in range(1, 11))
        self.assertIsNone(self.verdict(packets)["element"])

    def test_a_near_tie_names_both(self):
        verdict = self.verdict(chain({"a": 10, "b": 9.5}, 20, 100))
        self.assertEqual(verdict["element"], "a")
        self.assertIn("b is nearly as busy", verdict["text"])

    def test_holding_frames_is_not_being_slow(self):
        for held_ms in 23, 516:
            report = self.log_report(stays("decoder", held_ms, 22, 200), stays("inference", 21, 22, 200, held_ms))
            self.assertEqual(report["verdict"]["element"], "inference")
            self.assertIn("decoder holds frames", report["verdict"]["text"])
            decoder = report["by"]["decoder"]
            self.assertEqual((decoder["latency_ns"]["mean"], decoder["proctime_ns"], decoder["max_fps"]),
                             (held_ms * MS, None, None))
            unproven = self.log_report(stays("decoder", held_ms, 22, 200), stays("scale", 12, 22, 200))
            self.assertIsNone(unproven["verdict"]["element"])

    def test_waiting_for_other_inputs_or_the_clock_is_not_being_slow(self):
        for name in "mp4mux0", "compositor0", "clocksync0":
            self.assertIsNone(self.log_report(stays(name, 32, 33, 100))["verdict"]["element"], name)

    def test_a_clock_is_told_from_work_by_its_beat(self):
        def passages(period_ms, is_clocked):
            """Each is delayed a little. Only a clock makes up for that with the next."""
            chance, departure = random.Random(1), 0
            for frame in range(1, 150):
                arrival = departure + MS // 10
                departure = round(MS * chance.uniform(0.05, 0.3)
                                  + (frame * period_ms * MS if is_clocked else departure + period_ms * MS))
                yield departure, departure - arrival

        for period_ms in 1000 / 30, 1001 / 30, 20, 100, 1000 / 17, 80, 1001 / 48, 1024 / 44.1, 200:
            for is_clocked, expected in (True, ("unknown", None)), (False, ("busy", "e")):
                times = list(passages(period_ms, is_clocked))
                for verdict in (self.verdict((at, "proctime", ("e", ns)) for at, ns in times),
                                self.log_report((at, traces.element_latency("e", ns, at)) for at, ns in times)["verdict"]):
                    self.assertEqual((verdict["kind"], verdict["element"]), expected, period_ms)

    def test_a_silence_is_reported(self):
        events = together(chain({"a": 19}, 20, 100), [(12 * SECOND, "cpuusage", (1.0, 1.0, 1.0))])
        verdict = self.ticks(traces.write_trace(self.dir / "trace", events))[-1]["verdict"]
        self.assertIsNone(verdict["element"])
        self.assertIn("No buffer has moved", verdict["text"])


if __name__ == "__main__":
    main()
