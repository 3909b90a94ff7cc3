"""--listen, scraped by hand and by a real Prometheus. Everything stays on loopback."""

import http.client
import json
import re
import shutil
import socket
import subprocess
import time
import urllib.parse
from pathlib import Path

import harness
import made_up
from made_up import traces

EXAMPLES = Path(__file__).resolve().parents[2] / "examples/prometheus"
LOOPBACK = "127.0.0.1"
SLOW = "costsrc ! queue ! cost name=quick wait-us=1000 ! cost name=slow wait-us=60000 ! fakesink name=out"
HEALTHY = "costsrc live=10 ! queue ! cost name=quick wait-us=1000 ! fakesink name=out"


def fetch(port, path="/metrics", method="GET"):
    connection = http.client.HTTPConnection(LOOPBACK, port, timeout=harness.PATIENCE_S)
    try:
        connection.request(method, path)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def value(text, name, label=""):
    lines = [line for line in text.splitlines() if re.match(f"gst_top_{name}[{{ ]", line) and label in line]
    return float(lines[0].split()[-1]) if lines else None


class Prometheus(harness.Case):
    def need(self, program):
        if not shutil.which(program):
            self.skipTest(f"{program} is not installed; Debian has it in the package prometheus")

    def spawn(self, *command, **options):
        process = subprocess.Popen([str(word) for word in command], cwd=self.dir, env=self.env, text=True,
                                   stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, **options)
        self.addCleanup(process.communicate, timeout=harness.PATIENCE_S)
        self.addCleanup(process.terminate)
        return process

    def serve(self, *arguments):
        """Returns the port."""
        self.server = self.spawn(harness.GST_TOP, "-r", "-d", 0.2, "--listen", 0, *arguments, stderr=subprocess.PIPE)
        said = self.server.stderr.readline()
        if "built without it" in said:
            self.assertEqual(self.server.wait(), 2)
            self.skipTest("built without libmicrohttpd")
        self.assertRegex(said, r"serving http://127\.0\.0\.1:\d+/metrics")
        return int(re.search(r":(\d+)/", said)[1])

    def scrape_when(self, port, name, label, least):
        return self.eventually(lambda: fetch(port)[1], name, lambda text: (value(text, name, label) or 0) >= least)

    def assert_clean(self, text):
        self.need("promtool")
        done = self.run_program("promtool", "check", "metrics", input=text)
        self.assertEqual(done.stdout + done.stderr, "")

    def start_prometheus(self, targets):
        """Returns a function that runs a query."""
        self.need("prometheus")
        scrapes = [{"job_name": "gst-top", "static_configs": [{"targets": targets}]}]
        (self.dir / "prometheus.yml").write_text(json.dumps(
            {"global": {"scrape_interval": "1s"}, "rule_files": [str(EXAMPLES / "alerts.yml")], "scrape_configs": scrapes}))
        with open(self.dir / "prometheus.log", "w") as log:
            self.spawn("prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data",
                       f"--web.listen-address={LOOPBACK}:0", stderr=log)
        log = self.eventually((self.dir / "prometheus.log").read_text, "its start",
                              lambda text: "ready to receive" in text and "Listening on" in text)
        port = int(re.search(r'"Listening on" address=[\d.]+:(\d+)', log)[1])

        def query(expression):
            status, body = fetch(port, "/api/v1/query?" + urllib.parse.urlencode({"query": expression}))
            self.assertEqual(status, 200, body)
            return [(each["metric"], float(each["value"][1])) for each in json.loads(body)["data"]["result"]]
        return query

    def test_prometheus_finds_the_slow_element_of_two_processes(self):
        ports = [self.serve(HEALTHY), self.serve(SLOW)]
        healthy, slow = [f"{LOOPBACK}:{port}" for port in ports]
        query = self.start_prometheus([healthy, slow])
        self.eventually(lambda: query("count(count_over_time(gst_top_verdict{kind!='unknown'}[1m]) >= 3) >= 2"), "verdicts")
        (busiest, share), = query("topk(1, irate(gst_top_element_busy_seconds_total[1m]))")
        self.assertEqual((busiest["instance"], busiest["element"], busiest["factory"]), (slow, "slow", "cost"))
        self.assert_between(share, 0.3, 2)
        self.assertEqual(len(query(f"gst_top_verdict{{element='slow', instance='{slow}'}}")), 1)
        (worst, median), = query("topk(1, histogram_quantile(0.5, sum by (element, le) "
                                 "(rate(gst_top_element_proctime_seconds_bucket[1m]))) > 0)")
        self.assertEqual(worst, {"element": "slow"})
        self.assert_between(median, 0.05, 0.5)
        self.assertEqual(query("count(gst_top_element_proctime_seconds_count{element='quick'})"), [({}, 2)])
        for name in set(re.findall(r"gst_top_\w+", (EXAMPLES / "alerts.yml").read_text())):
            self.assertTrue(query(name), f"the alerts use {name}")
        for port in ports:
            self.assert_clean(fetch(port)[1])

    def test_alert_rules(self):
        self.need("promtool")
        self.run_program("promtool", "check", "rules", EXAMPLES / "alerts.yml")
        self.run_program("promtool", "test", "rules", EXAMPLES / "alerts_test.yml")

    def test_slow_clients_hold_up_nothing(self):
        port = self.serve("costsrc live=5 ! " + "identity ! " * 400 + "fakesink name=out")
        text = self.scrape_when(port, "element_buffers_in_total", '"out"', 1)
        clients = [socket.socket() for _ in range(30)]
        for number, client in enumerate(clients):  # one never reads, one never ends its request, one says nothing
            self.addCleanup(client.close)
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            client.connect((LOOPBACK, port))
            client.sendall([b"GET /metrics HTTP/1.1\r\nHost: x\r\n\r\n", b"GET /met", b""][number % 3])
        self.scrape_when(port, "observed_seconds_total", "", value(text, "observed_seconds_total") + 1)
        crowd = [socket.create_connection((LOOPBACK, port)) for _ in range(70)]  # more than it takes at once
        time.sleep(0.3)
        for client in crowd:
            client.close()
        self.assertEqual(fetch(port)[0], 200)
        self.server.terminate()
        self.assertEqual(self.server.wait(harness.PATIENCE_S), 0)

    def test_names_stay_text_and_secrets_are_masked(self):
        port = self.serve("costsrc live=20 ! identity name=\"a\\\"} 1\nb{\\\\ é\" ! "
                          "identity name=\"rtsp://me:hunter2@camera/\" ! fakesink name=out")
        text = self.scrape_when(port, "element_buffers_in_total", '"out"', 1)
        self.assertIn(r'element="a\"} 1\nb{\\ é"', text)
        self.assertNotIn("hunter2", text)
        self.assert_clean(text)

    def test_trace_is_served_after_its_end(self):
        port = self.serve(traces.write_trace(self.dir / "trace", made_up.every_event(200)))
        self.assertIn("served until", self.server.stderr.readline())
        text = fetch(port)[1]
        self.assertEqual(value(text, "element_proctime_seconds_count", '"inference"'), 200)
        self.assertAlmostEqual(value(text, "element_proctime_seconds_sum", '"inference"'), 200 * 0.02135)
        self.assertIsNone(value(text, "element_cpu_seconds_total"))
        self.assertEqual([fetch(port, "/")[0], fetch(port, method="POST")[0]], [404, 405])
        self.assertEqual(fetch(port, method="HEAD"), (200, ""))
        self.assert_clean(text)

    def test_command_and_wrong_addresses(self):
        port = self.serve("--", "gst-launch-1.0", "-q", *HEALTHY.split())
        self.scrape_when(port, "element_buffers_in_total", '"out"', 1)
        self.assertIn("already in use", self.top("-r", "--listen", f"{LOOPBACK}:{port}", HEALTHY, status=1).stderr)
        for address in ("", "http", "70000", f"{LOOPBACK}:", "::1"):
            self.assertIn("[HOST:]PORT", self.top("-r", "--listen", address, HEALTHY, status=2).stderr)


if __name__ == "__main__":
    harness.main()
