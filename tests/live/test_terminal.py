"""The real program in tmux: the dashboard comes up, answers keys, and always gives the terminal back."""

import os
import signal

import harness

SLOW = "costsrc ! cost name=quick wait-us=2000 ! queue ! cost name=slow wait-us=30000 ! fakesink"
DIRECT_COLOUR = r"""direct|takes colours from 8 up as RGB,
    colors#0x1000000, RGB, setaf=\E[%?%p1%{8}%<%t3%p1%d%e38;2;0;0;%p1%d%;m, use=screen,
"""


class Case(harness.Case):
    def dashboard(self, *arguments, shows="slow limits the pipeline", **options):
        terminal = self.terminal()
        terminal.start("-d", 0.25, *arguments, **options)
        terminal.wait_for(shows)
        return terminal

    def pid_in(self, terminal):
        shell = terminal.tmux("display", "-p", "#{pane_pid}").strip()
        return int(self.run_program("pgrep", "-P", shell).stdout)


class Screen(Case):
    def test_marks_sorts_resizes_and_leaves_a_summary(self):
        terminal = self.dashboard(SLOW)
        self.assertRegex(terminal.wait_for("▶slow"), r"BUSY▼.*\n▶slow ")
        terminal.press("I")
        terminal.wait_for("BUSY▲")
        terminal.press(">")
        terminal.wait_for("CPU▲")
        terminal.press("F6")
        terminal.wait_for("Sort by")
        terminal.press("Home", "Enter")
        terminal.wait_for("ELEMENT▼")
        for columns, rows in ((1, 1), (20, 5), (170, 50)):
            terminal.tmux("resize-window", "-x", columns, "-y", rows)
        terminal.wait_for("MEDIAN")
        terminal.press("q")
        self.assertRegex(terminal.wait_for("status 0"), r"whole run.*\n\[wait\] slow limits")
        terminal.assert_given_back()

    def test_direct_colour_terminal_gets_no_palette_numbers(self):
        (self.dir / "entry").write_text(DIRECT_COLOUR)
        (self.dir / "orange.theme").write_text("[Styles]\ntitle=208\n")
        self.run_program("tic", "-x", "-o", ".", "entry")
        terminal = self.dashboard("--theme", "orange.theme", SLOW, before="TERMINFO=$PWD TERM=direct")
        self.assertIn("\x1b[31m", terminal.screen("-e"))
        self.assertNotIn("38;2;", terminal.screen("-e"))

    def test_whole_run_stays_at_end_of_stream(self):
        terminal = self.dashboard(SLOW.replace("costsrc", "costsrc num-buffers=20"), shows="ENDED")
        self.assertRegex(terminal.wait_for("whole run"), "slow limits the pipeline")
        terminal.press("q")
        terminal.wait_for("status 0")

    def test_what_plugins_print_waits_until_the_end(self):
        terminal = self.dashboard(SLOW.replace("name=slow", "name=slow chatter=1"))
        self.assertNotIn("chatter", terminal.screen())
        terminal.press("C-c")
        terminal.wait_for("status 0")
        self.assertIn("chatter on stdout\nchatter on stderr\n", terminal.screen("-S", "-"))

    def test_pipeline_keeps_standard_input_and_output(self):
        (self.dir / "in").write_bytes(data := os.urandom(100000))
        terminal = self.dashboard("fdsrc ! fdsink", after="<in >out", shows="ENDED")
        terminal.press("q")
        terminal.wait_for("status 0")
        self.assertEqual((self.dir / "out").read_bytes(), data)

    def test_file_is_playable_after_q(self):
        terminal = self.dashboard(
            "-e", "videotestsrc is-live=true ! jpegenc ! qtmux ! filesink location=a.mov", shows="Paced"
        )
        terminal.press("q")
        terminal.wait_for("status 0")
        self.assertGreater(
            self.report("filesrc location=a.mov ! qtdemux ! fakesink")["by"]["fakesink0"]["buffers_in"], 0
        )


class GivenBack(Case):
    def test_after_sigterm(self):
        terminal = self.dashboard(SLOW)
        os.kill(self.pid_in(terminal), signal.SIGTERM)
        terminal.wait_for("status 0")
        terminal.assert_given_back()

    def test_during_ctrl_z(self):
        terminal = self.dashboard(SLOW)
        terminal.press("C-z")
        terminal.wait_for("Stopped")
        terminal.assert_given_back()
        terminal.type("clear; fg; echo back with $?")
        terminal.wait_for("▶slow")
        terminal.press("q")
        terminal.wait_for("back with 0")

    def test_after_a_crash(self):
        terminal = self.dashboard(
            "costsrc ! queue ! cost name=fragile wait-us=20000 crash-at=30 ! fakesink",
            before="ulimit -c 0;",
            shows="status 139",
        )
        self.assertRegex(terminal.screen(), "SIGSEGV.*fragile")
        terminal.assert_given_back()

    def test_after_an_error(self):
        terminal = self.dashboard("filesrc location=absent.mp4 ! fakesink", shows="status 1")
        self.assertRegex(terminal.screen(), r"\Agst-top: .*absent.mp4.*\nstatus 1")
        terminal.assert_given_back()

    def test_when_the_pipeline_will_not_stop(self):
        terminal = self.dashboard("costsrc ! cost from=3 wait-us=600000000 ! fakesink", shows="Stalled")
        terminal.press("q")
        self.assertIn("did not shut down", terminal.wait_for("status 0"))
        terminal.assert_given_back()


if __name__ == "__main__":
    harness.main()
