#include "tracer/sites.h"

#include "probe/modules.h"

#define MAX_REMEMBERED 16384

/* In place of an address. */
enum {
  IN_NO_MODULE,
  IN_KERNEL
};

/* A site keeps its id for as long as it is remembered, so that ticks which wait for a viewer merge. */
typedef struct {
  guint32 element_id, id;
  guintptr address; /* or the reason why there is none */
} Site;

struct GtopSites {
  GtopModules *modules;
  GHashTable *known; /* a set of Site */
  GtopTick *pending;
  gboolean is_in_doubt;
};

static guint site_hash (gconstpointer site) {
  return (guint) ((const Site *) site)->address * 31 + ((const Site *) site)->element_id;
}

static gboolean site_equal (gconstpointer left, gconstpointer right) {
  const Site *a = left, *b = right;
  return a->address == b->address && a->element_id == b->element_id;
}

GtopSites *gtop_sites_new (void) {
  GtopSites *self = g_new (GtopSites, 1);
  *self = (GtopSites){ gtop_modules_new (), g_hash_table_new_full (site_hash, site_equal, g_free, NULL),
                       gtop_tick_new (), FALSE };
  return self;
}

void gtop_sites_free (GtopSites *self) {
  gtop_modules_free (self->modules);
  g_hash_table_unref (self->known);
  gtop_tick_free (self->pending);
  g_free (self);
}

void gtop_sites_refresh (GtopSites *self) {
  self->is_in_doubt = !gtop_modules_update (self->modules);
  if (self->is_in_doubt || g_hash_table_size (self->known) > MAX_REMEMBERED)
    g_hash_table_remove_all (self->known);
}

static void count (GtopSites *self, guintptr address, GtopEntity draft) {
  Site key = { .element_id = draft.parent, .address = address },
       *site = g_hash_table_lookup (self->known, &key);
  if (!site) {
    site = g_new (Site, 1);
    *site = key;
    site->id = gtop_next_id ();
    g_hash_table_add (self->known, site);
  }
  draft.id = site->id;
  draft.kind = GTOP_KIND_SITE;
  draft.flags = GTOP_GONE;
  if (!gtop_tick_find (self->pending, site->id))
    g_ptr_array_add (self->pending->entities, gtop_entity_new (&draft));
  gtop_counters_put (gtop_tick_counters (self->pending, site->id), GTOP_SAMPLES, 1);
}

void gtop_sites_add_missed (GtopSites *self, guint32 element_id, const char *reason) {
  if (element_id)
    count (self, reason ? (guintptr) reason : IN_KERNEL,
           (GtopEntity){ .parent = element_id,
                         .type = reason ? "[not sampled]" : "[kernel]",
                         .missing = (char *) reason });
}

void gtop_sites_add (GtopSites *self, guint32 element_id, guintptr address) {
  const GtopModule *module = gtop_modules_find (self->modules, address);
  if (!address) {
    gtop_sites_add_missed (self, element_id, "gst-top cannot sample this kind of processor");
  } else if (self->is_in_doubt) {
    gtop_sites_add_missed (self, element_id, "a library was being unloaded");
  } else if (!module) {
    count (self, IN_NO_MODULE, (GtopEntity){ .parent = element_id, .type = "[generated code]" });
  } else {
    char place[sizeof address * 2 + 1];
    g_snprintf (place, sizeof place, "%" G_GINTPTR_MODIFIER "x", address - module->bias);
    count (self, address,
           (GtopEntity){ .parent = element_id,
                         .name = place,
                         .type = module->path ? module->path : "[unknown]",
                         .detail = module->build_id });
  }
}

GtopTick *gtop_sites_take (GtopSites *self) {
  GtopTick *tick = self->pending;
  self->pending = gtop_tick_new ();
  return tick;
}
