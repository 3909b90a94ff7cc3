#include "model/graph_layout.h"

/* It is in use from step @first to @last, where step 2n is layer n of boxes and 2n + 1 the links below it. */
typedef struct {
  int first, last;
  int number;
} Lane;

typedef struct {
  GList *lane; /* its place in the order of lanes; NULL until a link reaches it */
  int layer;   /* the longest way to it from a source */
  int n_inputs, waiting, n_outputs;
  gboolean is_placed;
} Node;

typedef struct {
  int row, n_merges;
  gboolean forks;
} Layer;

typedef struct {
  Node *nodes;
  GQueue lanes;          /* of Lane, from left to right */
  GPtrArray *link_lanes; /* of GList, beside the links */
  GArray *links;
  int n_layers;
} Planner;

static Node *node_beyond (const Planner *self, const GtopPad *output) {
  return &self->nodes[output->peer->element->index];
}

static Lane *lane_new (int first) {
  Lane *lane = g_new (Lane, 1);
  *lane = (Lane){ first, first, 0 };
  return lane;
}

static void extend (GList *lane, int step) {
  ((Lane *) lane->data)->last = MAX (((Lane *) lane->data)->last, step);
}

/* Places @start, and then each element that has had all its inputs placed. */
static void place_from (Planner *self, const GtopElement *start) {
  g_autoptr (GPtrArray) ready = g_ptr_array_new ();
  g_ptr_array_add (ready, (gpointer) start);
  if (!self->nodes[start->index].lane) {
    g_queue_push_tail (&self->lanes, lane_new (0));
    self->nodes[start->index].lane = self->lanes.tail;
  }
  GTOP_EACH (GtopElement, element, ready) {
    Node *node = &self->nodes[element->index];
    node->is_placed = TRUE;
    self->n_layers = MAX (self->n_layers, node->layer + 1);
    extend (node->lane, 2 * node->layer + 1);
    GList *lane = NULL;
    GTOP_EACH (GtopPad, output, element->outputs) {
      if (!output->peer)
        continue;
      Node *next = node_beyond (self, output);
      if (lane)
        g_queue_insert_after (&self->lanes, lane, lane_new (2 * node->layer + 1));
      lane = lane ? lane->next : node->lane;
      g_array_append_vals (self->links, &(GtopLink){ .output = output, .loops_back = next->is_placed }, 1);
      g_ptr_array_add (self->link_lanes, lane);
      if (next->is_placed)
        continue;
      if (node->layer + 1 > next->layer) { /* the longest branch stays straight */
        next->layer = node->layer + 1;
        next->lane = lane;
      }
      if (--next->waiting == 0)
        g_ptr_array_add (ready, output->peer->element);
    }
  }
}

static gboolean is_linked (const Node *node) {
  return node->n_inputs + node->n_outputs > 0;
}

static void place_all (Planner *self, const GtopFigures *figures) {
  GTOP_EACH (GtopElement, element, figures->rows)
    GTOP_EACH (GtopPad, output, element->outputs)
      if (output->peer) {
        self->nodes[element->index].n_outputs++;
        node_beyond (self, output)->waiting = ++node_beyond (self, output)->n_inputs;
      }
  /* The sources first. What is left then is in a loop, which is broken where the flow first reaches it. */
  for (int breaks_loops = FALSE; breaks_loops <= TRUE; breaks_loops++)
    GTOP_EACH (GtopElement, element, figures->rows) {
      const Node *node = &self->nodes[element->index];
      if (is_linked (node) && !node->is_placed && (breaks_loops || node->n_inputs == 0))
        place_from (self, element);
    }
}

/* Each lane moves left as far as it can while it keeps its order with those that are in use beside it.
 * Returns how many are then abreast. */
static int number_lanes (const Planner *self) {
  g_autofree int *taken = g_new0 (int, 2 * (gsize) self->n_layers + 1); /* at each step */
  int count = 0;
  for (guint i = 0; i < self->links->len; i++)
    extend (self->link_lanes->pdata[i],
            2 * node_beyond (self, g_array_index (self->links, GtopLink, i).output)->layer - 1);
  for (const GList *l = self->lanes.head; l; l = l->next) {
    Lane *lane = l->data;
    for (int step = lane->first; step <= lane->last; step++)
      lane->number = MAX (lane->number, taken[step]);
    for (int step = lane->first; step <= lane->last; step++)
      taken[step] = lane->number + 1;
    count = MAX (count, lane->number + 1);
  }
  return count;
}

static int number_of (const GList *lane) {
  return lane ? ((const Lane *) lane->data)->number : 0;
}

/* Under each layer of boxes: a row for forks if it has any, one for labels, and one for each merge below. */
static int assign_rows (const Planner *self, const GtopFigures *figures, GtopBox *boxes) {
  g_autofree Layer *layers = g_new0 (Layer, self->n_layers + 1);
  GTOP_EACH (GtopElement, element, figures->rows) {
    const Node *node = &self->nodes[element->index];
    layers[node->layer].forks |= node->n_outputs > 1;
    if (node->n_inputs > 1)
      boxes[element->index].merge_row = -++layers[node->layer].n_merges;
  }
  for (int i = 1; i <= self->n_layers; i++)
    layers[i].row = layers[i - 1].row + GTOP_BOX_ROWS + layers[i - 1].forks + 1 + layers[i].n_merges;
  GTOP_EACH (GtopElement, element, figures->rows) {
    const Node *node = &self->nodes[element->index];
    GtopBox *box = &boxes[element->index];
    box->lane = number_of (node->lane);
    box->row = layers[node->layer].row;
    box->merge_row += box->row;
    box->fork_row = box->row + GTOP_BOX_ROWS;
    box->label_row = box->fork_row + layers[node->layer].forks;
  }
  return layers[self->n_layers].row;
}

GtopGraphLayout gtop_graph_layout (const GtopFigures *figures, int loose_lanes) {
  g_autofree Node *nodes = g_new0 (Node, figures->elements->len + 1);
  g_autoptr (GPtrArray) link_lanes = g_ptr_array_new ();
  GtopGraphLayout layout = { .boxes = g_new0 (GtopBox, figures->elements->len + 1),
                             .links = g_array_new (FALSE, FALSE, sizeof (GtopLink)) };
  Planner self = { .nodes = nodes, .link_lanes = link_lanes, .links = layout.links };
  place_all (&self, figures);
  layout.n_lanes = number_lanes (&self);
  for (guint i = 0; i < layout.links->len; i++)
    g_array_index (layout.links, GtopLink, i).lane = number_of (link_lanes->pdata[i]);
  int top = layout.n_rows = assign_rows (&self, figures, layout.boxes), n_loose = 0;
  GTOP_EACH (GtopElement, element, figures->rows)
    if (!is_linked (&nodes[element->index])) {
      GtopBox *box = &layout.boxes[element->index];
      *box = (GtopBox){ .lane = n_loose % loose_lanes, .row = top + n_loose / loose_lanes * GTOP_BOX_ROWS };
      layout.n_lanes = MAX (layout.n_lanes, box->lane + 1);
      layout.n_rows = box->row + GTOP_BOX_ROWS;
      n_loose++;
    }
  g_list_free_full (self.lanes.head, g_free);
  return layout;
}

void gtop_graph_layout_clear (GtopGraphLayout *self) {
  g_free (self->boxes);
  g_array_unref (self->links);
}
