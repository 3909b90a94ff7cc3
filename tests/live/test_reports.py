"""Each report format, checked by the tool that reads it; secrets; failed writes; and the key that saves."""

import csv
import html
import io
import json
import os
import re
import resource
import xml.etree.ElementTree
from pathlib import Path

import harness
from made_up import every_event, traces
from test_gpu import INFER

SCHEMA = Path(__file__).resolve().parents[2] / "docs/report.schema.json"
SLOW = "costsrc ! queue ! cost name=quick wait-us=12000 ! cost name=slow wait-us=30000 ! fakesink name=sink"
FORMATS = ("text", "json", "csv", "html", "dot", "perfetto")
NAMES = ("</script><img src=x onerror=alert(1)>", '=SUM(1,"2");-3', r"a\N&lt;|{é}")

# Clicks through the report as a reader would, and leaves what it saw in its own body.
DRIVER = """<iframe src=report.html width=1200 height=800></iframe><script>onload = () => {
  const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)];
  const names = () => all('tbody td:first-child').map(cell => cell.firstChild.data.trim());
  const click = key => (page.querySelector(`th[data-key=${key}] button`)?.click(), names());
  const shown = () => all('th').filter(head => head.offsetWidth).length;
  document.body.textContent = JSON.stringify({
    parts: all('.verdict, table, #graph, section[id]').map(part => part.id || part.className),
    first: names(), down: click('mean'), up: click('mean'), named: click('name'), fill: click('fill'),
    columns: [shown(), (page.querySelector('#all').click(), shown())],
    blamed: all('#graph .blamed .name').map(text => text.textContent),
    colours: all('#graph rect').map(box => box.getAttribute('fill')),
    plots: all('section[id]').map(plot => plot.querySelector('.mean')?.getTotalLength() > 100),
    loads: all('[src], [href], img, link').length, scripts: all('script').length});
};</script>"""


def closed(schema):
    """The published schema lets later versions add members; today's must all be in it."""
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(value) for key, value in schema.items()}
    return inner | {"additionalProperties": False} if "properties" in schema else inner


def named(names):
    quoted = (name.replace("\\", "\\\\").replace('"', '\\"') for name in names)
    return " ! ".join(["costsrc num-buffers=10", *(f'cost wait-us=5000 name="{name}"' for name in quoted), "fakesink"])


class Case(harness.Case):
    def record(self, pipeline=SLOW):
        self.top("-r", "-d", 0.1, "-t", 1.2, "--record", "rec", pipeline)
        return "rec"

    def record_everything(self):
        """A run with a GPU, a copy to it, and a late frame."""
        fds = self.dir / "root/proc/self/fd"
        fds.mkdir(parents=True)
        (fds / "3").symlink_to("/dev/nvidia1")
        gpu = self.env | {"GST_TOP_GPU_ROOT": str(self.dir / "root"),
                          "GST_TOP_NVML": str(harness.BUILD / "tests/programs/libstandin-nvml.so")}
        self.top("-r", "--record", "all", "costsrc live=100 num-buffers=200 ! cost from=150 until=151 wait-us=300000 "
                 f"! fakesink costsrc num-buffers=40 ! {INFER}", env=gpu)
        return "all"

    def rows(self, *arguments, **options):
        raw = self.top("-f", "csv", *arguments, text=False, **options).stdout.decode()
        self.assertEqual(raw.count("\n"), raw.count("\r\n"))
        return list(csv.DictReader(io.StringIO(raw, newline=""), strict=True))

    def browse(self, source):
        self.top("-o", "report.html", source)
        (self.dir / "driver.html").write_text(DRIVER)
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []  # or it refuses to start
        page = self.run_program("chromium", "--headless", *as_root, "--disable-gpu", "--dump-dom",
                                "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
                                "--allow-file-access-from-files", f"--user-data-dir={self.dir / 'profile'}",
                                (self.dir / "driver.html").as_uri(), env=self.env | {"HOME": str(self.dir)}).stdout
        return json.loads(html.unescape(re.search("<body>(.*)</body>", page, re.S)[1]))

    def drawn_texts(self, source):
        drawn = self.run_program("dot", "-Tsvg", input=self.top("-f", "dot", source).stdout)
        self.assertEqual(drawn.stderr, "")
        return [text.text for text in xml.etree.ElementTree.fromstring(drawn.stdout).iterfind(".//{*}text")]


