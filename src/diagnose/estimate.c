#include "diagnose/estimate.h"

#include "diagnose/notes.h"
#include "model/summary.h"
#include "record/rates.h"

/* Shares of wall time. */
#define SATURATED 0.85
#define SUSPECT 0.5           /* the rest of its thread, which is not measured, may well fill the gap */
#define SUSPECT_IN_CHAIN 0.25 /* the same, where the measured ones could fill a thread between them */
#define FULL_CHAIN 0.7
#define TIE 0.85
#define LEAST_SAMPLES 2
#define SAMPLES_FOR_OUTLIER 10
#define FULL_QUEUE_PCT 80

/* What one element's samples say of its work. */
typedef struct {
  const GtopElement *element; /* NULL for none */
  double ns;                  /* for one buffer */
  double rate, share;
  gboolean is_trimmed; /* @ns is not the plain mean */
} Work;

typedef struct {
  const GtopFigures *figures;
  Work first, second;
  double total_share;
  const GtopElement *holder; /* nullable: of those whose work cannot be told, the one that holds longest */
  const GtopPad *sink;       /* nullable: the busiest */
} Survey;

gboolean gtop_model_is_threadless (const GtopModel *model) {
  const GtopEntry *process = gtop_model_find (model, GTOP_PROCESS_ID);
  return process && (process->entity->flags & GTOP_THREADLESS);
}

static GtopText fps (double rate) {
  return gtop_format_rate (rate, GTOP_COUNTS_FRAMES, FALSE);
}

/* Leaves out buffers that waited inside it, and one pause that outweighs all the rest, such as loading a
 * model. */
static Work work_of (const GtopElement *element) {
  const GtopHistogram *proctime = &element->counters.proctime;
  double count = (double) proctime->count, mean = gtop_histogram_mean (proctime),
         max = (double) proctime->max;
  double n = count - gtop_value (&element->counters, GTOP_HELD_BUFFERS);
  double sum = (double) proctime->sum - gtop_value (&element->counters, GTOP_HELD_TIME);
  gboolean has_outlier = n == count && n >= SAMPLES_FOR_OUTLIER && 2 * max > sum;
  if (n < LEAST_SAMPLES)
    return (Work){ 0 };
  double ns = has_outlier ? (sum - max) / (n - 1) : sum / n;
  Work work = { .element = element, .is_trimmed = ns < 0.95 * mean };
  work.ns = work.is_trimmed ? ns : mean;
  work.rate = fmax (gtop_read (element, "fps"), gtop_per_second (count, element->span));
  /* One that has only just appeared has had no time to rest. */
  work.share = work.ns * count / MAX (MAX (element->span, element->figures->duration / 2), 1);
  return work;
}

static double stay_in (const GtopElement *element) {
  return element ? fmax (gtop_read (element, "latency"), gtop_read (element, "mean")) : 0;
}

static Survey survey_of (const GtopFigures *figures, const GPtrArray *previous) {
  Survey self = { .figures = figures };
  GTOP_EACH (GtopElement, element, figures->rows) {
    const GtopEntity *entity = element->entity;
    const GtopPad *input = gtop_busiest_pad (element->inputs);
    if (entity->role == GTOP_ROLE_SINK && input &&
        (!self.sink ||
         gtop_count (&input->counters, GTOP_BUFFERS) > gtop_count (&self.sink->counters, GTOP_BUFFERS)))
      self.sink = input;
    if (entity->role != GTOP_ROLE_FILTER || (entity->flags & GTOP_SYNCS))
      continue;
    gboolean is_occupied = stay_in (element) * gtop_read (element, "fps") > SUSPECT_IN_CHAIN * GTOP_SECOND;
    if ((entity->flags & GTOP_HOLDS) && is_occupied && stay_in (element) > stay_in (self.holder))
      self.holder = element;
    Work work = entity->flags & GTOP_HOLDS ? (Work){ 0 } : work_of (element);
    self.total_share += work.share;
    if (work.share > self.first.share) {
      self.second = self.first;
      self.first = work;
    } else if (work.share > self.second.share) {
      self.second = work;
    }
  }
  /* In a dead heat, the one that was named last time stays named. */
  if (previous && self.second.element && self.second.share > 0.97 * self.first.share &&
      ((const GtopVerdict *) previous->pdata[0])->element_id == self.second.element->entity->id) {
    Work first = self.first;
    self.first = self.second;
    self.second = first;
  }
  return self;
}

/* One that never rests may be just too slow, so less is forgiven. */
static gboolean is_real_time (const Work *work) {
  const GtopPad *output = gtop_busiest_pad (work->element->outputs);
  return output && fabs (gtop_pad_speed (output) - 1) < (work->share < SATURATED ? 0.03 : 0.007);
}

static gboolean is_camera_rate (double rate, double tolerance) {
  for (guint i = 0; i < G_N_ELEMENTS (gtop_usual_rates); i++)
    if (fabs (rate / gtop_usual_rates[i] - 1) < tolerance)
      return TRUE;
  return FALSE;
}

