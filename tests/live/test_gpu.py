"""GPU figures, memory types and copies on real pipelines: with a stand-in for NVML, and with software GL."""

import csv
import json
import shutil
import subprocess

import harness

CUDA = "video/x-raw(memory:CUDAMemory)"
INFER = f"transfer ! {CUDA} ! cost name=infer wait-us=20000 ! costsink"
FRAME_BYTES = 16 * 16 * 3 // 2


def causes(report):
    return {advice["idle_cause"]: advice for advice in report["verdict"]["advice"] if advice["idle_cause"]}


def copies(report):
    return [(copy["element"], copy["direction"], copy["round_trip_from"]) for copy in report["copies"]]


class StandIn(harness.Case):
    def setUp(self):
        super().setUp()
        self.fds = self.dir / "root/proc/self/fd"
        self.fds.mkdir(parents=True)
        (self.fds / "3").symlink_to("/dev/nvidia1")
        self.env.update(GST_TOP_GPU_ROOT=str(self.dir / "root"),
                        GST_TOP_NVML=str(harness.BUILD / "tests/programs/libstandin-nvml.so"))

    def test_figures_are_reported_and_recorded(self):
        live = self.report("-t", 2, "--record", "run", f"costsrc ! {INFER}")
        device, = live["devices"]
        self.assertEqual((device["name"], device["source"], device["memory_bytes"]), ("Stand-in 1", "nvml", 512 << 20))
        self.assertEqual([device["engine_pct"][name] for name in ("render", "compute", "decode", "encode")],
                         [None, 40, 12, 0])
        self.assertEqual(causes(live)["waits-for-result"]["element"], "infer")
        replay = self.report("run")
        for member in ("devices", "links", "copies"):
            self.assertEqual(replay[member], live[member])
        text = self.top("-r", "run").stdout
        for words in ("GPU Stand-in 1 at nvidia1: compute 40%", "CUDAMemory", "kpx/s", "transfer0 likely copies"):
            self.assertIn(words, text)
        for form, phrases in {
            "html": (">CUDAMemory</text>", "Stand-in 1 compute<small>mean 40%", "Stand-in 1 memory<small>mean 537 MB"),
            "dot": ("\\nCUDAMemory", "likely upload", "compute 40%"),
            "perfetto": ('"name":"Stand-in 1 compute"', '{"percent":40}'),
        }.items():
            for words in phrases:
                self.assertIn(words, self.top("-r", "-f", form, "run").stdout)
        row, = (row for row in csv.DictReader(self.top("-r", "-f", "csv", "run").stdout.splitlines())
                if row["name"] == "infer")
        self.assertEqual((row["memory"], row["device_load_pct"]), ("CUDAMemory", "40"))
        self.assertAlmostEqual(float(row["pixels_per_s"]) / float(row["fps"]), 16 * 16, delta=1)

    def test_a_command_is_measured_too(self):
        self.top("-r", "-f", "json", "-o", "out", "--", "gst-launch-1.0", "costsrc", "live=30", "num-buffers=45", "!",
                 "costsink")
        self.assertEqual(json.loads((self.dir / "out").read_text())["devices"][0]["load_pct"], 40)

    def test_a_process_with_no_tracer_is_read_from_outside(self):
        sleeper = subprocess.Popen(["sleep", "60"])
        self.addCleanup(sleeper.wait)
        self.addCleanup(sleeper.kill)
        folder = self.dir / f"root/proc/{sleeper.pid}"
        for name in ("fd", "fdinfo"):
            (folder / name).mkdir(parents=True)
        (folder / "fd/7").symlink_to("/dev/dri/renderD128")
        (folder / "fdinfo/7").write_text("drm-driver:\tv3d\ndrm-client-id:\t4\ndrm-engine-render:\t77 ns\n"
                                         "drm-total-memory:\t3 MiB\n")
        device, = self.report("-n", 2, "-d", 0.3, "-p", sleeper.pid)["devices"]
        self.assertEqual((device["name"], device["load_pct"], device["memory_bytes"]), ("v3d", 0, 3 << 20))

    def test_shared_thread_until_the_gpu_is_busy(self):
        pipeline = f"costsrc ! cost name=prepare wait-us=20000 ! {INFER}"
        advice = causes(self.report("-t", 2, pipeline))["shared-thread"]
        self.assertEqual(advice["action"], "add-queue")
        self.assertIn("! queue !", advice["pipeline"])
        self.env["NVML_MODE"] = "busy"
        self.assertEqual(causes(self.report("-t", 2, pipeline)), {})

    def test_nvml_stays_out_of_a_process_with_no_gpu(self):
        (self.fds / "3").unlink()
        self.env["LD_DEBUG"] = "files"
        done = self.top("-r", "-f", "json", "-t", 1, "costsrc live=30 ! costsink")
        self.assertIsNone(json.loads(done.stdout)["devices"])
        self.assertIn("libgsttop.so", done.stderr)
        self.assertNotIn("nvml", done.stderr)

    def test_round_trip(self):
        report = self.report("-t", 2, f"costsrc ! transfer name=up ! {CUDA} ! transfer name=down wait-us=10000 ! "
                             "video/x-raw ! transfer name=back wait-us=10000 ! video/x-raw(memory:NVMM) ! costsink")
        self.assertEqual(copies(report), [("up", "upload", None), ("down", "download", None), ("back", "upload", "down")])
        link = {link["from"]: link for link in report["links"]}
        self.assertEqual([link[name]["memory"] for name in ("up", "down", "back")], ["CUDAMemory", "system", "NVMM"])
        self.assertAlmostEqual(link["down"]["pixels_per_s"] / link["down"]["fps"], 16 * 16, delta=1)
        self.assertAlmostEqual(report["copies"][1]["bytes_per_s"] / link["down"]["fps"], FRAME_BYTES, delta=10)
        self.assertIn("round trip", causes(report)["copies"]["text"])


