#include "model/figures.h"

#include "model/attribution.h"
#include "model/spans.h"

#include <string.h>

#define LOOK_AHEAD 3        /* entries */
#define MAX_PATH_BYTES 2048 /* bins further out are left off */

void gtop_figures_free (GtopFigures *self) {
  GTOP_EACH (GtopElement, element, self->elements)
    g_clear_pointer (&element->functions, g_array_unref);
  g_clear_pointer (&self->spans, g_hash_table_unref);
  g_clear_pointer (&self->copies, g_ptr_array_unref);
  gtop_arena_clear (&self->arena);
  g_free (self);
}

static gpointer made_of (const GtopFigures *self, const GtopEntry *entry, GtopKind kind) {
  return entry && entry->entity->kind == kind ? self->of_entry[entry->index] : NULL;
}

gpointer gtop_figures_find (const GtopFigures *self, guint32 id, GtopKind kind) {
  return made_of (self, gtop_model_find (self->model, id), kind);
}

GtopElement *gtop_figures_element (const GtopFigures *self, guint32 id) {
  return gtop_figures_find (self, id, GTOP_KIND_ELEMENT);
}

const GtopHistogram *gtop_element_durations (const GtopElement *self, GtopDurations which) {
  GtopHistogram **place = (GtopHistogram **) &self->durations[which];
  if (!*place) {
    *place = gtop_arena_new (self->figures->extent.arena, GtopHistogram, 1);
    **place = gtop_extent_histogram (&self->figures->extent, self->entry, which);
  }
  return *place;
}

static void add_times (GtopTimes *times, const GtopCounters *counters) {
  for (GtopField state = 0; state < GTOP_N_STATES; state++)
    times->in[state] += gtop_value (counters, state);
}

/* What was ever measured is still being measured: a share that is idle sends nothing. */
static void note_times (GtopElement *element, const GtopCounters *counters) {
  element->has_times |= gtop_counters_has (counters, GTOP_CPU);
  element->has_runnable |= gtop_counters_has (counters, GTOP_RUNNABLE);
}

static void add_element (GtopFigures *figures, const GtopEntry *entry) {
  GtopArena *arena = &figures->arena;
  GtopElement *self = figures->of_entry[entry->index] = gtop_arena_new (arena, GtopElement, 1);
  self->figures = figures;
  self->entry = entry;
  self->entity = entry->entity;
  self->inputs = gtop_arena_list (arena);
  self->outputs = gtop_arena_list (arena);
  self->shares = gtop_arena_list (arena);
  self->index = figures->elements->len;
  gtop_extent_sum_timed (&figures->extent, entry, &self->counters);
  self->span = gtop_value (&self->counters, GTOP_SPAN);
  add_times (&self->times, &self->counters);
  note_times (self, &entry->run);
  self->app_time = gtop_value (&self->counters, GTOP_APP);
  gtop_arena_append (arena, figures->elements, self);
}

static void add_stage (GtopFigures *figures, const GtopEntry *entry) {
  GtopElement *owner = made_of (figures, entry->parent, GTOP_KIND_ELEMENT);
  if (!owner)
    return;
  GtopStage *self = figures->of_entry[entry->index] = gtop_arena_new (&figures->arena, GtopStage, 1);
  self->entry = entry;
  self->entity = entry->entity;
  self->owner = owner;
  self->shares = gtop_arena_list (&figures->arena);
  self->index = figures->stages->len;
  gtop_extent_sum (&figures->extent, entry, &self->counters);
  gtop_arena_append (&figures->arena, figures->stages, self);
}

