/* What the views have in common. Each is a list of items, so moving, searching, filtering and clicking are
 * written once. */
#pragma once

#include "ui/keys.h"
#include "ui/page.h"
#include "ui/scene.h"
#include "ui/settings.h"

typedef struct {
  guint32 key;                /* not 0; it stays the same while rows reorder */
  const GtopElement *element; /* nullable: the one that Enter opens */
  gconstpointer data;         /* the view's own */
  int depth;                  /* in a tree */
} GtopItem;

/* Where a view was left. */
typedef struct {
  guint32 selected; /* an item's key; 0 for none */
  int first_row, first_lane;
  int page_items; /* as last drawn */
} GtopCursor;

/* One view of one scene, for as long as it takes to draw it or to answer a key. */
typedef struct {
  const GtopScene *scene;
  const GtopSettings *settings;
  const char *filter;
  GHashTable *folded; /* the paths of bins */
  GtopCursor *cursor;
  GArray *items; /* of GtopItem */
  int selected;  /* index; -1 for none */
} GtopListing;

typedef struct {
  const char *title;
  gboolean keys_are_elements; /* such views share their selection */
  gboolean needs_room;        /* it gets the brief header */
  gboolean shows_all;         /* the filter takes nothing out of it */
  gboolean starts_at_end;
  void (*list) (GtopListing *listing);
  gboolean (*matches) (const GtopItem *item, const char *text);
  void (*draw) (GtopListing *listing, GtopPane pane);
  void (*act) (GtopListing *listing, GtopAction action); /* nullable: for left, right and folding */
} GtopView;

extern const GtopView gtop_elements_view, gtop_graph_view, gtop_threads_view, gtop_queues_view,
    gtop_advice_view, gtop_log_view, gtop_late_view;
const GtopView *gtop_view_at (GtopPlace place);

/* Fills in the items and the selected index. */
void gtop_listing_fill (GtopListing *self, const GtopView *view);
void gtop_listing_clear (GtopListing *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GtopListing, gtop_listing_clear)
void gtop_listing_add (GtopListing *self, GtopItem item);
void gtop_listing_add_element (GtopListing *self, const GtopElement *element, int depth);
/* Returns NULL past either end. */
const GtopItem *gtop_listing_at (const GtopListing *self, int index);
/* As near to @index as the ends allow. */
void gtop_listing_select (GtopListing *self, int index);

/* Without regard to case. */
gboolean gtop_text_matches (const char *text, const char *part);
/* By its path below the pipeline, or its factory. */
gboolean gtop_element_matches (const GtopElement *element, const char *text);
gboolean gtop_item_matches (const GtopItem *item, const char *text);
gboolean gtop_is_blamed (const GtopScene *scene, const GtopElement *element);
/* Says why a view is empty: @reason, or the filter. */
void gtop_draw_emptiness (const GtopListing *listing, GtopPane pane, const char *reason);

/* Also part of the details: two rows, of a thread's time and of the elements that share it. */
void gtop_draw_stage (GtopPane pane, const GtopScene *scene, const GtopStage *stage);
/* Returns: (nullable): the advice that an item of the advice view stands for, and its *@verdict. */
const GtopAdvice *gtop_advice_at (const GtopListing *listing, int index, const GtopVerdict **verdict);
