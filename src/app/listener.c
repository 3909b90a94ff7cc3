#include "app/listener.h"

#include "export/prometheus.h"

#include <errno.h>
#include <gmodule.h>
#include <microhttpd.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

#define LIBRARY "libmicrohttpd.so.12"
#define DEFAULT_HOST "127.0.0.1"
#define MAX_CONNECTIONS 64U /* more wait in the kernel's queue */
#define IDLE_S 10U

#if MHD_VERSION < 0x00097002
typedef int Answer;
#else
typedef enum MHD_Result Answer;
#endif

/* The library is loaded on demand: with its TLS it would add 2.4 MB to every run. */
static struct {
  __typeof__ (MHD_add_response_header) *add_response_header;
  __typeof__ (MHD_create_response_from_buffer) *create_response_from_buffer;
  __typeof__ (MHD_destroy_response) *destroy_response;
  __typeof__ (MHD_get_daemon_info) *get_daemon_info;
  __typeof__ (MHD_get_timeout) *get_timeout;
  __typeof__ (MHD_queue_response) *queue_response;
  __typeof__ (MHD_run) *run;
  __typeof__ (MHD_start_daemon) *start_daemon;
  __typeof__ (MHD_stop_daemon) *stop_daemon;
} mhd;

#define FIND(module, name) g_module_symbol (module, "MHD_" #name, (gpointer *) &mhd.name)

static gboolean load_library (GError **error) {
  GModule *module = g_module_open (LIBRARY, G_MODULE_BIND_LOCAL);
  if (module && FIND (module, add_response_header) && FIND (module, create_response_from_buffer) &&
      FIND (module, destroy_response) && FIND (module, get_daemon_info) && FIND (module, get_timeout) &&
      FIND (module, queue_response) && FIND (module, run) && FIND (module, start_daemon) &&
      FIND (module, stop_daemon))
    return TRUE;
  g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT,
               "--listen needs libmicrohttpd (on Debian, libmicrohttpd12): %s", g_module_error ());
  return FALSE;
}

struct GtopListener {
  GSource source;
  const GtopModel *model;
  GtopPrometheus *series;
  struct MHD_Daemon *daemon;
  struct MHD_Response *metrics; /* nullable: made for a tick's first scrape, and shared by the rest */
};

static struct MHD_Response *metrics_of (GtopListener *self) {
  if (self->metrics)
    return self->metrics;
  g_autoptr (GString) text = g_string_new (NULL);
  gtop_prometheus_write (self->series, self->model, text);
  self->metrics = mhd.create_response_from_buffer (text->len, text->str, MHD_RESPMEM_MUST_COPY);
  if (self->metrics)
    mhd.add_response_header (self->metrics, MHD_HTTP_HEADER_CONTENT_TYPE,
                             "text/plain; version=0.0.4; charset=utf-8");
  return self->metrics;
}

static Answer turn_away (struct MHD_Connection *connection, guint status) {
  static char text[] = "gst-top answers only GET /metrics\n";
  struct MHD_Response *response =
      mhd.create_response_from_buffer (strlen (text), text, MHD_RESPMEM_PERSISTENT);
  if (!response)
    return MHD_NO;
  mhd.add_response_header (response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
  Answer queued = mhd.queue_response (connection, status, response);
  mhd.destroy_response (response);
  return queued;
}

/* Answering at the first call has the connection closed afterwards, so none is held between scrapes. */
static Answer on_request (void *self, struct MHD_Connection *connection, const char *path, const char *method,
                          const char *version, const char *body, size_t *body_size, void **state) {
  if (!g_str_equal (method, MHD_HTTP_METHOD_GET) && !g_str_equal (method, MHD_HTTP_METHOD_HEAD))
    return turn_away (connection, MHD_HTTP_METHOD_NOT_ALLOWED);
  if (!g_str_equal (path, "/metrics"))
    return turn_away (connection, MHD_HTTP_NOT_FOUND);
  return mhd.queue_response (connection, MHD_HTTP_OK, metrics_of (self));
}

static guint count_connections (GtopListener *self) {
  return mhd.get_daemon_info (self->daemon, MHD_DAEMON_INFO_CURRENT_CONNECTIONS)->num_connections;
}

static gboolean dispatch (GSource *source, GSourceFunc unused, gpointer unused_data) {
  GtopListener *self = (GtopListener *) source;
  guint before = count_connections (self);
  MHD_UNSIGNED_LONG_LONG ms = 0;
  mhd.run (self->daemon);
  /* At its limit the library stops listening, and it resumes only in a later run. */
  gboolean has_room_again = count_connections (self) < before;
  gboolean is_due = has_room_again || mhd.get_timeout (self->daemon, &ms) == MHD_YES;
  g_source_set_ready_time (source, is_due ? g_get_monotonic_time () + (gint64) MIN (ms, 1000) * 1000 : -1);
  return G_SOURCE_CONTINUE;
}

/* Returns: (transfer full) (nullable) */
static struct addrinfo *resolve (const char *address, GError **error) {
  const char *colon = strrchr (address, ':'), *port = colon ? colon + 1 : address;
  gboolean has_brackets = colon && *address == '[' && colon[-1] == ']';
  g_autofree char *host =
      colon ? g_strndup (address + has_brackets, colon - address - 2 * (gsize) has_brackets) : g_strdup ("");
  if (!g_ascii_string_to_unsigned (port, 10, 0, G_MAXUINT16, NULL, NULL) ||
      (!has_brackets && strchr (host, ':'))) {
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_USAGE,
                 "--listen takes [HOST:]PORT, such as 9464, 0.0.0.0:9464 or [::1]:9464, not \"%s\"", address);
    return NULL;
  }
  struct addrinfo *found = NULL, hints = { .ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM };
  int failure = getaddrinfo (*host ? host : DEFAULT_HOST, port, &hints, &found);
  if (failure)
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "cannot listen on %s: %s", address,
                 gai_strerror (failure));
  return found;
}

