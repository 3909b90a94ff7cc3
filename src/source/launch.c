#include "source/launch.h"

#include "record/control.h"
#include "source/description.h"
#include "source/namer.h"
#include "source/pipeline.h"
#include "source/player.h"
#include "source/steward.h"
#include "source/stream.h"
#include "source/traced.h"

#include <glib-unix.h>
#include <gmodule.h>
#include <unistd.h>

typedef struct {
  GtopSource source;
  GtopLaunchOptions options;
  GtopSteward *steward;
  GtopEntity *process; /* the reader's: as it was last passed on */
  GtopNamer *namer;    /* the reader's */
  GtopFeed *feed;
  int records_fd;
  GThread *player, *reader;
  GError *error;  /* the player's, published before the tracer is told to finish */
  int unfinished; /* of the records and the pipeline, how many have yet to end; atomic */
  int pipeline_ended;
} Launch;

static const GtopControl *control;

const char *gtop_launch_running_element (void) {
  return control ? control->running_element () : NULL;
}

/* A copy that GST_TRACERS has loaded must be the one that is used: its types cannot be registered twice. */
static gboolean load_tracer (const char *path, GError **error) {
  g_autoptr (GstPlugin) plugin = g_type_from_name (GTOP_TRACER_TYPE_NAME)
                                     ? gst_registry_find_plugin (gst_registry_get (), "top")
                                     : gst_plugin_load_file (path, error);
  if (!plugin && error && *error) {
    g_prefix_error (error, "cannot load the tracer: ");
    return FALSE;
  }
  GModule *module = plugin ? g_module_open (gst_plugin_get_filename (plugin), G_MODULE_BIND_LOCAL) : NULL;
  if (module && g_module_symbol (module, GTOP_CONTROL_SYMBOL, (gpointer *) &control))
    return TRUE;
  g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT,
               "the plugin \"top\" that GStreamer found is not gst-top's tracer");
  return FALSE;
}

static void part_ended (Launch *self) {
  if (g_atomic_int_dec_and_test (&self->unfinished))
    gtop_feed_end (self->feed, g_atomic_pointer_get (&self->error) ? g_error_copy (self->error) : NULL);
}

static void pipeline_ended (Launch *self) {
  if (g_atomic_int_compare_and_exchange (&self->pipeline_ended, FALSE, TRUE))
    part_ended (self);
}

/* Only this side knows the text, which advice is written into, and which tuning changes. */
static void on_tick (GtopTick *tick, gpointer data) {
  Launch *self = data;
  g_autofree char *text = self->source.tuning->description (self->source.tuning);
  char *detail = g_utf8_validate (text, -1, NULL) ? text : NULL;
  GtopEntity *process = gtop_tick_set_launch_text (tick, detail);
  if (!process && self->process && g_strcmp0 (self->process->detail, detail) != 0) {
    g_ptr_array_insert (tick->entities, 0, g_steal_pointer (&self->process));
    process = gtop_tick_set_launch_text (tick, detail);
  }
  if (process) {
    g_clear_pointer (&self->process, gtop_entity_unref);
    self->process = gtop_entity_ref (process);
  }
  gtop_namer_apply (self->namer, tick);
  gtop_feed_tick (self->feed, tick);
}

static gpointer read_records (gpointer data) {
  Launch *self = data;
  self->namer = gtop_namer_new (0);
  gtop_stream_read (self->records_fd, on_tick, self, NULL);
  g_clear_pointer (&self->namer, gtop_namer_free);
  close (self->records_fd);
  part_ended (self);
  return NULL;
}

static GstBusSyncReply on_sync_message (GstBus *bus, GstMessage *message, gpointer data) {
  const Launch *self = data;
  GstStreamStatusType type = GST_STREAM_STATUS_TYPE_CREATE;
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_STREAM_STATUS)
    gst_message_parse_stream_status (message, &type, NULL);
  if (type == GST_STREAM_STATUS_TYPE_ENTER && self->options.on_streaming_thread)
    self->options.on_streaming_thread ();
  return GST_BUS_PASS;
}

static void play_one (Launch *self, GError **error) {
  g_autoptr (GstElement) pipeline = gtop_steward_pipeline (self->steward);
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  gst_bus_set_sync_handler (bus, on_sync_message, self, NULL);
  if (self->options.verbose)
    gst_element_add_property_deep_notify_watch (pipeline, NULL, TRUE);
  gtop_play (pipeline, self->feed, gtop_steward_relay, self->steward, error);
}

static gpointer play (gpointer data) {
  Launch *self = data;
  GError *error = NULL;
  do
    play_one (self, &error);
  while (gtop_steward_renew (self->steward, &error));
  g_atomic_pointer_set (&self->error, error);
  control->finish (); /* first, so that the figures end with the stream and not with the tearing down */
  g_autoptr (GstElement) pipeline = gtop_steward_pipeline (self->steward);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  pipeline_ended (self);
  return NULL;
}

static gboolean start (GtopSource *source, GtopFeed *feed, GError **error) {
  Launch *self = (Launch *) source;
  int fds[2];
  if (!load_tracer (self->options.plugin_path, error) || !g_unix_open_pipe (fds, FD_CLOEXEC, error))
    return FALSE;
  if (!control->attach (fds[1], self->options.interval_ns)) {
    close (fds[0]);
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "this GStreamer " GTOP_NO_HOOKS_TEXT);
    return FALSE;
  }
  self->feed = feed;
  self->records_fd = fds[0];
  self->unfinished = 2;
  self->reader = g_thread_new ("gst-top-read", read_records, self);
  self->player = g_thread_new ("gst-top-play", play, self);
  return TRUE;
}

static void stop (GtopSource *source, GtopStop how) {
  Launch *self = (Launch *) source;
  if (how != GTOP_STOP_ABANDON) {
    gtop_steward_stop (self->steward, how == GTOP_STOP_DRAIN);
    return;
  }
  control->finish ();
  pipeline_ended (self);
}

static void sample (GtopSource *source, gboolean is_wanted) {
  control->sample (is_wanted);
}

static void launch_free (GtopSource *source) {
  Launch *self = (Launch *) source;
  g_clear_pointer (&self->player, g_thread_join);
  g_clear_pointer (&self->reader, g_thread_join);
  gtop_steward_free (self->steward);
  g_clear_error (&self->error);
  g_clear_pointer (&self->process, gtop_entity_unref);
  g_free (self);
}

GtopSource *gtop_launch_new (const GtopLaunchOptions *options, GError **error) {
  g_autofree char *description = gtop_description_join (options->words);
  GstElement *pipeline =
      gst_init_check (NULL, NULL, error) ? gtop_description_parse (description, error) : NULL;
  if (!pipeline)
    return NULL;
  GtopSteward *steward = gtop_steward_new (pipeline, g_steal_pointer (&description));
  Launch *self = g_new (Launch, 1);
  *self = (Launch){ .source = { .start = start,
                                .stop = stop,
                                .free = launch_free,
                                .sample = sample,
                                .writes_stdout = gtop_pipeline_writes_stdout (pipeline),
                                .tuning = gtop_steward_tuning (steward) },
                    .options = *options,
                    .steward = steward };
  return &self->source;
}
