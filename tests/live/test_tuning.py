"""The dashboard in tmux: the loop of changing a running pipeline, and the habits that need a real terminal."""

import re
import shlex
import time

import harness

SHARED_THREAD = "costsrc ! queue ! cost name=first wait-us=20000 ! cost name=second wait-us=30000 ! fakesink"
LIVE = "costsrc live=20 ! cost name=work wait-us=1000 ! fakesink"


class Case(harness.Case):
    def dashboard(self, *arguments, shows="PLAYING", **options):
        self.tty = self.terminal(160, 50)
        self.tty.start("-d", 0.2, "-w", 1, *arguments, **options)
        self.tty.wait_for(shows)

    def match(self, pattern):
        return re.search(pattern, self.tty.wait_until(lambda screen: re.search(pattern, screen), pattern))

    def select_property(self, element, name):
        self.tty.wait_for(element)
        self.tty.type("/" + element)
        self.tty.press("e")
        self.match(r"\n>. [\w-]+ +(live|restart)")
        names = re.findall(r"^[> ][* ] ([\w-]+) +(?:live|restart)", self.tty.screen(), re.MULTILINE)
        self.tty.press(*["j"] * names.index(name), "Enter")
        self.tty.wait_for(f"{name} of {element}")

    def rates_of(self, number):
        """Before and after, once they are measured."""
        found = self.match(rf"Change {number}, [^\n]*: rate ([\d.]+) → ([\d.]+) fps[^\n]*s\.\s")
        return float(found[1]), float(found[2])

    def leave(self):
        """Returns the tuned pipeline as a shell reads it, or None."""
        self.tty.press("q")
        found = re.search(r"The tuned pipeline:\n +(.*)", self.tty.wait_for("status 0"))
        return found and shlex.split(found[1])[1]


class Tuning(Case):
    def test_a_controllable_property_is_live(self):
        self.dashboard("audiotestsrc is-live=true ! volume name=gain ! fakesink", shows="Paced")
        self.tty.press("/", "gain", "Enter", "Enter", "e")
        self.match(r"qos +restart +false")
        self.match(r"volume +live +1")

    def test_secrets_are_used_and_not_shown(self):
        self.dashboard("costsrc ! cost wait-us=50000 ! filesink location=token=hunter2", shows="testcost0 limits")
        self.select_property("testcost0", "wait-us")
        self.tty.type("10000")
        self.tty.wait_for("Change 1")
        self.tty.press("l")
        self.assertNotIn("hunter2", self.tty.wait_for("token=***"))
        self.assertIn("location=token=***", self.leave())
        self.assertIn("put back what *** hides", self.tty.screen())
        self.assertTrue((self.dir / "token=hunter2").exists())

    def test_live_change_is_checked_measured_undone_and_printed(self):
        self.dashboard("costsrc ! cost wait-us=50000 ! fakesink", shows="testcost0 limits")
        self.select_property("testcost0", "wait-us")
        self.tty.wait_for("0 to 4294967295")
        self.tty.press("--", "-5", "Enter")
        self.tty.wait_for('"-5" is no value for wait-us')
        self.tty.press("C-u")
        self.tty.type("10000")
        before, after = self.rates_of(1)
        self.assertGreater(after, 1.5 * before)
        self.match(r"\* wait-us +live +10000 +\(default 0\)")
        self.tty.press("u")
        self.match(r"wait-us +live +50000")
        self.tty.press("Enter")
        self.tty.type("20000")
        self.tty.wait_for("Change 3, set wait-us=20000")
        self.assertEqual(self.leave(), "costsrc ! cost wait-us=20000 ! fakesink")

    def test_advice_restarts_after_asking_and_names_stay(self):
        self.dashboard(SHARED_THREAD, shows="[a] Add a queue between first and second")
        self.tty.press("a")
        self.tty.wait_for("Restart the pipeline?")
        self.tty.press("n", "u")
        self.tty.wait_for("no change to undo")
        self.tty.press("a")
        self.assertNotIn("rewrites", self.tty.wait_for("Restart the pipeline?"))
        self.tty.press("y")
        before, after = self.rates_of(1)
        self.assertGreater(after, 1.15 * before)
        screen = self.tty.wait_for("(predicted ")
        self.assertEqual(sorted(re.findall(r"^[▶ ](\w+) +\d(?:→\d)? ", screen, re.MULTILINE)),
                         ["fakesink0", "first", "queue0", "second", "second_q", "testcostsrc0"])
        self.tty.press("u")
        self.tty.wait_for("To undo change 1")
        self.tty.press("y")
        self.rates_of(2)
        self.tty.wait_for("[a] Add a queue between first and second")
        self.tty.press("a")
        self.tty.wait_for("Restart the pipeline?")
        self.tty.press("y")
        self.tty.wait_for("Change 3")
        tuned = self.leave()
        self.assertEqual(tuned, SHARED_THREAD.replace("cost name=second", "queue name=second_q ! cost name=second"))

    def test_restart_names_the_file_and_a_failure_goes_back(self):
        self.dashboard("costsrc live=20 ! filesink location=out.raw")
        self.select_property("filesink0", "location")
        self.tty.type("absent/out.raw")
        self.assertIn("If it fails, going back", self.tty.wait_for("This rewrites absent/out.raw"))
        self.tty.press("y")
        self.match(r"the one before it is back.*absent/out.raw")
        self.tty.wait_for("it failed, and was taken back")
        self.match(r"Rate +[1-9][\d.]+ fps")
        self.match(r"location +restart +out.raw")
        self.tty.press("Enter")
        self.tty.type("it's a \"name\" ! 2.raw")
        self.tty.wait_for("Restart the pipeline?")
        self.tty.press("y")
        self.tty.wait_for("Change 2")
        tuned, written = self.leave(), self.dir / "it's a \"name\" ! 2.raw"
        written.unlink()
        self.top("-r", "-n", 1, "-d", 0.2, tuned)
        self.assertTrue(written.exists())

    def test_caps_change_at_once_and_go_back_if_they_fail(self):
        self.dashboard("videotestsrc is-live=true ! video/x-raw,width=32,height=32 ! fakesink", shows="Paced")
        self.select_property("capsfilter0", "caps")
        self.tty.type("video/x-raw,width=48,height=32")
        self.match(r"caps +live +video/x-raw, width=\(int\)48")
        self.tty.press("Enter")
        self.tty.type("audio/x-raw")
        self.match(r"the one before it is back.*not-negotiated")
        self.assertEqual(self.leave(), "videotestsrc is-live=true ! video/x-raw,width=48,height=32 ! fakesink")

    def test_pause_and_drain_while_paused(self):
        self.dashboard("-e", LIVE, shows="Paced")
        for shows in ("The pipeline is paused", "PLAYING", "PAUSED"):
            self.tty.press("p")
            self.tty.wait_for(shows)
        self.assertIsNone(self.leave())

    def test_drain_while_the_source_is_held_in_a_paused_sink(self):
        self.dashboard("-e", "videotestsrc ! video/x-raw,width=16,height=16 ! fakesink sync=true", shows="Paced")
        self.tty.press("p")
        self.tty.wait_for("PAUSED")
        self.assertIsNone(self.leave())

    def test_a_stalled_pipeline_cannot_hold_the_screen(self):
        self.dashboard("costsrc ! cost name=stuck from=3 wait-us=600000000 ! fakesink", shows="Stalled")
        self.select_property("stuck", "from")
        self.tty.type("100000")
        self.tty.wait_for("Restart the pipeline?")
        self.tty.press("y")
        self.tty.wait_for("Restarting")
        self.tty.press("6")
        self.tty.wait_for("[6 Log]")
        self.assertIsNone(self.leave())


