#include "diagnose/idle.h"

#include "diagnose/device_use.h"
#include "model/devices.h"
#include "model/profile.h"
#include "record/rates.h"

#define BUSY_PCT 90
/* Fractions of the limiting thread's time. */
#define NOTABLE 0.1
#define WAITS 0.3
#define ONE_IN_FLIGHT 1.1
#define SPIN_FILLED 0.7 /* the part of a spin for which the device is at work, at the least */
#define JUST_MISSED 0.6 /* of a refresh period */

typedef struct {
  GtopVerdict *verdict;
  const GtopLoad *limit;
  GtopDeviceUse use;
  char *opening; /* of each sentence */
} Case;

static double part_of_time (const Case *self, double ns) {
  return ns / self->use.graph->span;
}

static GtopText percent_of_time (const Case *self, double ns) {
  return gtop_format_percent (100 * part_of_time (self, ns));
}

/* A wait that its own worker threads fill is no wait for a device. */
static double own_wait (const GtopShare *share) {
  return share->times.in[GTOP_WAIT] - gtop_value (&share->element->counters, GTOP_WORKER_CPU) -
         share->element->app_time;
}

/* An element on system memory can use a GPU too. The sign is a wait about as long as the GPU's work. */
static gboolean waits_like_device (const Case *self, const GtopShare *share) {
  double wait_pct = 100 * part_of_time (self, own_wait (share));
  return share->element->entity->role == GTOP_ROLE_FILTER && !gtop_element_passes_through (share->element) &&
         !gtop_takes_part_in_copy (share->element) && self->use.load_pct >= 0.5 * wait_pct &&
         self->use.load_pct <= 1.25 * wait_pct;
}

/* Returns: (nullable): of the elements on the limiting thread that work on a device, the one that takes
 * most. */
static const GtopShare *find_submitter (const Case *self) {
  const GtopShare *best = NULL;
  gboolean has_sign = FALSE;
  GTOP_EACH (GtopElement, element, self->use.graph->elements)
    has_sign |= gtop_shows_device_work (&self->use, element);
  GTOP_EACH (GtopShare, share, self->limit->stage->shares) {
    /* An asynchronous element's own thread takes its results away, and does not feed it. */
    gboolean is_fed = !share->element->is_async || share->stage->owner != share->element;
    gboolean uses_device = has_sign ? gtop_shows_device_work (&self->use, share->element) ||
                                          gtop_is_slow_download (&self->use, share)
                                    : waits_like_device (self, share);
    if (is_fed && uses_device && gtop_share_is_member (share) &&
        (!best || gtop_busy (&share->times) > gtop_busy (&best->times)))
      best = share;
  }
  return best;
}

/* Takes @reason. */
static GtopAdvice *advise (const Case *self, const char *cause, const char *action,
                           const GtopElement *element, char *reason) {
  GtopAdvice *advice =
      gtop_verdict_advise (self->verdict, action, element, g_strconcat (self->opening, reason, NULL));
  advice->idle_cause = cause;
  GPtrArray *list = self->verdict->advice;
  guint place = 0; /* before the advice merely to speed something up */
  while (place + 1 < list->len && !g_str_equal (((GtopAdvice *) list->pdata[place])->action, "speed-up"))
    place++;
  g_ptr_array_insert (list, (int) place, g_ptr_array_steal_index (list, list->len - 1));
  g_free (reason);
  return advice;
}

/* Whether the device works for about as long as @ns, or longer. No wait for it can outlast its work. */
static gboolean could_be_spin (const Case *self, double ns) {
  return part_of_time (self, ns) >= WAITS &&
         self->use.load_pct >= SPIN_FILLED * 100 * part_of_time (self, ns);
}

/* Takes @how. */
static void advise_overlap (const Case *self, const GtopElement *element, char *how) {
  advise (self, "waits-for-result", "overlap-work", element,
          g_strdup_printf ("%s waits for each result before it submits the next%s. Let it keep several "
                           "frames in flight, or give it batches.",
                           element->label, how));
  g_free (how);
}

/* Without a measured load, an element that waits may well be keeping its device busy. A driver that spins
 * shows the same figures as an element that prepares one frame while the device does another: only samples
 * tell the two apart. */
