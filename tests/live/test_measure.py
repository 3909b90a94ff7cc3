"""What is measured of each element. Counts are exact; times are CPU times, or have wide margins."""

import harness

MS = 1e6
STATES = ("cpu", "wait", "runnable", "clock", "blocked", "starved", "paused")


class Counts(harness.Case):
    def counts(self, report, name):
        element = report["by"][name]
        return element["buffers_in"], element["buffers_out"], element["proctime_ns"]["count"]

    def test_every_kind_of_element(self):
        report = self.report(
            "costsrc name=src num-buffers=50 ! tee name=t  t. ! queue name=q ! mix.  t. ! queue ! mix. "
            " compositor name=mix ! bin.( bin.( identity name=inner ) ) ! fakesink name=sink"
        )
        self.assertEqual(self.counts(report, "src"), (0, 50, 50))
        self.assertEqual(self.counts(report, "t"), (50, 100, 50))
        self.assertEqual(self.counts(report, "q"), (50, 50, 50))
        self.assertEqual(self.counts(report, "mix"), (100, 50, 50))
        self.assertEqual(self.counts(report, "inner"), (50, 50, 50))
        self.assertEqual(self.counts(report, "sink"), (50, 0, 50))
        self.assertEqual(report["by"]["inner"]["path"].count("/"), 3)
        source = report["by"]["src"]
        self.assertAlmostEqual(source["bytes_per_s"] / source["fps"], 16 * 16 * 1.5, delta=0.1)

    def test_exact_across_ticks_at_full_speed(self):
        report = self.report(
            "-d", 0.01, "fakesrc num-buffers=200000 ! queue ! identity name=i ! queue2 ! fakesink name=sink"
        )
        self.assertEqual(self.counts(report, "i"), (200000, 200000, 200000))
        self.assertEqual(self.counts(report, "sink"), (200000, 0, 200000))
        self.assertEqual(report["lost_records"], 0)

    def test_bytes_that_a_probe_drops_or_holds(self):
        for meddling, arrived in ("drop:i:src from=30 until=31", 39), ("probe:i:src wait-us=15000", 40):
            report = self.report(
                "-d", 0.01, f"costsrc num-buffers=40 ! identity name=i ! fakesink name=sink  meddler name={meddling}"
            )
            sink = report["by"]["sink"]
            self.assertEqual(sink["buffers_in"], arrived)
            self.assertAlmostEqual(sink["bytes_per_s"] / sink["fps"], 16 * 16 * 1.5, delta=0.1)

    def test_buffer_lists(self):
        report = self.report(
            "videotestsrc num-buffers=10 ! jpegenc ! rtpjpegpay name=pay mtu=400 ! identity name=i !"
            f" multifilesink name=sink location={self.dir}/%d.rtp"
        )
        packets = len(list(self.dir.glob("*.rtp")))
        self.assertGreater(packets, 100)
        self.assertEqual(self.counts(report, "pay"), (10, packets, 10))
        self.assertEqual(self.counts(report, "i"), (packets, packets, packets))
        self.assertEqual(report["by"]["pay"]["unit"], "packets")

    def test_bytes_of_lists_that_are_handed_on(self):
        report = self.report(
            "videotestsrc num-buffers=10 pattern=ball ! jpegenc ! rtpjpegpay mtu=200 ! tee name=t ! tee name=again ! queue !"
            f" multifilesink name=sink location={self.dir}/%d.rtp t. ! queue ! fakesink name=beside"
        )
        mean_size = sum(file.stat().st_size for file in self.dir.glob("*.rtp")) / report["by"]["sink"]["buffers_in"]
        for name in "again", "sink", "beside":
            element = report["by"][name]
            self.assertAlmostEqual(element["bytes_per_s"] / element["fps"], mean_size, delta=0.05)

    def test_pull_mode(self):
        self.run_program("gst-launch-1.0", *"audiotestsrc num-buffers=40 ! wavenc ! filesink location=a.wav".split())
        report = self.report("filesrc name=src location=a.wav ! wavparse name=parse ! fakesink name=sink")
        _, pulled, samples = self.counts(report, "src")
        self.assertGreater(pulled, 0)
        self.assertEqual((samples, report["by"]["parse"]["buffers_in"]), (pulled, pulled))
        self.assertEqual(report["by"]["parse"]["proctime_ns"]["count"], report["by"]["sink"]["buffers_in"])

    def test_element_removed_while_running(self):
        report = self.report(
            "costsrc num-buffers=40 wait-us=5000 ! identity ! identity name=brief ! fakesink name=sink "
            " meddler name=remove:brief from=10"
        )
        self.assertEqual(self.counts(report, "brief"), (10, 10, 10))
        self.assertTrue(report["by"]["brief"]["gone"])
        self.assertEqual(report["by"]["sink"]["buffers_in"], 40)

    def test_probe_that_drops(self):
        report = self.report(
            "costsrc num-buffers=40 ! identity name=i ! fakesink name=sink  meddler name=drop:i:src from=30"
        )
        self.assertEqual((report["by"]["i"]["buffers_out"], report["by"]["sink"]["buffers_in"]), (40, 30))

    def test_late_drops_without_qos_are_counted_or_unknown(self):
        sink = "fakesink name=sink sync=true max-lateness=1000000 qos=false"
        report = self.report(f"costsrc num-buffers=20 ! cost wait-us=60000 ! {sink}")
        self.assertNotEqual(report["by"]["sink"]["dropped"], 0)

    def test_leaks_add_up(self):
        by = self.report(
            "costsrc num-buffers=200 wait-us=1000 ! queue name=q leaky=downstream max-size-buffers=2 !"
            " cost wait-us=20000 ! fakesink name=sink"
        )["by"]
        self.assertGreater(by["q"]["dropped"], 0)
        self.assertEqual(by["q"]["dropped"] + by["sink"]["buffers_in"], 200)


