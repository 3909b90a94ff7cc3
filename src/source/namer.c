#include "source/namer.h"

#include "source/symbols.h"

struct GtopNamer {
  int pid;
  GHashTable *modules;   /* "build-id path" to GtopSymbols */
  GHashTable *functions; /* a set of GtopEntity, told apart by all but their id */
  GHashTable *elements;  /* the ids of those that exist */
};

static guint function_hash (gconstpointer data) {
  const GtopEntity *function = data;
  return g_str_hash (function->name ? function->name : function->type) + function->parent;
}

static gboolean function_equal (gconstpointer a, gconstpointer b) {
  GtopEntity renumbered = *(const GtopEntity *) a;
  renumbered.id = ((const GtopEntity *) b)->id;
  return gtop_entity_equal (&renumbered, b);
}

GtopNamer *gtop_namer_new (int pid) {
  GtopNamer *self = g_new (GtopNamer, 1);
  *self = (GtopNamer){ pid, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, gtop_symbols_free),
                       g_hash_table_new_full (function_hash, function_equal, gtop_entity_unref, NULL),
                       g_hash_table_new (NULL, NULL) };
  return self;
}

void gtop_namer_free (GtopNamer *self) {
  g_hash_table_unref (self->modules);
  g_hash_table_unref (self->functions);
  g_hash_table_unref (self->elements);
  g_free (self);
}

static const GtopSymbols *symbols_of (GtopNamer *self, const GtopEntity *site) {
  g_autofree char *key = g_strconcat (site->detail ? site->detail : "", " ", site->type, NULL);
  GtopSymbols *symbols = g_hash_table_lookup (self->modules, key);
  if (!symbols) {
    symbols = gtop_symbols_load (self->pid, site->type, site->detail);
    g_hash_table_insert (self->modules, g_steal_pointer (&key), symbols);
  }
  return symbols;
}

/* A new function takes the id of the site that found it, which nothing else has. */
static guint32 function_at (GtopNamer *self, const GtopEntity *site, GtopTick *tick) {
  const GtopSymbols *symbols = site->name && site->type[0] == '/' ? symbols_of (self, site) : NULL;
  g_autofree char *module = g_path_get_basename (site->type);
  g_autofree char *name =
      symbols ? gtop_symbols_find (symbols, g_ascii_strtoull (site->name, NULL, 16)) : NULL;
  g_autofree char *valid = name ? g_utf8_make_valid (name, -1) : NULL;
  GtopEntity draft = { .id = site->id,
                       .kind = GTOP_KIND_FUNCTION,
                       .parent = site->parent,
                       .name = valid,
                       .type = module,
                       .missing = symbols && !name ? (char *) gtop_symbols_excuse (symbols) : site->missing };
  if (name && g_hash_table_size (self->functions) >= GTOP_MAX_FUNCTIONS &&
      !g_hash_table_contains (self->functions, &draft)) {
    draft.name = NULL;
    draft.missing = "more than " G_STRINGIFY (GTOP_MAX_FUNCTIONS) " functions were seen";
  }
  GtopEntity *function = g_hash_table_lookup (self->functions, &draft);
  if (!function) {
    g_hash_table_add (self->functions, function = gtop_entity_new (&draft));
    if (!(tick->flags & GTOP_TICK_CHECKPOINT))
      g_ptr_array_add (tick->entities, gtop_entity_ref (function));
  }
  return function->id;
}

static void replace_sites (GtopNamer *self, GtopTick *tick, const GPtrArray *sites) {
  g_autoptr (GtopTick) named = gtop_tick_new ();
  GTOP_EACH (GtopEntity, site, sites) {
    const GtopCounters *counters = gtop_tick_find (tick, site->id);
    if (counters && site->type && g_hash_table_contains (self->elements, GUINT_TO_POINTER (site->parent)))
      gtop_counters_merge (gtop_tick_counters (named, function_at (self, site, tick)), counters);
    g_hash_table_remove (tick->sample_index, GUINT_TO_POINTER (site->id));
  }
  for (guint i = tick->samples->len; i-- > 0;)
    if (!gtop_tick_find (tick, ((GtopSample *) tick->samples->pdata[i])->id))
      g_ptr_array_remove_index_fast (tick->samples, i);
  GTOP_EACH (GtopSample, sample, named->samples)
    gtop_counters_merge (gtop_tick_counters (tick, sample->id), &sample->counters);
}

/* Functions go with their element, and a checkpoint lists those that stay. */
static void list_functions (GtopNamer *self, GtopTick *tick) {
  GHashTableIter iter;
  GtopEntity *function;
  for (g_hash_table_iter_init (&iter, self->functions);
       g_hash_table_iter_next (&iter, (gpointer *) &function, NULL);)
    if (!g_hash_table_contains (self->elements, GUINT_TO_POINTER (function->parent))) {
      GtopEntity last = *function;
      last.flags |= GTOP_GONE;
      g_ptr_array_add (tick->entities, gtop_entity_new (&last));
      g_hash_table_iter_remove (&iter);
    } else if (tick->flags & GTOP_TICK_CHECKPOINT) {
      g_ptr_array_add (tick->entities, gtop_entity_ref (function));
    }
}

void gtop_namer_apply (GtopNamer *self, GtopTick *tick) {
  g_autoptr (GPtrArray) all = g_steal_pointer (&tick->entities);
  g_autoptr (GPtrArray) sites = g_ptr_array_new ();
  gboolean must_list = (tick->flags & GTOP_TICK_CHECKPOINT) != 0;
  if (must_list)
    g_hash_table_remove_all (self->elements);
  tick->entities = g_ptr_array_new_with_free_func (gtop_entity_unref);
  GTOP_EACH (GtopEntity, entity, all) {
    if (entity->kind == GTOP_KIND_SITE)
      g_ptr_array_add (sites, entity);
    else
      g_ptr_array_add (tick->entities, gtop_entity_ref (entity));
    if (entity->kind == GTOP_KIND_ELEMENT)
      g_hash_table_add (self->elements, GUINT_TO_POINTER (entity->id));
  }
  if (sites->len > 0)
    replace_sites (self, tick, sites);
  GTOP_EACH (GtopEntity, entity, all)
    if (entity->kind == GTOP_KIND_ELEMENT && (entity->flags & GTOP_GONE))
      must_list |= g_hash_table_remove (self->elements, GUINT_TO_POINTER (entity->id));
  if (must_list)
    list_functions (self, tick);
}