class Habits(Case):
    def test_frozen_screen_sends_nothing_while_measuring_goes_on(self):
        self.dashboard(LIVE.replace("wait-us", "chatter=1 wait-us"), shows="Paced")
        self.tty.press("6")
        self.match(r"printed chatter on stderr")
        self.tty.press("Z")
        frozen = self.match(r"FROZEN +(\d\d:\d\d)")[1]
        time.sleep(0.2)
        self.tty.tmux("pipe-pane", f"cat > {self.dir}/sent")
        time.sleep(1.5)
        self.assertEqual((self.dir / "sent").read_bytes(), b"")
        self.tty.press("2")
        self.assertIn(frozen, self.tty.wait_for("[2 Graph]"))
        self.tty.press("Z")
        self.assertGreater(self.match(r"PLAYING +(\d\d:\d\d)")[1], frozen)
        self.tty.type("W3")
        self.tty.wait_for("window 3 s")
        self.tty.press("r", "6", "F4", "reset")
        self.tty.wait_for("The figures were reset")

    def test_settings_are_saved_but_not_the_command_line(self):
        self.dashboard("-s", "p99", LIVE)
        self.tty.press("t", "T")
        self.tty.wait_for("Theme: light")
        self.leave()
        self.assertRegex((self.dir / "config/gst-top/settings.ini").read_text(), r"(?s)sort=busy.*tree=true.*theme=light")
        self.tty.start(LIVE)
        self.tty.wait_for("▾ pipeline0")
        self.assertIn("\033[44m", self.tty.screen("-e"))

    def test_broken_settings_are_reported_and_kept(self):
        path = self.dir / "config/gst-top/settings.ini"
        path.parent.mkdir(parents=True)
        path.write_text(broken := "[Dashboard]\ntree=perhaps\n")
        self.dashboard(LIVE)
        self.match(r'settings.ini: key "tree": "perhaps"')
        self.tty.press("I")
        self.leave()
        self.assertEqual(path.read_text(), broken)

    def test_no_color_and_a_plain_locale(self):
        self.dashboard(LIVE, before="NO_COLOR=1 LANG=C", shows="Paced")
        for key, shows in (("2", "[2 Graph]"), ("Enter", "Where its time goes")):
            self.tty.press(key)
            self.assertTrue(self.tty.wait_for(shows).isascii())
            self.assertNotRegex(self.tty.screen("-e"), r"\033\[(\d+;)*[34][0-8][;m]")


if __name__ == "__main__":
    harness.main()