static void add_pad (GtopFigures *figures, const GtopEntry *entry) {
  GtopElement *element = made_of (figures, entry->parent, GTOP_KIND_ELEMENT);
  gboolean is_output = (entry->entity->flags & GTOP_OUTPUT) != 0;
  if (!element || element->entity->role == (is_output ? GTOP_ROLE_SINK : GTOP_ROLE_SOURCE))
    return;
  GtopPad *self = figures->of_entry[entry->index] = gtop_arena_new (&figures->arena, GtopPad, 1);
  self->entry = entry;
  self->entity = entry->entity;
  self->element = element;
  self->stage = made_of (figures, entry->thread, GTOP_KIND_THREAD);
  self->index = figures->pads->len;
  if (!(entry->entity->flags & GTOP_UNSEEN))
    gtop_extent_sum (&figures->extent, entry, &self->counters);
  gtop_arena_append (&figures->arena, figures->pads, self);
  if (element->entity->role != GTOP_ROLE_BIN)
    gtop_arena_append (&figures->arena, is_output ? element->outputs : element->inputs, self);
}

static void add_share (GtopFigures *figures, const GtopEntry *entry) {
  GtopElement *element = made_of (figures, entry->parent, GTOP_KIND_ELEMENT);
  GtopStage *stage = made_of (figures, entry->thread, GTOP_KIND_THREAD);
  if (!element)
    return;
  GtopCounters counters = { 0 };
  gtop_extent_sum (&figures->extent, entry, &counters);
  note_times (element, &entry->run);
  element->app_time += gtop_value (&counters, GTOP_APP);
  if (!stage) {
    add_times (&element->times, &counters);
    return;
  }
  GtopShare *self = gtop_arena_new (&figures->arena, GtopShare, 1);
  *self = (GtopShare){ .element = element, .stage = stage };
  add_times (&self->times, &counters);
  gtop_arena_append (&figures->arena, figures->shares, self);
  gtop_arena_append (&figures->arena, element->shares, self);
  gtop_arena_append (&figures->arena, stage->shares, self);
}

static void add_device_part (GtopFigures *figures, const GtopEntry *entry) {
  GtopDevicePart *self = gtop_arena_new (&figures->arena, GtopDevicePart, 1);
  self->entry = entry;
  gtop_extent_sum (&figures->extent, entry, &self->counters);
  gtop_arena_append (&figures->arena, figures->device_parts, self);
}

static void add_function (GtopFigures *figures, const GtopEntry *entry) {
  GtopElement *element = made_of (figures, entry->parent, GTOP_KIND_ELEMENT);
  GtopCounters counters = { 0 };
  gtop_extent_sum (&figures->extent, entry, &counters);
  GtopHeat heat = { entry->entity, gtop_value (&counters, GTOP_SAMPLES) };
  if (!element || heat.samples == 0)
    return;
  if (!element->functions)
    element->functions = g_array_new (FALSE, FALSE, sizeof heat);
  g_array_append_val (element->functions, heat);
}

static void add_span (GtopFigures *figures, const GtopEntry *entry) {
  GtopHistogram durations = gtop_extent_histogram (&figures->extent, entry, GTOP_PROCTIME);
  figures->of_entry[entry->index] = gtop_figures_add_span (figures, entry->entity, &durations);
}

static void add_process (GtopFigures *figures, const GtopEntry *entry) {
  figures->process = entry->entity;
  figures->process_counters = (GtopCounters){ 0 };
  gtop_extent_sum (&figures->extent, entry, &figures->process_counters);
}

static const char *path_of (GtopArena *arena, const GtopElement *element) {
  const char *names[GTOP_MAX_NESTING + 1];
  gsize size = 0;
  guint depth = 0;
  for (; element && depth < G_N_ELEMENTS (names) && size < MAX_PATH_BYTES; element = element->bin)
    size += strlen (names[depth++] = element->entity->name) + 1;
  char *path = gtop_arena_new (arena, char, size);
  for (char *end = path; depth-- > 0;) {
    end = stpcpy (end, names[depth]);
    *end++ = depth > 0 ? '/' : '\0';
  }
  return path;
}