/* Returns -1 with @error. */
static int open_socket (const char *address, GError **error) {
  struct addrinfo *found = resolve (address, error);
  if (!found)
    return -1;
  int fd = socket (found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (fd < 0 || setsockopt (fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof (int)) != 0 ||
      bind (fd, found->ai_addr, found->ai_addrlen) != 0 || listen (fd, SOMAXCONN) != 0) {
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "cannot listen on %s: %s", address, g_strerror (errno));
    if (fd >= 0)
      close (fd);
    fd = -1;
  }
  freeaddrinfo (found);
  return fd;
}

/* Port 0 leaves the choice to the kernel. */
static void announce (int fd) {
  struct sockaddr_storage bound = { 0 };
  socklen_t size = sizeof bound;
  char host[NI_MAXHOST], port[NI_MAXSERV];
  if (getsockname (fd, (struct sockaddr *) &bound, &size) == 0 &&
      getnameinfo ((struct sockaddr *) &bound, size, host, sizeof host, port, sizeof port,
                   NI_NUMERICHOST | NI_NUMERICSERV) == 0)
    g_message (strchr (host, ':') ? "serving http://[%s]:%s/metrics" : "serving http://%s:%s/metrics", host,
               port);
}

GtopListener *gtop_listener_open (const char *address, const GtopModel *model, GError **error) {
  static GSourceFuncs functions = { .dispatch = dispatch };
  int fd = load_library (error) ? open_socket (address, error) : -1;
  if (fd < 0)
    return NULL;
  GtopListener *self = (GtopListener *) g_source_new (&functions, sizeof *self);
  self->model = model;
  self->daemon = mhd.start_daemon (MHD_USE_EPOLL, 0, NULL, NULL, on_request, self, MHD_OPTION_LISTEN_SOCKET,
                                   fd, MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS,
                                   MHD_OPTION_CONNECTION_TIMEOUT, IDLE_S, MHD_OPTION_END);
  if (!self->daemon) {
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "cannot listen on %s: libmicrohttpd did not start",
                 address);
    g_source_unref (&self->source);
    return NULL;
  }
  self->series = gtop_prometheus_new ();
  g_source_add_unix_fd (&self->source, mhd.get_daemon_info (self->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd,
                        G_IO_IN);
  g_source_set_priority (&self->source, G_PRIORITY_LOW);
  g_source_set_ready_time (&self->source, 0);
  g_source_attach (&self->source, NULL);
  announce (fd);
  return self;
}

void gtop_listener_ticked (GtopListener *self) {
  gtop_prometheus_add (self->series, self->model);
  g_clear_pointer (&self->metrics, mhd.destroy_response);
}

void gtop_listener_close (GtopListener *self) {
  g_source_destroy (&self->source);
  mhd.stop_daemon (self->daemon);
  g_clear_pointer (&self->metrics, mhd.destroy_response);
  gtop_prometheus_free (self->series);
  g_source_unref (&self->source);
}
