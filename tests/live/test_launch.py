"""Running a pipeline without a dashboard: arguments, stopping, standard streams, errors and the plugin."""

import json
import signal
import subprocess

import harness

ENDLESS = "costsrc live=30 ! fakesink"


class Arguments(harness.Case):
    def test_words_with_a_space(self):
        self.top("-r", *"costsrc num-buffers=3 ! filesink".split(), "location=two words")
        self.assertEqual((self.dir / "two words").stat().st_size, 3 * 384)

    def test_default_without_a_terminal_is_batch(self):
        self.assertEqual(self.top("-d", 0.2, "-n", 3, ENDLESS).stdout.count("ELEMENT"), 3)

    def test_window(self):
        ticks = self.ticks("-d", 0.25, "-w", 0.5, "-n", 6, ENDLESS)
        self.assertEqual(len(ticks), 6)
        self.assert_between(ticks[-1]["duration_s"], 0.3, 0.9)
        self.assertGreaterEqual(ticks[-1]["time_s"], 1.5)

    def test_sort_and_output_file(self):
        self.assertEqual(
            self.top("-r", "-f", "json", "-s", "name", "-o", "out.json", "fakesrc num-buffers=9 ! fakesink").stdout, ""
        )
        self.assertEqual(
            [element["name"] for element in json.loads((self.dir / "out.json").read_text())["elements"]],
            ["fakesink0", "fakesrc0"],
        )

    def test_names_stay_text(self):
        pipeline = 'fakesrc num-buffers=9 ! fakesink name="a\x1b[2J\x1f\x7f\x9bé"'
        self.assertNotRegex(self.top("-r", pipeline).stdout, "[\x1b\x1f\x7f\x9b]")
        self.assertIn("a\x1b[2J\x1f\x7f\x9bé", self.report(pipeline)["by"])
        self.assertTrue(
            self.top("-r", "fakesrc num-buffers=9 ! queue ! fakesink", env=self.env | {"LANG": "C"}).stdout.isascii()
        )


class Errors(harness.Case):
    def assert_refused(self, status, cause, *arguments):
        done = self.top(*arguments, status=status)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, rf"\Agst-top: [^\n]*{cause}[^\n]*\n\Z")

    def test_pipeline(self):
        self.assert_refused(1, "nosuchthing", "videotestsrc ! nosuchthing ! fakesink")
        self.assert_refused(1, "could not link", "videotestsrc ! audioconvert ! fakesink")
        self.assert_refused(1, "nosuchproperty", "videotestsrc nosuchproperty=1 ! fakesink")
        self.assert_refused(1, "absent.mp4", "-r", "filesrc location=absent.mp4 ! fakesink")
        self.assert_refused(1, "absent.mp4", "filesrc location=absent.mp4 ! fakesink")
        self.assert_refused(1, "empty", "")

    def test_usage(self):
        self.assert_refused(2, "--frobnicate", "--frobnicate", ENDLESS)
        self.assert_refused(2, '"1,5"', "-d", "1,5", ENDLESS)
        self.assert_refused(2, '"nan"', "-w", "nan", ENDLESS)
        self.assert_refused(2, '"0"', "-n", "0", ENDLESS)
        self.assert_refused(2, '"xml"', "-f", "xml", ENDLESS)
        self.assert_refused(2, '"speed"', "-s", "speed", ENDLESS)
        self.assert_refused(2, "together", "-b", "-r", ENDLESS)
        self.assert_refused(2, "pink", "--theme", "pink", ENDLESS)

    def test_a_lone_word_may_be_meant_as_a_folder(self):
        self.assert_refused(1, "no file or folder runs", "runs")

    def test_a_program_without_the_dashes(self):
        self.assert_refused(1, "the program gst-launch-1.0, put -- before", "gst-launch-1.0", *ENDLESS.split())
        self.assert_refused(1, "the program gst-launch-1.0, put -- before", f"gst-launch-1.0 {ENDLESS}")
        (self.dir / "start.sh").write_text("#!/bin/sh\ntrue\n")
        self.assert_refused(1, "gst-top -- SCRIPT", "./start.sh")

    def test_numbers_joined_to_their_options(self):
        self.assertEqual(len(self.top("-bn2", "-d.1", "-f", "json", ENDLESS).stdout.splitlines()), 2)
        self.assert_refused(2, "-b2", "-b2", ENDLESS)

    def test_output_is_checked_first(self):
        self.assert_refused(1, "no/such/folder", "-r", "-o", "no/such/folder", ENDLESS)
        self.assert_refused(1, "No space", "-r", "-o", "/dev/full", "fakesrc num-buffers=1 ! fakesink")

    def test_failed_run_keeps_the_old_report(self):
        (self.dir / "out").write_text("good")
        self.top("-r", "-o", "out", "filesrc location=absent ! fakesink", status=1)
        self.assertEqual((self.dir / "out").read_text(), "good")

    def test_error_in_mid_stream_keeps_the_figures(self):
        report = self.report("fakesrc ! identity error-after=7 ! fakesink", status=1)
        self.assertEqual(report["by"]["fakesink0"]["buffers_in"], 6)


