#include "tracer/clients.h"

#define SLACK 1.2 /* by which a worker's time may pass the waits that it fills */
#define IDLE 0.1  /* of an element's wait: workers of its own that do less are not what it waits for */

typedef struct {
  const GtopNode *node;
  double wait; /* ns; the part of it that is the application's is left out */
  double runnable, starved;
  gboolean runs_thread, touches_gl;
} Client;

static Client *client_of (GHashTable *clients, guint32 id) {
  return g_hash_table_lookup (clients, GUINT_TO_POINTER (id));
}

static void add_times (GHashTable *clients, const GtopTick *tick, const GPtrArray *described) {
  GTOP_EACH (GtopEntity, entity, described) {
    Client *client = client_of (clients, entity->parent);
    const GtopCounters *share = gtop_tick_find (tick, entity->id);
    if (client && entity->kind == GTOP_KIND_THREAD)
      client->runs_thread = TRUE;
    if (!client || !share || entity->kind != GTOP_KIND_SHARE)
      continue;
    client->wait += (double) gtop_minus (gtop_count (share, GTOP_WAIT), gtop_count (share, GTOP_APP));
    client->runnable += (double) gtop_count (share, GTOP_RUNNABLE);
    client->starved += (double) gtop_count (share, GTOP_STARVED);
  }
}

/* Whoever maps GL memory calls on the GL thread too, but the core's elements only hand it on. */
static void find_gl_users (GHashTable *clients) {
  g_autoptr (GHashTable) ends = g_hash_table_new (NULL, NULL); /* of the links that carry it */
  GTOP_EACH (GtopPort, port, gtop_tracer.ports) {
    const char *memory = GTOP_ACQUIRE (port->memory);
    if (memory && port->description && g_str_has_prefix (memory, "GL")) {
      g_hash_table_add (ends, GUINT_TO_POINTER (port->id));
      g_hash_table_add (ends, GUINT_TO_POINTER (port->description->peer));
    }
  }
  GTOP_EACH (GtopPort, port, gtop_tracer.ports)
    if (port->node && g_strcmp0 (port->node->plugin, "coreelements") != 0 &&
        g_hash_table_contains (ends, GUINT_TO_POINTER (port->id)) && client_of (clients, port->node->id))
      client_of (clients, port->node->id)->touches_gl = TRUE;
}

static gboolean is_asynchronous (const Client *client) {
  return client->node->role == GTOP_ROLE_FILTER && client->runs_thread;
}

static gboolean could_serve (GHashTable *crews, const GtopCrew *crew, const Client *client) {
  const GtopCrew *own = g_hash_table_lookup (crews, client->node);
  gboolean has_others = own && own != crew && !own->has_gl_thread && (double) own->peak > IDLE * client->wait;
  if (crew->has_gl_thread)
    return g_strcmp0 (client->node->plugin, "opengl") == 0 || (client->touches_gl && !has_others);
  return !has_others && !is_asynchronous (client) && client->node->plugin == crew->maker->plugin;
}

static void put_part (GtopTick *tick, guint32 id, const GtopCrew *crew, double part) {
  GtopCounters *counters = gtop_tick_counters (tick, id);
  gtop_counters_put (counters, GTOP_WORKER_CPU, (guint64) (part * (double) crew->cpu));
  gtop_counters_put (counters, GTOP_WORKER_PEAK, (guint64) (part * (double) crew->peak));
  if (crew->has_runnable)
    gtop_counters_put (counters, GTOP_WORKER_RUNNABLE, (guint64) (part * (double) crew->runnable));
}

/* An aggregator waits for a worker just as it waits for input: it is given what no other wait explains. */
static double weight_of (const Client *client, double unexplained) {
  return client->wait + (client->node->role == GTOP_ROLE_AGGREGATOR ? MIN (client->starved, unexplained) : 0);
}

/* Returns FALSE if @crew works for its maker alone. But for GL's, the sign of one that does not is a thread
 * that is busy for longer than its maker waits, and no longer than the plugin's elements do. */
static gboolean divide (GHashTable *crews, GtopCrew *crew, GHashTable *clients, GtopTick *tick) {
  const Client *maker = client_of (clients, crew->maker->id);
  double peak = (double) crew->peak, waits = 0, runnable = 0, total = 0, most = 0;
  if (!maker ||
      (!crew->has_gl_thread && (is_asynchronous (maker) || peak <= SLACK * (maker->wait + maker->runnable))))
    return FALSE;
  g_autoptr (GPtrArray) served = g_ptr_array_new ();
  GHashTableIter iter;
  Client *candidate;
  for (g_hash_table_iter_init (&iter, clients);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &candidate);)
    if (could_serve (crews, crew, candidate)) {
      g_ptr_array_add (served, candidate);
      waits += candidate->wait;
      runnable += candidate->runnable;
    }
  double unexplained = MAX (peak - waits, 0);
  GTOP_EACH (Client, client, served)
    total += weight_of (client, unexplained);
  if (total == 0 || (!crew->has_gl_thread && peak > SLACK * (waits + runnable)))
    return FALSE;
  GTOP_EACH (Client, client, served) {
    double weight = weight_of (client, unexplained);
    if (weight > 0)
      put_part (tick, client->node->id, crew, weight / total);
    if (weight > most)
      crew->main_client = client->node->id;
    most = MAX (most, weight);
  }
  return TRUE;
}

static gboolean has_gl_thread (gpointer maker, gpointer crew, gpointer unused) {
  return ((const GtopCrew *) crew)->has_gl_thread;
}

void gtop_crews_bill (GHashTable *crews, GtopTick *tick, const GPtrArray *described) {
  g_autoptr (GHashTable) clients = g_hash_table_new (NULL, NULL);
  GTOP_LOCKED;
  g_autofree Client *all = g_new0 (Client, gtop_tracer.nodes->len);
  Client *next = all;
  GTOP_EACH (GtopNode, node, gtop_tracer.nodes)
    if (node->started) {
      next->node = node;
      g_hash_table_insert (clients, GUINT_TO_POINTER (node->id), next++);
    }
  add_times (clients, tick, described);
  if (g_hash_table_find (crews, has_gl_thread, NULL))
    find_gl_users (clients);
  GHashTableIter iter;
  GtopCrew *crew;
  for (g_hash_table_iter_init (&iter, crews); g_hash_table_iter_next (&iter, NULL, (gpointer *) &crew);) {
    crew->main_client = crew->maker->id;
    if (!divide (crews, crew, clients, tick))
      put_part (tick, crew->maker->id, crew, 1);
  }
}
