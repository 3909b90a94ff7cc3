"""Verdicts on real pipelines. Limits are sleeps where possible, which hold on a busy machine."""

import os

import harness

LIVE = "videotestsrc is-live=true"
COSTLY = ("cpu", "contention")  # on a busy machine, work on the CPU may rightly be short of a core


class Case(harness.Case):
    def judge(self, pipeline, kind, element=None, seconds=3, says=()):
        report = self.report("-t", seconds, pipeline)
        verdict = report["verdict"]
        self.assertIn(verdict["kind"], [kind] if isinstance(kind, str) else kind, verdict["text"])
        self.assertEqual(verdict["element"], element, verdict["text"])
        for words in says:
            self.assertIn(words, verdict["text"])
        return report

    def assert_ceiling(self, report, fps):
        self.assert_between(report["verdict"]["ceiling_fps"], 0.7 * fps, 1.1 * fps)


class OthersGetWrong(Case):
    def test_healthy_live(self):
        report = self.judge(f"{LIVE} ! queue ! videoconvert ! fakesink", "paced", says=["headroom"])
        self.assert_between(report["by"]["fakesink0"]["fps"], 26, 32)

    def test_lag_in_a_plain_queue(self):
        report = self.judge(
            f"{LIVE} ! queue ! identity sleep-time=50000 ! fakesink", "wait", "identity0", 4, ["queue0 fills", "lag"]
        )
        self.assert_ceiling(report, 20)

    def test_loss_in_a_leaky_queue(self):
        report = self.judge(
            f"{LIVE} ! queue leaky=downstream max-size-buffers=2 ! identity sleep-time=50000 ! fakesink",
            "wait",
            "identity0",
            says=["queue0 drops"],
        )
        self.assert_between(report["by"]["queue0"]["dropped"] / report["duration_s"], 7, 16)

    def test_slow_tee_branch(self):
        self.judge(
            "videotestsrc ! tee name=t t. ! queue ! identity sleep-time=50000 ! fakesink t. ! queue ! fakesink",
            "wait",
            "identity0",
            says=["both branches"],
        )

    def test_late_frames(self):
        report = self.judge(
            "videotestsrc ! identity sleep-time=140000 ! fakevideosink", "wait", "identity0", says=["of the 30", "late"]
        )
        self.assert_ceiling(report, 7.1)
        self.assertGreater(report["by"]["sink"]["dropped"], 5)

    def test_conversion(self):
        verdict = self.judge(
            "videotestsrc pattern=black ! video/x-raw,format=UYVY,width=3840,height=2160 ! videoconvert !"
            " video/x-raw,format=RGB ! fakesink",
            COSTLY,
            "videoconvert0",
        )["verdict"]
        if verdict["kind"] == "cpu":
            self.assertIn("UYVY to RGB", verdict["text"])

    def test_look_ahead(self):
        ticks = self.ticks("-n", 5, f"{LIVE} ! x264enc ! avdec_h264 ! fakesink")
        self.assertNotIn("stalled", [tick["verdict"]["kind"] for tick in ticks])
        self.assertEqual(ticks[-1]["verdict"]["kind"], "paced")
        encoder = ticks[-1]["by"]["x264enc0"]
        self.assertGreater(encoder["latency_ns"]["mean"], 1e9)
        self.assertLess(encoder["proctime_ns"]["p50"], 1e8)

    def test_packets_are_not_frames(self):
        by = self.judge(
            f"{LIVE} ! jpegenc ! rtpjpegpay mtu=400 ! rtpjpegdepay ! jpegdec ! fakesink", "paced", seconds=2
        )["by"]
        self.assertEqual((by["rtpjpegpay0"]["unit"], by["jpegdec0"]["unit"]), ("packets", "frames"))
        self.assertGreater(by["rtpjpegpay0"]["fps"], 200)

    def test_children_of_a_bin(self):
        by = self.judge(
            f"{LIVE} num-buffers=45 ! queue ! fpsdisplaysink video-sink=fakesink text-overlay=false",
            "paced",
            seconds=30,
        )["by"]
        self.assertEqual([element["buffers_in"] for element in by.values() if element["factory"] == "fakesink"], [45])

    def test_elements_made_at_run_time(self):
        report = self.judge(f"{LIVE} ! jpegenc ! decodebin3 ! fakesink", "paced")
        self.assertIn("jpegdec", [element["factory"] for element in report["elements"] if element["buffers_out"]])

    def test_unlinked_pad(self):
        report = self.judge(
            f"{LIVE} ! tee name=t ! queue t. ! queue ! fakesink", "paced", seconds=2, says=["queue0.src is not linked"]
        )
        self.assert_between(report["by"]["fakesink0"]["fps"], 25, 32)

    def test_preroll_deadlock_and_both_cures(self):
        verdict = self.judge(
            "videotestsrc ! tee name=t t. ! queue ! x264enc ! fakesink t. ! queue ! fakesink",
            "stalled",
            "x264enc0",
            5,
            ["in preroll", "queue1, which is full", "yet to emit"],
        )["verdict"]
        self.assertEqual([advice["element"] for advice in verdict["advice"]], ["queue1", "x264enc0"])
        self.assertIn("tune=zerolatency", verdict["advice"][1]["text"])
        for advice in verdict["advice"]:
            cured = self.report(advice["pipeline"].replace("videotestsrc", "videotestsrc num-buffers=100"))
            self.assertEqual(cured["by"]["fakesink0"]["buffers_in"], 100)

    def test_pull_mode(self):
        self.run_program(
            "gst-launch-1.0", *"videotestsrc num-buffers=60 ! x264enc ! mp4mux ! filesink location=any.mp4".split()
        )
        by = self.report("filesrc location=any.mp4 ! qtdemux ! h264parse ! avdec_h264 ! fakesink")["by"]
        self.assertGreater(by["filesrc0"]["proctime_ns"]["count"], 0)
        self.assertGreater(by["filesrc0"]["bytes_per_s"], 0)
        self.assertEqual(by["fakesink0"]["buffers_in"], 60)


