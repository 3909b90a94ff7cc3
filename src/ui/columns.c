#include "ui/columns.h"

#define LEAST_NAME_WIDTH 13
#define MAX_NAME_WIDTH 40
#define LEAST_BAR_WIDTH 5
#define MAX_BAR_WIDTH 10
#define LEAST_HISTORY_WIDTH 7
#define MAX_HISTORY_WIDTH 30
#define PLAIN_WIDTH 8

#define SORTED_RANK (-2)
#define CHOSEN_RANK (-1)
#define HISTORY_RANK 4
#define WIDENING_RANK 10 /* the columns after it are not worth a cut name or a short bar */
#define LAST_RANK 16
#define NEVER (LAST_RANK + 1)

const GtopColumnSpec gtop_element_columns[] = {
  { "thread", 6, 6, GTOP_NEEDS_VALUE },
  { "busy", LEAST_BAR_WIDTH + 5, 0, GTOP_NEEDS_NOTHING },
  { "cpu", 4, 3, GTOP_NEEDS_VALUE },
  { "app", 4, 9, GTOP_NEEDS_ABOVE_ZERO },
  { "mean", 7, 1, GTOP_NEEDS_NOTHING },
  { "p50", 7, 13, GTOP_NEEDS_NOTHING },
  { "p95", 7, 15, GTOP_NEEDS_NOTHING },
  { "p99", 7, 8, GTOP_NEEDS_NOTHING },
  { "max", 7, 12, GTOP_NEEDS_NOTHING },
  { "max_fps", 6, 10, GTOP_NEEDS_NOTHING },
  { "fps", 9, 2, GTOP_NEEDS_NOTHING },
  { "bytes_per_s", 8, 14, GTOP_NEEDS_NOTHING },
  { "latency", 8, 11, GTOP_NEEDS_NOTHING },
  { "in_flight", 9, 9, GTOP_NEEDS_ABOVE_ZERO },
  { "dropped", 6, 5, GTOP_NEEDS_ABOVE_ZERO },
  { "packets_lost", 5, 9, GTOP_NEEDS_ABOVE_ZERO },
  { "packets_late", 5, 9, GTOP_NEEDS_ABOVE_ZERO },
  { "age", 7, 16, GTOP_NEEDS_NOTHING },
  { "fill", 9, 4, GTOP_NEEDS_VALUE },
  { 0 },
};

const GtopColumnSpec gtop_queue_columns[] = {
  { "thread", 6, 9, GTOP_NEEDS_VALUE },
  { "fill", 15, 0, GTOP_NEEDS_NOTHING },
  { "queue_buffers", 6, 1, GTOP_NEEDS_NOTHING },
  { "queue_bytes", 8, 6, GTOP_NEEDS_NOTHING },
  { "queue_time", 7, 2, GTOP_NEEDS_NOTHING },
  { "fps", 9, 3, GTOP_NEEDS_NOTHING },
  { "dropped", 5, 3, GTOP_NEEDS_NOTHING },
  { "packets_lost", 5, 5, GTOP_NEEDS_ABOVE_ZERO },
  { "packets_late", 5, 5, GTOP_NEEDS_ABOVE_ZERO },
  { "blocked", 7, 7, GTOP_NEEDS_NOTHING },
  { "starved", 7, 8, GTOP_NEEDS_NOTHING },
  { "latency", 8, 11, GTOP_NEEDS_NOTHING },
  { 0 },
};

const GtopMetric *gtop_columns_sort (const GtopSettings *settings, const GtopColumnSpec *specs) {
  return specs == gtop_queue_columns && g_str_equal (settings->sort->key, "busy") ? gtop_metric_find ("fill")
                                                                                  : settings->sort;
}

/* By all the elements, so that columns stay in place while a filter is typed. */
static gboolean is_needless (const GtopMetric *metric, GtopColumnNeed need, const GtopFigures *figures) {
  if (need == GTOP_NEEDS_NOTHING)
    return FALSE;
  GTOP_EACH (GtopElement, element, figures->rows)
    if (gtop_metric_read (metric, element) >= (need == GTOP_NEEDS_VALUE ? 0 : 0.5))
      return FALSE;
  return TRUE;
}

static GtopColumnChoice choice_of (const GtopSettings *settings, const GtopColumnSpec *specs,
                                   const GtopMetric *metric) {
  return specs == gtop_element_columns ? settings->columns[metric - gtop_metrics] : GTOP_COLUMN_AUTO;
}

/* With several sources, the age of each one's last buffer shows which has died. */
static int rank_of (const GtopColumnSpec *spec, const GtopFigures *figures) {
  guint live_sources = 0;
  if (g_str_equal (spec->key, "age"))
    GTOP_EACH (GtopElement, element, figures->rows)
      live_sources += element->entity->role == GTOP_ROLE_SOURCE && (element->entity->flags & GTOP_LIVE);
  return live_sources > 1 ? 5 : spec->rank;
}

