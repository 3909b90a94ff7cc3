#include "model/figures.h"

#include "model/attribution.h"
#include "model/spans.h"

#define MAX_NESTING 256

static void element_free (gpointer data) {
  GtopElement *self = data;
  gtop_counters_clear (&self->counters);
  g_ptr_array_unref (self->inputs);
  g_ptr_array_unref (self->outputs);
  g_ptr_array_unref (self->shares);
  g_clear_pointer (&self->functions, g_array_unref);
  g_free (self->path);
  g_free (self);
}

static void pad_free (gpointer self) {
  gtop_counters_clear (&((GtopPad *) self)->counters);
  g_free (self);
}

static void stage_free (gpointer data) {
  GtopStage *self = data;
  gtop_counters_clear (&self->counters);
  g_ptr_array_unref (self->shares);
  g_free (self);
}

static void device_part_free (gpointer self) {
  gtop_counters_clear (&((GtopDevicePart *) self)->counters);
  g_free (self);
}

void gtop_figures_free (GtopFigures *self) {
  g_ptr_array_unref (self->elements);
  g_ptr_array_unref (self->rows);
  g_ptr_array_unref (self->pads);
  g_ptr_array_unref (self->stages);
  g_ptr_array_unref (self->device_parts);
  g_ptr_array_unref (self->shares);
  g_hash_table_unref (self->by_id);
  g_clear_pointer (&self->spans, g_hash_table_unref);
  gtop_counters_clear (&self->process_counters);
  g_free (self);
}

static gpointer find (const GtopFigures *self, guint32 id, GtopKind kind) {
  const GtopEntry *entry = gtop_model_find (self->model, id);
  return entry && entry->entity->kind == kind ? g_hash_table_lookup (self->by_id, GUINT_TO_POINTER (id))
                                              : NULL;
}

GtopElement *gtop_figures_element (const GtopFigures *self, guint32 id) {
  return find (self, id, GTOP_KIND_ELEMENT);
}

typedef struct {
  GtopFigures *figures;
  const GList *ticks; /* NULL for the whole run */
  gboolean steady_only;
  guint64 start_ns;
} Builder;