class Formats(Case):
    def test_every_input_gives_every_format_and_valid_json(self):
        (self.dir / "run.log").write_text(traces.shark_log(every_event()))
        bare = ["--", "gst-launch-1.0", "-q", *SLOW.replace("costsrc", "costsrc num-buffers=3").split()]
        files = [self.record()], ["run.log"], [traces.write_trace(self.dir / "trace", every_event())]
        reports = []
        for source in *files, bare, ["-t", 0.3, "-d", 0.1, "-p", os.getpid()]:
            for name in FORMATS:
                self.assertRegex(self.top("-r", "-f", name, *source).stdout, "slow|inference|python", (name, source))
            reports += self.top("-b", "-f", "json", *source).stdout.splitlines()
        for source in *files, ["-t", 1.2, SLOW], ["-t", 0.5, "--functions", "costsrc ! cost cpu-us=5000 ! fakesink"]:
            reports.append(self.top("-r", "-f", "json", *source).stdout)
        reports.append(self.top("-r", "-f", "json", self.record_everything()).stdout)
        self.assertNotRegex("".join(reports), r": ?\d+\.\d{5}")
        (self.dir / "schema.json").write_text(json.dumps(closed(json.loads(SCHEMA.read_text()))))
        for number, report in enumerate(reports):
            (self.dir / f"{number}.json").write_text(report)
        self.run_program("jsonschema", *(f"-i{number}.json" for number in range(len(reports))), "schema.json")
        self.run_program("jsonschema", "schema.json", input=reports[0].replace('"fps"', '"rate"'), status=1)

    def test_text_is_in_reading_order(self):
        self.assertRegex(self.top("-r", self.record()).stdout,
                         r"(?s)\[wait\] slow limits.*MEAN.*MEDIAN.*P99 +MAX +MAX/S.*\n> slow .*"
                         r"Ceiling: [\d.]+ \S+ at sink\n  - Add a queue")

    def test_csv_has_the_figures_of_json(self):
        source = self.record()
        for mode, reports in ("-r", [self.report(source)]), ("-b", self.ticks(source)):
            rows = self.rows(mode, source)
            expected = [(report, element) for report in reports for element in report["elements"]]
            self.assertEqual(len(rows), len(expected))
            for row, (report, element) in zip(rows, expected):
                self.assertEqual((row["path"], float(row["time_s"])), (element["path"], report["time_s"]))
                self.assertEqual(list(row)[-3:], ["memory", "pixels_per_s", "device_load_pct"])
                for column in list(row)[7:-3]:
                    group, _, member = column.rpartition(".")
                    value = (element[group] or {}).get(member) if group else element[member]
                    self.assertEqual(float(row[column]) if row[column] else None, value, column)

    def test_html_in_a_browser(self):
        seen = self.browse(self.record())
        self.assertEqual(seen["parts"], ["verdict wait", "elements", "graph", "proctime", "rate", "fill", "latency", "cpu"])
        self.assertEqual((seen["first"][0], seen["down"][:2], seen["blamed"]), ("slow", ["slow", "quick"], ["slow"]))
        self.assertEqual((seen["up"][-1], seen["named"], seen["fill"][0]), ("slow", sorted(seen["first"]), "queue0"))
        self.assertGreater(seen["columns"][1], seen["columns"][0])
        self.assertGreaterEqual(len(set(seen["colours"])), 3)
        self.assertEqual((seen["plots"], seen["loads"]), ([True] * 5, 0))

    def test_html_has_the_details_of_the_text(self):
        page = self.top("-f", "html", self.record_everything()).stdout
        for words in "SLEEPS/S", "GPU Stand-in", "Late frames":
            self.assertEqual(page.count(words), 1, words)

    def test_long_recording_is_plotted_whole(self):
        self.run_program(harness.BUILD / "bench/recordings", "long.gsttop", 0.6)
        page = self.top("-f", "html", "long.gsttop").stdout
        self.assertRegex(page, r"filter12<small>mean [^<]*peak 3\d.\d ms \(29:5\d to 30:0\d\)")
        piped = self.top("-f", "html", "-", input=(self.dir / "long.gsttop").read_bytes(), text=False).stdout.decode()
        self.assertEqual(page[page.index("Over time"):], piped[piped.index("Over time"):])

    def test_names_stay_text(self):
        source = self.record(named(NAMES))
        self.assertLessEqual(set(NAMES), set(self.report(source)["by"]))
        seen = self.browse(source)
        self.assertLessEqual(set(NAMES), set(seen["first"]))
        self.assertEqual((seen["loads"], seen["scripts"]), (0, 1))
        self.assertLessEqual(set(NAMES), set(self.drawn_texts(source)))
        self.assertLessEqual({NAMES[0], "'=SUM(1,\"2\");'-3", NAMES[2]}, {row["name"] for row in self.rows("-r", source)})

    def test_numbers_ignore_the_locale(self):
        self.run_program("localedef", "-i", "de_DE", "-f", "UTF-8", self.dir / "de_DE.UTF-8")
        german = self.env | {"LOCPATH": str(self.dir), "LC_ALL": "de_DE.UTF-8"}
        self.assertEqual(self.run_program("locale", "decimal_point", env=german).stdout, ",\n")
        source = self.record()
        for name in FORMATS:
            arguments = "-r", "-f", name, source
            self.assertEqual(self.top(*arguments, env=german).stdout, self.top(*arguments).stdout)
        for name in "text", "dot":
            self.assertNotRegex(self.top("-r", "-t", 0.5, "-f", name, SLOW, env=german).stdout, r"\d,\d")

    def test_wrong_usage(self):
        self.assertIn("use --report", self.top("-b", "-f", "html", SLOW, status=2).stderr)
        file = next((self.dir / self.record()).iterdir())
        self.assertIn("is the input", self.top("-r", "-o", file, file, status=2).stderr)