class Limits(Case):
    def test_slow_source(self):
        self.assert_ceiling(
            self.judge("costsrc wait-us=40000 ! queue ! cost wait-us=10000 ! fakesink", "wait", "testcostsrc0", 2), 25
        )

    def test_slow_synced_sink(self):
        self.assert_ceiling(
            self.judge("costsrc ! queue ! costsink sync=true wait-us=50000", "wait", "testcostsink0", 2), 20
        )

    def test_playback(self):
        self.judge(
            "costsrc ! cost wait-us=10000 ! queue max-size-time=0 ! fakesink sync=true", "paced", says=["fakesink0"]
        )

    def test_advice_comes_true(self):
        report = self.judge(
            "costsrc ! cost name=a wait-us=24000 ! cost wait-us=18000 ! cost wait-us=18000 ! queue !"
            " cost wait-us=30000 ! fakesink name=sink",
            "wait",
            "a",
        )
        advice = report["verdict"]["advice"][0]
        self.assertEqual(advice["action"], "add-queue")
        measured = self.ticks("-n", 3, "-w", 2, advice["pipeline"])[-1]["by"]["sink"]["fps"]
        self.assert_between(advice["predicted_fps"] / measured, 0.75, 1.25)
        self.assertGreater(measured, 1.3 * report["by"]["sink"]["fps"])

    def test_old_style_muxer_shares_its_sink(self):
        self.judge(
            "costsrc ! queue ! m.  costsrc ! queue ! m.  matroskamux name=m ! costsink wait-us=10000",
            "wait",
            "testcostsink0",
            2,
        )

    def test_few_frames(self):
        self.judge("costsrc ! cost name=slow wait-us=1040000 ! fakesink", "wait", "slow", 2.5, ["waits 1.0", "s a frame"])

    def test_rtp_over_loopback(self):
        port = 20000 + os.getpid() % 20000
        report = self.report(
            "-t",
            3,
            f"{LIVE} ! jpegenc ! rtpjpegpay ! udpsink async=false host=127.0.0.1 port={port}  meddler name=drop:net:src"
            f" from=40 until=45  udpsrc name=net address=127.0.0.1 port={port} caps=application/x-rtp,clock-rate=90000 !"
            " rtpjitterbuffer name=jitter ! fakesink",
        )
        self.assertEqual([verdict["kind"] for verdict in report["verdicts"]], ["paced", "paced"])
        self.assertGreaterEqual(report["by"]["jitter"]["rtp"]["lost"], 5)

    def test_workers_make_a_wait_cpu(self):
        self.judge("costsrc ! cost worker-us=20000 ! fakesink", COSTLY, "testcost0", 2)

    def test_affinity(self):
        os.sched_setaffinity(0, {min(allowed := os.sched_getaffinity(0))})
        self.addCleanup(os.sched_setaffinity, 0, allowed)
        report = self.judge(
            "costsrc ! cost name=a cpu-us=10000 ! queue max-size-buffers=2 ! cost name=b cpu-us=7000 ! fakesink",
            "contention",
            "a",
        )
        self.assertEqual(report["process"]["cpu_limit_pct"], 100)
        self.assertNotIn("add-queue", [advice["action"] for advice in report["verdict"]["advice"]])


class Asynchronous(Case):
    def test_saturated(self):
        for options in ("overlap=0", "overlap=1", "depth=100 pool=3"):
            with self.subTest(options):
                report = self.judge(
                    f"costsrc wait-us=15000 ! device wait-us=40000 {options} ! fakesink", "wait", "testdevice0", 2
                )
                self.assert_ceiling(report, 25)
                self.assertGreater(report["by"]["testdevice0"]["in_flight"], 1)

    def test_healthy(self):
        device = self.judge("costsrc live=30 ! device wait-us=15000 ! fakesink", "paced", seconds=2)["by"][
            "testdevice0"
        ]
        self.assertIsNone(device["max_fps"])
        self.assertGreater(device["latency_ns"]["mean"], 15e6)

    def test_held_back(self):
        for rest in ("overlap=0 ! ", "overlap=1 ! queue max-size-buffers=2 ! ", "pool=3 ! queue ! "):
            with self.subTest(rest):
                report = self.judge(
                    f"costsrc ! device wait-us=5000 {rest} cost wait-us=40000 ! fakesink", "wait", "testcost0", 2
                )
                self.assertGreater(report["by"]["testdevice0"]["time_pct"]["blocked"], 60)


