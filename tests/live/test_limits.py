"""Each kind of input at the limits and past them, and small files that ask for much, under a cap on memory and time."""

import json
import re
from pathlib import Path

import blocks
from blocks import BIN, CHECKPOINT, ELEMENT, GONE, IDLE, PROCESS, TOTALS, entity, sample, tick
from harness import GST_TOP, Case, index, main
from made_up import COSTS, MS, SECOND, chain, count, traces

ELEMENTS, THREADS, MIB = 10000, 1024, 2**20
# Several times what any case needs. A sanitizer's shadow memory fits under no cap, and it is ten times as slow.
IS_SANITIZED = re.search(rb"__[at]san_init", Path(GST_TOP).read_bytes())
CAPS = ["--cpu=200"] if IS_SANITIZED else ["--cpu=20", f"--data={768 * MIB}"]


class Capped(Case):
    def run_capped(self, content, *arguments, status=0):
        path = content if isinstance(content, Path) else self.dir / "input"
        if path is not content:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.run_program("prlimit", *CAPS, GST_TOP, *arguments, path, status=status)

    def read(self, content):
        return index(json.loads(self.run_capped(content, "-r", "-f", "json").stdout))

    def assert_shown(self, content, shown, not_shown):
        report = self.read(content)
        self.assertEqual((len(report["elements"]), report["not_shown"], report["lost_records"]), (shown, not_shown, 0))
        return report

    def assert_refused(self, content, words):
        self.assertIn(words, self.run_capped(content, "-r", status=1).stderr)


def wide(n_elements, seconds=3, step=SECOND):
    return [(second * step + n * 1000, "proctime", (f"e{n}", 500)) for second in range(seconds) for n in range(n_elements)]


