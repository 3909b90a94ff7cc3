/* Reads the trace directories of GstShark and its forks. docs/traces.md describes them. */
#pragma once

#include "source/reader.h"

extern const GtopReaderKind gtop_shark_reader;