static void name_elements (GtopFigures *self) {
  g_autoptr (GHashTable) first_with_name = g_hash_table_new (g_str_hash, g_str_equal);
  GTOP_EACH (GtopElement, element, self->elements)
    element->bin = made_of (self, element->entry->parent, GTOP_KIND_ELEMENT);
  GTOP_EACH (GtopElement, element, self->elements) {
    element->path = path_of (&self->arena, element);
    element->label = element->entity->name;
    GtopElement *namesake = g_hash_table_lookup (first_with_name, element->label);
    if (namesake) {
      namesake->label = namesake->path;
      element->label = element->path;
    } else {
      g_hash_table_insert (first_with_name, (gpointer) element->label, element);
    }
  }
}

/* Lists rows and numbers threads as data reaches them, so that a queue reads 1→2. */
static void order_by_flow (GtopFigures *self) {
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();
  g_autofree gboolean *seen = g_new0 (gboolean, self->elements->len + 1);
  guint last = 0;
  for (guint i = self->elements->len; i-- > 0;)
    if (((GtopElement *) self->elements->pdata[i])->inputs->len == 0)
      g_ptr_array_add (pending, self->elements->pdata[i]);
  while (pending->len > 0) {
    GtopElement *element = g_ptr_array_remove_index (pending, pending->len - 1);
    if (seen[element->index])
      continue;
    seen[element->index] = TRUE;
    if (element->entity->role != GTOP_ROLE_BIN || element->shares->len > 0)
      gtop_arena_append (&self->arena, self->rows, element);
    GTOP_EACH (GtopPad, pad, element->outputs)
      if (pad->stage && !pad->stage->number)
        pad->stage->number = ++last;
    for (guint i = element->outputs->len; i-- > 0;)
      if (((GtopPad *) element->outputs->pdata[i])->peer)
        g_ptr_array_add (pending, ((GtopPad *) element->outputs->pdata[i])->peer->element);
  }
  GTOP_EACH (GtopElement, element, self->elements)
    if (!seen[element->index])
      gtop_arena_append (&self->arena, self->rows, element);
  GTOP_EACH (GtopStage, stage, self->stages)
    if (!stage->number)
      stage->number = ++last;
}

static void link_pads (GtopFigures *self) {
  GTOP_EACH (GtopPad, pad, self->pads) {
    GtopPad *peer = made_of (self, pad->entry->peer, GTOP_KIND_PAD);
    if (peer && peer->element->entity->role != GTOP_ROLE_BIN &&
        ((peer->entity->flags ^ pad->entity->flags) & GTOP_OUTPUT))
      pad->peer = peer;
  }
  /* One end may have been described before the link was made, and stopped before the next look. */
  GTOP_EACH (GtopPad, pad, self->pads)
    if (pad->peer && !pad->peer->peer)
      pad->peer->peer = pad;
}

/* Returns: (nullable): the ticks that @scope is made of. */
static const GPtrArray *ticks_of (GtopArena *arena, const GtopModel *model, GtopScope scope) {
  if (scope == GTOP_SCOPE_RUN)
    return NULL;
  const GPtrArray *ticks = gtop_arena_list (arena);
  guint64 span_ns = scope == GTOP_SCOPE_WINDOW   ? model->window_ns
                    : scope == GTOP_SCOPE_RECENT ? GTOP_RECENT_NS
                                                 : 0;
  for (const GList *l = gtop_model_ticks_covering (model, span_ns); l; l = l->next)
    gtop_arena_append (arena, ticks, l->data);
  return ticks;
}

static gboolean is_steady_throughout (const GtopEntry *entry, const GPtrArray *ticks) {
  GTOP_EACH (GtopTick, tick, ticks)
    if (!gtop_entry_is_steady_in (entry, tick))
      return FALSE;
  return TRUE;
}