class Traces(Capped):
    def test_elements(self):
        for extra in 0, 1, 4 * ELEMENTS:
            events = wide(ELEMENTS + extra, 2)
            self.assert_shown(traces.datastream(events), ELEMENTS, extra)
            self.assert_shown(traces.shark_log(events), ELEMENTS, extra)

    def test_threads(self):
        for extra in 0, 1, 9 * THREADS:
            log = "".join(traces.line(second * SECOND, f"thread-rusage, thread-id=(guint64){n}, time=(guint64){second}")
                          for second in range(3) for n in range(THREADS + extra))
            self.assertEqual(len(self.assert_shown(log, THREADS, extra)["threads"]), THREADS)

    def test_line(self):
        run = traces.shark_log(chain(COSTS, 25, 10))
        last = traces.shark_log(chain({"inference": 1}, 25, 1, start=SECOND))
        for extra, expected in (0, (21, 0)), (1, (20, 1)), (40 * MIB, (20, 1)):
            report = self.read(run + "x" * (MIB + 1 + extra - len(last)) + last + run)
            self.assertEqual((count(report, "inference"), report["lost_records"]), expected)

    def test_metadata(self):
        folder = traces.write_trace(self.dir / "trace", chain(COSTS, 25, 5))
        # These names have one hash.
        aliases = "".join(f"typealias a := {f'{n:016b}'.replace('0', 'az').replace('1', 'bY')};" for n in range(2**16))
        for filler in "{", "/*", '"', "event {", aliases:
            text = traces.metadata() + filler * (4 * MIB // len(filler))
            (folder / "metadata").write_text(text[:4 * MIB].ljust(4 * MIB))
            self.assertEqual(count(self.read(folder), "inference"), 5)
        with open(folder / "metadata", "a") as file:
            file.write(" ")
        self.assert_refused(folder, "4 MiB")

    def test_lines_that_are_all_beginnings(self):
        for part in "0:00:00.000000000 :0: a", "0:00:00.000000000 :0: proctime,1a=(s)":
            self.assert_refused((part * (MIB // len(part)) + "\n") * 40, "no tracer records")

    def test_names_that_differ_only_in_the_second(self):
        layouts = {"interlatency": (9, traces.LAYOUTS["interlatency"][1])}
        events = [(n, "interlatency", ("a_src", f"e{n % 80000}_sink", 5)) for n in range(400000)]
        self.assert_shown(traces.write_trace(self.dir / "trace", events, layouts), ELEMENTS, 70001)

    def test_long_silences_among_many_elements(self):
        late = [(n * 1000 * SECOND, "proctime", ("e0", 500)) for n in range(1, 50)]
        for content in traces.datastream(wide(ELEMENTS, 1) + late), traces.shark_log(wide(ELEMENTS, 1) + late):
            self.assertIn("e0", self.run_capped(content, "-f", "perfetto").stdout)

    def test_more_time_than_can_be_counted(self):
        log = "".join(traces.shark_log([(hours * 3600 * SECOND, "proctime", ("a", MS))], pid)
                      for pid in range(300) for hours in (0, 99999))
        self.assertEqual(count(self.read(log), "a"), 600)


class Recordings(Capped):
    def test_elements_and_threads_at_the_limits_in_every_format(self):
        content = blocks.run(*blocks.chain(ELEMENTS - 1, 10), 4)
        self.assertEqual(self.assert_shown(content, ELEMENTS - 1, 0)["verdict"]["element"], "e1")
        for name in "text", "csv", "html", "dot", "perfetto":
            self.assertIn("e1", self.run_capped(content, "-r", "-f", name).stdout)

    def test_elements_past_the_limit(self):
        for extra in 1, 2 * ELEMENTS:
            self.assert_shown(blocks.run(*blocks.chain(ELEMENTS - 1 + extra, 100), 2), ELEMENTS - 1, extra)

    def test_threads(self):
        for extra in 0, 1, 4 * THREADS:
            report = self.assert_shown(blocks.run(*blocks.chain(THREADS + extra, 1), 2), THREADS + extra, extra)
            self.assertEqual(len(report["threads"]), THREADS)

    def test_record(self):
        start = blocks.run(*blocks.chain(3, 3), 1)
        for extra, expected in (0, (3, 0)), (1, (2, 1)):
            begin, end = tick(2)
            unknown = blocks.item(7, bytes(MIB + extra - len(begin + end) - 4))
            report = self.read(start + blocks.block(begin + unknown + end) + blocks.blocks(tick(3)))
            self.assertEqual((report["duration_s"], report["lost_records"]), expected)

    def test_headers_that_claim_a_record_each(self):
        start = blocks.run(*blocks.chain(3, 3), 1)
        report = self.read(start + blocks.header(MIB, 0) * 80000 + bytes(2 * MIB) + blocks.blocks(tick(2)))
        self.assertEqual((report["duration_s"], report["lost_records"]), (2, 1))

    def test_samples_of_nothing(self):
        unknown = [sample(number, {}) for number in range(100, 150000)]
        content = blocks.run(*blocks.chain(3, 3), 1) + b"".join(blocks.blocks(tick(n, unknown)) for n in range(2, 14))
        self.assertEqual(len(self.run_capped(content, "-b", "-f", "json", "-w", 60).stdout.splitlines()), 13)

    def test_bins_inside_each_other(self):
        for outermost in 0, 2:  # the second is a circle
            bins = [entity(n, ELEMENT, "b" * (100000 if n < 6 else 250) + str(n), role=BIN,
                           parent=n + 1 if n < 300 else outermost) for n in range(2, 301)]
            inside = [entity(n, ELEMENT, f"e{n}", parent=2) for n in range(1000, 10000)]
            self.assertIn("e9999", self.read(blocks.run([entity(1, PROCESS), *bins, *inside], [], 1))["by"])

    def test_totals_that_are_all_damaged(self):
        start = blocks.run(*blocks.chain(3, 3), 1)
        torn = b"".join(blocks.block(tick(second, flags=TOTALS | CHECKPOINT)[0]) for second in range(2, 100000))
        self.assertEqual(self.read(start + torn + blocks.blocks(tick(100000)))["duration_s"], 2)

    def test_a_search_for_stalls_with_no_totals_to_start_from(self):
        entities, samples = blocks.chain(3, 3)
        silence = [sample(22, {IDLE: 500 * SECOND})]  # on a pad that is no part of the graph, so never a stall
        ticks = [blocks.block(b"".join(tick(200 * n, silence + [blocks.item(7, bytes(200))]))) for n in range(1, 10000)]
        totals = [blocks.blocks(tick(second, entities + samples, TOTALS | CHECKPOINT)) for second in (3 * 10**6, 4 * 10**6)]
        self.run_capped(blocks.run(entities, samples, 1) + b"".join(ticks + totals), "-r", "--fail-if", "stall")

    def test_empty_ticks_after_many_entities(self):
        empty = blocks.blocks(each for second in range(2, 20000) for each in tick(second))
        self.assertEqual(self.read(blocks.run(*blocks.chain(ELEMENTS - 1, 10), 1) + empty)["duration_s"], 19999)

    def test_the_dashboard_past_the_limit(self):
        (self.dir / "run.gsttop").write_bytes(blocks.run(*blocks.chain(ELEMENTS + 6, 10), 2))
        terminal = self.terminal(120, 40)
        terminal.start("run.gsttop", before=" ".join(["prlimit", *CAPS]))
        terminal.wait_for("7 more not shown")
        terminal.press(*"2G345671j", "Enter")
        terminal.wait_for("Where its time goes")
        terminal.press("q")
        terminal.wait_for("status 0")

    def test_a_comparison_forgets_what_is_long_gone(self):
        def briefly(second):
            numbers = range(4000 * second, 4000 * (second + 1))
            return [*(entity(n, ELEMENT, flags=GONE) for n in numbers), *(sample(n, {}) for n in numbers)]

        content = blocks.run(*blocks.chain(3, 3), 1) + b"".join(blocks.blocks(tick(n, briefly(n))) for n in range(2, 200))
        self.assertIn("e1", self.run_capped(content, "--diff", "input").stdout)

    def test_awkward_graphs(self):
        n = ELEMENTS // 2
        in_a_row = [(i, i + 1) for i in range(n - 1)]
        for links, pipelines in (([(0, i) for i in range(1, n)], 1), ([(i, 0) for i in range(1, n)], 1),
                                 (in_a_row + [(n - 2, 1)], 1), (in_a_row + [(i, i + 2) for i in range(n - 2)], 1),
                                 ([(i, i + n // 2) for i in range(n // 2)], n // 2)):
            self.assert_shown(blocks.run(*blocks.graph(n, links, 1000, pipelines), 2), n, 0)


class Pipelines(Capped):
    def run_pipeline(self, text):
        return index(json.loads(self.run_program("prlimit", *CAPS, f"--stack={MIB // 4}", GST_TOP, "-r", "-f", "json",
                                                 text).stdout))

    def test_elements(self):
        for extra in 0, 7:
            # With the pipeline and its 99 bins, which are not listed.
            report = self.run_pipeline("fakesrc num-buffers=5 ! fakesink name=end " + f"( {'tee ' * 99}) " * 99
                                       + "tee " * (97 + extra))
            self.assertEqual((len(report["elements"]), report["not_shown"]), (ELEMENTS - 100, extra))

    def test_threads(self):
        for extra in 0, 7:
            report = self.run_pipeline("fakesrc num-buffers=5 ! fakesink " * (THREADS + extra))
            self.assertEqual((len(report["threads"]), report["not_shown"]), (THREADS, extra))

    def test_a_text_that_is_far_too_long(self):
        self.assertIn("more than the 10000 elements", self.top("a ! " * 2 * ELEMENTS + "a", status=1).stderr)


if __name__ == "__main__":
    main()