class Display(harness.Case):
    def test_snaps_to_half(self):
        """A busy machine makes frames miss more refreshes, and the rate is then rightly not called a half."""
        for _ in range(4):
            report = self.report("-t", 2.5, "costsrc wait-us=18000 ! screen")
            if "display-snapped" in causes(report):
                self.assertIn("half of what seems a 60 Hz display", causes(report)["display-snapped"]["text"])
                return
        self.assertLess(report["by"]["screen0"]["fps"], 29.7)
        self.skipTest("the machine is too busy to hold 30 fps")


class Mesa(harness.Case):
    FRAMES = "videotestsrc is-live=true num-buffers=30 ! video/x-raw,format=RGBA,width=64,height=48"

    def setUp(self):
        super().setUp()
        if not shutil.which("Xvfb") or subprocess.run(["gst-inspect-1.0", "--exists", "glupload"], env=self.env).returncode:
            self.skipTest("needs Xvfb and GStreamer's GL plugin")
        server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "320x240x24"],
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        self.env.update(DISPLAY=":" + server.stdout.readline().strip(), GST_GL_WINDOW="x11", LIBGL_ALWAYS_SOFTWARE="1",
                        GST_TOP_GPU_ROOT=str(self.dir), XDG_RUNTIME_DIR=str(self.dir))
        # Under a sanitizer: the slow unwinder, which the leak check needs, deadlocks on the code that Mesa generates.
        self.env["LSAN_OPTIONS"] = "detect_leaks=0:fast_unwind_on_malloc=1"

    def test_round_trip_through_a_cpu_filter(self):
        report = self.report(f"{self.FRAMES} ! glupload name=up ! gleffects effect=mirror ! gldownload ! "
                             "videobalance name=grey saturation=0 ! glupload name=back ! glimagesink")
        self.assertEqual(copies(report), [("up", "upload", None), ("grey", "download", None), ("back", "upload", "grey")])
        self.assertEqual({link["from"]: link for link in report["links"]}["up"]["memory"], "GLMemory")
        self.assert_between(report["copies"][0]["bytes_per_s"] / (64 * 48 * 4), 2, 45)
        self.assertIsNone(report["devices"])

    def shaded(self, after):
        """A shader that costs Mesa tens of milliseconds a frame."""
        fragment = ("#version 100\nprecision mediump float; varying vec2 v_texcoord; uniform sampler2D tex; void main () "
                    "{ vec4 c = texture2D (tex, v_texcoord); for (int i = 0; i < 1000; i++) c = sin (c * 1.1 + 0.3); "
                    "gl_FragColor = c; }")
        return self.report("-t", 3, "videotestsrc ! video/x-raw,format=RGBA,width=64,height=48 ! glupload name=up ! "
                           f'glshader name=shade fragment="{fragment}" ! {after}')

    def test_the_gl_thread_is_billed_to_whom_it_serves(self):
        report = self.shaded("fakesink")
        self.assertGreater(report["by"]["shade"]["cpu_pct"], 3 * report["by"]["up"]["cpu_pct"])
        self.assertIn(report["verdict"]["kind"], ("cpu", "contention"))
        self.assertEqual(report["verdict"]["element"], "shade")

    def test_download_waits_for_the_shader(self):
        report = self.shaded("gldownload name=down ! videoconvert ! video/x-raw,format=I420 ! fakesink")
        self.assertGreater(report["by"]["down"]["cpu_pct"], 3 * report["by"]["up"]["cpu_pct"])
        self.assertIn("the work of shade", report["verdict"]["text"])
        self.assertNotEqual(report["verdict"]["element"], "down")
        self.assertEqual(causes(report), {})

    def test_download_that_nobody_maps_is_no_copy(self):
        report = self.report(f"{self.FRAMES} ! glupload name=up ! gleffects effect=mirror ! gldownload name=down ! "
                             "video/x-raw ! queue ! fakesink")
        self.assertEqual(copies(report), [("up", "upload", None)])
        self.assertIn("GLMemory", {link["from"]: link for link in report["links"]}["down"]["memory"])


if __name__ == "__main__":
    harness.main()
