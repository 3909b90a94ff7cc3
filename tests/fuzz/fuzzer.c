/* libFuzzer's way in. FUZZ_TARGET names the target. */
#include "record/codec.h"
#include "targets.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size);
size_t LLVMFuzzerCustomMutator (guint8 *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate (guint8 *bytes, size_t size, size_t room);

static const FuzzTarget *target;

int LLVMFuzzerInitialize (int *argc,
                          char ***argv) { // NOLINT(readability-non-const-parameter): libFuzzer's type
  (void) setlocale (LC_CTYPE, "C.UTF-8");
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  for (target = fuzz_targets; target->name; target++)
    if (g_strcmp0 (target->name, g_getenv ("FUZZ_TARGET")) == 0)
      return 0;
  for (target = fuzz_targets; target->name; target++)
    (void) fprintf (stderr, "FUZZ_TARGET=%s\n", target->name);
  exit (2);
}

/* In place of GLib's, so that work which is done in slices of time takes the same path in every run. */
gint64 g_get_monotonic_time (void) {
  static gint64 now_us;
  return now_us += 3000;
}

int LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size) {
  fuzz_run (target, bytes, size);
  return 0;
}

static guint below (GRand *chance, guint limit) {
  return limit ? g_rand_int (chance) % limit : 0;
}

/* Returns: (nullable) */
static gpointer any_of (GRand *chance, const GPtrArray *array) {
  return array->len ? array->pdata[below (chance, array->len)] : NULL;
}

static guint64 vary (GRand *chance, guint64 value) {
  switch (below (chance, 7)) {
  case 0: return 0;
  case 1: return below (chance, 40); /* likely an id */
  case 2: return value ^ G_GUINT64_CONSTANT (1) << below (chance, 26);
  case 3: return G_MAXUINT64 >> below (chance, 64);
  case 4: return below (chance, 1000) * GTOP_MS;
  case 5: return value * below (chance, 20);
  default: return value / (1 + below (chance, 20));
  }
}

static void vary_entity (GRand *chance, GtopEntity *entity) {
  static const char *const texts[] = {
    NULL,
    "",
    "queue",
    "a/b",
    "\033[31m\"<&\\\n",
    "漢\u0301",
    "x264enc",
    "video/x-raw",
    "appsink",
    "NV12",
    "src ! queue ! identity ! sink",
    "video/x-raw(memory:CUDAMemory), width=(int)9999999999, height=(int)-1"
  };
  guint32 *number = gtop_entity_number (entity, below (chance, GTOP_ENTITY_NUMBERS));
  char **text = gtop_entity_text (entity, below (chance, GTOP_ENTITY_TEXTS));
  if (below (chance, 4)) {
    *number = number == &entity->role || number == &entity->kind ? below (chance, 11)
                                                                 : (guint32) vary (chance, *number);
  } else {
    g_free (*text);
    *text = g_strdup (texts[below (chance, G_N_ELEMENTS (texts))]);
  }
}

/* In the later ticks too: a verdict goes by several. */
static void vary_counter (GRand *chance, const GPtrArray *ticks, guint first, const GtopSample *sample) {
  GtopField field = below (chance, GTOP_N_FIELDS);
  for (guint tries = below (chance, 40); tries > 0 && !gtop_counters_has (&sample->counters, field); tries--)
    field = below (chance, GTOP_N_FIELDS);
  guint64 value = vary (chance, gtop_count (&sample->counters, field)), how = below (chance, 8);
  for (guint i = first; i < ticks->len; i++) {
    GtopCounters *counters = gtop_tick_counters (ticks->pdata[i], sample->id);
    if (how < 2)
      gtop_histogram_add (how ? &counters->proctime : &counters->latency, value, 1 + field);
    gtop_counters_replace (counters, field, 0);
    gtop_counters_put (counters, field, value);
  }
}

static void vary_ticks (GRand *chance, GPtrArray *ticks) {
  guint index = below (chance, ticks->len), how = below (chance, 20);
  GtopTick *tick = ticks->pdata[index];
  GtopEntity *entity = any_of (chance, ((GtopTick *) ticks->pdata[below (chance, index + 1)])->entities);
  GtopSample *sample = any_of (chance, tick->samples);
  GtopEpisode *episode = any_of (chance, tick->episodes);
  guint64 *number = episode && how % 2  ? gtop_episode_number (episode, below (chance, GTOP_EPISODE_NUMBERS))
                    : below (chance, 2) ? &tick->time_ns
                                        : &tick->duration_ns;
  if (how < 2 && entity) /* described again, or a new one like it */
    g_ptr_array_add (tick->entities, entity = gtop_entity_new (entity));
  if (how < 8 && entity)
    vary_entity (chance, entity);
  else if (how < 14 && sample)
    vary_counter (chance, ticks, index, sample);
  else if (how < 17)
    *number = vary (chance, *number);
  else if (how == 17)
    tick->flags ^= 1U << below (chance, 6);
  else if (episode)
    g_ptr_array_remove (tick->episodes, episode);
  else if (index > 0)
    gtop_tick_free (g_ptr_array_steal_index (ticks, index));
}

/* A number that changes its size breaks the item around it, so most changes to a recording are made on its
 * ticks. */
size_t LLVMFuzzerCustomMutator (guint8 *bytes, size_t size, size_t room, unsigned seed) {
  g_autoptr (GPtrArray) ticks =
      target->takes_recordings && seed % 4 ? fuzz_decode ((char *) bytes, size) : NULL;
  if (!ticks || ticks->len == 0)
    return LLVMFuzzerMutate (bytes, size, room);
  g_autoptr (GRand) chance = g_rand_new_with_seed (seed);
  g_autoptr (GByteArray) out = g_byte_array_new ();
  for (guint n = 1 + below (chance, 1U << below (chance, 8)); n > 0; n--)
    vary_ticks (chance, ticks);
  GTOP_EACH (GtopTick, tick, ticks)
    gtop_tick_encode (tick, out);
  memcpy (bytes, out->data, MIN (out->len, room));
  return MIN (out->len, room);
}
