"""gst-top -- COMMAND."""

import json
import os
import shlex
import signal
import sys
import time

from harness import GST_TOP, index, main
from programs import APPLICATION, NOBODY, PLUGIN_DIR, ProgramCase, as_user, counted, live

PYTHON_PROGRAM = """
import multiprocessing, sys, gi
gi.require_version("Gst", "1.0")
from gi.repository import Gst
Gst.init(None)

def play(text):
    pipeline = Gst.parse_launch(text)
    pipeline.set_state(Gst.State.PLAYING)
    pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, Gst.MessageType.EOS)

worker = multiprocessing.get_context("fork").Process(target=play, args=[sys.argv[1]])
worker.start()
worker.join()
play(sys.argv[2])
"""

# Notes each SIGINT, and takes a while over the first.
COUNTS_INTERRUPTS = """
import signal, time
seen = []
signal.signal(signal.SIGINT, lambda *_: seen.append(1))
print("ready", flush=True)
while not seen:
    time.sleep(0.02)
time.sleep(0.8)
print("interrupts", len(seen), flush=True)
"""


def application(*words):
    return shlex.join([APPLICATION, *words])


class Figures(ProgramCase):
    def test_a_short_program_loses_nothing_however_it_ends(self):
        for habit in "plain", "abrupt", "exec", "daemon":
            with self.subTest(habit):
                report = self.report("--", APPLICATION, habit, counted("a", 7), counted("b", 300))
                self.assertEqual([report["by"][name]["buffers_in"] for name in "ab"], [7, 300])
                self.assertEqual(len(report["verdicts"]), 2)

    def test_python_and_its_forked_worker(self):
        report = self.report("--", self.python(), "-c", PYTHON_PROGRAM, counted("worker", 11), counted("parent", 13))
        self.assertEqual([report["by"][name]["buffers_in"] for name in ("worker", "parent")], [11, 13])

    def test_children_side_by_side_share_ticks_and_count_time_once(self):
        one = application("plain", live(buffers=75))
        ticks = self.ticks("-d", 0.25, "-w", 60, "--", "sh", "-c", f"{one} & {one} & {one}; wait")
        last = ticks[-1]
        works = [element for element in last["elements"] if element["name"] == "work"]
        self.assertEqual([work["buffers_in"] for work in works], [75] * 3)
        self.assertEqual(len({work["path"] for work in works}), 3)
        for work in works:
            self.assert_between(work["fps"], 30, 60)
        self.assert_between(last["duration_s"], 1.4, last["time_s"])
        self.assertLessEqual(len(ticks), last["time_s"] / 0.25 + 1.01)
        self.assertEqual(last["lost_records"], 0)

    def test_children_in_turn_and_one_that_outlives_the_script(self):
        first, second = application("plain", counted("a", 5)), application("plain", counted("b", 6))
        report = self.report("--", "sh", "-c", f"{first}; (sleep 0.3; {second}) &")
        self.assertEqual([report["by"][name]["buffers_in"] for name in "ab"], [5, 6])

    def test_a_tracer_that_cannot_call_is_called(self):
        report = self.report("--", "env", "-u", "GST_TOP_VIEWER", APPLICATION, "plain", live(buffers=100))
        self.assert_between(report["by"]["work"]["fps"], 30, 60)

    def test_a_child_of_another_user(self):
        self.need(*as_user(NOBODY - 1))
        gst_top, program = self.copy_for_everyone()
        done = self.run_program(gst_top, "-r", "-f", "json", "--", *as_user(NOBODY - 1), program, "plain", counted("a", 5))
        self.assertEqual(index(json.loads(done.stdout))["by"]["a"]["buffers_in"], 5)


