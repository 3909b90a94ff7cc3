/* Reads the tracer records in a GStreamer debug log. docs/traces.md lists them. */
#pragma once

#include "source/reader.h"

/* Takes any text, so it is asked last. */
extern const GtopReaderKind gtop_log_reader;
