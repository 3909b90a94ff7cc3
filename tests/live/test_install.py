"""What "meson install" gives, staged and then moved, and that the manual page agrees with the program."""

import json
import re
import shlex
from pathlib import Path

import harness
from harness import BUILD

SOURCE = Path(__file__).resolve().parents[2]
PIPELINE = "fakesrc num-buffers=30 ! identity name=slow sleep-time=20000 ! fakesink"


class Moved(harness.Case):
    def setUp(self):
        super().setUp()
        settings = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
        self.folders = {setting["name"]: setting["value"] for setting in settings}
        self.run_program("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", self.dir / "stage")
        self.prefix = (self.dir / "stage" / self.folders["prefix"].lstrip("/")).rename(self.dir / "moved here")
        self.program = self.under("bindir", "gst-top")

    def under(self, folder, name):
        return self.prefix / self.folders[folder] / name

    def pkg_config(self, question):
        env = {**self.env, "PKG_CONFIG_PATH": str(self.under("libdir", "pkgconfig"))}
        return shlex.split(self.run_program("pkg-config", question, "gst-top", env=env).stdout)

    def test_runs_a_pipeline_and_a_command(self):
        link = self.dir / "link"
        link.symlink_to(self.program)
        for arguments in [PIPELINE], ["--", "gst-launch-1.0", *PIPELINE.split()]:
            report = json.loads(self.run_program(link, "-r", "-f", "json", *arguments).stdout)
            self.assertEqual(harness.index(report)["by"]["slow"]["buffers_out"], 30)

    def test_a_command_gets_no_plugin_but_the_tracer(self):
        self.under("libdir", "gstreamer-1.0/libgstother.so").touch()
        del self.env["GST_PLUGIN_PATH"]
        self.run_program(self.program, "-r", "--", "sh", "-c", 'ls -L "$GST_PLUGIN_PATH"/* >plugins')
        self.assertEqual((self.dir / "plugins").read_text(), f"{self.under('libdir', 'gst-top/libgsttop.so')}\n")

    def test_a_colon_in_the_prefix_is_named(self):
        program = self.prefix.rename(self.dir / "a:b") / self.program.relative_to(self.prefix)
        self.assertIn("a colon", self.run_program(program, "-r", "--", "true", status=1).stderr)

    def test_finds_every_theme(self):
        offered = self.run_program(self.program, "--complete", "--theme", "").stdout.split()[2:]
        self.assertCountEqual(offered, [theme.stem for theme in SOURCE.glob("themes/*.theme")])

    def test_pkg_config_finds_the_header_and_the_tracer(self):
        [flag], [tracer_dir] = self.pkg_config("--cflags"), self.pkg_config("--variable=tracerdir")
        self.assertTrue(Path(flag.removeprefix("-I"), "gst-top/span.h").samefile(self.under("includedir", "gst-top/span.h")))
        self.assertTrue((Path(tracer_dir) / "libgsttop.so").samefile(self.under("libdir", "gstreamer-1.0/libgsttop.so")))
        self.assertEqual(["gst-top", *self.pkg_config("--modversion")], self.top("-V").stdout.split())

    def test_manual_and_completion_are_where_they_are_looked_for(self):
        found = self.run_program("man", "-w", "gst-top", env={"PATH": f"{self.program.parent}:/usr/bin"}).stdout
        self.assertEqual(found, f"{self.under('mandir', 'man1/gst-top.1')}\n")
        for name in "bash-completion/completions/gst-top", "zsh/site-functions/_gst-top", "doc/gst-top/docs/cli.md":
            self.assertTrue(self.under("datadir", name).is_file(), name)


class ManualPage(harness.Case):
    """It is made from docs/cli.md, so this checks both."""

    def setUp(self):
        super().setUp()
        shown = self.run_program("man", "--warnings", "-l", BUILD / "data/gst-top.1", env={**self.env, "MANWIDTH": "80"})
        self.assertEqual(shown.stderr, "")
        self.page = shown.stdout
        self.options = re.search(r"^OPTIONS\n(.*?)^\S", self.page, re.MULTILINE | re.DOTALL)[1]

    def test_has_the_options_of_help(self):
        in_help = re.findall(r"^  ((?:-\w, )?--[\w-]+)(?:=(\S+))?", self.top("--help").stdout, re.MULTILINE)
        in_page = re.findall(r"^ {7}((?:-\w, )?--[\w-]+)(?: (\S+)$)?", self.options, re.MULTILINE)
        self.assertGreater(len(in_help), 15)
        self.assertCountEqual(in_page, in_help)

    def test_names_every_format(self):
        words = re.findall(r"\w+", re.search(r"--format FORMAT(.*?)\n\n", self.options, re.DOTALL)[1])
        formats = self.top("--complete", "-f", "").stdout.split()[2:]
        self.assertIn("json", formats)
        self.assertEqual([name for name in formats if name not in words], [])

    def test_fits_the_screen_and_has_no_markdown_left(self):
        self.assertLessEqual(max(map(len, self.page.splitlines())), 80)
        self.assertNotRegex(self.page, r"`|\*\*|\]\(|\|--|##")


if __name__ == "__main__":
    harness.main()