class Environment(ProgramCase):
    def seen(self, **variables):
        env = {name: value for name, value in self.env.items() if name != "GST_PLUGIN_PATH"}
        self.top("-r", "--", "sh", "-c", "env -0 > env", env={**env, **variables})
        return dict(item.split("=", 1) for item in (self.dir / "env").read_text().split("\0") if item)

    def test_the_users_settings_are_kept(self):
        seen = self.seen(GST_TRACERS="latency(flags=element)", GST_PLUGIN_PATH="/mine")
        self.assertEqual((seen["GST_TRACERS"], seen["GST_PLUGIN_PATH"]),
                         ("latency(flags=element);top", f"/mine:{PLUGIN_DIR}"))
        seen = self.seen(GST_TRACERS="top(dir=x)", GST_PLUGIN_PATH_1_0="/mine")
        self.assertEqual((seen["GST_TRACERS"], seen["GST_PLUGIN_PATH_1_0"]), ("top(dir=x)", f"/mine:{PLUGIN_DIR}"))

    def test_signals_and_descriptors_are_as_without_gst_top(self):
        probe = ["sh", "-c", "exec >&2; grep -E '^Sig(Ign|Blk)' /proc/self/status; ls /proc/self/fd"]
        for before in [], ["nohup"]:
            plain = self.run_program(*before, *probe).stderr
            self.assertEqual(self.run_program(*before, GST_TOP, "-r", "--", *probe).stderr.partition("gst-top:")[0], plain)

    def test_input_and_output_work_and_leave_json_whole(self):
        script = f"cat; echo to-stderr >&2; {application('plain', counted('a', 3))}"
        done = self.top("-r", "-f", "json", "--", "sh", "-c", script, input="from-stdin\n")
        self.assertEqual(index(json.loads(done.stdout))["by"]["a"]["buffers_in"], 3)
        self.assertEqual(done.stderr, "from-stdin\nto-stderr\nready\n")
        done = self.top("-r", "-f", "json", "-o", "report.json", "--", "sh", "-c", script, input="from-stdin\n")
        self.assertEqual((done.stdout, done.stderr), ("from-stdin\nready\n", "to-stderr\n"))
        self.assertIn("a", index(json.loads((self.dir / "report.json").read_text()))["by"])


class Endings(ProgramCase):
    def test_a_failure_is_passed_on_with_the_figures(self):
        self.assertIn("a", self.report("--", "sh", "-c", application("plain", counted("a", 3)) + "; exit 7", status=7)["by"])
        self.assertIn("signal 9", self.top("-r", "--", "sh", "-c", "kill -9 $$", status=128 + 9).stderr)
        self.assertIn("no such program", self.top("--", "./absent", status=1).stderr)
        self.assertIn("no command", self.top("--", status=2).stderr)
        self.assertIn("only one", self.top("fakesrc", "--", "true", status=2).stderr)

    def test_a_limit_interrupts_a_wrappers_child_and_keeps_its_figures(self):
        wrapper = f"{application('plain', live())}; echo went on"
        done = self.top("-r", "-f", "json", "-d", 60, "-t", 2, "--", "sh", "-c", wrapper)
        self.assertEqual(done.stderr, "ready\n")
        report = index(json.loads(done.stdout))
        self.assert_between(report["by"]["work"]["fps"], 30, 60)
        self.assert_between(report["time_s"], 2, 8)

    def test_a_background_job_is_stopped_though_it_ignores_sigint(self):
        top = self.spawn(GST_TOP, "-b", "-d", 0.1, "--", "sh", "-c", f"{application('plain', live())} & wait")
        self.assertEqual(top.stderr.readline(), "ready\n")
        top.terminate()
        self.assertEqual((top.communicate(timeout=8)[1], top.returncode), ("", 0))

    def test_so_many_ticks_and_one_interrupt(self):
        done = self.top("-b", "-f", "json", "-d", 0.5, "-n", 3, "--", sys.executable, "-c", COUNTS_INTERRUPTS)
        self.assertEqual(len(done.stdout.splitlines()), 3)
        self.assertIn("interrupts 1\n", done.stderr)

    def test_a_command_that_will_not_stop_is_killed_on_insisting(self):
        script = "trap '' TERM; trap 'echo no' INT; echo $$; while :; do sleep 0.1; done"
        top = self.spawn(GST_TOP, "-r", "--", "sh", "-c", script)
        pid = int(top.stderr.readline())
        top.send_signal(signal.SIGINT)
        self.assertEqual(top.stderr.readline(), "no\n")
        time.sleep(0.3)  # sooner, it would be taken for an echo of the first
        top.send_signal(signal.SIGINT)
        self.assertIn("was terminated", top.communicate()[1])
        self.assertFalse(os.path.exists(f"/proc/{pid}/exe"))

    def test_the_command_outlives_a_gst_top_that_is_killed(self):
        script = application("plain", live(buffers=40)) + "; echo status $?"
        top = self.spawn(GST_TOP, "-r", "-d", 0.05, "--", "sh", "-c", script)
        self.assertEqual(top.stderr.readline(), "ready\n")
        top.kill()
        self.assertEqual(top.communicate()[1], "status 0\n")


