"""gst-top -p PID, and plain gst-top."""

import json
import os
import signal
import socket
import time
from pathlib import Path

from harness import GST_TOP, index, main
from programs import APPLICATION, NOBODY, ProgramCase, as_user, live

CONTAINER = ["unshare", "--pid", "--fork", "--mount", "--mount-proc", "--net", "--ipc"]
PRIVATE_TMP = ["sh", "-c", 'mount -t tmpfs none /dev/shm && exec "$@"', "sh"]


def children(pid):
    return [int(stat.parent.name) for stat in Path("/proc").glob("[0-9]*/stat") if parent_in(stat) == pid]


def parent_in(stat):
    try:
        return int(stat.read_bytes().rpartition(b")")[2].split()[1])
    except (OSError, IndexError):
        return None


def holdings(pid):
    return len(os.listdir(f"/proc/{pid}/fd")), len(os.listdir(f"/proc/{pid}/task"))


class AttachCase(ProgramCase):
    def call(self, pid, request=None):
        line = socket.socket(socket.AF_UNIX)
        self.addCleanup(line.close)
        line.settimeout(30)
        line.connect(f"\0gst-top-tracer/{pid}")
        line.sendall(f"gst-top/1 10000000 {time.monotonic_ns()}\n".encode() if request is None else request)
        return line

    def assert_flowing(self, report):
        self.assert_between(report["by"]["work"]["fps"], 35, 65)

    def assert_watchable(self, pid):
        report = self.report("-p", pid, "-n", 1, "-d", 0.7)
        self.assert_flowing(report)
        self.assertEqual(report["process"]["pid"], pid)


class Traced(AttachCase):
    def test_late_viewers_each_get_their_own_ticks_and_nothing_of_before(self):
        pid = self.play(GST_TRACERS="top(interval=60,dir=recording)").pid
        time.sleep(1.5)
        quick = self.spawn(GST_TOP, "-p", pid, "-b", "-f", "json", "-d", 0.2, "-n", 5)
        first, = self.ticks("-p", pid, "-n", 1)
        self.assert_flowing(first)
        self.assert_between(first["duration_s"], 0.5, first["time_s"])
        self.assertLessEqual(first["by"]["work"]["buffers_in"], 50 * first["time_s"] + 10)
        self.assertEqual(first["verdict"]["kind"], "paced")
        times = [json.loads(line)["time_s"] for line in quick.communicate()[0].splitlines()]
        self.assertEqual(len(times), 5)
        self.assert_between(times[-1], 1, 3)

    def test_a_program_that_has_only_just_started_is_waited_for_and_followed_to_its_end(self):
        program = self.spawn("sh", "-c", f'sleep 0.5; exec {APPLICATION} plain "$0"', live(buffers=40), GST_TRACERS="top")
        report = self.report("-p", program.pid)
        self.assert_flowing(report)
        self.assertEqual(len(report["elements"]), 4)

    def test_viewers_that_leave_hang_die_or_babble_do_no_harm(self):
        program = self.play(*[live(name) for name in ("work", "b", "c")])
        self.assert_watchable(program.pid)
        list_threads = ["sh", "-c", f"cat /proc/{program.pid}/task/*/comm; :"]
        self.eventually(lambda: "gst-top-write" not in self.run_program(*list_threads).stdout, "the viewer go")
        before = holdings(program.pid)
        killed = self.spawn(GST_TOP, "-b", "-d", 0.01, "-p", program.pid)
        killed.stdout.readline()
        killed.kill()
        hung, mute = self.call(program.pid), self.call(program.pid, b"")
        self.assertEqual(self.call(program.pid, b"\xff" * 5000).recv(1), b"v")
        self.call(program.pid).close()
        for _ in range(3):  # long enough for the hung one's socket to fill
            self.assert_watchable(program.pid)
        hung.close()
        mute.close()
        self.eventually(lambda: holdings(program.pid) == before, "its descriptors and threads freed")
        program.kill()
        self.assertEqual(program.communicate()[1], "")

    def test_a_viewer_that_was_stopped_has_exact_counts_when_it_wakes(self):
        program = self.play(live())
        viewer = self.spawn(GST_TOP, "-b", "-f", "json", "-d", 0.01, "-w", 60, "-t", 4, "-p", program.pid)
        self.eventually(lambda: '"work"' in viewer.stdout.readline(), "its first figures")
        viewer.send_signal(signal.SIGSTOP)
        time.sleep(2.5)  # long enough for its socket to fill
        viewer.send_signal(signal.SIGCONT)
        last = index(json.loads(viewer.stdout.read().splitlines()[-1]))
        self.assertEqual(last["lost_records"], 0)
        self.assert_between(last["duration_s"], 2.5, last["time_s"])
        self.assert_between(last["by"]["work"]["buffers_in"] / last["duration_s"], 45, 55)

    def test_one_viewer_too_many_is_told_so(self):
        pid = self.play().pid
        for _ in range(16):
            self.assertEqual(self.call(pid).recv(1), b"y")
        self.assertIn("already has 16 viewers", self.top("-r", "-p", pid, status=1).stderr)

    def test_a_program_that_forks_or_reuses_descriptors_is_unharmed(self):
        for habit in "forks", "tidy":
            with self.subTest(habit):
                program = self.play(live(buffers=50), habit=habit, GST_TRACERS="top(dir=recording)")
                self.eventually(lambda: "work" in self.report("-p", program.pid, "-d", 0.01, "-t", 0.2)["by"],
                                "its pipeline")
                self.report("-p", program.pid, "-d", 0.01)
                self.assertEqual(program.wait(), 0, program.stderr.read())

    def test_with_no_viewer_nothing_is_written_or_left(self):
        folders = dict.fromkeys(("TMPDIR", "XDG_RUNTIME_DIR", "HOME"), str(self.dir))
        program = self.play(GST_TRACERS="top(interval=0.01)", **folders)
        time.sleep(0.3)
        links = [os.readlink(link) for link in Path(f"/proc/{program.pid}/fd").iterdir() if link.is_socket()]
        door, = [link.removesuffix(" (deleted)") for link in links if link.startswith("/")]
        self.assertFalse(Path(door).parent.exists())
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_a_stopped_process_is_reported_and_does_not_hold_the_viewer(self):
        program = self.play()
        program.send_signal(signal.SIGSTOP)
        self.assertIn("it is stopped", self.top("-b", "-n", 1, "-d", 0.1, "-p", program.pid).stderr)

    def test_no_pipeline_yet(self):
        pid = self.play(habit="idle").pid
        self.assertIn("Waiting for a pipeline", self.ticks("-p", pid, "-n", 1, "-d", 0.2)[0]["verdict"]["text"])
        self.assertIn("no pipeline ran", self.report("-p", pid, "-t", 0.5)["verdict"]["text"].lower())