static const GtopColumnSpec *spec_of (const GtopColumnSpec *specs, const GtopMetric *metric) {
  for (; specs->key; specs++)
    if (g_str_equal (specs->key, metric->key))
      return specs;
  return NULL;
}

/* All that could be shown, in their order: the name, any that were asked for, and the usual ones. */
static GtopColumns candidates (const GtopSettings *settings, const GtopColumnSpec *specs) {
  const GtopMetric *sort = gtop_columns_sort (settings, specs);
  GtopColumns all = { .at = { { gtop_metric_find ("name"), 0 } }, .count = 1 };
  for (const GtopMetric *metric = gtop_metrics; metric->key; metric++)
    if (metric->read && !spec_of (specs, metric) &&
        (metric == sort || choice_of (settings, specs, metric) == GTOP_COLUMN_SHOWN))
      all.at[all.count++] = (GtopColumn){ metric, PLAIN_WIDTH };
  for (const GtopColumnSpec *spec = specs; spec->key; spec++) {
    const GtopMetric *metric = gtop_metric_find (spec->key);
    if (metric == sort || choice_of (settings, specs, metric) != GTOP_COLUMN_HIDDEN)
      all.at[all.count++] = (GtopColumn){ metric, spec->width };
  }
  return all;
}

static int take (int *spare, int wanted) {
  int taken = CLAMP (wanted, 0, MAX (*spare, 0));
  *spare -= taken;
  return taken;
}

static int longest_name (const GtopListing *listing) {
  int longest = gtop_text_width ("ELEMENT") + 1;
  const GtopItem *item;
  for (int i = 0; (item = gtop_listing_at (listing, i)); i++) {
    int width = gtop_text_width (item->element->label) + item->depth * GTOP_TREE_INDENT;
    longest = MAX (longest, MIN (width, MAX_NAME_WIDTH));
  }
  return longest;
}

GtopColumns gtop_columns_choose (const GtopListing *listing, const GtopColumnSpec *specs, int total_width) {
  const GtopSettings *settings = listing->settings;
  GtopColumns all = candidates (settings, specs);
  int longest = longest_name (listing), spare = total_width - 1, history_width = 0;
  int widths[G_N_ELEMENTS (all.at)] = { take (&spare,
                                              MIN (longest, MAX (LEAST_NAME_WIDTH, total_width / 5))) };
  int ranks[G_N_ELEMENTS (all.at)];
  for (int i = 1; i < all.count; i++) {
    const GtopMetric *metric = all.at[i].metric;
    const GtopColumnSpec *spec = spec_of (specs, metric);
    ranks[i] = metric == gtop_columns_sort (settings, specs)                       ? SORTED_RANK
               : !spec || choice_of (settings, specs, metric) == GTOP_COLUMN_SHOWN ? CHOSEN_RANK
               : is_needless (metric, spec->need, listing->scene->figures)
                   ? NEVER
                   : rank_of (spec, listing->scene->figures);
  }
  for (int rank = SORTED_RANK; rank <= LAST_RANK; rank++) {
    for (int i = 1; i < all.count; i++) {
      /* A sorted column has its arrow after its title. */
      int title = gtop_text_width (all.at[i].metric->title) + (ranks[i] == SORTED_RANK),
          width = MAX (all.at[i].width, title);
      if (ranks[i] == rank && width < spare)
        widths[i] = take (&spare, width + 1) - 1;
    }
    if (rank == HISTORY_RANK && LEAST_HISTORY_WIDTH < spare)
      history_width = take (&spare, LEAST_HISTORY_WIDTH + 1) - 1;
    for (int i = 0; rank == WIDENING_RANK && i < all.count; i++)
      if (i == 0 || (widths[i] && g_str_equal (all.at[i].metric->key, "busy")))
        widths[i] += take (&spare, i == 0 ? longest - widths[0] : MAX_BAR_WIDTH - LEAST_BAR_WIDTH);
  }
  GtopColumns columns = { 0 };
  for (int i = 0; i < all.count; i++)
    if (i == 0 || widths[i])
      columns.at[columns.count++] = (GtopColumn){ all.at[i].metric, widths[i] };
  if (history_width)
    columns.at[columns.count++] =
        (GtopColumn){ NULL, history_width + take (&spare, MAX_HISTORY_WIDTH - history_width) };
  return columns;
}

const GtopMetric *gtop_columns_neighbour (const GtopSettings *settings, const GtopColumnSpec *specs,
                                          int direction) {
  GtopColumns all = candidates (settings, specs);
  int position = 0;
  while (position < all.count && all.at[position].metric != gtop_columns_sort (settings, specs))
    position++;
  return all.at[(position + direction + all.count) % all.count].metric;
}
