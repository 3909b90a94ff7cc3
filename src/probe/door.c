#include "probe/door.h"

#include "probe/proc.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define USUAL_OVERFLOW_UID 65534
#define ALL_USERS " 4294967295" /* the length of the one range that maps them all */

/* Makes a socket and gives it to bind or connect. A leading '@' stands for the abstract namespace. */
static int socket_at (const char *path, gboolean binds) {
  struct sockaddr_un address = { .sun_family = AF_UNIX };
  gsize length = g_strlcpy (address.sun_path, path, sizeof address.sun_path);
  socklen_t size = offsetof (struct sockaddr_un, sun_path) + length;
  if (*path == '@')
    address.sun_path[0] = '\0';
  int fd =
      length < sizeof address.sun_path ? socket (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0) : -1;
  if (fd < 0 || (binds ? bind : connect) (fd, (struct sockaddr *) &address, size) == 0)
    return fd;
  close (fd);
  return -1;
}

static char *abstract_name (const char *kind, int pid) {
  return g_strdup_printf ("@%s/%d", kind, pid);
}

static gboolean start_listening (GtopDescriptor *socket) {
  if (listen (gtop_descriptor_fd (socket), SOMAXCONN) != 0)
    gtop_descriptor_close (socket);
  return socket->number > 0;
}

static gboolean open_hidden (GtopDoor *self, const char *kind, const char *parent) {
  g_autofree char *folder = g_build_filename (parent, ".gst-top-XXXXXX", NULL);
  if (!g_mkdtemp (folder))
    return FALSE;
  g_autofree char *path = g_build_filename (folder, kind, NULL);
  self->hidden = gtop_descriptor_take (socket_at (path, TRUE));
  self->inode = gtop_descriptor_take (open (path, O_PATH | O_CLOEXEC));
  unlink (path);
  rmdir (folder);
  if (self->inode.number > 0 && start_listening (&self->hidden))
    return TRUE;
  gtop_door_close (self);
  return FALSE;
}

gboolean gtop_door_open (GtopDoor *self, const char *kind) {
  const char *parents[] = { "/dev/shm", g_getenv ("XDG_RUNTIME_DIR"), "/run", "/tmp" }; /* memory first */
  gboolean has_hidden = FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (parents) && !has_hidden; i++)
    has_hidden = parents[i] && *parents[i] == '/' && open_hidden (self, kind, parents[i]);
  g_autofree char *name = abstract_name (kind, getpid ());
  self->named = gtop_descriptor_take (socket_at (name, TRUE));
  return start_listening (&self->named) || has_hidden;
}

static gboolean is_lost (const GtopDescriptor *part) {
  return part->number > 0 && gtop_descriptor_fd (part) < 0;
}

gboolean gtop_door_is_broken (const GtopDoor *self) {
  return is_lost (&self->hidden) || is_lost (&self->inode) || is_lost (&self->named);
}

void gtop_door_close (GtopDoor *self) {
  gtop_descriptor_close (&self->hidden);
  gtop_descriptor_close (&self->inode);
  gtop_descriptor_close (&self->named);
}

/* Whether @uid is what the kernel calls every user that this process's user namespace has no number for. */
static gboolean is_unnumbered (uid_t uid) {
  char text[64];
  if (gtop_proc_read ("/proc/self/uid_map", text, sizeof text) && strstr (text, ALL_USERS))
    return FALSE;
  gboolean is_told = gtop_proc_read ("/proc/sys/kernel/overflowuid", text, sizeof text);
  return uid == (is_told ? g_ascii_strtoull (text, NULL, 10) : USUAL_OVERFLOW_UID);
}

/* A user with no number may be anybody. At the hidden socket it is the owner or the host's root, since the
 * kernel lets nobody else through /proc/PID/fd. */
static GtopPeer peer_of (int fd, gboolean is_hidden) {
  struct ucred peer;
  socklen_t size = sizeof peer;
  if (getsockopt (fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
    return (GtopPeer){ 0 };
  return (GtopPeer){ peer.pid, peer.uid,
                     is_unnumbered (peer.uid) ? is_hidden : peer.uid == 0 || peer.uid == geteuid () };
}

int gtop_door_accept (const GtopDoor *self, GtopPeer *peer) {
  const GtopDescriptor *sockets[] = { &self->hidden, &self->named };
  struct pollfd calls[] = { { self->hidden.number, POLLIN, 0 }, { self->named.number, POLLIN, 0 } };
  poll (calls, G_N_ELEMENTS (calls), 0);
  for (guint i = 0; i < G_N_ELEMENTS (calls); i++) {
    int fd = calls[i].revents ? accept4 (gtop_descriptor_fd (sockets[i]), NULL, NULL, SOCK_CLOEXEC) : -1;
    if (fd >= 0) {
      *peer = peer_of (fd, sockets[i] == &self->hidden);
      return fd;
    }
  }
  return -1;
}

static int knock_hidden (const char *kind, int pid) {
  g_autofree char *folder = g_strdup_printf ("/proc/%d/fd", pid),
                  *ending = g_strconcat ("/", kind, " (deleted)", NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  int fd = -1;
  for (const char *number; fd < 0 && dir && (number = g_dir_read_name (dir));) {
    g_autofree char *path = g_build_filename (folder, number, NULL), *target = g_file_read_link (path, NULL);
    if (target && g_str_has_suffix (target, ending))
      fd = socket_at (path, FALSE);
  }
  return fd;
}

int gtop_door_knock (const char *kind, int pid, int inner_pid, GtopPeer *peer) {
  g_autofree char *name = abstract_name (kind, inner_pid);
  int hidden = knock_hidden (kind, pid), fd = hidden >= 0 ? hidden : socket_at (name, FALSE);
  if (fd >= 0) {
    *peer = peer_of (fd, hidden >= 0);
    g_unix_set_fd_nonblocking (fd, FALSE, NULL);
  }
  return fd;
}
