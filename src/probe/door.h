/* How a tracer and a viewer find each other by process id, with no file that could be left behind.
 *
 * A door is two listening sockets. The hidden one has no name any more: its owner keeps the unlinked inode
 * open, and callers reach that through /proc/PID/fd, which leads into any container. The named one is in the
 * abstract namespace, for a process that has no writable folder or whose /proc entry is closed. */
#pragma once

#include "probe/descriptor.h"

/* A tracer's door is for `gst-top -p`; a viewer's for the tracers under `gst-top -- COMMAND`. */
#define GTOP_DOOR_TRACER "gst-top-tracer"
#define GTOP_DOOR_VIEWER "gst-top-viewer"

/* All zeroes is a closed one. */
typedef struct {
  GtopDescriptor hidden, inode, named;
} GtopDoor;

/* The other end of a connection, as the kernel tells it. */
typedef struct {
  int pid; /* 0 if it is outside this process's namespace */
  guint32 uid;
  gboolean is_trusted; /* it is this process's user, or root */
} GtopPeer;

/* Opens as much of it as can be. Returns FALSE if that is nothing. */
gboolean gtop_door_open (GtopDoor *self, const char *kind);
/* Whether the program has closed a part of it. */
gboolean gtop_door_is_broken (const GtopDoor *self);
void gtop_door_close (GtopDoor *self);
/* Never waits. Returns a connection, or -1 if nobody is calling. */
int gtop_door_accept (const GtopDoor *self, GtopPeer *peer);

/* @inner_pid is what process @pid calls itself. Anybody may have taken a door's name, so check @peer.
 * Never waits. Returns a connection, or -1. */
int gtop_door_knock (const char *kind, int pid, int inner_pid, GtopPeer *peer);
