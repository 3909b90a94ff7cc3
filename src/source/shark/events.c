#include "source/shark/events.h"

#include <math.h>

#define LIKELY_IDS 32
#define LIKELY_GAP_US (120U * G_USEC_PER_SEC)

GtopSharkFit gtop_shark_split (const GtopSharkLayout *layout, const char *at, const char *end,
                               GtopSharkFields *out) {
  out->layout = layout;
  for (guint i = 0;; i++) {
    if (end - at < (gssize) layout->run_bytes[i])
      return GTOP_SHARK_CUT;
    out->runs[i] = at;
    out->end = at += layout->run_bytes[i];
    if (i == layout->n_strings)
      return GTOP_SHARK_WHOLE;
    const char *zero = memchr (at, '\0', MIN (end - at, GTOP_SHARK_MAX_STRING_BYTES));
    if (!zero)
      return end - at < GTOP_SHARK_MAX_STRING_BYTES ? GTOP_SHARK_CUT : GTOP_SHARK_NONSENSE;
    out->strings[i] = (GtopWord){ at, (gsize) (zero - at) };
    at = zero + 1;
  }
}

/* Neither empty, nor with control characters, nor badly encoded. */
static gboolean has_names (const GtopSharkFields *fields) {
  for (guint i = 0; i < fields->layout->n_strings; i++) {
    GtopWord word = fields->strings[i];
    if (word.size == 0 || !g_utf8_validate (word.at, (gssize) word.size, NULL))
      return FALSE;
    for (gsize j = 0; j < word.size; j++)
      if (g_ascii_iscntrl (word.at[j]))
        return FALSE;
  }
  return TRUE;
}

/* Whether an event that comes soon after @stamp could start at @at. */
static GtopSharkFit could_follow (guint32 stamp, const char *at, const char *end, gboolean has_ended) {
  if (end - at < GTOP_SHARK_HEADER_BYTES)
    return has_ended ? GTOP_SHARK_WHOLE : GTOP_SHARK_CUT;
  guint id = gtop_shark_id (at);
  return id > 0 && id < LIKELY_IDS && gtop_shark_stamp (at) - stamp < LIKELY_GAP_US ? GTOP_SHARK_WHOLE
                                                                                    : GTOP_SHARK_NONSENSE;
}

static gboolean is_load (float percent) {
  return percent == 0 || isnan (percent) || (percent > 1e-4 && percent < 101);
}

GtopSharkFit gtop_shark_count_cores (const char *header, const char *end, gboolean has_ended,
                                     guint *n_cores) {
  const char *loads = header + GTOP_SHARK_HEADER_BYTES;
  guint32 stamp = gtop_shark_stamp (header);
  gsize n_present = (gsize) (end - loads) / sizeof (float);
  if (*n_cores > n_present)
    return GTOP_SHARK_CUT;
  if (*n_cores && could_follow (stamp, loads + *n_cores * sizeof (float), end, TRUE) == GTOP_SHARK_WHOLE)
    return GTOP_SHARK_WHOLE;
  for (guint n = 1; n <= GTOP_SHARK_MAX_CORES; n++) {
    const char *next = loads + n * sizeof (float);
    if (n <= n_present && !is_load (gtop_shark_float (next - sizeof (float))))
      break;
    GtopSharkFit fit = n > n_present ? GTOP_SHARK_CUT : could_follow (stamp, next, end, has_ended);
    /* At the very end, four more bytes are one more core rather than the stump of a header. */
    if (fit == GTOP_SHARK_WHOLE && end - next != sizeof (float))
      *n_cores = n;
    else if (fit != GTOP_SHARK_CUT)
      continue;
    return fit;
  }
  return GTOP_SHARK_NONSENSE;
}

static GtopSharkFit starts_here (const GtopSharkLayouts *layouts, const char *at, const char *end,
                                 gboolean has_ended) {
  guint id = gtop_shark_id (at);
  guint32 stamp = gtop_shark_stamp (at);
  /* Numbers alone prove too little: only an event with a name counts. */
  if (id >= GTOP_SHARK_MAX_IDS || layouts->by_id[id].n_strings == 0)
    return GTOP_SHARK_NONSENSE;
  GtopSharkFields fields;
  GtopSharkFit fit = gtop_shark_split (&layouts->by_id[id], at + GTOP_SHARK_HEADER_BYTES, end, &fields);
  if (fit != GTOP_SHARK_WHOLE)
    return has_ended ? GTOP_SHARK_NONSENSE : fit;
  return has_names (&fields) && fields.strings[0].size > 1 ? could_follow (stamp, fields.end, end, has_ended)
                                                           : GTOP_SHARK_NONSENSE;
}

gboolean gtop_shark_resume (const GtopSharkLayouts *layouts, const char **at, const char *end,
                            gboolean has_ended) {
  for (; end - *at >= GTOP_SHARK_HEADER_BYTES; (*at)++) {
    GtopSharkFit fit = starts_here (layouts, *at, end, has_ended);
    if (fit != GTOP_SHARK_NONSENSE)
      return fit == GTOP_SHARK_WHOLE;
  }
  return FALSE;
}