static void find_waiting (const Case *self, const GtopShare *submitter) {
  const GtopElement *element = submitter->element;
  if (!(self->use.load_pct >= GTOP_DEVICE_IN_USE_PCT) || gtop_element_in_flight (element) > ONE_IN_FLIGHT)
    return;
  double spin = gtop_time_in_driver (element);
  if (element->is_async ? element->is_saturated && !isnan (gtop_element_in_flight (element))
                        : part_of_time (self, own_wait (submitter)) >= WAITS)
    advise_overlap (self, element, g_strdup (""));
  else if (!element->is_async && spin > 0 && could_be_spin (self, spin + MAX (own_wait (submitter), 0)))
    advise_overlap (
        self, element,
        g_strdup_printf (", spinning in the driver for %s of the time", percent_of_time (self, spin).text));
  else if (!element->is_async && !gtop_was_sampled (self->use.graph->figures) &&
           part_of_time (self, submitter->times.in[GTOP_CPU]) >= WAITS &&
           self->use.load_pct >= 100 * WAITS * SPIN_FILLED)
    g_ptr_array_add (self->verdict->notes,
                     g_strdup_printf ("A driver that spins while it waits shows as CPU: sample %s's "
                                      "functions (--functions) to tell.",
                                      element->label));
}

/* Returns: (nullable): the link next to @other on its way to or from @element. */
static const GtopPad *link_between (const GtopElement *other, const GtopElement *element) {
  for (int downstream = TRUE; downstream >= FALSE; downstream--)
    GTOP_EACH (GtopPad, pad, downstream ? other->outputs : other->inputs) {
      g_autoptr (GPtrArray) beyond = gtop_pads_beyond (pad, downstream);
      GTOP_EACH (GtopPad, far, beyond)
        if (far->element == element)
          return downstream ? pad : pad->peer;
    }
  return NULL;
}

/* The verdict's own queue is at the best place, and has a predicted rate. */
static gboolean explain_queue (const Case *self, const char *reason) {
  GTOP_EACH (GtopAdvice, advice, self->verdict->advice)
    if (g_str_equal (advice->action, "add-queue")) {
      g_autofree char *plain = advice->text;
      advice->text = g_strconcat (self->opening, reason, " ", plain, NULL);
      advice->idle_cause = "shared-thread";
      return TRUE;
    }
  return FALSE;
}

static void find_sharing (const Case *self, const GtopShare *submitter) {
  const GtopShare *other = NULL;
  GTOP_EACH (GtopShare, share, self->limit->stage->shares)
    if (share != submitter && !gtop_shows_device_work (&self->use, share->element) &&
        !gtop_takes_part_in_copy (share->element) &&
        (!other || gtop_share_work (share) > gtop_share_work (other)))
      other = share;
  if (self->limit->device || !other || part_of_time (self, gtop_share_work (other)) < NOTABLE ||
      part_of_time (self, gtop_share_work (submitter)) < NOTABLE)
    return;
  g_autofree char *reason =
      g_strdup_printf ("%s takes %s of the thread that feeds %s.", other->element->label,
                       percent_of_time (self, gtop_share_work (other)).text, submitter->element->label);
  const GtopPad *link = link_between (other->element, submitter->element);
  if (explain_queue (self, reason) || !link)
    return;
  advise (self, "shared-thread", "add-queue", link->peer->element,
          g_strdup_printf ("%s Add a queue between %s and %s.", reason, link->element->label,
                           link->peer->element->label))
      ->pipeline = gtop_launch_with_queue (gtop_graph_launch_text (self->use.graph), link, "queue");
}

static void find_copying (const Case *self) {
  const GtopCopy *worst = NULL;
  double time = 0, most = -1, bytes = 0;
  GTOP_EACH (GtopShare, share, self->limit->stage->shares) {
    const GtopCopy *copy = gtop_copy_by (share->element);
    /* A hardware codec's time is not that of its copy. */
    if (!gtop_takes_part_in_copy (share->element) || !gtop_share_is_member (share) ||
        (share->element->entity->flags & GTOP_HARDWARE) || gtop_is_slow_download (&self->use, share))
      continue;
    time += gtop_share_work (share);
    if (!copy)
      continue;
    bytes += copy->bytes_per_s;
    if (copy->downloaded_by || (gtop_share_work (share) > most && !(worst && worst->downloaded_by)))
      worst = copy;
    most = MAX (most, gtop_share_work (share));
  }
  if (!worst || part_of_time (self, time) < NOTABLE)
    return;
  g_autofree char *copy = gtop_copy_describe (worst);
  advise (self, "copies", "keep-on-device", worst->element,
          g_strdup_printf (
              "%s The elements that copy take %s%s of their thread, for %s/s in all. Keep frames on the "
              "device, or make them smaller before they are copied.",
              copy, self->verdict->element ? "" : "up to ", percent_of_time (self, time).text,
              gtop_format_bytes (bytes).text));
}

/* No sink tells its display's refresh rate, so it is inferred: frames are shown at just a half or a third of
 * a common one, their work overruns a period by a little, and the sink waits out the rest. */