/* Each step of the look ahead fetches what the next one follows. */
static void add_each (GtopFigures *self, const GPtrArray *list,
                      void (*add) (GtopFigures *, const GtopEntry *)) {
  const GtopEntry *const *entries = (const GtopEntry *const *) list->pdata;
  for (guint i = 0; i < list->len; i++) {
    if (i + 3 * LOOK_AHEAD < list->len)
      __builtin_prefetch (entries[i + 3 * LOOK_AHEAD]);
    if (i + 2 * LOOK_AHEAD < list->len)
      __builtin_prefetch (entries[i + 2 * LOOK_AHEAD]->entity);
    if (i + LOOK_AHEAD < list->len)
      gtop_extent_prefetch (&self->extent, entries[i + LOOK_AHEAD]);
    add (self, entries[i]);
  }
}

static void add_entries (GtopFigures *self) {
  const GPtrArray *ticks = self->extent.ticks;
  guint64 start_ns = ticks && ticks->len > 0 ? ((const GtopTick *) ticks->pdata[0])->time_ns : 0;
  GPtrArray of_kind[GTOP_N_KINDS] = { 0 };
  gboolean is_steady = ticks != NULL;
  const GtopEntry *checked = NULL; /* steadiness is its whole pipeline's */
  GTOP_EACH (GtopEntry, entry, self->model->entries) {
    if (entry->entity->kind >= GTOP_N_KINDS || (entry->gone_at && entry->gone_at < start_ns))
      continue;
    gtop_arena_append (&self->arena, &of_kind[entry->entity->kind], entry);
    if (is_steady && (!checked || checked->pipeline != entry->pipeline))
      is_steady = is_steady_throughout (checked = entry, ticks);
  }
  self->is_steady = is_steady || self->extent.steady_only;

  /* In this order, each kind finds what it refers to. */
  static const struct {
    GtopKind kind;
    void (*add) (GtopFigures *, const GtopEntry *);
  } passes[] = { { GTOP_KIND_PROCESS, add_process },    { GTOP_KIND_DEVICE, add_device_part },
                 { GTOP_KIND_ENGINE, add_device_part }, { GTOP_KIND_ELEMENT, add_element },
                 { GTOP_KIND_THREAD, add_stage },       { GTOP_KIND_PAD, add_pad },
                 { GTOP_KIND_SPAN, add_span },          { GTOP_KIND_SHARE, add_share },
                 { GTOP_KIND_FUNCTION, add_function } };
  for (guint i = 0; i < G_N_ELEMENTS (passes); i++)
    add_each (self, &of_kind[passes[i].kind], passes[i].add);
}

GtopFigures *gtop_figures_new (const GtopModel *model, GtopScope scope, gboolean steady_only) {
  GtopFigures *self = g_new0 (GtopFigures, 1);
  const GPtrArray **lists[] = { &self->elements, &self->rows,   &self->pads,
                                &self->stages,   &self->shares, &self->device_parts };
  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    *lists[i] = gtop_arena_list (&self->arena);
  self->model = model;
  self->scope = scope;
  self->extent = (GtopExtent){ ticks_of (&self->arena, model, scope), steady_only, &self->arena };
  self->of_entry = gtop_arena_new (&self->arena, gpointer, model->entries->len);
  if (scope == GTOP_SCOPE_RUN)
    self->duration = (double) model->duration_ns;
  else
    GTOP_EACH (GtopTick, tick, self->extent.ticks)
      self->duration += (double) tick->duration_ns;
  add_entries (self);
  link_pads (self);
  name_elements (self);
  order_by_flow (self);
  gtop_attribute_waits (self);
  return self;
}

double gtop_figures_unattributed_cpu (const GtopFigures *self) {
  double left = gtop_counters_get (&self->process_counters, GTOP_CPU);
  GTOP_EACH (GtopElement, element, self->elements)
    left -= element->times.in[GTOP_CPU] + gtop_value (&element->counters, GTOP_WORKER_CPU);
  return left < 0 ? 0 : left;
}
