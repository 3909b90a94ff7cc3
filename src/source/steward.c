#include "source/steward.h"

#include "source/description.h"
#include "source/messages.h"
#include "source/pipeline.h"
#include "source/player.h"
#include "source/properties.h"

#define TRIAL_US (10 * G_TIME_SPAN_SECOND) /* of playing, within which an error is blamed on a change */
#define MAX_UNREAD_NEWS 256                /* past this, bus messages are only counted */
#define UNTIL_IT_PLAYS G_MAXINT64
#define LOCKED(self) G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(self)->lock)

/* Reference-counted: each job and each piece of news holds it. */
struct GtopSteward {
  GtopTuning tuning;
  void (*on_news) (const GtopNews *news, gpointer data);
  gpointer data;
  GThreadPool *reader, *writer; /* apart, so that a getter that hangs holds up no change */
  int unread;                   /* atomic */
  guint skipped;                /* the playing thread's */

  GMutex lock; /* for the rest; never held while an element is called */
  GstElement *pipeline;
  char *description;
  char *next;     /* to restart with */
  char *fallback; /* to go back to, until @trial_end */
  gint64 trial_end;
  gboolean is_stopping, drains, has_ended;
};

typedef struct {
  GtopSteward *steward;
  GtopEdit edit;
  GtopNews news;
} Errand;

static void finalize (gpointer data) {
  GtopSteward *self = data;
  gst_object_unref (self->pipeline);
  g_free (self->description);
  g_free (self->next);
  g_free (self->fallback);
  g_mutex_clear (&self->lock);
}

static Errand *errand_new (GtopSteward *self, const GtopEdit *edit) {
  Errand *errand = g_new (Errand, 1);
  *errand = (Errand){ .steward = g_atomic_rc_box_acquire (self), .edit = gtop_edit_copy (edit) };
  return errand;
}

static gboolean deliver (gpointer data) {
  Errand *errand = data;
  GtopSteward *self = errand->steward;
  g_atomic_int_add (&self->unread, -1);
  if (self->on_news)
    self->on_news (&errand->news, self->data);
  gtop_edit_clear (&errand->edit);
  g_free (errand->news.text);
  g_strfreev (errand->news.settings);
  g_clear_pointer (&errand->news.properties, g_ptr_array_unref);
  g_atomic_rc_box_release_full (self, finalize);
  g_free (errand);
  return G_SOURCE_REMOVE;
}

/* Takes @errand. At the feed's priority, so that news and ticks keep their order. */
static void answer (Errand *errand, GtopNewsKind kind, const char *text) {
  errand->news.kind = kind;
  errand->news.text = g_utf8_make_valid (text, -1);
  g_atomic_int_inc (&errand->steward->unread);
  g_idle_add_full (G_PRIORITY_DEFAULT, deliver, errand, NULL);
}

static void tell (GtopSteward *self, GtopNewsKind kind, const char *text) {
  answer (errand_new (self, &(GtopEdit){ 0 }), kind, text);
}

GstElement *gtop_steward_pipeline (GtopSteward *self) {
  LOCKED (self);
  return gst_object_ref (self->pipeline);
}

static char *get_description (GtopTuning *tuning) {
  GtopSteward *self = (GtopSteward *) tuning;
  LOCKED (self);
  return g_strdup (self->description);
}

static void note_state (GtopSteward *self, GstMessage *message) {
  GstState state;
  gst_message_parse_state_changed (message, NULL, &state, NULL);
  LOCKED (self);
  if (state == GST_STATE_PLAYING && GST_MESSAGE_SRC (message) == GST_OBJECT (self->pipeline) &&
      self->trial_end == UNTIL_IT_PLAYS)
    self->trial_end = g_get_monotonic_time () + TRIAL_US;
}

void gtop_steward_relay (GstMessage *message, gpointer data) {
  GtopSteward *self = data;
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_STATE_CHANGED)
    note_state (self, message);
  g_autofree char *text = GTOP_LOAD (self->on_news) ? gtop_message_describe (message) : NULL;
  gboolean is_problem =
      (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR || GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING);
  if (!text)
    return;
  if (g_atomic_int_get (&self->unread) >= MAX_UNREAD_NEWS) {
    self->skipped++;
    return;
  }
  if (self->skipped) {
    g_autofree char *gap = g_strdup_printf ("%u messages came too fast to be listed", self->skipped);
    tell (self, GTOP_NEWS_MESSAGE, gap);
    self->skipped = 0;
  }
  tell (self, is_problem ? GTOP_NEWS_PROBLEM : GTOP_NEWS_MESSAGE, text);
}

