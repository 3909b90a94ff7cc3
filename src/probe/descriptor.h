/* A file descriptor that lives in somebody else's program. That program may close every descriptor it did not
 * open, and reuse the numbers, so each use first checks that the file is still the same. */
#pragma once

#include "record/base.h"

/* All zeroes is a closed one. */
typedef struct {
  int number;
  guint64 device, inode;
} GtopDescriptor;

/* A copy of @fd that is closed on exec, and is never standard input, output or error. */
GtopDescriptor gtop_descriptor_copy (int fd);
/* The same, closing @fd, which may be -1. */
GtopDescriptor gtop_descriptor_take (int fd);
/* Returns -1 once it has been closed, by whoever. */
int gtop_descriptor_fd (const GtopDescriptor *self);
void gtop_descriptor_close (GtopDescriptor *self);
