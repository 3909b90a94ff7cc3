"""Presses Tab in real shells."""

import shlex
import subprocess
from pathlib import Path

import harness
from harness import BUILD

DATA = Path(__file__).resolve().parents[2] / "data"

# What is typed, and what the line is after a Tab. A space at the end is part of it.
LINES = [
    ("--fu", "--functions "),
    ("-f pe", "-f perfetto "),
    ("-rf js", "-rf json "),
    ("--format=ht", "--format=html "),
    ("--sort queue_t", "--sort queue_time "),
    ("--theme mo", "--theme monochrome "),
    ("--theme mi", "--theme mine "),
    ("--theme ./ca", "--theme ./camera.log "),
    ("-o ca", "-o camera.log "),
    ("--output=ca", "--output=camera.log "),
    ("--record c", "--record clips/"),
    ("-d ca", "-d ca"),
    ("camer", "camera"),
    ("./camer", "./camera.log "),
    ("old", r"old\ run.log "),
    (r"old\ r", r"old\ run.log "),
    ("trace_10:0", "trace_10:00 "),
    ("~/cl", "~/clips/"),
    ("-o $HOME/cl", "-o $HOME/clips/"),
    ("clips/d", "clips/day.mp4 "),
    ("--diff camera.log ca", "--diff camera.log camera.log "),
    ("-t 5 videotests", "-t 5 videotestsrc "),
    ("videotestsrc ! ident", "videotestsrc ! identity "),
    ("videotestsrc ! identity name=a sle", "videotestsrc ! identity name=a sleep-time="),
    ("filesrc location=clips/d", "filesrc location=clips/day.mp4 "),
    ('"videotestsrc ! ident', '"videotestsrc ! identity '),
    ('"videotests', '"videotestsrc '),
    ('"old r', '"old run.log" '),
    ("'videotestsrc is-l", "'videotestsrc is-live="),
    ("'videotestsrc ! video/x-raw,width=64 ! identity sle", "'videotestsrc ! video/x-raw,width=64 ! identity sleep-time="),
    ("'filesrc location=clips/d", "'filesrc location=clips/day.mp4 "),
    ("'filesrc location=cl", "'filesrc location=clips/"),
    ("--sort=mean -- gst-launch-1", "--sort=mean -- gst-launch-1.0 "),
    ("-- gst-top --fu", "-- gst-top --functions "),
]


class Shell:
    def setUp(self):
        super().setUp()
        for name in "camera.log", "old run.log", "clips/day.mp4", "trace_10:00", ".config/gst-top/themes/mine.theme":
            (self.dir / name).parent.mkdir(parents=True, exist_ok=True)
            (self.dir / name).touch()
        self.env.update(PATH=f"{BUILD}:{self.env['PATH']}", HOME=str(self.dir), XDG_CONFIG_HOME=str(self.dir / ".config"),
                        HISTFILE="/dev/null")
        self.shell = self.terminal(columns=160)
        self.shell.type(self.start)
        self.shell.wait_for("\nready\n")

    def after_tab(self, typed):
        self.shell.tmux("send-keys", "-l", f"gst-top {typed}\t@")
        line = self.shell.wait_for("@").partition("@")[0].splitlines()[-1].partition("gst-top ")[2]
        self.shell.press("C-u", "C-l")
        self.shell.wait_until(lambda screen: "@" not in screen, "an empty line")
        return line

    def test_lines(self):
        self.need_elements("camerabin")
        self.maxDiff = None
        self.assertEqual([(typed, self.after_tab(typed)) for typed, _ in LINES], LINES)

    def test_a_file_name_does_not_become_a_command(self):
        (self.dir / "odd$(true)").touch()
        self.assertNotIn("odd$(", self.after_tab('"filesrc location=od'))

    def test_lists_processes_that_use_gstreamer(self):
        command = "gst-launch-1.0 videotestsrc is-live=true ! fakesink".split()
        players = [subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE) for _ in range(2)]
        for player in players:
            self.addCleanup(player.communicate)
            self.addCleanup(player.kill)
            player.stdout.readline()
        self.shell.tmux("send-keys", "-l", "gst-top -p \t\t\t")
        self.shell.wait_until(lambda screen: all(str(player.pid) in screen for player in players), "both ids")


class Bash(Shell, harness.Case):
    start = f". /usr/share/bash-completion/bash_completion; . {shlex.quote(str(DATA / 'gst-top.bash'))}; echo ready"


class Zsh(Shell, harness.Case):
    start = (f"mkdir .functions; ln -s {shlex.quote(str(DATA / 'gst-top.zsh'))} .functions/_gst-top; "
             "echo 'PS1=; fpath=(~/.functions $fpath); bindkey -e; autoload compinit; compinit -u; echo ready' >.zshrc; "
             "exec zsh -d")


if __name__ == "__main__":
    harness.main()
