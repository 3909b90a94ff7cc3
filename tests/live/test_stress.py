"""The watched program does what it would have done anyway, however hard it is on the tracer."""

import json

import harness


class Stress(harness.Case):
    def stress(self, way, count):
        """Returns how many buffers the program's sinks got, and how many gst-top says that they got."""
        done = self.top(
            "-r", "-f", "json", "-o", "out.json", "-d", 0.05, "--", harness.BUILD / "tests/programs/stress", way, count
        )
        elements = json.loads((self.dir / "out.json").read_text())["elements"]
        return int(done.stdout), sum(
            element["buffers_in"] or 0 for element in elements if element["factory"] == "fakesink"
        )

    def test_many_pipelines(self):
        self.assertEqual(self.stress("pipelines", 100), (300, 300))

    def test_many_threads(self):
        self.assertEqual(self.stress("threads", 200), (40000, 40000))

    def test_relinking_before_each_buffer(self):
        self.assertEqual(self.stress("relinks", 3000), (3000, 3000))

    def test_seeks_and_changes_of_state(self):
        rendered, arrived = self.stress("seeks", 300)
        self.assertGreaterEqual(arrived, max(rendered, 1))  # a prerolled buffer can be flushed unrendered

    def test_same_bytes_out(self):
        for pipeline in (
            "videotestsrc num-buffers=30 pattern=ball ! videoconvert ! queue ! jpegenc ! jpegdec ! videoscale ! y4menc",
            "audiotestsrc num-buffers=50 ! tee name=t ! queue ! audiomixer name=m  t. ! queue ! m.  m. ! wavenc",
            "videotestsrc num-buffers=30 ! x264enc threads=2 ! h264parse ! avdec_h264",
        ):
            with self.subTest(pipeline):
                self.run_program("gst-launch-1.0", *pipeline.split(), "!", "filesink", "location=plain")
                self.top("-r", "-d", 0.01, f"{pipeline} ! filesink location=watched")
                self.assertEqual((self.dir / "watched").read_bytes(), (self.dir / "plain").read_bytes())


if __name__ == "__main__":
    harness.main()