class Application(Case):
    CHAIN = "costsrc ! identity name=i ! queue name=q ! bin.( name=b identity name=j ) ! fakesink name=sink"

    def test_probes(self):
        for pad, element in (("i:src", "i"), ("q:sink", "q"), ("sink:sink", "sink")):
            with self.subTest(pad):
                self.judge(
                    f"{self.CHAIN}  meddler name=probe:{pad} wait-us=40000",
                    "wait",
                    element,
                    2,
                    [f"application's probe on {pad.replace(':', '.')}"],
                )

    def test_appsink_callback(self):
        self.judge(
            "costsrc ! queue ! appsink name=a sync=false  meddler name=pull:a wait-us=40000",
            "wait",
            "a",
            2,
            ["application"],
        )

    def test_appsink_that_may_drop(self):
        report = self.judge(
            "costsrc live=30 ! appsink name=a drop=true max-buffers=1", "paced", seconds=2, says=["dropp"]
        )
        self.assertNotEqual(report["by"]["a"]["dropped"], 0)

    def test_appsink_that_nobody_pulls_from(self):
        pipeline = "costsrc live=30 num-buffers=60 ! appsink name=a drop=true max-buffers=2 wait-on-eos=false"
        report = self.judge(pipeline, "paced", seconds=20, says=["dropped"])
        self.assertEqual(report["by"]["a"]["dropped"], 58)

    def test_drops_from_buffer_lists_are_never_zero(self):
        pipeline = f"{LIVE} ! video/x-raw,format=I420 ! rtpvrawpay ! appsink name=a drop=true max-buffers=5"
        report = self.report("-t", 2, pipeline)
        self.assertNotEqual(report["by"]["a"]["dropped"], 0)

    def test_application_that_pulls_too_slowly(self):
        for settings, kind, words in [
            ("", "busy", "pile up"),
            ("drop=true max-buffers=1", "busy", "are dropped"),
            ("max-buffers=5", "wait", "application"),
        ]:
            with self.subTest(settings):
                report = self.judge(
                    f"costsrc live=30 ! appsink name=a {settings}  meddler name=take:a wait-us=100000",
                    kind,
                    "a",
                    4,
                    [words],
                )
                self.assert_between(report["verdict"]["ceiling_fps"], 7, 12)

    def test_application_that_is_left_with_a_whole_file(self):
        report = self.judge(
            "costsrc num-buffers=60 ! appsink name=a sync=false  meddler name=take:a wait-us=50000", "busy", "a", 20
        )
        self.assert_ceiling(report, 20)
        self.assertIn("max-buffers=4", report["verdict"]["advice"][1]["pipeline"])

    def test_application_that_keeps_up(self):
        report = self.judge("costsrc live=10 ! appsink name=a  meddler name=take:a wait-us=10000", "paced")
        self.assertEqual(report["by"]["a"]["dropped"], 0)

    def test_appsrc_sets_the_pace(self):
        self.judge(
            "appsrc name=a ! queue ! fakesink  meddler name=feed:a wait-us=30000",
            "paced",
            seconds=2,
            says=["application"],
        )


class Stalls(Case):
    def test_element_that_hangs_while_another_stream_flows(self):
        report = self.judge(
            "costsrc ! queue ! cost name=hung from=5 wait-us=60000000 ! queue ! fakesink  costsrc live=30 ! fakesink",
            "stalled",
            "hung",
            4.5,
            ["does not return"],
        )
        self.assertEqual([verdict["kind"] for verdict in report["verdicts"]], ["stalled", "paced"])

    def test_one_dead_camera_of_three(self):
        report = self.judge(
            "compositor name=m ! fakesink name=sink  costsrc live=30 ! m.  costsrc live=30 ! m. "
            " costsrc name=dead live=30 from=10 wait-us=60000000 ! m.",
            "stalled",
            "dead",
            4.5,
        )
        self.assertGreater(report["by"]["dead"]["last_buffer_age_ns"], 3e9)
        self.assertGreater(report["by"]["sink"]["fps"], 20)

    def test_one_slow_camera(self):
        self.judge(
            "compositor name=m ! fakesink  costsrc live=30 ! m.  costsrc name=slow live=30 wait-us=70000 ! m.",
            "paced",
            says=["slow gives"],
        )

    def test_buffering_is_no_stall(self):
        ticks = self.ticks(
            "costsrc num-buffers=30 ! queue ! fakesink name=sink sync=true "
            " meddler name=buffer:sink from=10 wait-us=4500000"
        )
        self.assertIn("BUFFERING", [tick["state"] for tick in ticks])
        self.assertNotIn("stalled", [tick["verdict"]["kind"] for tick in ticks])


if __name__ == "__main__":
    harness.main()
