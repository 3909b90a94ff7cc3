/* Made-up pipelines: describes elements, states what each did per second, and feeds that to a model as ticks.
 * Exact, and with no clock. Elements and threads are referred to by name; a thread has its owner's. */
#pragma once

#include "diagnose/verdict.h"
#include "model/metrics.h"

typedef struct Rig Rig;

/* @chains is as for gst-launch-1.0, without properties: "src ! q ! tee ! sink  tee ! q2 ! sink2". A name that
 * starts with src, sink, q or mix is a source, sink, queue or aggregator; src, q, mix and dev run a
 * thread. */
Rig *rig_new (const char *chains);
void rig_free (Rig *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Rig, rig_free)

/* For changing before the next tick. "pipeline" and "process" exist too; a pad is "element>peer" for an
 * output, and "element<peer" for an input. */
GtopEntity *rig_entity (Rig *self, const char *name);
/* What the entity adds in each second from now on. */
GtopCounters *rig_counters (Rig *self, const char *name);

/* Moves @member, an element or a bin, into @bin. A bin is made when it is first named. */
void rig_nest (Rig *self, const char *member, const char *bin);

/* Buffers a second on every link, or on the one from @from to @to. */
void rig_rate (Rig *self, guint rate);
void rig_link_rate (Rig *self, const char *from, const char *to, guint rate);
/* Sets the ms of each second that @element spends in @state: on its input's thread or, with _own, its own. */
void rig_spend (Rig *self, const char *element, GtopField state, double ms);
void rig_spend_own (Rig *self, const char *element, GtopField state, double ms);
/* Sets a queue's level. */
void rig_level (Rig *self, const char *queue, guint buffers, guint percent);
/* Gives the process a GPU, whose render engine is busy for @percent. */
void rig_gpu (Rig *self, double percent);
/* Forgets every time that was set. */
void rig_clear_times (Rig *self);

/* Feeds a tick for each second. A thread's time that was not given is filled in: starved for a queue, mixer
 * or device, on the clock for a live source, and otherwise blocked in the next queue. */
void rig_run (Rig *self, guint seconds);
/* Returns: (transfer full): one second's tick, not fed to the model. */
GtopTick *rig_tick (Rig *self);

GtopModel *rig_model (Rig *self);
/* Returns: (transfer none): the verdicts on the window, given the last ones. */
const GPtrArray *rig_verdicts (Rig *self);
const GtopVerdict *rig_verdict (Rig *self);
/* One metric of one element over the window. */
double rig_read (Rig *self, const char *element, const char *key);
