"""Runs the real gst-top, plainly or in tmux. Prints results as TAP, for meson."""

import functools
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

BUILD = Path(os.environ.get("GTOP_BUILD", Path(__file__).resolve().parents[2] / "build"))
GST_TOP = str(BUILD / "gst-top")
PATIENCE_S = 60
MISSING_ELEMENT = re.compile('no element "(.+?)"')
TEST_PLUGINS = {"GST_PLUGIN_PATH": str(BUILD / "tests/elements"), "GST_REGISTRY": str(BUILD / "tests/registry.bin")}


@functools.cache
def gstreamer_version():
    """That of the tools on the PATH, such as "1.22.0"."""
    return subprocess.run(["gst-launch-1.0", "--gst-version"], capture_output=True, text=True).stdout.split()[-1]


@functools.cache
def python_with_gstreamer():
    """A Python whose bindings load the same GStreamer as the tools on the PATH do, or None."""
    ask = "import gi; gi.require_version('Gst', '1.0'); from gi.repository import Gst; print(*Gst.version()[:3], sep='.')"
    for python in filter(shutil.which, (os.environ.get("GTOP_PYTHON", "python3"), "/usr/bin/python3")):
        if subprocess.run([python, "-c", ask], capture_output=True, text=True).stdout.strip() == gstreamer_version():
            return python
    return None


class Case(unittest.TestCase):
    """A test with a scratch folder, and an environment that has the test elements and none of the user's settings."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="gst-top-test-")
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)
        self.env = {name: value for name, value in os.environ.items()
                    if not name.startswith(("GST_", "LC_", "NO_COLOR", "TMUX", "MALLOC_", "G_DEBUG"))}
        self.env.update(LANG="C.UTF-8", XDG_CONFIG_HOME=str(self.dir / "config"), **TEST_PLUGINS)

    def run_program(self, *command, status=0, **options):
        options.setdefault("stdin", None if "input" in options else subprocess.DEVNULL)
        options.setdefault("text", True)
        options.setdefault("env", self.env)
        done = subprocess.run([str(word) for word in command], capture_output=True, cwd=self.dir, timeout=PATIENCE_S,
                              start_new_session=True, **options)
        if done.returncode != status:
            self.need_elements(*MISSING_ELEMENT.findall(str(done.stderr)))
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def need_elements(self, *names):
        """Only .ci/versions allows for missing plugins, and never for ours."""
        def exists(name):
            return not subprocess.run(["gst-inspect-1.0", name], env=self.env | TEST_PLUGINS, capture_output=True).returncode

        for name in names:
            if "GTOP_FEW_PLUGINS" in os.environ and not exists(name) and exists("costsrc"):
                self.skipTest(f"this GStreamer has no {name}")

    def need_gstreamer(self, minor, what):
        if int(gstreamer_version().split(".")[1]) < minor:
            self.skipTest(f"{what} came with GStreamer 1.{minor}")

    def python(self):
        return python_with_gstreamer() or self.skipTest("no Python has this GStreamer's bindings")

    def top(self, *arguments, **options):
        return self.run_program(GST_TOP, *arguments, **options)

    def report(self, *arguments, **options):
        """The whole run's JSON, with its elements also by name under "by"."""
        return index(json.loads(self.top("-r", "-f", "json", *arguments, **options).stdout))

    def ticks(self, *arguments, **options):
        return [index(json.loads(line)) for line in self.top("-b", "-f", "json", *arguments, **options).stdout.splitlines()]

    def assert_between(self, value, low, high):
        self.assertTrue(value is not None and low <= value <= high, f"{value} is not from {low} to {high}")

    def eventually(self, attempt, what, condition=bool):
        """Returns the first result of the attempt that meets the condition."""
        deadline = time.monotonic() + PATIENCE_S
        while not condition(result := attempt()):
            self.assertLess(time.monotonic(), deadline, f"never saw {what} in:\n{result}")
            time.sleep(0.03)
        return result

    def terminal(self, columns=80, rows=24):
        return Terminal(self, columns, rows)


def index(report):
    report["by"] = {element["name"]: element for element in report["elements"]}
    return report


class Terminal:
    """A shell in a tmux of its own."""

    def __init__(self, case, columns, rows):
        self.case = case
        self.socket = tempfile.mktemp(prefix="tmux-", dir=case.dir)
        self.tmux("new-session", "-d", "-x", columns, "-y", rows, "env PS1='$ ' bash --norc --noprofile")
        case.addCleanup(subprocess.run, ["tmux", "-S", self.socket, "kill-server"], capture_output=True)
        self.wait_for("$")

    def tmux(self, *arguments):
        return self.case.run_program("tmux", "-u", "-f", "/dev/null", "-S", self.socket, *arguments).stdout

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def type(self, line):
        self.tmux("send-keys", "-l", line)
        self.press("Enter")

    def start(self, *arguments, before="", after=""):
        """Runs gst-top; once it has ended the screen shows "status N"."""
        self.type(f"clear; {before} {shlex.join([GST_TOP, *map(str, arguments)])} {after}; echo status $?")

    def screen(self, *options):
        return self.tmux("capture-pane", "-p", "-J", *options)

    def wait_until(self, condition, what):
        def look():
            self.case.need_elements(*MISSING_ELEMENT.findall(screen := self.screen()))
            return screen

        return self.case.eventually(look, what, condition)

    def wait_for(self, text):
        return self.wait_until(lambda screen: text in screen, repr(text))

    def assert_given_back(self):
        self.case.assertEqual(self.tmux("display", "-p", "#{alternate_on}#{cursor_flag}#{keypad_cursor_flag}"), "010\n")
        self.type("stty -a | tr ' ' '\\n' | grep -x -e echo -e icanon | xargs echo modes")
        self.wait_for("modes icanon echo")


def gist(trace):
    """The test's own line and the error, short enough for a list of failures."""
    places = re.findall(r'([^/"]+)", line (\d+), in test_', trace)
    error = re.search(r"^[\w.]+(Error|Expired|Exception).*", trace, re.M | re.S)
    words = [*(":".join(place) for place in places[-1:]), *(error[0] if error else trace).split()]
    return " - " + " ".join(words).replace("#", "")[:300]


class TapResult(unittest.TestResult):
    def startTest(self, test):
        super().startTest(test)
        self.before = len(self.failures), len(self.errors), len(self.skipped)

    def stopTest(self, test):
        problems = self.failures[self.before[0]:] + self.errors[self.before[1]:]
        skips = "".join(f" # SKIP {reason}" for _, reason in self.skipped[self.before[2]:])
        name = test.id().removeprefix("__main__.")
        result, remark = ("not ok", gist(problems[0][1])) if problems else ("ok", skips)
        print(f"{result} {self.testsRun} {name}{remark}", flush=True)
        for failed, trace in problems:
            print(failed, trace, file=sys.stderr)


def main():
    """Runs the calling file's tests, or those whose names contain one of the arguments."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell ignores it in the background
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{word}*" for word in sys.argv[1:]] or None
    result = TapResult()
    loader.loadTestsFromModule(sys.modules["__main__"]).run(result)
    print(f"1..{result.testsRun}")
    sys.exit(not result.wasSuccessful())
