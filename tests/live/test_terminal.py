"""The real program in tmux: the dashboard comes up, answers keys, and always gives the terminal back."""

import os
import re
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
        terminal.press("[")
        terminal.wait_for("FROZEN")
        for key, refusal in (("p", "only a running one can be tuned"), ("r", "a reset would leave no figures")):
            terminal.press(key)
            terminal.wait_for(refusal)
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

    def test_the_writer_of_a_pipe_may_ask_for_a_password_first(self):
        self.top("-r", "--record", "run", SLOW.replace("costsrc", "costsrc num-buffers=20"))
        terminal = self.dashboard("-", before="(read word </dev/tty; [ $word = please ] && cat run/*) |",
                                  shows="waiting for standard input")
        terminal.type("please")
        terminal.wait_for("ENDED")

    def test_file_is_playable_after_q(self):
        terminal = self.dashboard(
            "-e", "videotestsrc is-live=true ! jpegenc ! qtmux ! filesink location=a.mov", shows="Paced"
        )
        terminal.press("q")
        terminal.wait_for("status 0")
        self.assertGreater(
            self.report("filesrc location=a.mov ! qtdemux ! fakesink")["by"]["fakesink0"]["buffers_in"], 0
        )


class Input(Case):
    def send_mouse(self, terminal, *events):
        """Each is a button, a column and a row from 1, and whether it goes down. They arrive together."""
        is_sgr = terminal.tmux("display", "-p", "#{mouse_sgr_flag}") == "1\n"
        terminal.press("-l", "".join(
            f"\033[<{button};{x};{y}{'M' if is_down else 'm'}" if is_sgr else
            "\033[M" + "".join(chr(32 + number) for number in (button if is_down else 3, x, y))
            for button, x, y, is_down in events))

    def assert_clock_runs(self, terminal):
        def seconds(screen):
            found = re.search(r"PLAYING +(\d\d):(\d\d)", screen)
            return 60 * int(found[1]) + int(found[2]) if found else 0

        start = seconds(terminal.wait_until(seconds, "the clock"))
        terminal.wait_until(lambda screen: seconds(screen) > start + 1, "the clock move")

    def test_mouse(self):
        for term in ("xterm-256color", "screen"):  # these report it in different ways
            with self.subTest(term):
                terminal = self.dashboard(SLOW, before=f"TERM={term}")
                terminal.press("2")  # the tabs stay in row 2 of this view
                terminal.wait_for("[2 Graph]")
                self.send_mouse(terminal, (0, 62, 2, True), (0, 62, 2, False))
                terminal.wait_for("[7 Late]")
                self.send_mouse(terminal, (0, 16, 2, True))
                terminal.wait_for("[2 Graph]")
                self.send_mouse(terminal, (0, 16, 2, False))
                self.assert_clock_runs(terminal)
                terminal.press("q")
                terminal.wait_for("status 0")
                self.assertEqual(terminal.tmux("display", "-p", "#{mouse_any_flag}"), "0\n")

    def test_sequences_that_terminfo_lacks(self):
        terminal = self.dashboard(SLOW, before="TERM=xterm")
        terminal.press("-l", "\033[11~")
        terminal.wait_for("─ Help ─")
        terminal.press("-l", "?/\033[99;7~done")
        terminal.wait_for("Search: done_")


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

    def test_and_taken_at_another_size(self):
        def words_once_drawn():
            return terminal.wait_until(lambda screen: "F10 Quit" in screen.splitlines()[-1], "the key bar below").split()

        terminal = self.dashboard(SLOW)
        terminal.press("Z", "5")
        terminal.wait_for("[5 Advice]")
        terminal.press("C-z")
        terminal.wait_for("Stopped")
        terminal.tmux("resize-window", "-x", 200, "-y", 60)
        terminal.type("fg")
        resumed = words_once_drawn()
        terminal.tmux("resize-window", "-x", 200, "-y", 70)  # this draws all of it anew
        self.assertEqual(resumed, words_once_drawn())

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
