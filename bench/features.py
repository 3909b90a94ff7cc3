"""Each way of using gst-top on a file, as a function that returns its cost."""

import http.client
import re
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from common import GST_TOP, Cost, environment, finish, measure
from terminal import Program

Feature = Callable[[Path], Cost]


def options(*words: str) -> Feature:
    return lambda path: measure([GST_TOP, *words, str(path)], environment())


def piped(*words: str) -> Feature:
    def run(path: Path) -> Cost:
        with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
            assert cat.stdout
            return measure([GST_TOP, *words, "-"], environment(), cat.stdout.fileno())

    return run


def diff(*words: str) -> Feature:
    return lambda path: options("--diff", *words, str(path))(path)


def dashboard(path: Path) -> Cost:
    """Until it has read and drawn all there is."""
    with Program([GST_TOP, str(path)]) as top:
        top.wait_for(b"gst-top")
        ended = top.wait_for_rest()
        return Cost(top.cpu_s(), ended - top.started, int(1024 * top.rss_mib()))


def served_port(line: bytes) -> int:
    return int(re.findall(rb":(\d+)/metrics", line)[0])


def scrape(port: int) -> bytes:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("GET", "/metrics")
    return connection.getresponse().read()


def metrics(path: Path) -> Cost:
    """All of the input, and then one scrape."""
    started = time.monotonic()
    top = subprocess.Popen([GST_TOP, "-r", "--listen", "0", path], env=environment(), stdin=subprocess.DEVNULL,
                           stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert top.stderr
    port = served_port(top.stderr.readline())
    top.stderr.readline()  # says that the input has ended
    scrape(port)
    top.send_signal(signal.SIGINT)
    return finish(top, started)


FEATURES: dict[str, Feature] = {
    "dashboard": dashboard,
    "`-b`": options("-b"),
    **{f"`-b -f {name}`": options("-b", "-f", name) for name in ("json", "csv")},
    "`-r`": options("-r"),
    **{f"`-r -f {name}`": options("-r", "-f", name) for name in ("json", "csv", "dot", "html", "perfetto")},
    "`-r` from a pipe": piped("-r"),
    "`-r -f html` from a pipe": piped("-r", "-f", "html"),
    "`--diff`": diff(),
    "`--diff -f json`": diff("-f", "json"),
    "`-r --fail-if 'fps<1'`": options("-r", "--fail-if=fps<1"),
    "`-r --fail-if stall`": options("-r", "--fail-if=stall"),
    "`--listen`, and a scrape": metrics,
}