class Elsewhere(AttachCase):
    def test_in_a_container(self):
        prefix = CONTAINER if os.geteuid() == 0 else [*CONTAINER, "--map-root-user"]
        self.need(*prefix, *PRIVATE_TMP)
        twins = [self.play(before=prefix + PRIVATE_TMP) for _ in range(2)]  # each is its container's process 1
        for twin in twins:
            self.assert_watchable(*children(twin.pid))

    def test_with_a_clock_of_its_own(self):
        prefix = ["unshare", "--time", "--fork", "--monotonic", "100000"]
        self.need(*prefix)
        report = self.report("-p", *children(self.play(before=prefix).pid), "-n", 1, "-d", 0.7)
        self.assert_flowing(report)
        self.assert_between(report["time_s"], 0.7, 10)

    def test_root_reaches_a_users_own_container(self):
        prefix = [*as_user(NOBODY - 1), *CONTAINER, "--map-root-user"]
        self.need(*prefix)
        _, program = self.copy_for_everyone()
        self.assert_watchable(*children(self.play(before=prefix, program=program).pid))

    def test_only_its_user_and_root_may_watch(self):
        owner, other = as_user(NOBODY - 1), as_user(NOBODY - 2)
        self.need(*owner)
        gst_top, program = self.copy_for_everyone()
        pid = self.play(before=owner, program=program).pid
        self.assert_watchable(pid)
        own = self.run_program(*owner, gst_top, "-r", "-f", "json", "-n", 1, "-p", pid)
        self.assert_flowing(index(json.loads(own.stdout)))
        self.assertIn("another user", self.run_program(*other, gst_top, "-r", "-p", pid, status=1).stderr)
        self.assertNotIn(f" {pid} ", " " + self.run_program(*other, gst_top).stdout)
        os.seteuid(NOBODY - 2)
        try:
            line = self.call(pid, b"")
        finally:
            os.seteuid(0)
        self.assertEqual([line.recv(100), line.recv(100)], [b"u", b""])

    def test_whoever_else_has_taken_the_name_is_not_believed(self):
        pid = self.play(GST_TRACERS="top(listen=false)").pid
        with socket.socket(socket.AF_UNIX) as impostor:
            impostor.bind(f"\0gst-top-tracer/{pid}")
            impostor.listen()
            self.assertIn("listen=false", self.report("-p", pid, "-n", 1, "-d", 0.2)["verdict"]["text"])
            with impostor.accept()[0] as line:
                self.assertEqual(line.recv(100), b"")


