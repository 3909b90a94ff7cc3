#include "tracer/spans.h"

#include <gst-top/span.h>
#include <string.h>
#include <sys/prctl.h>

#define MAX_DEPTH 32
#define MAX_NAME_BYTES 63
#define MAX_SITES 256U /* on a thread */
#define RECENT_SPANS 1024U
#define MAX_ENDED 16 /* threads whose spans are kept for a timeline */

/* One name, inside one span or none, under one element, on one thread. Freed by its thread. */
typedef struct Site Site;
struct Site {
  Site *next, *children;
  GtopNode *node; /* owned; NULL outside every element */
  char name[MAX_NAME_BYTES + 1];
  GtopTally durations;
  GtopEntity *description;
  gboolean retired; /* under the tracer's lock: the collector has seen the last of it */
};

typedef struct {
  guint64 end, length;
  guint32 site;
  guint16 depth, kind;
} Recent;

/* One thread's. The collector frees it once the thread has ended. */
typedef struct {
  guint depth; /* may pass MAX_DEPTH */
  struct {
    Site *site; /* NULL past the limit */
    guint64 start;
  } open[MAX_DEPTH];
  Site *roots;
  gsize n_recent;
  Recent recent[RECENT_SPANS];
  int tid;
  char name[GTOP_THREAD_NAME_BYTES];
  /* Under the tracer's lock. */
  GPtrArray *sites;
  gboolean has_ended, has_streamed, is_full, has_retired;
} Book;

static _Thread_local Book *own_book;
static GQueue books; /* under the tracer's lock */

static void thread_exiting (gpointer book) {
  own_book = NULL;
  if (gtop_is_forked ())
    return;
  GTOP_LOCKED;
  ((Book *) book)->has_ended = TRUE;
}

static GPrivate exit_notice = G_PRIVATE_INIT (thread_exiting);

static void site_free (gpointer data) {
  Site *site = data;
  gtop_tally_clear (&site->durations);
  gtop_entity_unref (site->description);
  g_clear_pointer (&site->node, gtop_node_unref);
  g_free (site);
}

/* Returns NULL where the plugin is loaded but not tracing. */
static Book *open_book (void) {
  if (!GTOP_ACQUIRE (gtop_tracer.nodes) || gtop_is_forked ())
    return NULL;
  Book *book = own_book = g_new0 (Book, 1);
  book->tid = gtop_proc_own_tid ();
  book->sites = g_ptr_array_new_with_free_func (site_free);
  prctl (PR_GET_NAME, book->name);
  g_private_set (&exit_notice, book);
  GTOP_LOCKED;
  g_queue_push_tail (&books, book);
  return book;
}

/* Makes room of the sites of elements that are gone. Those inside a site retire with it. */
static void drop_retired (Book *book) {
  for (Site **link = &book->roots; *link;)
    if ((*link)->retired)
      *link = (*link)->next;
    else
      link = &(*link)->next;
  for (guint i = book->sites->len; i-- > 0;)
    if (((Site *) book->sites->pdata[i])->retired)
      g_ptr_array_remove_index (book->sites, i);
  GTOP_STORE (book->has_retired, FALSE);
}

__attribute__ ((noinline)) static Site *add_site (Book *book, Site *outer, GtopNode *node, const char *name) {
  gboolean can_drop = book->depth == 0 && GTOP_LOAD (book->has_retired);
  if (gtop_is_forked () || (book->is_full && !can_drop))
    return NULL;
  GTOP_LOCKED;
  if (can_drop && book->sites->len >= MAX_SITES)
    drop_retired (book);
  gboolean was_full = book->is_full;
  book->is_full = book->sites->len >= MAX_SITES;
  gtop_tracer.untracked += (guint64) (gint64) (book->is_full - was_full);
  if (book->is_full)
    return NULL;
  Site *site = g_new0 (Site, 1), **list = outer ? &outer->children : &book->roots;
  g_strlcpy (site->name, name, sizeof site->name);
  site->node = node ? g_atomic_rc_box_acquire (node) : NULL;
  site->description = gtop_entity_new (&(GtopEntity){ .id = gtop_next_id (),
                                                      .kind = GTOP_KIND_SPAN,
                                                      .parent = node ? node->id : 0,
                                                      .peer = outer ? outer->description->id : 0,
                                                      .name = site->name });
  site->next = *list;
  book->has_streamed |= gtop_thread () && gtop_thread ()->owner_id;
  g_ptr_array_add (book->sites, site);
  return *list = site;
}

/* By its text, since a name may be in a buffer that is used again, as Python's are. */
static inline Site *find_site (Book *book, const char *name) {
  GtopNode *node = gtop_thread () ? gtop_thread ()->cell->node : NULL;
  Site *outer = book->depth ? book->open[book->depth - 1].site : NULL;
  if (G_UNLIKELY (!name || (book->depth && !outer)))
    return NULL;
  if (outer && outer->node != node) /* that span is around a push to this element */
    outer = NULL;
  for (Site *site = outer ? outer->children : book->roots; site; site = site->next)
    if (site->node == node && site->name[0] == name[0] && strncmp (site->name, name, MAX_NAME_BYTES) == 0)
      return site;
  return add_site (book, outer, node, name);
}

