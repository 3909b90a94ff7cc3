/* Reads the tracer's records from a pipe or socket. */
#pragma once

#include "record/tick.h"

/* Calls @on_tick, which takes the tick, until @fd ends. */
gboolean gtop_stream_read (int fd, void (*on_tick) (GtopTick *tick, gpointer data), gpointer data,
                           GError **error);
