#include "rig.h"

typedef struct Part Part;
struct Part {
  GtopEntity entity;
  GtopCounters each_second;
  Part *element, *peer, *thread; /* as far as its kind has them; an element's thread is its own */
  Part *first_pads[2];           /* nullable: an element's input and output */
  guint64 silent_ns;
};

struct Rig {
  GPtrArray *parts;
  GHashTable *by_name;
  GStringChunk *names;
  GtopModel *model;
  GPtrArray *verdicts;
  guint64 time_ns;
};

static void part_free (gpointer part) {
  gtop_counters_clear (&((Part *) part)->each_second);
  g_free (part);
}

static Part *add_part (Rig *self, const char *key, GtopKind kind, const char *name, Part *element) {
  Part *part = g_new0 (Part, 1);
  part->entity = (GtopEntity){ .id = self->parts->len + 1,
                               .kind = kind,
                               .parent = element ? element->entity.id : 0,
                               .name = g_string_chunk_insert (self->names, name) };
  part->element = element;
  g_ptr_array_add (self->parts, part);
  g_hash_table_insert (self->by_name, g_strdup (key), part);
  if (kind != GTOP_KIND_PAD && kind != GTOP_KIND_SHARE)
    gtop_counters_put (&part->each_second, GTOP_SPAN, GTOP_SECOND);
  return part;
}

static Part *find (Rig *self, const char *name) {
  Part *part = g_hash_table_lookup (self->by_name, name);
  if (!part)
    g_error ("the rig has no %s", name);
  return part;
}

static Part *element_named (Rig *self, const char *name) {
  static const struct {
    const char *prefix, *factory;
    GtopRole role;
    gboolean has_thread;
  } kinds[] = {
    { "src", "videotestsrc", GTOP_ROLE_SOURCE, TRUE }, { "sink", "fakesink", GTOP_ROLE_SINK, FALSE },
    { "q", "queue", GTOP_ROLE_QUEUE, TRUE },           { "mix", "compositor", GTOP_ROLE_AGGREGATOR, TRUE },
    { "dev", "device", GTOP_ROLE_FILTER, TRUE },       { "", "identity", GTOP_ROLE_FILTER, FALSE }
  };
  Part *element = g_hash_table_lookup (self->by_name, name);
  if (element)
    return element;
  guint kind = 0;
  while (!g_str_has_prefix (name, kinds[kind].prefix))
    kind++;
  element = add_part (self, name, GTOP_KIND_ELEMENT, name, find (self, "pipeline"));
  element->entity.role = kinds[kind].role;
  element->entity.type = (char *) kinds[kind].factory;
  gtop_counters_put (&element->each_second, GTOP_DROPPED, 0);
  g_autofree char *thread_key = g_strconcat ("thread of ", name, NULL);
  element->thread =
      kinds[kind].has_thread ? add_part (self, thread_key, GTOP_KIND_THREAD, name, element) : NULL;
  return element;
}

static void clear_times (Part *share) {
  gtop_counters_clear (&share->each_second);
  for (GtopField state = 0; state < GTOP_N_STATES; state++)
    gtop_counters_put (&share->each_second, state, 0);
}

static Part *share_of (Rig *self, Part *element, Part *thread) {
  g_autofree char *key = g_strdup_printf ("%s on %s", element->entity.name, thread->entity.name);
  Part *share = g_hash_table_lookup (self->by_name, key);
  if (share)
    return share;
  share = add_part (self, key, GTOP_KIND_SHARE, "", element);
  share->thread = thread;
  share->entity.thread = thread->entity.id;
  clear_times (share);
  return share;
}

static Part *add_pad (Rig *self, Part *element, const Part *other, Part *thread, gboolean is_output) {
  g_autofree char *key = g_strconcat (element->entity.name, is_output ? ">" : "<", other->entity.name, NULL);
  Part *pad = add_part (self, key, GTOP_KIND_PAD, is_output ? "src" : "sink", element);
  if (!element->first_pads[is_output])
    element->first_pads[is_output] = pad;
  pad->thread = thread;
  pad->entity.thread = thread->entity.id;
  pad->entity.flags = is_output ? GTOP_OUTPUT : 0;
  pad->entity.type = "video/x-raw";
  pad->entity.frames = 30;
  pad->entity.per_seconds = 1;
  share_of (self, element, thread);
  return pad;
}

static void link_elements (Rig *self, Part *from, Part *to) {
  Part *thread = from->thread ? from->thread : from->first_pads[FALSE]->thread;
  Part *output = add_pad (self, from, to, thread, TRUE), *input = add_pad (self, to, from, thread, FALSE);
  output->peer = input;
  input->peer = output;
  output->entity.peer = input->entity.id;
  input->entity.peer = output->entity.id;
}