static GstElement *find_element (GtopSteward *self, const char *path) {
  g_autoptr (GstElement) pipeline = gtop_steward_pipeline (self);
  return gtop_pipeline_find (pipeline, path);
}

static void read_properties (gpointer data, gpointer unused) {
  Errand *errand = data;
  g_autoptr (GstElement) element = find_element (errand->steward, errand->edit.path);
  errand->news.properties = element ? gtop_properties_list (element) : g_ptr_array_new ();
  answer (errand, GTOP_NEWS_PROPERTIES, errand->edit.path);
}

/* With the lock. The present text becomes the one to go back to, if that @is_allowed. */
static void begin_trial (GtopSteward *self, const char *description, gboolean is_allowed) {
  char *changed = g_strdup (description ? description : self->description);
  g_free (self->fallback);
  self->fallback = self->description;
  self->description = changed;
  self->trial_end = is_allowed ? g_get_monotonic_time () + TRIAL_US : 0;
}

/* Going back takes a restart, which must not overwrite a file that the user was never asked about. */
static void set_at_once (Errand *errand, GstElement *element, gboolean writes_files) {
  GtopEdit *edit = &errand->edit;
  g_autofree char *text = get_description (&errand->steward->tuning);
  if (!edit->description && g_str_equal (edit->settings[0], "caps"))
    edit->description = gtop_description_with_caps (text, element, edit->settings[1]);
  {
    LOCKED (errand->steward);
    begin_trial (errand->steward, edit->description, !writes_files);
  }
  errand->news.settings = gtop_properties_set (element, edit->settings);
  answer (errand, GTOP_NEWS_APPLIED, edit->description ? edit->description : "");
}

static void try_restart (Errand *errand, const char *old_files) {
  g_autoptr (GError) error = NULL;
  g_autoptr (GstElement) trial = gtop_description_parse (errand->edit.description, &error);
  if (!trial) {
    answer (errand, GTOP_NEWS_REFUSED, error->message);
    return;
  }
  g_autofree char *files = gtop_pipeline_output_files (trial);
  g_autoptr (GString) text = g_string_new (NULL);
  if (files)
    g_string_printf (text, "This rewrites %s from the start. ", files);
  if (old_files && g_strcmp0 (files, old_files) != 0)
    g_string_append_printf (text, "If it fails, going back rewrites %s. ", old_files);
  if (gtop_pipeline_writes_stdout (trial))
    g_string_append (text, "Standard output gets the stream again from its start.");
  answer (errand, GTOP_NEWS_NEEDS_RESTART, g_strchomp (text->str));
}

static void weigh_edit (gpointer data, gpointer unused) {
  Errand *errand = data;
  const GtopEdit *edit = &errand->edit;
  g_autoptr (GstElement) pipeline = gtop_steward_pipeline (errand->steward);
  g_autoptr (GstElement) element = edit->settings ? gtop_pipeline_find (pipeline, edit->path) : NULL;
  g_autofree char *files = gtop_pipeline_output_files (pipeline);
  g_autoptr (GError) error = NULL;
  gboolean is_live = FALSE;
  if (edit->settings && !element)
    answer (errand, GTOP_NEWS_REFUSED, "That element is no longer in the pipeline.");
  else if (element && !gtop_properties_check (element, edit->settings, &is_live, &error))
    answer (errand, GTOP_NEWS_REFUSED, error->message);
  else if (is_live)
    set_at_once (errand, element, files || gtop_pipeline_writes_stdout (pipeline));
  else if (edit->description)
    try_restart (errand, files);
  else
    answer (errand, GTOP_NEWS_REFUSED,
            "This needs a restart, and the place is not in the pipeline as it was typed. Spell out the "
            "elements that a bin or a caps string stands for.");
}

/* A thread of its own: a shared one might have been a streaming thread, or become one. */
static void send_out (GThreadPool **pool, GFunc work, Errand *errand) {
  if (!*pool)
    *pool = g_thread_pool_new (work, NULL, 1, TRUE, NULL);
  g_thread_pool_push (*pool, errand, NULL);
}

static void inspect (GtopTuning *tuning, const char *path) {
  GtopSteward *self = (GtopSteward *) tuning;
  send_out (&self->reader, read_properties, errand_new (self, &(GtopEdit){ .path = (char *) path }));
}

