"""seeds.py FOLDER [EMULATOR...] SCENES: writes each target's seeds in a folder of its name. SCENES is scenes.c, built."""

import shutil
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.append(str(TESTS / "live"))
from made_up import MS, SECOND, chain, every_event, periodic, together, traces  # noqa: E402

EVENTS = together(every_event(2), chain({"a": 400, "q": 1}, 700, 3), periodic(2))
RECORDS = [
    [traces.element_latency("enc", 400 * MS, SECOND), traces.latency("src", "sink", MS, SECOND),
     "latency, src=(string)a_src, sink=(string)b_sink, time=(guint64)5, ts=(guint64)9"],
    ["new-element, ix=(uint)1, name=(string)n, type=(string)GstQueue, is-bin=(boolean)0",
     "new-pad, ix=(uint)1, name=(string)sink, pad-direction=(GstPadDirection)2",
     *(f"buffer, thread-id=(guint64)1, ts=(guint64){n}, pad-ix=(uint){2 * n}, element-ix=(uint){n}, peer-pad-ix="
       f"(uint){2 * n + 1}, peer-element-ix=(uint){n + 1}, buffer-size=(uint)9, buffer-duration=(guint64)1"
       for n in range(2))],
    ["thread-rusage, thread-id=(guint64)1, time=(guint64)1", "proc-rusage, process-id=(guint64)1, time=(guint64)1",
     "threadmonitor, name=(string)t, cpu_usage=(double)9,5", "bufferdrop, name=(string)s, buffers_drop=(uint)2"],
    ["latency_tracer_pipeline, sink_name=(string)s, frame_latency=(double)1.5, frame_num=(uint)1",
     "latency_tracer_element, name=(string)e, frame_latency=(double)900.0, is_bin=(boolean)0"],
]
PIPELINES = [
    "videotestsrc is-live=true ! queue ! video/x-raw,width=16 ! identity name=enc a = 'b c' ! identity ! fakesink",
    'bin.( videotestsrc name="src" ! queue ) q. ! capsfilter caps="a/b\\"" : identity name=e2 identity file:///a ! s.p',
]
RECORDING_TARGETS = ("blocks", "reports", "dashboard")
SEEDS = {
    "log": [traces.shark_log(EVENTS), traces.shark_log(chain({"a": 33}, 100 / 3, 12), colour=True),
            "0:00:00.000000001 1 0x1 WARN GST_TRACER a.c:1:f: no tracer named 'x'\n[9B blob data]\r\nproctime.class, ",
            *("".join(traces.line(n * 600 * MS, record) for n in range(3) for record in group) for group in RECORDS)],
    "datastream": [traces.datastream(EVENTS), traces.datastream(chain({"a": 33, "b": 0.1}, 100 / 3, 40))],
    "metadata": [traces.metadata().encode() + b"\0" + traces.datastream(EVENTS),
                 b'event { name = "proctime"; id = 9; fields := struct { string e; integer { size = 8; } a[2]; '
                 b'integer { size = 32; } _time; string s; }; };\0' + traces.PREAMBLE + b"\t\0\1\0\0\0el\0aa1111s\0" * 3],
    "gate": ["stall", "fps<29", " enc.p99 >= 40 ms", "*.mean>+10%", "pipeline/e?.proctime_ns.max>1e9", "q.fill<=5%",
             "*.p99>1e308s"],
    "launch": PIPELINES,
    "mask": [*PIPELINES, "uri=\"rtsp://me:p@ss@[::1]:554/aB3dE6gH9jK2mN5p?t=1&pass=x\" proxy=a:b@c",
             "rtmp://h/live/key srtp-key=(buffer)01, o=\"token=\\\"a b\\\"\" PASSWORD = 'a'"],
    "request": ["gst-top/1 1000000000 123456789 more"],
    "settings": [(TESTS.parent / "themes/light.theme").read_text(),
                 "\ufeff# mine\r\n[Dashboard]\nsort=p99 # slow\ninverted=true\ntheme=\"light\"\nshow=p95;max;\nhide=cpu\n"],
}


def main(folder, scenes):
    shutil.rmtree(folder, ignore_errors=True)
    for target, seeds in SEEDS.items():
        (folder / target).mkdir(parents=True)
        for number, seed in enumerate(seeds):
            (folder / target / str(number)).write_bytes(seed if isinstance(seed, bytes) else seed.encode())
    for target in RECORDING_TARGETS:
        (folder / target).mkdir()
        subprocess.run([*scenes, folder / target, *(TESTS / "recordings").iterdir()], check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), [*sys.argv[2:-1], Path(sys.argv[-1]).resolve()])
