/* A change that was made to the pipeline, with its figures before and after. */
#pragma once

#include "model/summary.h"

/* The rate and latency are those of one sink. */
typedef struct {
  double rate, cpu_pct, latency_ns;
} GtopPerformance;

typedef enum {
  GTOP_CHANGE_MEASURING,
  GTOP_CHANGE_MEASURED,
  GTOP_CHANGE_FAILED,
} GtopChangeState;

typedef struct {
  guint number; /* from 1 */
  char *text;
  char *sink; /* nullable: its label */
  GtopCounts counts;
  guint64 time_ns;    /* of the last tick before it */
  guint64 settled_ns; /* the end of the tick that it was made in; 0 until then */
  GtopPerformance before, after;
  double predicted_rate; /* NAN for none */
  GtopChangeState state;
  gboolean is_undone;
} GtopChange;

/* Takes the figures before it from @model's window, as far as that is after @last, the change before.
 * @sink and @last are nullable; with no sink, the first is taken. */
GtopChange *gtop_change_new (const GtopModel *model, const GtopChange *last, const char *text,
                             const char *sink);
void gtop_change_free (gpointer self);
/* Call after each tick. The figures after it are final once they cover a window. */
void gtop_change_measure (GtopChange *self, const GtopModel *model);
/* Returns: (transfer full): "rate 40.0 → 49.8 fps (predicted 50.0), cpu 60% → 71%, latency …". */
char *gtop_change_compare (const GtopChange *self);