Rig *rig_new (const char *chains) {
  Rig *self = g_new0 (Rig, 1);
  self->parts = g_ptr_array_new_with_free_func (part_free);
  self->by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->names = g_string_chunk_new (256);
  self->model = gtop_model_new (5 * GTOP_SECOND);
  add_part (self, "process", GTOP_KIND_PROCESS, "app", NULL)->entity.millicores = 4000;
  GtopEntity *pipeline = &add_part (self, "pipeline", GTOP_KIND_ELEMENT, "pipeline0", NULL)->entity;
  pipeline->role = GTOP_ROLE_BIN;
  pipeline->type = "pipeline";
  pipeline->state = GTOP_STATE_PLAYING;
  g_auto (GStrv) words = g_strsplit (chains, " ", -1);
  Part *last = NULL;
  for (guint i = 0; words[i]; i++) {
    if (!*words[i] || *words[i] == '!')
      continue;
    Part *element = element_named (self, words[i]);
    if (last && *words[i - 1] == '!')
      link_elements (self, last, element);
    last = element;
  }
  rig_rate (self, 0);
  return self;
}

void rig_free (Rig *self) {
  g_ptr_array_unref (self->parts);
  g_hash_table_unref (self->by_name);
  g_string_chunk_free (self->names);
  gtop_model_free (self->model);
  g_clear_pointer (&self->verdicts, g_ptr_array_unref);
  g_free (self);
}

GtopEntity *rig_entity (Rig *self, const char *name) {
  return &find (self, name)->entity;
}

GtopCounters *rig_counters (Rig *self, const char *name) {
  return &find (self, name)->each_second;
}

static Part *bin_named (Rig *self, const char *name) {
  Part *part = g_hash_table_lookup (self->by_name, name);
  if (part)
    return part;
  part = add_part (self, name, GTOP_KIND_ELEMENT, name, find (self, "pipeline"));
  part->entity.role = GTOP_ROLE_BIN;
  part->entity.type = "bin";
  return part;
}

void rig_nest (Rig *self, const char *member, const char *bin) {
  guint32 bin_id = bin_named (self, bin)->entity.id;
  bin_named (self, member)->entity.parent = bin_id;
}

static void set (GtopCounters *counters, GtopField field, guint64 value) {
  gtop_counters_replace (counters, field, 0);
  gtop_counters_put (counters, field, value);
}

static void set_pad_rate (Part *pad, guint rate) {
  set (&pad->each_second, GTOP_BUFFERS, rate);
  set (&pad->each_second, GTOP_BYTES, 115200 * (guint64) rate);
}

void rig_rate (Rig *self, guint rate) {
  GTOP_EACH (Part, part, self->parts)
    if (part->entity.kind == GTOP_KIND_PAD)
      set_pad_rate (part, rate);
}

void rig_link_rate (Rig *self, const char *from, const char *to, guint rate) {
  g_autofree char *key = g_strconcat (from, ">", to, NULL);
  set_pad_rate (find (self, key), rate);
  set_pad_rate (find (self, key)->peer, rate);
}

static void spend_on (Rig *self, Part *element, Part *thread, GtopField state, double ms) {
  set (&share_of (self, element, thread)->each_second, state, (guint64) nearbyint (ms * GTOP_MS));
}

void rig_spend (Rig *self, const char *name, GtopField state, double ms) {
  Part *element = find (self, name), *input = element->first_pads[FALSE];
  spend_on (self, element, input ? input->thread : element->thread, state, ms);
}

void rig_spend_own (Rig *self, const char *name, GtopField state, double ms) {
  spend_on (self, find (self, name), find (self, name)->thread, state, ms);
}

void rig_level (Rig *self, const char *queue, guint buffers, guint percent) {
  GtopCounters *counters = rig_counters (self, queue);
  set (counters, GTOP_LEVEL_MS, 1000);
  set (counters, GTOP_LEVEL_BUFFERS, 1000 * (guint64) buffers);
  set (counters, GTOP_LEVEL_BYTES, 1000 * (guint64) buffers * 115200);
  set (counters, GTOP_LEVEL_TIME_US, 1000 * (guint64) buffers * 1000000 / 30);
  set (counters, GTOP_LEVEL_PERMILLE, 10000 * (guint64) percent);
}

void rig_gpu (Rig *self, double percent) {
  if (!g_hash_table_contains (self->by_name, "gpu"))
    add_part (self, "render", GTOP_KIND_ENGINE, "render",
              add_part (self, "gpu", GTOP_KIND_DEVICE, "i915", NULL));
  set (rig_counters (self, "gpu"), GTOP_RSS_BYTES, 200 << 20);
  set (rig_counters (self, "render"), GTOP_CPU, (guint64) (percent * GTOP_SECOND / 100));
}