static gboolean refuse_if_over (GtopSteward *self) {
  if (self->is_stopping || self->has_ended)
    tell (self, GTOP_NEWS_REFUSED, "The pipeline has ended, and can no longer be changed.");
  return self->is_stopping || self->has_ended;
}

static void propose (GtopTuning *tuning, const GtopEdit *edit) {
  GtopSteward *self = (GtopSteward *) tuning;
  LOCKED (self);
  if (!refuse_if_over (self))
    send_out (&self->writer, weigh_edit, errand_new (self, edit));
}

static void restart (GtopTuning *tuning, const char *description) {
  GtopSteward *self = (GtopSteward *) tuning;
  LOCKED (self);
  if (refuse_if_over (self))
    return;
  g_free (self->next);
  self->next = g_strdup (description);
  gtop_play_stop (self->pipeline, FALSE);
}

static void set_paused (GtopTuning *tuning, gboolean paused) {
  GtopSteward *self = (GtopSteward *) tuning;
  LOCKED (self);
  if (!self->is_stopping)
    gtop_play_hold (self->pipeline, paused);
}

void gtop_steward_stop (GtopSteward *self, gboolean drain) {
  LOCKED (self);
  self->is_stopping = TRUE;
  self->drains = drain;
  gtop_play_stop (self->pipeline, drain);
}

/* Returns: (transfer full) (nullable): the text to play next, which is the description from now on. */
static char *choose_next (GtopSteward *self, gboolean has_failed, gboolean *goes_back) {
  LOCKED (self);
  g_autofree char *next = g_steal_pointer (&self->next);
  *goes_back = !next && has_failed && !self->is_stopping && g_get_monotonic_time () < self->trial_end;
  self->has_ended = !next && !*goes_back;
  if (self->has_ended)
    return NULL;
  begin_trial (self, next ? next : self->fallback, !*goes_back);
  return g_strdup (self->description);
}

/* Takes @pipeline. */
static void put_in_place (GtopSteward *self, GstElement *pipeline, const char *old_text, const char *text) {
  g_autoptr (GstElement) old = gtop_steward_pipeline (self);
  gst_element_set_state (old, GST_STATE_NULL);
  gtop_pipeline_inherit_names (pipeline, text, old, old_text);
  LOCKED (self);
  gst_object_unref (self->pipeline);
  self->pipeline = pipeline;
  if (self->trial_end)
    self->trial_end = UNTIL_IT_PLAYS;
  if (self->is_stopping)
    gtop_play_stop (pipeline, self->drains);
}

gboolean gtop_steward_renew (GtopSteward *self, GError **error) {
  g_autofree char *old_text = get_description (&self->tuning);
  for (gboolean goes_back;;) {
    g_autofree char *text = choose_next (self, *error != NULL, &goes_back);
    if (!text)
      return FALSE;
    g_autoptr (GError) cause = g_steal_pointer (error);
    GstElement *pipeline = gtop_description_parse (text, error);
    if (!pipeline)
      continue;
    put_in_place (self, pipeline, old_text, text);
    tell (self, goes_back ? GTOP_NEWS_WENT_BACK : GTOP_NEWS_RESTARTED, cause ? cause->message : "");
    return TRUE;
  }
}

static void set_listener (GtopTuning *tuning, void (*on_news) (const GtopNews *, gpointer), gpointer data) {
  GtopSteward *self = (GtopSteward *) tuning;
  self->data = data;
  GTOP_STORE (self->on_news, on_news);
}

GtopSteward *gtop_steward_new (GstElement *pipeline, char *description) {
  GtopSteward *self = g_atomic_rc_box_new0 (GtopSteward);
  self->tuning = (GtopTuning){ set_listener, inspect, propose, restart, set_paused, get_description };
  self->pipeline = pipeline;
  self->description = description;
  g_mutex_init (&self->lock);
  return self;
}

GtopTuning *gtop_steward_tuning (GtopSteward *self) {
  return &self->tuning;
}

void gtop_steward_free (GtopSteward *self) {
  self->on_news = NULL;
  if (self->reader)
    g_thread_pool_free (self->reader, FALSE, FALSE);
  if (self->writer)
    g_thread_pool_free (self->writer, FALSE, FALSE);
  /* News that is still on its way holds the pipeline, whose elements may have work to do as they go. */
  while (g_atomic_int_get (&self->unread) > 0 && g_main_context_iteration (NULL, FALSE))
    ;
  g_atomic_rc_box_release_full (self, finalize);
}
