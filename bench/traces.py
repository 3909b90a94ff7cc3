"""Writes GstShark traces and tracer log lines, for the readers' benchmark and their tests."""

import struct
from collections.abc import Iterable
from pathlib import Path

NONE = 2**64 - 1
UUID = "d18e6374-35a1-cd42-8e70-a9cffa712793"
PREAMBLE = b"\xc1\x1f\xfc\xc1" + bytes.fromhex(UUID.replace("-", "")) + bytes(20) + struct.pack("<HIQ", 0xffff, 0, 8)

# name: (id, fields). A field is its name and a struct code, with "s" for a string.
Layouts = dict[str, tuple[int, list[tuple[str, str]]]]
LAYOUTS: Layouts = {
    "cpuusage": (1, [("_cpu0", "f"), ("_cpu1", "f"), ("_cpu2", "f")]),
    "proctime": (2, [("element", "s"), ("_time", "Q")]),
    "interlatency": (3, [("from_pad", "s"), ("to_pad", "s"), ("_time", "Q")]),
    "framerate": (4, [("pad", "s"), ("_fps", "Q")]),
    "scheduling": (5, [("pad", "s"), ("_time", "Q")]),
    "queuelevel": (6, [("queue", "s"), ("size_bytes", "I"), ("max_size_bytes", "I"), ("size_buffers", "I"),
                       ("max_size_buffers", "I"), ("size_time", "Q"), ("max_size_time", "Q")]),
    "bitrate": (7, [("pad", "s"), ("_bps", "Q")]),
    "buffer": (8, [("pad", "s"), ("pts", "Q"), ("dts", "Q"), ("duration", "Q"), ("offset", "Q"), ("offset_end", "Q"),
                   ("size", "Q"), ("flags", "I"), ("refcount", "I")]),
}
TYPES = {"s": "string", "f": "floating_point { exp_dig = 8; mant_dig = 24; byte_order = le; align = 8; }",
         "I": "integer { size = 32; align = 8; signed = 0; }", "Q": "integer { size = 64; align = 8; signed = 0; }"}
HEAD = "/* CTF 1.8 */\n" + "".join(
    f"typealias integer {{ size = {bits}; align = 8; signed = false; }} := uint{bits}_t;\n" for bits in (8, 16, 32, 64)
) + """
trace { major = 1; minor = 3; uuid = "%s"; byte_order = le;
  packet.header := struct { uint32_t magic; uint8_t uuid[16]; uint32_t stream_id; }; };
clock { name = monotonic; freq = 1000000; };
typealias integer { size = 64; align = 8; signed = false; map = clock.monotonic.value; } := stamp_t;
stream { id = 0;
  packet.context := struct { stamp_t timestamp_begin; stamp_t timestamp_end; };
  event.header := struct {
    enum : uint16_t { compact = 0 ... 65534, extended = 65535 } id;
    variant <id> { struct { uint32_t timestamp; } compact; struct { uint32_t id; uint64_t timestamp; } extended; } v;
  } align(8); };
event { name = init; id = 0; stream_id = 0; };
""" % UUID

# The time in ns, the event's name and its values.
Event = tuple[int, str, tuple[str | float, ...]]


def metadata(layouts: Layouts = LAYOUTS) -> str:
    return HEAD + "".join(
        f"event {{ name = {name}; id = {number}; stream_id = 0; fields := struct {{\n"
        + "".join(f"  {TYPES[code]} {field};\n" for field, code in fields) + "}; };\n"
        for name, (number, fields) in layouts.items())


def pack(event: Event, layouts: Layouts = LAYOUTS) -> bytes:
    time, name, values = event
    number, fields = layouts[name]
    return struct.pack("<HI", number, time // 1000 % 2**32) + b"".join(
        value.encode() + b"\0" if isinstance(value, str) else struct.pack("<" + code, value)
        for (_, code), value in zip(fields, values, strict=True))


def datastream(events: Iterable[Event], layouts: Layouts = LAYOUTS) -> bytes:
    return PREAMBLE + b"".join(pack(event, layouts) for event in events)


def write_trace(folder: Path, events: Iterable[Event], layouts: Layouts = LAYOUTS) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "metadata").write_text(metadata(layouts))
    (folder / "datastream").write_bytes(datastream(events, layouts))
    return folder


def clock(ns: int) -> str:
    if ns == NONE:
        return "99:99:99.999999999"
    seconds = ns // 10**9
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{ns % 10**9:09}"


def line(time: int, record: str, pid: int = 4242, colour: bool = False) -> str:
    if colour:
        return (f"{clock(time)} \x1b[34m{pid:5}\x1b[00m 0x55bf7ef79120 \x1b[37mTRACE  \x1b[00m "
                f"\x1b[00;34m          GST_TRACER :0::\x1b[00m {record};\n")
    return f"{clock(time)} {pid:5} 0x55bf7ef79120 TRACE             GST_TRACER :0:: {record};\n"


def shark_records(event: Event) -> list[str]:
    """The event as GstShark logs it."""
    _, name, values = event
    if name == "cpuusage":
        return [f"cpuusage, number=(uint){core}, load=(double){load:f}" for core, load in enumerate(values)]
    fields = []
    for (field, code), value in zip(LAYOUTS[name][1], values):
        key = {"_bps": "bitrate"}.get(field, field.lstrip("_"))
        is_time = key.endswith(("time", "pts", "dts", "duration"))
        kind = "string" if is_time or code == "s" else "uint" if code == "I" or key == "fps" else "guint64"
        fields.append(f"{key}=({kind}){clock(int(value)) if is_time else value}")
    return [", ".join([{"scheduling": "scheduletime"}.get(name, name), *fields])]


def shark_log(events: Iterable[Event], pid: int = 4242, colour: bool = False) -> str:
    return "".join(line(event[0], record, pid, colour) for event in events for record in shark_records(event))


def element_latency(element: str, ns: int, departure: int | str, address: str = "0x557d290d66e0") -> str:
    return (f"element-latency, element-id=(string){address}, element=(string){element}, src=(string)src, "
            f"time=(guint64){ns}, ts=(guint64){departure}")


def latency(source: str, sink: str, ns: int, arrival: int | str) -> str:
    return (f"latency, src-element-id=(string)0x557d290bf300, src-element=(string){source}, src=(string)src, "
            f"sink-element-id=(string)0x557d291c9490, sink-element=(string){sink}, sink=(string)sink, "
            f"time=(guint64){ns}, ts=(guint64){arrival}")