/* With an element about whose work nothing can be said, only saturation is proof enough. */
static gboolean is_suspect (const Survey *self) {
  const Work *work = &self->first;
  gboolean fills_one_thread = fabs (self->total_share - 1) < 0.05;
  gboolean is_chain_full =
      fills_one_thread || (self->total_share >= FULL_CHAIN && !is_camera_rate (work->rate, 0.01));
  return !self->holder && work->share >= (is_chain_full ? SUSPECT_IN_CHAIN : SUSPECT);
}

/* A full queue before a sink that keeps time looks as busy as can be, and gives itself away when it
 * drains. */
static gboolean may_be_queue_at_clock (const Work *work) {
  const GtopEntity *entity = work->element->entity;
  return gtop_count (&work->element->entry->run, GTOP_HELD_BUFFERS) > 1 && !entity->type &&
         !(entity->flags & GTOP_CODEC) && work->share >= SUSPECT && is_camera_rate (work->rate, 0.02);
}

static void advise (GtopVerdict *verdict, const Survey *self) {
  const char *label = self->first.element->label;
  const Work *next = &self->second;
  char *text = next->element
                   ? g_strdup_printf ("Speed up %s, or give it less to do: of the elements that were "
                                      "timed, %s comes next, at an estimated %s.",
                                      label, next->element->label, fps (GTOP_SECOND / next->ns).text)
                   : g_strdup_printf ("Speed up %s, or give it less to do.", label);
  gtop_verdict_advise (verdict, "speed-up", self->first.element, text);
}

/* Not proof of health: on crowded cores, work too can fall into step with the kernel's tick. */
static GtopVerdict *judge_beat (const Survey *self) {
  const Work *work = &self->first;
  GtopVerdict *verdict = gtop_verdict_new (GTOP_VERDICT_UNKNOWN, NULL, self->sink);
  verdict->text = g_strdup_printf (
      "A clock seems to set the rate: buffers pass %s at %s with no drift, so their %s there may be "
      "waiting. The tracer buffer (GstShark) or stats would tell.",
      work->element->label, fps (work->rate).text, gtop_format_time (work->ns).text);
  return verdict;
}

static GtopVerdict *judge_work (const Survey *self) {
  const Work *work = &self->first;
  const char *label = work->element->label;
  gboolean is_paced = is_real_time (work), is_doubtful = may_be_queue_at_clock (work);
  gboolean is_blamed = !is_paced && !is_doubtful && (work->share >= SATURATED || is_suspect (self));
  if (is_blamed && (work->element->entity->flags & GTOP_ON_BEAT))
    return judge_beat (self);
  GtopVerdict *verdict = gtop_verdict_new (is_blamed  ? GTOP_VERDICT_BUSY
                                           : is_paced ? GTOP_VERDICT_PACED
                                                      : GTOP_VERDICT_UNKNOWN,
                                           is_blamed ? work->element : NULL, self->sink);
  verdict->ceiling = GTOP_SECOND / work->ns;
  g_autofree char *figures = g_strdup_printf (
      "%s a buffer%s, for an estimated ceiling of %.2f fps; %s observed", gtop_format_time (work->ns).text,
      work->is_trimmed ? " (pauses aside)" : "", verdict->ceiling, fps (work->rate).text);
  GtopText busy = gtop_format_percent (100 * work->share);
  if (is_paced)
    verdict->text = g_strdup_printf (
        "The pipeline keeps up with real time. The busiest element, %s, takes %s.", label, figures);
  else if (is_doubtful)
    verdict->text = g_strdup_printf ("%s takes %s. That is a usual frame rate, and it stores buffers: it may "
                                     "be a queue that waits for a sink's clock.",
                                     label, figures);
  else if (work->share >= SATURATED)
    verdict->text = g_strdup_printf ("%s limits the pipeline: it takes %s.", label, figures);
  else if (is_blamed)
    verdict->text =
        g_strdup_printf ("%s is the busiest element that was timed: it takes %s. At %s busy, it is "
                         "the limit only if others fill its thread.",
                         label, figures, busy.text);
  else
    verdict->text =
        g_strdup_printf ("No element that was timed is at its limit: a source, a clock or something "
                         "unmeasured sets the rate. The busiest, %s (%s), takes %s.",
                         label, busy.text, figures);
  if (is_blamed)
    advise (verdict, self);
  if (is_blamed && self->second.element && self->second.share >= TIE * work->share) {
    verdict->rival_id = self->second.element->entity->id;
    g_ptr_array_add (verdict->notes,
                     g_strdup_printf ("%s is nearly as busy, at %s a buffer.", self->second.element->label,
                                      gtop_format_time (self->second.ns).text));
  }
  if (is_blamed && is_camera_rate (work->rate, 0.005) && isnan (gtop_read (work->element, "bytes_per_s")))
    g_ptr_array_add (verdict->notes, g_strdup ("That is a usual frame rate, so a clock may be setting it: "
                                               "the tracer buffer (GstShark) or stats would tell."));
  return verdict;
}

static gboolean ever_measured (const GtopFigures *figures, GtopField field) {
  GTOP_EACH (GtopEntry, entry, figures->model->entries)
    if (gtop_counters_has (&entry->run, field))
      return TRUE;
  return FALSE;
}

