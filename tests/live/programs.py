"""What the tests of `-- COMMAND` and `-p` share: programs to watch."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

from harness import BUILD, GST_TOP, Case

APPLICATION = str(BUILD / "tests/programs/application")
PLUGIN_DIR = str(BUILD / "src/tracer")
NOBODY = 65534


def live(name="work", buffers=-1):
    """50 buffers a second, which take 2 ms each in the named element."""
    return (f"videotestsrc is-live=true num-buffers={buffers} ! video/x-raw,width=16,height=16,framerate=50/1 ! "
            f"identity name={name} sleep-time=2000 ! fakesink")


def counted(name, buffers):
    return f"fakesrc num-buffers={buffers} ! identity name={name} ! fakesink"


def as_user(uid):
    return ["setpriv", f"--reuid={uid}", f"--regid={uid}", "--clear-groups"]


class ProgramCase(Case):
    def setUp(self):
        super().setUp()
        # With the tracer on its path, so that no test changes the registry that the others share.
        self.env.update(GST_REGISTRY=str(BUILD / "tests/programs/registry.bin"), GST_PLUGIN_PATH=PLUGIN_DIR)

    def spawn(self, *command, **variables):
        """Runs it in the background, until the test ends."""
        process = subprocess.Popen([str(word) for word in command], env={**self.env, **variables}, cwd=self.dir, text=True,
                                   stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                   start_new_session=True)
        self.addCleanup(self.end, process)
        return process

    def end(self, process):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()

    def play(self, *pipelines, habit="plain", before=(), program=APPLICATION, **variables):
        """Starts the application, with the tracer unless told otherwise, and returns once it plays."""
        process = self.spawn(*before, program, habit, *(pipelines or [live()]), **{"GST_TRACERS": "top", **variables})
        self.assertEqual(process.stdout.readline(), "ready\n")
        return process

    def need(self, *command):
        if not shutil.which(command[0]) or subprocess.run([*command, "true"], capture_output=True).returncode:
            self.skipTest(f"this user may not run {' '.join(command)}")

    def libraries(self, *programs):
        return set(re.findall(r"=> (/\S+)", self.run_program("ldd", *programs).stdout))

    def copy_for_everyone(self):
        """The build tree may be closed to other users. Returns the copies of gst-top and the application."""
        (self.dir / "src/tracer").mkdir(parents=True)
        for file in "gst-top", "src/tracer/libgsttop.so":
            shutil.copy(BUILD / file, self.dir / file)
        shutil.copy(APPLICATION, self.dir)
        (self.dir / "core").mkdir()
        core = self.run_program("gst-inspect-1.0", "coreelements").stdout.split("Filename")[1].split()[0]
        plugins = core, Path(core).with_name("libgstvideotestsrc.so")
        for plugin in plugins:
            shutil.copy(plugin, self.dir / "core")
        (self.dir / "lib").mkdir()
        for library in self.libraries(GST_TOP, *plugins):
            if not library.startswith(("/lib", "/usr/lib")):  # of a GStreamer that is not the system's
                shutil.copy(library, self.dir / "lib")
        self.run_program("chmod", "-R", "a+rX", self.dir)
        self.env.update(GST_PLUGIN_PATH=str(self.dir / "src/tracer"), GST_PLUGIN_SYSTEM_PATH=str(self.dir / "core"),
                        GST_REGISTRY="/nonexistent/registry.bin", LD_LIBRARY_PATH=str(self.dir / "lib"))
        return self.dir / "gst-top", self.dir / "application"

    def without_hooks(self):
        """Settings for a copy of GStreamer that, like one built without hooks, lacks their names and loads no tracer."""
        core = next(library for library in self.libraries(APPLICATION) if "/libgstreamer-1.0" in library)
        code = Path(core).read_bytes().replace(b"pad-push-pre", b"xxx-xxxx-xxx").replace(b"GST_TRACERS", b"XXX_XXXXXXX")
        (self.dir / Path(core).name).write_bytes(code)
        return {"LD_LIBRARY_PATH": f"{self.dir}:{Path(core).parent}", "GST_REGISTRY_UPDATE": "no"}

    def with_deaf_hooks(self):
        return {"LD_PRELOAD": str(BUILD / "tests/programs/libdeaf.so"), "ASAN_OPTIONS": "verify_asan_link_order=0"}