class Streams(harness.Case):
    def test_standard_input_to_standard_output(self):
        data = bytes(range(256)) * 1000
        done = self.top("-r", "fdsrc ! fdsink", input=data, text=False)
        self.assertEqual(done.stdout, data)
        self.assertIn(b"fdsink0", done.stderr)

    def test_what_plugins_print_stays_out_of_the_figures(self):
        done = self.top("-r", "-f", "json", "costsrc num-buffers=2 ! cost chatter=1 ! fakesink")
        self.assertEqual(json.loads(done.stdout)["schema"], "gst-top/1")
        self.assertEqual(done.stderr.count("chatter"), 4)

    def test_closed_pipe(self):
        self.run_program("bash", "-o", "pipefail", "-c", f"{harness.GST_TOP} -d 0.1 '{ENDLESS}' | head -1")


class Stopping(harness.Case):
    RECORD = "videotestsrc is-live=true ! x264enc tune=zerolatency ! mp4mux ! filesink location=out.mp4"

    def assert_playable(self):
        self.assertGreater(
            self.report("filesrc location=out.mp4 ! qtdemux ! avdec_h264 ! fakesink")["by"]["fakesink0"]["buffers_in"],
            0,
        )

    def test_duration_with_eos(self):
        self.top("-r", "-e", "-t", 1.5, self.RECORD)
        self.assert_playable()

    def test_eos_while_the_first_buffer_is_on_its_way(self):
        for source in "costsrc", "costsrc live=20":
            self.top("-r", "-e", "-t", 0.1, f"{source} ! cost wait-us=500000 ! fakesink")

    def test_signals_with_eos(self):
        self.need_elements("x264enc")
        for number in (signal.SIGINT, signal.SIGTERM):
            with subprocess.Popen(
                [harness.GST_TOP, "-b", "-e", "-f", "json", self.RECORD],
                cwd=self.dir,
                env=self.env,
                stdout=subprocess.PIPE,
            ) as process:
                while not all(element["proctime_ns"] for element in json.loads(process.stdout.readline())["elements"]):
                    pass
                process.send_signal(number)
                process.communicate(timeout=harness.PATIENCE_S)
            self.assertEqual(process.returncode, 0)
            self.assert_playable()

    def test_lost_clock(self):
        report = self.report("costsrc num-buffers=20 ! fakesink name=sink sync=true  meddler name=unclock:sink from=5")
        self.assertEqual(report["by"]["sink"]["buffers_in"], 20)


class Plugin(harness.Case):
    def launch(self, tracers):
        env = self.env | {
            "GST_TRACERS": tracers,
            "GST_PLUGIN_PATH": str(harness.BUILD / "src/tracer"),
            "GST_REGISTRY": str(harness.BUILD / "tests/registry-with-tracer.bin"),
        }
        return self.run_program(
            "gst-launch-1.0", "-q", *"fakesrc num-buffers=50 ! fakesink name=landmark".split(), env=env
        )

    def test_writes_records_and_overwrites_none(self):
        for _ in range(2):
            self.launch("top(dir=2027/my traces)")
        files = list((self.dir / "2027/my traces").iterdir())
        self.assertEqual([b"landmark" in file.read_bytes() for file in files], [True, True])

    def test_bad_settings_do_not_harm_the_pipeline(self):
        self.assertIn("cannot record in /dev/null/x", self.launch("top(dir=/dev/null/x)").stderr)
        self.assertIn("folder=x", self.launch("top(folder=x)").stderr)

    def test_links_only_glib_and_gstreamer(self):
        needed = self.run_program("readelf", "-d", harness.BUILD / "src/tracer/libgsttop.so").stdout
        for line in filter(lambda line: "NEEDED" in line, needed.splitlines()):
            self.assertRegex(line, r"\[(libgstreamer-1|libgobject|libglib|libc\.|ld-|libpthread|lib[a-z]+san)")


if __name__ == "__main__":
    harness.main()
