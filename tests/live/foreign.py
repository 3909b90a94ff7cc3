"""A build for another processor, under an emulator, beside this machine's. Run by .ci/arm, which sets:

GTOP_EMULATOR        the command that runs its programs
GTOP_FOREIGN_BUILD   its build folder
GTOP_FOREIGN_TRACER  the folder of a tracer that was built alone
GTOP_FOREIGN_LAUNCH  its gst-launch-1.0
GTOP_FOREIGN_PLUGINS its core plugins
"""

import json
import os
import shlex
from pathlib import Path

import harness
from made_up import every_event, traces
from programs import ProgramCase

EMULATOR = shlex.split(os.environ["GTOP_EMULATOR"])
BUILD, TRACER, LAUNCH, PLUGINS = (Path(os.environ[f"GTOP_FOREIGN_{name}"])
                                  for name in ("BUILD", "TRACER", "LAUNCH", "PLUGINS"))
SLOW = "costsrc num-buffers={} ! queue max-size-buffers=2 ! cost name=slow wait-us=40000 ! fakesink name=sink"


class Foreign(ProgramCase):
    def setUp(self):
        super().setUp()
        self.env["GST_PLUGIN_PATH"] += f":{harness.BUILD / 'tests/elements'}"
        self.env["GST_REGISTRY"] = str(harness.BUILD / "tests/registry-with-both.bin")
        # The emulator cannot start the registry's scanner.
        self.abroad = {"GST_PLUGIN_SYSTEM_PATH": str(PLUGINS), "GST_PLUGIN_PATH": f"{TRACER}:{BUILD / 'tests/elements'}",
                       "GST_REGISTRY": str(self.dir / "registry.bin"), "GST_REGISTRY_FORK": "no"}

    def top_abroad(self, *arguments):
        return self.run_program(*EMULATOR, BUILD / "gst-top", *arguments, env=self.env | self.abroad).stdout

    def assert_slow(self, report):
        self.assertEqual((report["by"]["sink"]["buffers_in"], report["verdict"]["element"]), (60, "slow"))
        self.assert_between(report["by"]["slow"]["proctime_ns"]["p50"], 39e6, 80e6)

    def assert_read_alike(self, path):
        for form in "json", "text", "csv", "html", "dot":
            with self.subTest(form):
                self.assertEqual(self.top_abroad("-r", "-f", form, path), self.top("-r", "-f", form, path).stdout)

    def test_its_tracer_records_for_this_machine(self):
        self.run_program(*EMULATOR, LAUNCH, *SLOW.format(60).split(),
                         env=self.env | self.abroad | {"GST_TRACERS": "top(dir=rec,interval=0.25)"})
        self.assert_slow(self.report("rec"))
        self.assert_read_alike("rec")

    def test_it_reads_this_machines_recording(self):
        self.assert_slow(self.report("--record", "rec", SLOW.format(60)))
        self.assert_read_alike("rec")

    def test_it_reads_traces_and_logs(self):
        self.assert_read_alike(traces.write_trace(self.dir / "shark", every_event()))
        (self.dir / "log").write_text(traces.shark_log(every_event()))
        self.assert_read_alike("log")

    def test_it_runs_a_pipeline(self):
        self.assert_slow(harness.index(json.loads(self.top_abroad("-r", "-f", "json", SLOW.format(60)))))

    def test_counts_pass_32_bits(self):
        source = "fakesrc num-buffers=100 sizetype=fixed sizemax=50000000"
        report = json.loads(self.top_abroad("-r", "-f", "json", f"{source} ! queue ! fakesink name=sink"))
        sink = harness.index(report)["by"]["sink"]
        self.assertEqual(sink["buffers_in"], 100)
        self.assertAlmostEqual(sink["bytes_per_s"] / sink["fps"], 50000000, delta=50000)

    def test_this_machine_attaches_to_it(self):
        program = self.spawn(*EMULATOR, BUILD / "tests/programs/application", "plain", SLOW.format(-1),
                             GST_TRACERS="top", **self.abroad)
        self.assertEqual(program.stdout.readline(), "ready\n")
        self.assert_between(self.report("-p", program.pid, "-n", 2)["by"]["slow"]["fps"], 10, 26)


if __name__ == "__main__":
    harness.main()