class Untraced(AttachCase):
    def test_cpu_per_thread_and_how_to_get_the_rest(self):
        self.env["GST_PLUGIN_PATH"] += f":{Path(APPLICATION).parents[1] / 'elements'}"
        pid = self.play("costsrc name=busy live=20 cpu-us=5000 ! queue name=idle ! fakesink", GST_TRACERS="").pid
        report = self.report("-p", pid, "-n", 1)
        busy = report["elements"][0]
        self.assertEqual(busy["name"], "busy:src")
        self.assert_between(busy["cpu_pct"], 5, 20)
        self.assert_between(report["by"]["idle:src"]["cpu_pct"], 0, 4)
        self.assertEqual([busy["busy_pct"], busy["fps"], busy["buffers_in"], busy["time_pct"]["wait"]], [None] * 4)
        thread, = [thread for thread in report["threads"] if thread["name"] == "busy:src"]
        self.assertEqual((thread["cpu_pct"], thread["busy_pct"]), (busy["cpu_pct"], None))
        self.assertTrue(Path(f"/proc/{pid}/task/{thread['tid']}").exists())
        self.assertEqual(report["verdict"]["kind"], "unknown")
        self.assertIn("GST_TRACERS=top", report["verdict"]["text"])

    def test_hooks_compiled_out(self):
        for settings in self.without_hooks(), self.with_deaf_hooks():
            report = self.report("-p", self.play(**settings).pid, "-n", 2, "-d", 0.3)
            self.assertIn("without tracer hooks", report["verdict"]["text"])
            self.assertIn("videotestsrc0:s", report["by"])

    def test_a_wrapper_points_to_its_child(self):
        wrapper = self.play(before=["sh", "-c", 'GST_TRACERS=top "$@"; :', "sh"], GST_TRACERS="")
        report = self.report("-p", wrapper.pid, "-n", 2, "-d", 0.3)
        self.assertIn(f"gst-top -p {children(wrapper.pid)[0]}", report["verdict"]["text"])

    def test_bad_ids(self):
        self.assertIn("no process 2147483647", self.top("-p", 2147483647, status=1).stderr)
        for bad in "0", "-3", "12x", "99999999999":
            self.assertIn("takes a process id", self.top("-p", bad, status=2).stderr)
        self.assertIn("only one", self.top("-p", os.getpid(), "fakesrc", status=2).stderr)


class Listing(AttachCase):
    def test_the_plain_list_has_the_traced_as_text(self):
        traced, untraced = self.play(live() + ' name="\033[31m"'), self.play(GST_TRACERS="")
        # It is known by its thread's name, which that thread takes only once it has had a core.
        rows = self.eventually(lambda: {line.split()[0]: line for line in self.top().stdout.splitlines()},
                               "the traced process", lambda rows: str(traced.pid) in rows)
        self.assertIn("identity name=work", rows[str(traced.pid)])
        self.assertNotIn("\033", rows[str(traced.pid)])
        self.assertNotIn(str(untraced.pid), rows)

    def test_picking_one_opens_its_dashboard(self):
        """In a process namespace of its own, so that the list holds only what this test started."""
        prefix = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc"]
        prefix += ["--map-root-user"] if os.geteuid() else []
        self.need(*prefix)
        (self.dir / "script").write_text(
            f"{GST_TOP}\n"
            + "".join(f"GST_TRACERS=top {APPLICATION} plain '{live(name)}' >/dev/null &\n" for name in ("first", "second"))
            + f"{GST_TOP} -d 0.2")
        terminal = self.terminal(columns=120)
        terminal.type(f"{' '.join(prefix)} sh {self.dir}/script; echo status $?")
        terminal.wait_for("No running process has the tracer")
        terminal.press("Enter", "q")
        terminal.wait_for("with the tracer: 2")
        terminal.press("G", "Enter")
        self.assertIn("second", terminal.wait_for("Paced"))
        terminal.press("q")
        terminal.wait_for("status 0")
        terminal.assert_given_back()


if __name__ == "__main__":
    main()