class Secrets(Case):
    # Nothing here opens a connection: the addresses are only a name, a tag and a field of caps.
    PIPELINE = ('costsrc ! capssetter caps="video/x-raw,uri=\\"rtsp://me:hunter2@cam.invalid\\",token=hunter2" '
                '! taginject tags="comment=\\"password=hunter2\\"" ! cost wait-us=20000 '
                '! cost wait-us=30000 ! queue name="rtsp://me:hunter2@cam.invalid/1" ! fakesink')

    def test_nothing_saved_has_them(self):
        for name in *FORMATS, "perfetto":
            saved = self.top("-r", "-v", "-t", 1.2, "-f", name, "--record", "rec", self.PIPELINE)
            self.assertNotIn("hunt", saved.stdout + saved.stderr, name)
            self.assertIn("rtsp://me:***@cam.invalid/1", saved.stdout, name)
            self.assertEqual("password=***" in saved.stdout, name in ("text", "json", "html"), saved.stdout)
        traced = self.env | {"GST_TRACERS": "top(dir=rec)",
                             "GST_REGISTRY": str(harness.BUILD / "tests/registry-with-both.bin"),
                             "GST_PLUGIN_PATH": f"{harness.BUILD}/src/tracer:{harness.BUILD}/tests/elements"}
        self.run_program("gst-launch-1.0", *self.PIPELINE.replace("costsrc", "costsrc num-buffers=30").split(), env=traced)
        recordings = [file.read_bytes() for file in (self.dir / "rec").iterdir()]
        self.assertEqual(len(recordings), len(FORMATS) + 2)
        for recording in recordings:
            self.assertNotIn(b"hunt", recording)
            self.assertIn(b"token=(string)***", recording)


class Files(Case):
    def limited(self, size, *arguments):
        return self.top(*arguments, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))

    def test_failed_write_keeps_the_good_file(self):
        source = self.record()
        good = self.dir / "out" / "good"
        good.parent.mkdir()
        good.write_text("good")
        for arguments in *(("-r", "-f", name) for name in FORMATS), ("-b",):
            self.assertIn("cannot write", self.limited(100, *arguments, "-o", good, source).stderr)
            self.assertEqual((good.read_text(), os.listdir(good.parent)), ("good", ["good"]))
        self.top("-b", "-o", good, "costsrc ! no-such-element", status=1)
        self.assertIn("good.partial", self.limited(20000, "-b", "-f", "json", "-o", good, source).stderr)
        self.assertEqual(good.read_text(), "good")
        self.assertTrue([json.loads(line) for line in good.with_suffix(".partial").read_text().splitlines()])
        self.assertIn("No space left", self.top("-r", "-o", "/dev/full", source, status=1).stderr)

    def test_good_write_keeps_links_and_permissions(self):
        source = self.record()
        (self.dir / "out").mkdir()
        real, link = self.dir / "out/real", self.dir / "link.csv"
        link.symlink_to(real)
        for mode in "-r", "-b":
            real.write_text("old")
            real.chmod(0o600)
            self.top(mode, "-o", link, source)
            self.assertTrue(real.read_text().startswith("time_s,") and link.is_symlink())
            self.assertEqual((real.stat().st_mode & 0o777, os.listdir(real.parent)), (0o600, ["real"]))


class Terminal(Case):
    def test_key_saves_what_is_shown(self):
        terminal = self.terminal()
        terminal.start("-d", 0.25, SLOW)
        terminal.wait_for("slow limits the pipeline")
        terminal.press("Z", "I", "S")
        name = re.search(r"Saved (\S+)", terminal.wait_for("Saved gst-top-"))[1]
        terminal.press("w", "S")
        screen = terminal.wait_until(lambda text: "Saved" in text and name not in text, "another name")
        other = re.search(r"Saved (\S+)", screen)[1]
        self.assertRegex((self.dir / name).read_text(),
                         r"(?s)<h1>[^<]*last .*slow limits.*busy aria-sort=ascending.*class=mean")
        self.assertRegex((self.dir / other).read_text(), "<h1>[^<]*whole run")
        terminal.press("q")
        terminal.wait_for("status 0")

    def test_long_work_has_a_bar(self):
        file = next((self.dir / self.record()).iterdir())
        os.truncate(file, file.stat().st_size // 2)
        os.truncate(file, 2**36)  # a hole, which takes no room and minutes to read
        terminal = self.terminal()
        terminal.start("-r", "-n", 1000, "-o", "out.txt", file)
        self.assertRegex(terminal.wait_for("%"), r"Reading +\[[# ]+\] +\d+%")
        terminal.press("C-c")
        self.assertNotIn("Reading", terminal.wait_for("status 0"))


if __name__ == "__main__":
    harness.main()
