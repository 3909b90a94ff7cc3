/* The reader of gst-top's own recordings. */
#pragma once

#include "source/reader.h"
#include "source/tape.h"

extern const GtopReaderKind gtop_recording_reader;

/* Returns: (transfer full) (nullable): NULL unless @path is a recording, or a folder that has one. */
GtopTape *gtop_recording_tape (const char *path);