static gboolean find_snapping (const Case *self, const GtopPad *input) {
  const GtopElement *sink = input->element;
  const GtopShare *share = gtop_element_share (sink, self->limit->stage);
  double shown = gtop_shown_rate (input);
  if (!(sink->entity->flags & GTOP_DISPLAY) || !share || part_of_time (self, own_wait (share)) < NOTABLE ||
      ((sink->entity->flags & GTOP_SYNCS) && gtop_is_in_step (shown, gtop_pad_nominal_rate (input))) ||
      gtop_is_in_step (shown, gtop_refresh_rates[0]))
    return FALSE;
  double on_thread = part_of_time (self, gtop_busy (&share->stage->times) - own_wait (share));
  double work = fmax (on_thread, self->use.load_pct / 100) * GTOP_SECOND / shown;
  for (guint i = 0; i < G_N_ELEMENTS (gtop_refresh_rates); i++)
    for (guint periods = 2; periods <= 3; periods++) {
      double period = GTOP_SECOND / gtop_refresh_rates[i], deadline = (periods - 1) * period;
      if (!gtop_is_in_step (shown, gtop_refresh_rates[i] / periods) || work < deadline ||
          work > deadline + JUST_MISSED * period)
        continue;
      advise (
          self, "display-snapped", "meet-refresh", sink,
          g_strdup_printf ("%s has snapped to %s of what seems a %g Hz display: a frame takes %s, and just "
                           "misses the refresh at %s. Save %s a frame to reach %s.",
                           sink->label, periods == 2 ? "half" : "a third", gtop_refresh_rates[i],
                           gtop_format_time (work).text, gtop_format_time (deadline).text,
                           gtop_format_time (work - deadline).text,
                           gtop_rate_at (input, gtop_refresh_rates[i] / (periods - 1)).text));
      return TRUE;
    }
  return FALSE;
}

static void find_causes (const Case *self) {
  GTOP_EACH (GtopPad, input, self->use.graph->sinks)
    if (find_snapping (self, input))
      return;
  const GtopShare *submitter = find_submitter (self);
  if (submitter) {
    find_sharing (self, submitter);
    find_waiting (self, submitter);
  }
  find_copying (self);
}

static double busiest_load (const GtopFigures *figures) {
  g_autoptr (GPtrArray) devices = gtop_figures_devices (figures);
  double load = NAN;
  GTOP_EACH (GtopDevice, device, devices)
    load = fmax (load, fmax (device->load_pct, device->engine_pct[GTOP_ENGINE_WHOLE]));
  return load;
}

static void note_full_device (const Case *self, double whole_pct) {
  if (!gtop_graph_uses_device (&self->use))
    return;
  GtopText own = gtop_format_percent (self->use.load_pct), whole = gtop_format_percent (whole_pct);
  g_ptr_array_add (
      self->verdict->notes,
      self->use.load_pct >= BUSY_PCT
          ? g_strdup_printf ("The GPU is %s busy.", own.text)
          : g_strdup_printf ("The GPU is %s busy, of which this process has %s.", whole.text, own.text));
}

void gtop_explain_idle_device (GtopVerdict *verdict, const GtopLoads *loads) {
  const GtopFigures *figures = loads->graph->figures;
  const GtopLoad *limit = gtop_load_at (loads, 0);
  double load = gtop_figures_device_load (figures);
  gboolean is_unnamed = verdict->kind == GTOP_VERDICT_UNKNOWN; /* with a ceiling, one of several is slow */
  if (!limit || (is_unnamed && isnan (verdict->ceiling)) ||
      (verdict->kind == GTOP_VERDICT_PACED && isnan (load)))
    return;
  g_autofree char *opening =
      isnan (load) ? g_strdup ("")
                   : g_strdup_printf ("The GPU is only %s busy: ", gtop_format_percent (load).text);
  Case self = { verdict, limit, { loads->graph, load }, opening };
  if (busiest_load (figures) >= BUSY_PCT) {
    note_full_device (&self, busiest_load (figures));
    return;
  }
  if (verdict->kind == GTOP_VERDICT_CPU || verdict->kind == GTOP_VERDICT_WAIT || is_unnamed)
    find_causes (&self);
  if (isnan (load) || gtop_verdict_idle_advice (verdict) || !gtop_graph_uses_device (&self.use))
    return;
  if (verdict->kind == GTOP_VERDICT_PACED)
    g_ptr_array_add (verdict->notes,
                     g_strdup_printf ("The GPU is %s busy, which is all that this pace needs.",
                                      gtop_format_percent (load).text));
  else if (verdict->element)
    g_ptr_array_add (verdict->notes,
                     g_strdup_printf ("%s%s holds its work back.", opening, verdict->element));
}
