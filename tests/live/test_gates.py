"""--fail-if and --diff, on pipelines, commands, recordings and traces."""

import json
from pathlib import Path

import harness
import made_up
from made_up import traces

SCHEMA = Path(__file__).resolve().parents[2] / "docs/diff.schema.json"
FIRST = "costsrc ! cost name=enc wait-us=30000 ! cost name=old ! cost name=post wait-us=2000 ! fakesink name=out"
SECOND = "costsrc ! cost name=enc wait-us=2000 ! cost name=new ! cost name=post wait-us=90000 ! fakesink name=out"


class Gates(harness.Case):
    def trace(self, name, ms):
        return traces.write_trace(self.dir / name, made_up.chain({"decode": 2, "inference": ms}, 40, 150, every_tracer=True))

    def test_failing_gates_are_named_and_the_report_is_still_written(self):
        done = self.top("-r", "-f", "json", "-t", 1, "--fail-if", "fps<50", "--fail-if=enc.p99>10ms",
                        "--fail-if=enc.mean>9s", "--fail-if=nobody.mean>9s", "--fail-if=enc.fill>1%", FIRST, status=3)
        self.assertEqual(json.loads(done.stdout)["verdict"]["element"], "enc")
        for line, part in zip(done.stderr.splitlines(), ["fps<50 holds: out.fps is ", "enc.p99>10ms holds: enc.p99 is ",
                                                         'no element "nobody"', "enc.fill was not measured"]):
            self.assertIn(part, line)
        self.assertEqual(len(done.stderr.splitlines()), 4)
        self.top("-b", "-t", 1, "--fail-if", "fps<1", "--fail-if", "stall", FIRST)

    def test_other_failures_come_first(self):
        self.assertIn('no metric "sped"', self.top("--fail-if", "enc.sped>1", FIRST, status=2).stderr)
        self.top("-r", "--fail-if", "fps<1", "filesrc location=nothing ! fakesink", status=1)
        launch = "gst-launch-1.0 -q fakesrc num-buffers=5 ! fakesink name=out"
        self.top("-r", "--fail-if", "out.buffers_in>4", "--", "sh", "-c", launch, status=3)
        self.top("-r", "--fail-if", "out.buffers_in>4", "--", "sh", "-c", launch + "; exit 7", status=7)
        self.assertIn("not measured", self.top("-r", "--fail-if", "fps<1", "--", "true", status=3).stderr)

    def test_stall_that_ended_fails_the_run_and_its_recording(self):
        done = self.top("-r", "-d", 0.2, "--record", "rec", "--fail-if", "stall",
                        "costsrc live=30 num-buffers=60 ! cost wait-us=4000000 from=20 until=21 ! fakesink", status=3)
        self.assertNotIn("[stalled]", done.stdout)
        self.assertIn("stall holds", done.stderr)
        self.assertEqual(self.top("-r", "--fail-if", "stall", "rec", status=3).stderr, done.stderr)

    def test_long_recording_is_searched_for_stalls_and_compared(self):
        make = harness.BUILD / "bench/recordings"
        self.run_program(make, "calm.gsttop", 0.6)
        self.run_program(make, "hung.gsttop", 0.6, 600)
        self.top("-r", "--fail-if", "stall", "calm.gsttop")
        self.assertIn("stall holds at 10:03", self.top("-r", "--fail-if", "stall", "hung.gsttop", status=3).stderr)
        done = self.top("--diff", "calm.gsttop", "hung.gsttop", "--fail-if", "stall", status=3)
        self.assertIn("No change exceeds", done.stdout)

    def test_diff_of_recordings(self):
        for name, pipeline in (("a", FIRST), ("b", SECOND)):
            self.top("-r", "-d", 0.4, "-t", 2.5, "--record", name, pipeline)
        text = self.top("--diff", "a", "b", "-f", "json").stdout
        self.run_program("jsonschema", SCHEMA, input=text)
        diff = harness.index(json.loads(text))
        self.assertEqual(diff["bottleneck"], {"a": "enc", "b": "post", "moved": True})
        self.assertEqual((diff["added"], diff["gone"]), (["new"], ["old"]))
        post = diff["by"]["post"]["mean_ns"]
        self.assertEqual([post["a"], post["b"]], [self.report(name)["by"]["post"]["proctime_ns"]["mean"] for name in "ab"])
        self.assertTrue(post["significant"])
        self.assertLess(diff["overall"]["fps"]["change_pct"], 0)
        self.assertIsNone(diff["by"]["new"]["mean_ns"]["a"])
        self.assertIn("No change exceeds", self.top("--diff", "a", "a", "--fail-if", "*.mean>+0%").stdout)
        self.top("--diff", "a", "b", "--fail-if", "post.mean>+10%", "-o", "diff.txt", status=3)
        self.assertIn("moved from enc to post", (self.dir / "diff.txt").read_text())

    def test_traces_and_logs(self):
        before, after = self.trace("a", 20), self.trace("b", 30)
        done = self.top("--diff", before, after, "--fail-if=inference.mean>+10%", "--fail-if=decode.mean>+10%", status=3)
        self.assertEqual(done.stderr, "gst-top: gate failed: inference.mean>+10% holds: "
                                      "inference.mean went from 20 ms to 30 ms (+50%)\n")
        log = traces.shark_log(made_up.chain({"decode": 2, "inference": 30}, 40, 150, every_tracer=True))
        by = harness.index(json.loads(self.top("--diff", "-f", "json", before, "-", input=log).stdout))["by"]
        self.assertEqual([by[name]["mean_ns"]["significant"] for name in ("decode", "inference")], [False, True])
        self.assertIsNone(by["inference"]["cpu_per_buffer_ns"]["b"])
        self.assertIn("fps is 25", self.top("-r", "--fail-if", "fps<29", after, status=3).stderr)
        for gate in ("inference.cpu>99%", "stall"):
            self.assertIn("not measured", self.top("-r", "--fail-if", gate, after, status=3).stderr)

    def test_names_stay_text_and_secrets_are_masked(self):
        trace = traces.write_trace(self.dir / "password=hunter2", made_up.chain({'a"\x1b[2J': 5}, 40, 150))
        for form in ("text", "json"):
            done = self.top("--diff", "-f", form, "--fail-if=*.mean>1ms", trace, trace, status=3)
            self.assertIn("[2J", done.stdout)
            self.assertNotRegex(done.stdout + done.stderr, "hunter2|\x1b")
        self.assertEqual(json.loads(done.stdout)["added"], [])

    def test_wrong_diffs(self):
        trace = self.trace("a", 20)
        for arguments in ([trace], [trace] * 3, ["-", "-"], ["-b", trace, trace], ["-f", "html", trace, trace]):
            self.top("--diff", *arguments, status=2)
        self.assertIn("cannot read missing", self.top("--diff", trace, "missing", status=1).stderr)
        self.assertIn("cannot write", self.top("--diff", trace, trace, "-o", "/dev/full", status=1).stderr)


if __name__ == "__main__":
    harness.main()
