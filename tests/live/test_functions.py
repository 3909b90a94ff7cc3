"""Hot functions, and the counters of each stage."""

import json
import os
import shutil
from pathlib import Path

from harness import BUILD, GST_TOP, index, main
from programs import APPLICATION, NOBODY, PLUGIN_DIR, ProgramCase, as_user, live

MODULE = "libgsttopsplit.so"
PLUGIN = BUILD / "tests/split" / MODULE
HAS_LIBDW = b"libdw.so" in Path(GST_TOP).read_bytes()


def split(buffers=-1):
    return f"fakesrc num-buffers={buffers} ! split name=work ! fakesink"


def paced(sink="", rate=50):
    """At 50 fps, frames keep step with a tick of 100, 250, 300 or 1,000 Hz."""
    return f"videotestsrc is-live=true ! video/x-raw,width=16,framerate={rate}/1 ! split name=work ! fakesink {sink}"


def shares(report):
    return {(row["module"], row["name"]): row["pct"] for row in report["by"]["work"]["functions"]}


class SplitCase(ProgramCase):
    def setUp(self):
        super().setUp()
        self.env.update(GST_PLUGIN_PATH=f"{PLUGIN_DIR}:{PLUGIN.parent}",
                        GST_REGISTRY=str(BUILD / "tests/split/registry.bin"))

    def sample(self, buffers=250):
        return self.report("--functions", split(buffers))

    def assert_named(self, report, margin=25):
        if not HAS_LIBDW:
            return self.assert_unnamed(report)
        found = shares(report)
        self.assert_between(found.get((MODULE, "three_quarters")), 75 - margin, 75 + margin)
        self.assert_between(found.get((MODULE, "one_quarter")), 25 - margin, 25 + margin)
        self.assertAlmostEqual(sum(found.values()), 100, places=1)

    def assert_unnamed(self, report):
        self.assert_between(shares(report).get((MODULE, None)), 85, 100)
        self.assertTrue(report["by"]["work"]["functions"][0]["missing"])


class Inputs(SplitCase):
    def test_paced_split(self):
        for habits in "even", "even,confined,napper":
            with self.subTest(habits):
                self.env["SPLIT_HABIT"] = habits
                self.assert_named(self.report("--functions", "-t", 8, paced()), margin=18)

    def test_frames_with_no_time_to_spare_are_left_in_step(self):
        self.env["SPLIT_HABIT"] = "confined"
        work = self.report("--functions", "-t", 1.2, paced("sync=true ts-offset=-100000000", 47))["by"]["work"]
        self.assertIn("unknown", work["functions_caveat"])
        self.assertEqual({row["pct"] for row in work["functions"]}, {None})

    def await_window(self, pipeline, what, condition):
        """On a busy machine, frames may keep no step for a while."""
        top = self.spawn(GST_TOP, "-b", "-f", "json", "-w", 4, "--functions", pipeline)
        self.eventually(lambda: index(json.loads(top.stdout.readline()))["by"]["work"], what, condition)

    def test_source_on_a_timer_of_its_own_is_shifted(self):
        def is_right(work):
            samples = {row["name"]: row["samples"] for row in work["functions"] or []}
            first, total = samples.get("three_quarters" if HAS_LIBDW else None, 0), sum(samples.values())
            return not work["functions_caveat"] and total >= 30 and (0.65 < first / total < 0.85 or not HAS_LIBDW)

        self.env["SPLIT_HABIT"] = "even,confined"
        self.await_window("ticker ! split name=work ! fakesink", "the true shares", is_right)

    def test_element_on_a_timer_of_its_own_has_no_shares(self):
        self.env.update(SPLIT_HABIT="confined,sleeper", SPLIT_RATE="100")
        self.await_window(split(), "unknown shares", lambda work: work["functions_caveat"])

    def test_time_in_the_kernel_counts(self):
        reader = "filesrc name=work location=/dev/urandom blocksize=1000000 ! fakesink"
        report = self.report("--functions", "-t", 1.5, f"{reader} {live('pacer')}")
        self.assertRegex(report["by"]["work"]["functions"][0]["module"], r"^(\[kernel\]|libc|libpthread)")

    def test_split_is_measured_by_plain_timers_and_recorded(self):
        self.env["SPLIT_HABIT"] = "confined"
        report = self.report("--functions", "--record", "saved", split(4000))
        self.assert_named(report, margin=5)
        self.assertEqual(shares(self.report("saved")), shares(report))
        self.assertIsNone(report["by"]["work"]["functions_caveat"])
        for form in "text", "html":
            self.assertIn("Hot functions of work", self.top("-r", "-f", form, "saved").stdout)

    def test_nothing_is_sampled_unasked(self):
        self.assertIsNone(self.report(split(20))["by"]["work"]["functions"])

    def test_command(self):
        self.assert_named(self.report("--functions", "--", "gst-launch-1.0", "-q", *split(300).split()))

    def test_attached_process_is_left_as_it_was(self):
        pid = self.play(split(), live("pacer")).pid

        def traces():
            timers = Path(f"/proc/{pid}/timers")
            status = Path(f"/proc/{pid}/status").read_text().splitlines()
            events = self.run_program("sh", "-c", f"ls -l /proc/{pid}/fd; :").stdout.count("perf_event")
            return events, [line for line in status if line.startswith("SigCgt")], timers.exists() and timers.read_text()

        before = traces()
        self.assert_named(self.report("--functions", "-p", pid, "-t", 2))
        self.eventually(lambda: traces() == before, "the timers and the handler go")

    def test_worker_thread(self):
        self.env["SPLIT_HABIT"] = "worker"
        report = self.report("--functions", split(300))
        self.assert_named(report)
        self.assertGreater(report["by"]["work"]["cpu_per_buffer_ns"], 100_000)

    def test_needs_no_root(self):
        self.need(*as_user(NOBODY))
        gst_top, _ = self.copy_for_everyone()
        os.chmod(shutil.copy(PLUGIN, self.dir / "core"), 0o755)
        done = self.run_program(*as_user(NOBODY), gst_top, "-r", "-f", "json", "--functions", split(250))
        self.assert_named(index(json.loads(done.stdout)))

    def test_key(self):
        terminal = self.terminal(100, 40)
        terminal.start("-d", 0.3, split())
        terminal.wait_for("fakesink0")
        terminal.press("/", "w", "o", "r", "k", "Enter", "Enter")
        terminal.wait_for("Press f to sample")
        terminal.press("f")
        terminal.wait_for("three_quarters" if HAS_LIBDW else "without libdw")
        terminal.press("f")
        terminal.wait_for("Press f to sample")
        terminal.press("q")
        terminal.wait_for("status 0")

    def test_stage_counters(self):
        thread, = self.report(live(buffers=50))["threads"]
        self.assert_between(thread["voluntary_switches_per_s"], 30, 300)
        self.assertIsNotNone(thread["minor_faults_per_s"])
        self.assertIsNone(thread["instructions_per_cycle"])


