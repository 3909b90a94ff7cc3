"""Writes recordings from docs/recording.md alone, also those that no tracer would."""

import struct

SECOND = 10**9
CHECKPOINT, TOTALS = 1, 32
PROCESS, ELEMENT, PAD, THREAD, SHARE, DEVICE = range(6)
SOURCE, SINK, BIN = 1, 2, 6
GONE, OUTPUT = 1, 256
CPU, BUFFERS, IDLE, SPAN = 0, 9, 14, 15
MEMBERS = ("id", "kind", "flags", "parent", "peer", "thread", "lane", "role")


def numbers(*values):
    out = bytearray()
    for value in values:
        while value >= 128:
            out.append(value & 127 | 128)
            value >>= 7
        out.append(value)
    return bytes(out)


def item(kind, content=b""):
    return numbers(8 * len(content) + kind) + content


def entity(number, kind, name="", **members):
    members.update(id=number, kind=kind)
    return item(2, b"".join(numbers(2 * MEMBERS.index(key), value) for key, value in members.items())
                + numbers(1, len(name)) + name.encode())


def sample(number, fields):
    return item(3, numbers(number, sum(1 << field for field in fields), *(fields[field] for field in sorted(fields))))


def tick(second, items=(), flags=0):
    return [item(1, numbers(second * SECOND, SECOND, flags, 0)), *items, item(4)]


def header(size, checksum):
    return b"\x89GTOP\1" + struct.pack("<II", size | ((size ^ size >> 8 ^ size >> 16 ^ 255) & 255) << 24, checksum)


def block(payload):
    checksum = 2166136261
    for byte in b"\1" + payload:
        checksum = (checksum ^ byte) * 16777619 & 0xffffffff
    return header(len(payload), checksum) + payload


def blocks(items):
    out, payload = bytearray(), bytearray()
    for each in items:
        if len(payload) > 2**16:
            out += block(payload)
            payload.clear()
        payload += each
    return bytes(out + block(payload))


def chain(length, per_thread):
    """The entities of a pipeline, and a second's samples, in which the second element takes all its thread's time."""
    entities, samples = [entity(1, PROCESS, "app"), entity(2, ELEMENT, "pipeline", role=BIN)], [sample(2, {SPAN: SECOND})]
    for n in range(length):
        own, is_last = 10 + 5 * n, n == length - 1
        thread = 14 + 5 * (n - n % per_thread)
        entities += [entity(own, ELEMENT, f"e{n}", parent=2, role=SINK if is_last else 0 if n else SOURCE),
                     entity(own + 1, PAD, "sink", parent=own, peer=own - 3, thread=thread),
                     entity(own + 2, PAD, "src", parent=own, peer=own + 6, thread=thread, flags=OUTPUT),
                     entity(own + 3, SHARE, parent=own, thread=thread)]
        if n % per_thread == 0:
            entities.append(entity(thread, THREAD, f"t{n}", parent=own))
        samples += [sample(own, {SPAN: SECOND}), sample(own + 1, {BUFFERS: 30}), sample(own + 2, {BUFFERS: 30}),
                    sample(own + 3, {CPU: SECOND if n == 1 else 1000})]
    return entities, samples


def run(entities, samples, seconds):
    return blocks(tick(1, entities + samples, CHECKPOINT)) + b"".join(
        blocks(tick(second, samples)) for second in range(2, seconds + 1))


def graph(length, links, threads=1, pipelines=1):
    """The same for elements 0 to length - 1, joined by the pairs in links, with every thread fully busy."""
    senders, receivers = ({link[side] for link in links} for side in (0, 1))
    first = 2 + pipelines
    entities, samples = [entity(1, PROCESS, "app")], []
    for number in range(2, first):
        entities.append(entity(number, ELEMENT, f"pipeline{number}", role=BIN))
        samples.append(sample(number, {SPAN: SECOND}))

    def own(n):
        return first + 3 * n

    def thread(n):
        return own(n % threads) + 2

    for n in range(length):
        entities += [entity(own(n), ELEMENT, f"e{n}", parent=2 + n % pipelines,
                            role=SOURCE if n not in receivers else SINK if n not in senders else 0),
                     entity(own(n) + 1, SHARE, parent=own(n), thread=thread(n))]
        if n < threads:
            entities.append(entity(thread(n), THREAD, f"t{n}", parent=own(n)))
        samples += [sample(own(n), {SPAN: SECOND}), sample(own(n) + 1, {CPU: SECOND * threads // length})]
    for n, (sender, receiver) in enumerate(links):
        pad = own(length) + 2 * n
        entities += [entity(pad, PAD, f"src_{n}", parent=own(sender), peer=pad + 1, thread=thread(sender), flags=OUTPUT),
                     entity(pad + 1, PAD, f"sink_{n}", parent=own(receiver), peer=pad, thread=thread(sender))]
        samples += [sample(pad, {BUFFERS: 30}), sample(pad + 1, {BUFFERS: 30})]
    return entities, samples
