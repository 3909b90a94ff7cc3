"""A lost terminal, a closed pipe and a full disk, for each output: the end is orderly, and the recording whole."""

import json
import os
import pty
import resource
import select
import signal
import subprocess
import time
from pathlib import Path

from harness import GST_TOP, PATIENCE_S, Case, index, main

SLOW = "costsrc ! queue ! cost name=slow wait-us=20000 ! fakesink"
# Its file is finished only if the end of the stream passes an element that takes a while to drain.
MUXED = "audiotestsrc is-live=true ! cost name=slow drain-us=300000 ! wavenc ! filesink location=out.wav"
RECORDING = Path(__file__).resolve().parents[1] / "recordings/two-branches.gsttop"
LAST = 8


def limit_files(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def has_ended(pid):
    """Not by ps, which hangs where AddressSanitizer is preloaded."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except (FileNotFoundError, ProcessLookupError):
        return True


class Endings(Case):
    def spawn(self, *command, **options):
        process = subprocess.Popen([str(word) for word in command], cwd=self.dir, env=self.env, **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def on_terminal(self, *arguments, before=(), **options):
        """Returns gst-top, and the other end of its terminal."""
        master, slave = pty.openpty()
        self.env.update(TERM="xterm", COLUMNS="120", LINES="30")
        process = self.spawn("setsid", "--ctty", *before, GST_TOP, *arguments, stdin=slave, stdout=slave, stderr=slave,
                             **options)
        os.close(slave)
        terminal = open(master, "r+b", buffering=0)
        self.addCleanup(terminal.close)
        return process, terminal

    def read_until(self, terminal, text):
        seen, deadline = b"", time.monotonic() + PATIENCE_S
        while text.encode() not in seen:
            self.assertTrue(select.select([terminal], [], [], PATIENCE_S)[0] and time.monotonic() < deadline, seen[-999:])
            seen += terminal.read(4096)

    def recording(self):
        return max((self.dir / "rec").iterdir())

    def assert_recording_is_whole(self):
        data = self.recording().read_bytes()
        flags = [byte for byte in data[data.rindex(b"\x89GTOP") + 15:][:32] if byte < 128][2]
        self.assertTrue(flags & LAST, "the run has no last tick")
        report = self.report(self.recording())
        self.assertEqual(report["lost_records"], 0)
        self.assertGreater(report["by"]["slow"]["buffers_in"], 0)
        return report


class LostTerminal(Endings):
    def hang_up(self, *arguments):
        process, terminal = self.on_terminal("-d", 0.2, "--record", "rec", *arguments)
        self.read_until(terminal, "slow")
        self.eventually(lambda: self.recording().read_bytes().count(b"\x89GTOP") > 3, "four ticks")
        terminal.close()
        self.assertEqual(process.wait(PATIENCE_S), 0)
        return self.assert_recording_is_whole()

    def test_dashboard_and_batch(self):
        self.hang_up(SLOW)
        self.hang_up("-b", SLOW)

    def test_a_report_is_still_saved(self):
        replayed = self.hang_up("-o", "out.json", SLOW)
        self.assertEqual(json.loads((self.dir / "out.json").read_text())["elements"], replayed["elements"])

    def test_the_stream_is_still_ended(self):
        self.hang_up("-e", MUXED)
        data = (self.dir / "out.wav").read_bytes()
        self.assertEqual(int.from_bytes(data[4:8], "little"), len(data) - 8)

    def test_a_command(self):
        self.hang_up("--", "gst-launch-1.0", "-q", *SLOW.split())

    def test_tmux_is_killed(self):
        terminal = self.terminal()
        terminal.start("--record", "rec", "-o", "out.json", SLOW)
        terminal.wait_for("slow limits")
        pid = self.recording().name.split("-")[1]
        terminal.tmux("kill-server")
        self.eventually(lambda: has_ended(pid), "its end")
        self.assertEqual(json.loads((self.dir / "out.json").read_text())["elements"],
                         self.assert_recording_is_whole()["elements"])

    def test_nohup_goes_on(self):
        process, terminal = self.on_terminal("-d", 0.1, "-n", 20, "-f", "json", "-o", "out", "--record", "rec", SLOW,
                                             before=["nohup"])
        self.eventually((self.dir / "out").exists, "the first tick")
        terminal.close()
        self.assertEqual(process.wait(PATIENCE_S), 0)
        self.assertEqual(len((self.dir / "out").read_text().splitlines()), 20)


class StandardStreams(Endings):
    # Every way to print to standard output.
    COMMANDS = (["-b", RECORDING], ["-r", RECORDING], ["-f", "html", RECORDING], ["--diff", RECORDING, RECORDING],
                ["--version"], ["--help"])

    def write_to(self, file, *arguments):
        process = self.spawn(GST_TOP, *arguments, stdin=subprocess.DEVNULL, stdout=file, stderr=subprocess.PIPE, text=True)
        complaint = process.communicate(timeout=PATIENCE_S)[1]
        return process.returncode, complaint

    def closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        return writer

    def test_a_closed_pipe_is_no_error(self):
        for arguments in *self.COMMANDS, ["-d", 0.3, "--record", "rec", SLOW]:
            self.assertEqual(self.write_to(self.closed_pipe(), *arguments), (0, ""), arguments)
        self.assert_recording_is_whole()

    def test_a_full_disk_is_one(self):
        with open("/dev/full", "w") as full:
            for arguments in *self.COMMANDS, ["-d", 0.3, "--record", "rec", SLOW], ["-r", "-o", "/dev/full", RECORDING]:
                status, complaint = self.write_to(full, *arguments)
                self.assertEqual(status, 1, arguments)
                self.assertRegex(complaint, "^gst-top: cannot write .*: No space left on device\n$")
        self.assert_recording_is_whole()

    def test_messages_that_cannot_be_printed_change_nothing(self):
        chatty = SLOW.replace("costsrc", "costsrc num-buffers=20 ! cost chatter=1")
        with open("/dev/full", "w") as full:
            for errors in full, self.closed_pipe():
                process = self.spawn(GST_TOP, "-r", "-v", "-f", "json", chatty, stdout=subprocess.PIPE, stderr=errors)
                report = index(json.loads(process.communicate(timeout=PATIENCE_S)[0]))
                self.assertEqual((process.returncode, report["by"]["slow"]["buffers_out"]), (0, 20))

    def test_streams_that_were_never_open_do_not_lead_into_the_recording(self):
        chatty = SLOW.replace("costsrc", "costsrc num-buffers=20 ! cost chatter=1")
        self.run_program("sh", "-c", '"$@" <&- >&- 2>&-', "sh", GST_TOP, "-r", "-o", "out", "--record", "rec", chatty)
        self.assertEqual(self.assert_recording_is_whole()["by"]["slow"]["buffers_out"], 20)
        self.assertNotIn(b"chatter on", self.recording().read_bytes())


class FullDisk(Endings):
    def test_a_recording_keeps_its_whole_ticks(self):
        self.top("-r", "--record", "rec", RECORDING)
        whole, size = self.ticks(self.recording()), self.recording().stat().st_size
        done = self.top("-r", "--record", "rec", RECORDING, status=1, preexec_fn=limit_files(size // 2))
        self.assertIn("the recording is not whole", done.stderr)
        kept = self.ticks(self.recording())
        self.assert_between(len(kept), 1, len(whole) - 1)
        self.assertEqual(kept, whole[:len(kept)])

    def test_a_recording_with_no_whole_tick_does_not_hide_the_one_before(self):
        self.top("-r", "--record", "rec", RECORDING)
        self.top("-r", "--record", "rec", RECORDING, status=1, preexec_fn=limit_files(100))
        self.assertEqual(self.report("rec"), self.report(RECORDING))

    def test_the_dashboard_says_so_and_keeps_the_old_settings(self):
        settings = self.dir / "config/gst-top/settings.ini"
        settings.parent.mkdir(parents=True)
        settings.write_text("[Dashboard]\nsort=cpu\n")
        process, terminal = self.on_terminal(RECORDING, preexec_fn=limit_files(50))
        self.read_until(terminal, "whole run")
        terminal.write(b"tS")
        self.read_until(terminal, "cannot write")
        terminal.write(b"q")
        self.read_until(terminal, "File too large")
        self.assertEqual(process.wait(PATIENCE_S), 0)
        self.assertEqual([file for file in self.dir.rglob("*") if file.is_file()], [settings])
        self.assertEqual(settings.read_text(), "[Dashboard]\nsort=cpu\n")

    def test_a_recording_that_stops_is_reported_at_once(self):
        self.top("-r", "fakesrc num-buffers=1 ! fakesink")  # the registry is a file too
        process, terminal = self.on_terminal("-d", 0.1, "--record", "rec", SLOW, preexec_fn=limit_files(2000))
        self.read_until(terminal, "stopped")
        process.send_signal(signal.SIGTERM)
        self.read_until(terminal, "the recording is not whole")
        self.assertEqual(process.wait(PATIENCE_S), 1)


if __name__ == "__main__":
    main()