void rig_clear_times (Rig *self) {
  GTOP_EACH (Part, part, self->parts)
    if (part->entity.kind == GTOP_KIND_SHARE)
      clear_times (part);
}

static void fill_in_thread (Rig *self, GtopTick *tick, Part *thread) {
  guint64 given = 0;
  const Part *outlet = NULL; /* where it hands over to another thread */
  GTOP_EACH (Part, part, self->parts)
    if (part->entity.kind == GTOP_KIND_SHARE && part->thread == thread) {
      for (GtopField state = 0; state < GTOP_N_STATES; state++)
        given += gtop_count (&part->each_second, state);
      if (!outlet && part->element->thread && part->element->thread != thread)
        outlet = part;
    }
  g_assert_cmpuint (given, <=, GTOP_SECOND);
  const Part *own = share_of (self, thread->element, thread);
  const GtopEntity *owner = &thread->element->entity;
  GtopField state = owner->role != GTOP_ROLE_SOURCE ? GTOP_STARVED
                    : owner->flags & GTOP_LIVE      ? GTOP_CLOCK
                                                    : GTOP_BLOCKED;
  gtop_counters_put (gtop_tick_counters (tick, (state == GTOP_BLOCKED && outlet ? outlet : own)->entity.id),
                     state, GTOP_SECOND - given);
}

static void add_proctime (Rig *self, GtopTick *tick, Part *element) {
  const Part *input = element->entity.role == GTOP_ROLE_AGGREGATOR ? NULL : element->first_pads[FALSE];
  const Part *pad = input ? input : element->first_pads[TRUE];
  guint64 buffers = pad ? gtop_count (&pad->each_second, GTOP_BUFFERS) : 0;
  if (buffers == 0)
    return;
  const GtopCounters *times = &share_of (self, element, pad->thread)->each_second;
  guint64 busy =
      gtop_count (times, GTOP_CPU) + gtop_count (times, GTOP_WAIT) + gtop_count (times, GTOP_RUNNABLE);
  gtop_histogram_add (&gtop_tick_counters (tick, element->entity.id)->proctime, MAX (busy / buffers, GTOP_US),
                      buffers);
}

GtopTick *rig_tick (Rig *self) {
  GtopTick *tick = gtop_tick_new ();
  tick->duration_ns = GTOP_SECOND;
  tick->time_ns = self->time_ns += GTOP_SECOND;
  GTOP_EACH (Part, part, self->parts) {
    GtopCounters *counters = gtop_tick_counters (tick, part->entity.id);
    guint64 buffers = gtop_count (&part->each_second, GTOP_BUFFERS);
    g_ptr_array_add (tick->entities, gtop_entity_new (&part->entity));
    gtop_counters_merge (counters, &part->each_second);
    gtop_counters_put (gtop_tick_counters (tick, GTOP_PROCESS_ID), GTOP_CPU,
                       part->entity.id == GTOP_PROCESS_ID || part->entity.kind == GTOP_KIND_ENGINE
                           ? 0
                           : gtop_count (&part->each_second, GTOP_CPU) +
                                 gtop_count (&part->each_second, GTOP_WORKER_CPU));
    if (part->entity.kind == GTOP_KIND_THREAD)
      fill_in_thread (self, tick, part);
    if (part->entity.kind == GTOP_KIND_ELEMENT)
      add_proctime (self, tick, part);
    if (part->entity.kind != GTOP_KIND_PAD || part->element->entity.role == GTOP_ROLE_FILTER ||
        part->element->entity.role == GTOP_ROLE_QUEUE)
      continue;
    if (buffers)
      gtop_counters_put (counters, GTOP_GAP, part->silent_ns + GTOP_SECOND / buffers);
    part->silent_ns = buffers ? 0 : part->silent_ns + GTOP_SECOND;
    gtop_counters_put (counters, GTOP_IDLE, part->silent_ns);
  }
  return tick;
}

void rig_run (Rig *self, guint seconds) {
  for (guint i = 0; i < seconds; i++)
    gtop_model_apply (self->model, rig_tick (self));
}

GtopModel *rig_model (Rig *self) {
  return self->model;
}

const GPtrArray *rig_verdicts (Rig *self) {
  g_autoptr (GPtrArray) previous = self->verdicts;
  return self->verdicts = gtop_diagnose (self->model, FALSE, previous);
}

const GtopVerdict *rig_verdict (Rig *self) {
  return rig_verdicts (self)->pdata[0];
}

double rig_read (Rig *self, const char *element, const char *key) {
  g_autoptr (GtopFigures) figures = gtop_figures_new (self->model, GTOP_SCOPE_WINDOW, FALSE);
  return gtop_read (gtop_figures_element (figures, rig_entity (self, element)->id), key);
}