static gboolean ever_timed (const GtopFigures *figures) {
  GTOP_EACH (GtopElement, element, figures->rows)
    if (element->entry->run.proctime.count > 0 ||
        (element->entry->run.latency.count > 0 && element->entity->role != GTOP_ROLE_SINK))
      return TRUE;
  return FALSE;
}

static GtopVerdict *judge_nothing (const Survey *self) {
  const GtopFigures *figures = self->figures;
  GtopVerdict *verdict = gtop_verdict_new (GTOP_VERDICT_UNKNOWN, NULL, self->sink);
  GString *text = g_string_new (NULL);
  double buffers = gtop_pads_total (figures->pads, GTOP_BUFFERS);
  if (self->sink && buffers > 0 && !isnan (gtop_pad_rate (self->sink)))
    g_string_printf (text, "%s receives %s. ", self->sink->element->label,
                     fps (gtop_pad_rate (self->sink)).text);
  if (!ever_timed (figures))
    g_string_append (text,
                     "No element's own time was measured, so none can be named as the limit. To add it, use "
                     "the tracer proctime (GstShark), latency(flags=pipeline+element) or "
                     "latency_tracer(flags=pipeline+element) (DL Streamer).");
  else if (buffers == 0)
    g_string_append_printf (text, "No buffer has moved for %s: the stream has ended, is paused or is stuck.",
                            gtop_format_time (figures->duration).text);
  else
    g_string_append (text, "Too few buffers were timed at work to judge; time in a queue is only waiting.");
  verdict->text = g_string_free (text, FALSE);
  return verdict;
}

static void note_blind_spots (GtopVerdict *verdict, const Survey *self) {
  if (self->holder)
    g_ptr_array_add (
        verdict->notes,
        g_strdup_printf ("%s holds frames, for %s each: that is delay, and does not show it to be slow.",
                         self->holder->label, gtop_format_time (stay_in (self->holder)).text));
  g_ptr_array_add (verdict->notes, g_strdup ("The trace cannot show causes, sources, sinks or shared "
                                             "threads; the tracer top can (gst-top -- COMMAND)."));
  if (self->holder && self->holder->counters.latency.count > 0 &&
      gtop_read (self->holder, "fps") < 0.8 * self->first.rate)
    g_ptr_array_add (
        verdict->notes,
        g_strdup_printf (
            "A latency tracer can lose track of frames in %s, so its rate and a sink's may read low.",
            self->holder->label));
  gboolean has_latency = self->sink && self->sink->element->entry->run.latency.count > 0;
  if (!has_latency)
    g_ptr_array_add (verdict->notes,
                     g_strdup ("For end-to-end latency, add the tracer interlatency (GstShark) or latency."));
  if (!ever_measured (self->figures, GTOP_LEVEL_MS) && verdict->element && self->first.element &&
      !self->first.element->entity->type)
    g_ptr_array_add (verdict->notes,
                     g_strdup ("Queues were told by their names and timing. For their levels, and to "
                               "be sure, add the tracer queuelevel (GstShark)."));
}

static void note_surroundings (GtopVerdict *verdict, const GtopFigures *figures) {
  g_autoptr (GString) full = g_string_new (NULL);
  guint n_full = 0;
  GTOP_EACH (GtopElement, element, figures->rows)
    if (gtop_read (element, "fill") >= FULL_QUEUE_PCT && n_full++ < 4)
      g_string_append_printf (full, "%s%s", full->len ? ", " : "", element->label);
  if (n_full > 0 && verdict->kind != GTOP_VERDICT_PACED)
    g_ptr_array_add (verdict->notes,
                     g_strdup_printf ("What sets the rate lies after the queues that stay full: %s%s.",
                                      full->str, n_full > 4 ? " and more" : ""));
  const GtopCounters *counters = &figures->process_counters;
  double per_percent = 10 * gtop_value (counters, GTOP_LOAD_READINGS);
  if (per_percent > 0)
    g_ptr_array_add (
        verdict->notes,
        g_strdup_printf (
            "The machine's %u cores were %s busy, and the busiest of them %s.",
            figures->process->millicores / 1000,
            gtop_format_percent (gtop_value (counters, GTOP_LOAD_PERMILLE) / per_percent).text,
            gtop_format_percent (gtop_value (counters, GTOP_LOAD_PEAK_PERMILLE) / per_percent).text));
}

GPtrArray *gtop_estimate (const GtopFigures *figures, const GPtrArray *previous) {
  Survey survey = survey_of (figures, previous);
  GtopVerdict *verdict = survey.first.element ? judge_work (&survey) : judge_nothing (&survey);
  if (!survey.first.element)
    note_surroundings (verdict, figures);
  note_blind_spots (verdict, &survey);
  if (survey.first.element)
    note_surroundings (verdict, figures);
  gtop_end_text_with_notes (verdict);
  GPtrArray *verdicts = g_ptr_array_new_with_free_func (gtop_verdict_free);
  g_ptr_array_add (verdicts, verdict);
  return verdicts;
}