static GtopCounters sum_up (const Builder *builder, const GtopEntry *entry) {
  GtopCounters sum = { 0 };
  if (builder->figures->scope == GTOP_SCOPE_RUN)
    gtop_counters_merge (&sum, builder->steady_only ? &entry->steady : &entry->run);
  for (const GList *l = builder->ticks; l; l = l->next) {
    const GtopCounters *counters = gtop_tick_find (l->data, entry->entity->id);
    if (counters && (!builder->steady_only || gtop_entry_is_steady_in (entry, l->data)))
      gtop_counters_merge (&sum, counters);
  }
  return sum;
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

static void add_element (const Builder *builder, const GtopEntry *entry) {
  GtopFigures *figures = builder->figures;
  GtopElement *self = g_new (GtopElement, 1);
  *self = (GtopElement){ .figures = figures,
                         .entry = entry,
                         .entity = entry->entity,
                         .counters = sum_up (builder, entry),
                         .inputs = g_ptr_array_new (),
                         .outputs = g_ptr_array_new (),
                         .shares = g_ptr_array_new (),
                         .index = figures->elements->len };
  self->span = gtop_value (&self->counters, GTOP_SPAN);
  add_times (&self->times, &self->counters);
  note_times (self, &entry->run);
  self->app_time = gtop_value (&self->counters, GTOP_APP);
  g_ptr_array_add (figures->elements, self);
  g_hash_table_insert (figures->by_id, GUINT_TO_POINTER (entry->entity->id), self);
}

static void add_stage (const Builder *builder, const GtopEntry *entry) {
  GtopFigures *figures = builder->figures;
  GtopElement *owner = gtop_figures_element (figures, entry->entity->parent);
  if (!owner)
    return;
  GtopStage *self = g_new (GtopStage, 1);
  *self = (GtopStage){ .entry = entry,
                       .entity = entry->entity,
                       .counters = sum_up (builder, entry),
                       .owner = owner,
                       .shares = g_ptr_array_new (),
                       .index = figures->stages->len };
  g_ptr_array_add (figures->stages, self);
  g_hash_table_insert (figures->by_id, GUINT_TO_POINTER (entry->entity->id), self);
}

static void add_pad (const Builder *builder, const GtopEntry *entry) {
  GtopFigures *figures = builder->figures;
  GtopElement *element = gtop_figures_element (figures, entry->entity->parent);
  gboolean is_output = (entry->entity->flags & GTOP_OUTPUT) != 0;
  if (!element || element->entity->role == (is_output ? GTOP_ROLE_SINK : GTOP_ROLE_SOURCE))
    return;
  GtopPad *self = g_new (GtopPad, 1);
  *self = (GtopPad){ .entry = entry,
                     .entity = entry->entity,
                     .counters = sum_up (builder, entry),
                     .element = element,
                     .stage = find (figures, entry->entity->thread, GTOP_KIND_THREAD),
                     .index = figures->pads->len };
  g_ptr_array_add (figures->pads, self);
  if (element->entity->role != GTOP_ROLE_BIN)
    g_ptr_array_add (is_output ? element->outputs : element->inputs, self);
  g_hash_table_insert (figures->by_id, GUINT_TO_POINTER (entry->entity->id), self);
}

static void add_share (const Builder *builder, const GtopEntry *entry) {
  GtopFigures *figures = builder->figures;
  GtopElement *element = gtop_figures_element (figures, entry->entity->parent);
  GtopStage *stage = find (figures, entry->entity->thread, GTOP_KIND_THREAD);
  if (!element)
    return;
  GtopCounters counters = sum_up (builder, entry);
  note_times (element, &entry->run);
  element->app_time += gtop_value (&counters, GTOP_APP);
  if (stage) {
    GtopShare *self = g_new (GtopShare, 1);
    *self = (GtopShare){ .element = element, .stage = stage };
    add_times (&self->times, &counters);
    g_ptr_array_add (figures->shares, self);
    g_ptr_array_add (element->shares, self);
    g_ptr_array_add (stage->shares, self);
  } else {
    add_times (&element->times, &counters);
  }
  gtop_counters_clear (&counters);
}

static void add_device_part (const Builder *builder, const GtopEntry *entry) {
  GtopDevicePart *self = g_new (GtopDevicePart, 1);
  *self = (GtopDevicePart){ entry, sum_up (builder, entry) };
  g_ptr_array_add (builder->figures->device_parts, self);
}

static void add_function (const Builder *builder, const GtopEntry *entry) {
  GtopElement *element = gtop_figures_element (builder->figures, entry->entity->parent);
  GtopCounters counters = sum_up (builder, entry);
  GtopHeat heat = { entry->entity, gtop_value (&counters, GTOP_SAMPLES) };
  gtop_counters_clear (&counters);
  if (!element || heat.samples == 0)
    return;
  if (!element->functions)
    element->functions = g_array_new (FALSE, FALSE, sizeof heat);
  g_array_append_val (element->functions, heat);
}

static void add_span (const Builder *builder, const GtopEntry *entry) {
  gtop_figures_add_span (builder->figures, entry->entity, sum_up (builder, entry));
}

static void add_process (const Builder *builder, const GtopEntry *entry) {
  builder->figures->process = entry->entity;
  gtop_counters_clear (&builder->figures->process_counters);
  builder->figures->process_counters = sum_up (builder, entry);
}

static void name_elements (GtopFigures *self) {
  g_autoptr (GHashTable) first_with_name = g_hash_table_new (g_str_hash, g_str_equal);
  GTOP_EACH (GtopElement, element, self->elements)
    element->bin = gtop_figures_element (self, element->entity->parent);
  GTOP_EACH (GtopElement, element, self->elements) {
    GString *path = g_string_new (element->entity->name);
    guint depth = 0;
    for (const GtopElement *bin = element->bin; bin && depth < MAX_NESTING; bin = bin->bin, depth++)
      g_string_prepend (g_string_prepend_c (path, '/'), bin->entity->name);
    element->path = g_string_free (path, FALSE);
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
      g_ptr_array_add (self->rows, element);
    GTOP_EACH (GtopPad, pad, element->outputs)
      if (pad->stage && !pad->stage->number)
        pad->stage->number = ++last;
    for (guint i = element->outputs->len; i-- > 0;)
      if (((GtopPad *) element->outputs->pdata[i])->peer)
        g_ptr_array_add (pending, ((GtopPad *) element->outputs->pdata[i])->peer->element);
  }
  GTOP_EACH (GtopElement, element, self->elements)
    if (!seen[element->index])
      g_ptr_array_add (self->rows, element);
  GTOP_EACH (GtopStage, stage, self->stages)
    if (!stage->number)
      stage->number = ++last;
}

static void link_pads (GtopFigures *self) {
  GTOP_EACH (GtopPad, pad, self->pads) {
    GtopPad *peer = find (self, pad->entity->peer, GTOP_KIND_PAD);
    if (peer && peer->element->entity->role != GTOP_ROLE_BIN &&
        ((peer->entity->flags ^ pad->entity->flags) & GTOP_OUTPUT))
      pad->peer = peer;
  }
  /* One end may have been described before the link was made, and stopped before the next look. */
  GTOP_EACH (GtopPad, pad, self->pads)
    if (pad->peer && !pad->peer->peer)
      pad->peer->peer = pad;
}

GtopFigures *gtop_figures_new (const GtopModel *model, GtopScope scope, gboolean steady_only) {
  GtopFigures *self = g_new (GtopFigures, 1);
  *self = (GtopFigures){ .model = model,
                         .scope = scope,
                         .elements = g_ptr_array_new_with_free_func (element_free),
                         .rows = g_ptr_array_new (),
                         .pads = g_ptr_array_new_with_free_func (pad_free),
                         .stages = g_ptr_array_new_with_free_func (stage_free),
                         .device_parts = g_ptr_array_new_with_free_func (device_part_free),
                         .shares = g_ptr_array_new_with_free_func (g_free),
                         .by_id = g_hash_table_new (NULL, NULL) };
  Builder builder = { .figures = self, .steady_only = steady_only };
  if (scope == GTOP_SCOPE_RUN)
    self->duration = (double) model->duration_ns;
  else
    builder.ticks = gtop_model_ticks_covering (model, scope == GTOP_SCOPE_WINDOW   ? model->window_ns
                                                      : scope == GTOP_SCOPE_RECENT ? GTOP_RECENT_NS
                                                                                   : 0);
  for (const GList *l = builder.ticks; l; l = l->next)
    self->duration += (double) ((const GtopTick *) l->data)->duration_ns;
  builder.start_ns = builder.ticks ? ((const GtopTick *) builder.ticks->data)->time_ns : 0;

  /* In this order, each kind finds what it refers to. */
  static const struct {
    GtopKind kind;
    void (*add) (const Builder *, const GtopEntry *);
  } passes[] = { { GTOP_KIND_PROCESS, add_process },    { GTOP_KIND_DEVICE, add_device_part },
                 { GTOP_KIND_ENGINE, add_device_part }, { GTOP_KIND_ELEMENT, add_element },
                 { GTOP_KIND_THREAD, add_stage },       { GTOP_KIND_PAD, add_pad },
                 { GTOP_KIND_SPAN, add_span },          { GTOP_KIND_SHARE, add_share },
                 { GTOP_KIND_FUNCTION, add_function } };
  for (guint i = 0; i < G_N_ELEMENTS (passes); i++)
    GTOP_EACH (GtopEntry, entry, model->entries)
      if (entry->entity->kind == passes[i].kind && (!entry->gone_at || entry->gone_at >= builder.start_ns))
        passes[i].add (&builder, entry);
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