class NoData(ProgramCase):
    def test_no_gstreamer(self):
        self.assertIn("plugin not loaded", self.report("--", "true")["verdict"]["text"])
        self.assertIn("no pipeline yet", self.ticks("-n", 1, "-d", 0.1, "--", "sleep", 30)[0]["verdict"]["text"])

    def test_no_pipeline(self):
        self.assertIn("no pipeline ran", self.top("-r", "--", APPLICATION, "plain").stderr)

    def test_a_wrapper_that_replaces_the_settings(self):
        program = [APPLICATION, "plain", live(buffers=60)]
        self.assertIn("replaced GST_TRACERS", self.top("-r", "--", "env", "GST_TRACERS=", *program, status=1).stderr)
        hidden = ["GST_PLUGIN_LOADING_WHITELIST=gstreamer:videotestsrc", f"GST_REGISTRY={self.dir}/registry.bin",
                  "GST_PLUGIN_PATH="]
        self.assertIn("plugin is not loaded", self.top("-r", "--", "env", *hidden, *program, status=1).stderr)

    def test_hooks_compiled_out(self):
        done = self.top("-r", "--", APPLICATION, "plain", counted("a", 1), status=1,
                        env={**self.env, **self.without_hooks()})
        self.assertIn("without tracer hooks", done.stderr)
        done = self.top("-r", "--", APPLICATION, "plain", env={**self.env, **self.with_deaf_hooks()}, status=1)
        self.assertIn("cannot be traced: its GStreamer was built without tracer hooks", done.stderr)


class OnATerminal(ProgramCase):
    def test_the_dashboard_keeps_the_screen_and_the_keys(self):
        terminal = self.terminal()
        terminal.start("-d", 0.2, "--", "sh", "-c", f"echo chat$?ter; cat & {application('plain', live())} <&0 & cat")
        self.assertNotIn("chat0ter", terminal.wait_for("Paced"))
        terminal.press("q")
        self.assertIn("chat0ter", terminal.wait_for("status 0"))
        terminal.assert_given_back()

    def test_a_command_that_fails_at_once_shows_its_own_words(self):
        terminal = self.terminal()
        terminal.start("--", "sh", "-c", "echo us$?age >&2; exit 4")
        self.assertIn("us0age", terminal.wait_for("status 4"))

    def test_without_the_dashboard_it_has_the_keyboard_and_ctrl_c_arrives_once(self):
        (self.dir / "program.py").write_text("print('got', input())" + COUNTS_INTERRUPTS)
        terminal = self.terminal()
        terminal.start("-r", "--", sys.executable, self.dir / "program.py")
        terminal.type("words")
        terminal.wait_for("got words\nready")
        terminal.press("C-c")
        self.assertIn("interrupts 1", terminal.wait_for("status 0"))


if __name__ == "__main__":
    main()