static inline void note (Book *book, Site *site, guint64 end, guint64 length, GtopSliceKind kind) {
  Recent *slot = &book->recent[book->n_recent % RECENT_SPANS];
  gtop_tally_add (&site->durations, length, 1);
  GTOP_PUBLISH (slot->end, end);
  GTOP_PUBLISH (slot->length, length);
  GTOP_PUBLISH (slot->site, site->description->id);
  GTOP_PUBLISH (slot->depth, book->depth);
  GTOP_PUBLISH (slot->kind, kind);
  GTOP_PUBLISH (book->n_recent, book->n_recent + 1);
}

void gtop_span_begin (const char *name) {
  Book *book = own_book;
  if (G_UNLIKELY (!book) && !(book = open_book ()))
    return;
  if (G_LIKELY (book->depth < MAX_DEPTH)) {
    book->open[book->depth].site = find_site (book, name);
    book->open[book->depth].start = gtop_now ();
  }
  book->depth++;
}

void gtop_span_end (void) {
  Book *book = own_book;
  if (G_UNLIKELY (!book || book->depth == 0 || --book->depth >= MAX_DEPTH || !book->open[book->depth].site))
    return;
  guint64 now = gtop_now ();
  note (book, book->open[book->depth].site, now, gtop_minus (now, book->open[book->depth].start),
        GTOP_SLICE_SPAN);
}

void gtop_span_report (const char *name, guint64 ns) {
  Book *book = own_book ? own_book : open_book ();
  /* A negative difference, or GST_CLOCK_TIME_NONE, would swamp the mean. */
  Site *site = book && book->depth < MAX_DEPTH && ns < 86400 * GTOP_SECOND ? find_site (book, name) : NULL;
  if (site)
    note (book, site, gtop_now (), ns, GTOP_SLICE_REPORTED);
}

G_MODULE_EXPORT const GstTopSpanCalls gtop_span_calls = { gtop_span_begin, gtop_span_end, gtop_span_report };

static void harvest_site (Book *book, Site *site, GtopTick *tick, GPtrArray *described) {
  GtopHistogram fresh = { 0 };
  gtop_tally_drain (&site->durations, &fresh);
  if (fresh.count)
    gtop_histogram_merge (&gtop_tick_counters (tick, site->description->id)->proctime, &fresh);
  gtop_histogram_clear (&fresh);
  site->retired = book->has_ended || (site->node && site->node->dead);
  GtopEntity last = *site->description;
  last.flags |= GTOP_GONE;
  g_ptr_array_add (described, site->retired ? gtop_entity_new (&last) : gtop_entity_ref (site->description));
  if (site->retired)
    GTOP_STORE (book->has_retired, TRUE);
}

void gtop_spans_harvest (GtopTick *tick, GPtrArray *described) {
  GTOP_LOCKED;
  guint n_ended = 0;
  for (GList *l = books.tail, *older; l; l = older) {
    Book *book = l->data;
    older = l->prev;
    GTOP_EACH (Site, site, book->sites)
      if (!site->retired)
        harvest_site (book, site, tick, described);
    if (book->has_ended && ++n_ended > MAX_ENDED) {
      gtop_tracer.untracked -= book->is_full;
      g_ptr_array_unref (book->sites);
      g_free (book);
      g_queue_delete_link (&books, l);
    }
  }
}

static void excerpt_book (const GtopExcerpt *excerpt, const Book *book) {
  g_autoptr (GArray) all = GTOP_RING_COPY (book->recent, book->n_recent, book->has_ended);
  g_autoptr (GHashTable) names = g_hash_table_new (NULL, NULL);
  GTOP_EACH (Site, site, book->sites)
    g_hash_table_insert (names, GUINT_TO_POINTER (site->description->id), site->description->name);
  guint end = all->len;
  while (end > 0 && g_array_index (all, Recent, end - 1).end > excerpt->to)
    end--;
  for (guint i = gtop_minus (end, excerpt->max_slices); i < end; i++) {
    const Recent *span = &g_array_index (all, Recent, i);
    guint64 start = gtop_minus (span->end, span->length);
    gtop_excerpt_add (excerpt, (GtopSlice){ (gint64) start, span->end - start,
                                            g_hash_table_lookup (names, GUINT_TO_POINTER (span->site)),
                                            .kind = span->kind, .depth = span->depth });
  }
}

void gtop_spans_excerpt (const GtopExcerpt *excerpt, int tid) {
  for (const GList *l = books.head; l; l = l->next)
    if (((const Book *) l->data)->tid == tid)
      excerpt_book (excerpt, l->data);
}

void gtop_spans_excerpt_others (const GtopExcerpt *excerpt) {
  for (const GList *l = books.head; l; l = l->next) {
    const Book *book = l->data;
    if (book->has_streamed)
      continue;
    gtop_tracks_open (excerpt->writer, book->name, (guint32) book->tid);
    excerpt_book (excerpt, book);
  }
}