class Symbols(SplitCase):
    def strip(self, *options):
        """Puts a stripped copy on the plugin path, which names the debug file beside it."""
        folder = self.dir / "stripped"
        folder.mkdir()
        debug = folder / "split.debug"
        self.run_program("objcopy", "--only-keep-debug", *options, PLUGIN, debug)
        self.run_program("objcopy", "--strip-all", *options, f"--add-gnu-debuglink={debug}", PLUGIN, folder / MODULE)
        shutil.copy(self.env["GST_REGISTRY"], self.dir / "registry.bin")
        self.env.update(GST_PLUGIN_PATH=str(folder), GST_REGISTRY=str(self.dir / "registry.bin"))
        return debug

    def setUp(self):
        super().setUp()
        self.run_program(APPLICATION, "plain")  # makes the registry

    def test_separate_debug_file_or_only_the_module(self):
        debug = self.strip()
        self.assert_named(self.sample())
        self.run_program("objcopy", "--remove-section=.note.gnu.build-id", debug)  # now of some other build
        self.assert_unnamed(self.sample())

    def test_without_a_build_id_the_checksum_decides(self):
        debug = self.strip("--remove-section=.note.gnu.build-id")
        self.assert_named(self.sample())
        debug.write_bytes(debug.read_bytes().replace(b"one_quarter", b"an_impostor"))
        self.assert_unnamed(self.sample())


class Signals(SplitCase):
    """The element itself aborts if its handlers, or its timer, are disturbed."""

    def test_own_handlers_and_timer_are_left_alone(self):
        self.env["SPLIT_HABIT"] = "owner"
        self.assert_named(self.sample())

    def test_signal_is_given_up_to_the_program(self):
        self.env["SPLIT_HABIT"] = "usurper"
        self.assert_named(self.ticks("--functions", "-w", 1, "-n", 4, split())[-1])

    def test_thread_that_blocks_signals_is_owned_up_to(self):
        self.env["SPLIT_HABIT"] = "deaf"
        top = self.report("--functions", "-d", 0.3, split(400))["by"]["work"]["functions"][0]
        self.assertEqual((top["module"], top["missing"]), ("[not sampled]", "a thread blocks the signal that sampling uses"))


if __name__ == "__main__":
    main()