class Times(harness.Case):
    def assert_cpu_each(self, element, ms):
        """CPU time does not depend on what else the machine is doing."""
        self.assert_between(element["cpu_pct"] * 10 / element["fps"], 0.95 * ms, 1.05 * ms)

    def test_costs_are_exclusive(self):
        by = self.report(
            "costsrc name=src cpu-us=2000 num-buffers=100 ! cost name=a cpu-us=4000 ! cost name=b wait-us=3000 !"
            " costsink name=sink cpu-us=1000"
        )["by"]
        for name, ms in (("src", 2), ("a", 4), ("sink", 1)):
            self.assert_cpu_each(by[name], ms)
        self.assert_between(by["a"]["proctime_ns"]["p50"], 3.9 * MS, 40 * MS)
        self.assert_between(by["b"]["proctime_ns"]["mean"], 3 * MS, 30 * MS)
        self.assertLess(by["b"]["cpu_pct"], 5)
        self.assertAlmostEqual(by["a"]["max_fps"], 1e9 / by["a"]["proctime_ns"]["mean"], delta=0.01)

    def test_waiting_is_not_work(self):
        by = self.report("-t", 2, "costsrc name=src ! queue name=q max-size-buffers=2 ! fakesink name=sink sync=true")[
            "by"
        ]
        self.assertGreater(by["q"]["time_pct"]["blocked"], 70)
        self.assertGreater(by["sink"]["time_pct"]["clock"], 70)
        self.assertLess(by["sink"]["proctime_ns"]["p50"], 5 * MS)
        self.assertLess(by["q"]["proctime_ns"]["p50"], 5 * MS)
        self.assertIsNone(by["q"]["max_fps"])

    def test_states_add_up_on_every_thread(self):
        report = self.report("-t", 2, "costsrc live=30 ! tee name=t ! queue ! cost cpu-us=5000 ! mix.  t. ! queue !"
                             " device wait-us=9000 ! mix.  compositor name=mix ! costsink sync=true wait-us=2000")
        self.assertEqual(len(report["threads"]), 5)
        for thread in report["threads"]:
            self.assert_between(sum(thread["time_pct"][state] or 0 for state in STATES), 98, 102)

    def test_drain_is_busy_with_no_sample(self):
        report = self.report("costsrc num-buffers=5 ! cost name=enc drain-us=300000 ! fakesink")
        encoder = report["by"]["enc"]
        self.assert_between(encoder["cpu_pct"] / 100 * report["duration_s"], 0.28, 0.33)
        self.assertEqual(encoder["proctime_ns"]["count"], 5)
        self.assertLess(encoder["proctime_ns"]["max"], 200 * MS)

    def test_answered_query_leaves_no_frame_behind(self):
        by = self.report(
            "costsrc name=src cpu-us=3000 num-buffers=100 ! fakesink name=sink  meddler name=answer:sink:sink"
        )["by"]
        self.assertGreater(by["src"]["cpu_pct"], 10 * by["sink"]["cpu_pct"])

    def test_slow_answer_to_a_query_from_far_upstream(self):
        by = self.report(
            f"costsrc num-buffers=1 ! queue ! {'identity ! ' * 40} fakesink name=sink"
            " meddler name=ponder:sink:sink cpu-us=50000"
        )["by"]
        self.assertEqual(max(by, key=lambda name: by[name]["cpu_pct"] or 0), "sink")

    def test_worker_threads_belong_to_their_element(self):
        report = self.report(
            "costsrc num-buffers=100 ! cost name=a worker-us=4000 ! cost name=b worker-us=2000 ! fakesink"
        )
        self.assert_between(report["by"]["a"]["cpu_pct"] * 10 / report["by"]["a"]["fps"], 3.9, 4.6)
        self.assert_between(report["by"]["b"]["cpu_pct"] * 10 / report["by"]["b"]["fps"], 1.9, 2.5)

    def test_a_shared_worker_is_divided(self):
        by = self.report("costsrc num-buffers=100 ! cost name=a shared=1 worker-us=2000 ! "
                         "cost name=b shared=1 worker-us=12000 ! identity name=c sleep-time=2000 ! fakesink")["by"]
        self.assertGreater(by["b"]["cpu_pct"], 2 * by["a"]["cpu_pct"])
        self.assertGreater(by["b"]["cpu_pct"], 10 * by["c"]["cpu_pct"])

    def test_x264_threads_are_attributed(self):
        report = self.report(
            "videotestsrc num-buffers=90 pattern=snow ! video/x-raw,width=320,height=240 !"
            " x264enc name=enc threads=3 speed-preset=fast ! fakesink"
        )
        self.assertGreater(report["by"]["enc"]["cpu_pct"], 0.7 * report["process"]["cpu_pct"])
        self.assertEqual(report["by"]["enc"]["latency_ns"]["count"], 90)  # although it shifts every timestamp

    def test_threads_of_an_autoplugged_decoder(self):
        self.run_program(
            "gst-launch-1.0",
            *"videotestsrc num-buffers=200 pattern=snow ! video/x-raw,format=I420 !"
            " x264enc speed-preset=ultrafast ! mp4mux ! filesink location=a.mp4".split(),
        )
        for plugger in ("decodebin", "decodebin3"):
            with self.subTest(plugger):
                report = self.report(f"filesrc location=a.mp4 ! {plugger} ! fakesink")
                self.assertEqual(
                    max(report["elements"], key=lambda element: element["cpu_pct"] or 0)["factory"], "avdec_h264"
                )
                self.assertLess(report["process"]["unattributed_cpu_pct"], 0.6 * report["process"]["cpu_pct"])

    def test_latency_is_apart_from_work(self):
        by = self.report(
            "-t", 2, "costsrc ! queue name=q max-size-buffers=5 ! cost name=slow wait-us=20000 ! fakesink name=sink"
        )["by"]
        period = by["slow"]["proctime_ns"]["mean"]
        self.assert_between(by["q"]["latency_ns"]["p50"], 4 * period, 8 * period)
        self.assertGreater(by["sink"]["latency_ns"]["mean"], by["q"]["latency_ns"]["mean"])

    def test_unmatched_latency_is_unknown(self):
        by = self.report(
            "costsrc num-buffers=20 ! m.  costsrc num-buffers=20 ! m.  compositor name=m ! fakesink name=sink"
        )["by"]
        self.assertIsNone(by["m"]["latency_ns"])
        self.assertIsNone(by["sink"]["latency_ns"])


class Levels(harness.Case):
    def settled(self, pipeline):
        return self.ticks("-d", 0.5, "-w", 0.5, "-n", 3, pipeline)[-1]["by"]

    def test_each_kind_of_queue(self):
        for queue in ("queue", "queue2", "multiqueue"):
            with self.subTest(queue):
                if queue == "multiqueue":
                    self.need_gstreamer(18, "a multiqueue's levels")
                by = self.settled(f"costsrc ! {queue} name=q max-size-buffers=4 ! cost name=c wait-us=30000 ! fakesink")
                level = by["q"]["queue"]
                self.assert_between(level["buffers"], 3, 4)
                self.assert_between(level["fill_pct"], 75, 100)
                self.assertAlmostEqual(level["bytes"] / level["buffers"], 384, delta=40)
                self.assertIsNone(by["c"]["queue"])

    def test_appsrc(self):
        by = self.settled("appsrc name=a max-bytes=5000 block=true ! cost wait-us=50000 ! fakesink  "
                          "meddler name=feed:a wait-us=1000")
        self.assert_between(by["a"]["queue"]["fill_pct"], 70, 100)


if __name__ == "__main__":
    harness.main()
