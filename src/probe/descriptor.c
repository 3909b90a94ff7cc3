#include "probe/descriptor.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

GtopDescriptor gtop_descriptor_copy (int fd) {
  struct stat info;
  int copy = fd >= 0 && fstat (fd, &info) == 0 ? fcntl (fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
  return copy < 0 ? (GtopDescriptor){ 0 } : (GtopDescriptor){ copy, info.st_dev, info.st_ino };
}

GtopDescriptor gtop_descriptor_take (int fd) {
  GtopDescriptor self = gtop_descriptor_copy (fd);
  if (fd >= 0)
    close (fd);
  return self;
}

int gtop_descriptor_fd (const GtopDescriptor *self) {
  struct stat info;
  gboolean is_same = self->number > 0 && fstat (self->number, &info) == 0 && info.st_dev == self->device &&
                     info.st_ino == self->inode;
  return is_same ? self->number : -1;
}

void gtop_descriptor_close (GtopDescriptor *self) {
  int fd = gtop_descriptor_fd (self);
  *self = (GtopDescriptor){ 0 };
  if (fd >= 0)
    close (fd);
}
