#!/usr/bin/env python3
"""Spans from Python, through ctypes. Run it as: gst-top -r -- python3 spans.py"""

import contextlib
import ctypes
import os
import time

import gi

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

Gst.init(None)  # loads the tracer, so it comes first
try:
    tracer = ctypes.PyDLL("libgsttop.so", mode=os.RTLD_NOLOAD)
except OSError:  # not running under gst-top
    tracer = None


@contextlib.contextmanager
def span(name):
    if tracer:
        tracer.gtop_span_begin(name.encode())
    try:
        yield
    finally:
        if tracer:
            tracer.gtop_span_end()


def report(name, ns):
    if tracer:
        tracer.gtop_span_report(name.encode(), ctypes.c_uint64(ns))


def on_frame(element, buffer):
    with span("detect"):
        with span("prepare"):
            time.sleep(0.001)
        with span("infer"):
            time.sleep(0.004)
            report("on the device", 3_500_000)


pipeline = Gst.parse_launch("fakesrc num-buffers=200 ! queue ! identity name=detector ! fakesink")
pipeline.get_by_name("detector").connect("handoff", on_frame)
pipeline.set_state(Gst.State.PLAYING)
pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, Gst.MessageType.EOS | Gst.MessageType.ERROR)
pipeline.set_state(Gst.State.NULL)
