#include "ui/detail.h"

#include "model/links.h"
#include "model/spans.h"
#include "ui/chart.h"
#include "ui/device_panes.h"
#include "ui/profile_panel.h"
#include "ui/widgets.h"

#define TIME_ROWS (1 + GTOP_N_STATES)
#define PERCENTILE_ROWS 2
#define MAX_PROPERTY_NAME 26
#define PROPERTY_MODE_WIDTH 10

enum {
  TIMES,
  CHARTS,
  PADS,
  PROPERTIES
};

typedef struct {
  GtopDetail *detail;
  const GtopScene *scene;
  const GtopElement *element;
} Subject;

GPtrArray *gtop_far_pads (const GtopElement *element, gboolean downstream) {
  GPtrArray *far = g_ptr_array_new ();
  GTOP_EACH (GtopPad, pad, downstream ? element->outputs : element->inputs)
    if (pad->peer)
      g_ptr_array_add (far, pad->peer);
  return far;
}

static char *describe_side (const GtopElement *element, gboolean downstream) {
  g_autoptr (GPtrArray) far = gtop_far_pads (element, downstream);
  g_autofree char *name = far->len == 1 ? g_strdup (((const GtopPad *) far->pdata[0])->element->label)
                                        : g_strdup_printf ("%u branches", far->len);
  return far->len ? g_strdup_printf (downstream ? " %s → " : " ← %s ", name) : g_strdup ("");
}

/* The element, between its neighbours. */
static void draw_title (GtopPane pane, const GtopScene *scene, const GtopElement *element) {
  g_autofree char *upstream = describe_side (element, FALSE), *downstream = describe_side (element, TRUE);
  g_autofree char *type =
      element->entity->type ? g_strdup_printf (" (%s)", element->entity->type) : g_strdup ("");
  g_autofree char *name =
      g_strdup_printf (" %s%s%s%s ", gtop_is_blamed (scene, element) ? "▶ " : "", element->label, type,
                       element->entry->gone_at && !scene->has_ended ? ", removed" : "");
  int side = MAX ((pane.columns - gtop_text_width (name)) / 2, pane.columns / 5);
  GtopPane left = gtop_pane_part (pane, 0, 0, side, 1),
           right = gtop_pane_part (pane, pane.columns - side, 0, side, 1);
  gtop_pane_fill (pane, GTOP_STYLE_HEADING);
  gtop_pane_text (left, 0, 0, GTOP_STYLE_HEADING, upstream);
  gtop_pane_text_right (right, 0, GTOP_STYLE_HEADING, downstream);
  gtop_pane_name (gtop_pane_part (pane, side, 0, pane.columns - 2 * side, 1), GTOP_STYLE_SORTED, name);
  gtop_pane_set_target (left, GTOP_TARGET_KEY, GTOP_KEY_LEFT);
  gtop_pane_set_target (right, GTOP_TARGET_KEY, GTOP_KEY_RIGHT);
}

/* "title value" for each of @keys; with @if_any, only for those above zero. */
static void append_figures (GString *text, const GtopElement *element, const char *keys, gboolean if_any) {
  g_auto (GStrv) list = g_strsplit (keys, " ", -1);
  for (char **key = list; *key; key++) {
    const GtopMetric *metric = gtop_metric_find (*key);
    g_autofree char *value = gtop_metric_format (metric, element),
                    *title = g_ascii_strdown (metric->title, -1);
    if (!if_any || gtop_metric_read (metric, element) > 0)
      g_string_append_printf (text, "%s%s %s", text->len ? "  " : "", title, value);
  }
}

static void draw_proctime (GtopPane pane, const GtopElement *element) {
  static const char *const rows[PERCENTILE_ROWS] = { "p50 p95", "p99 max" };
  g_autofree char *title =
      g_strdup_printf ("Proctime of %s buffers", gtop_format_count (gtop_read (element, "count")).text);
  gtop_draw_histogram (gtop_pane_part (pane, 0, 0, pane.columns, pane.rows - PERCENTILE_ROWS),
                       gtop_element_durations (element, GTOP_PROCTIME),
                       element->counters.proctime.count ? title : "Proctime");
  for (int i = 0; i < PERCENTILE_ROWS && element->counters.proctime.count; i++) {
    g_autoptr (GString) text = g_string_new (NULL);
    append_figures (text, element, rows[i], FALSE);
    gtop_pane_text (pane, 1, pane.rows - PERCENTILE_ROWS + i, GTOP_STYLE_TEXT, text->str);
  }
}

static void draw_times (GtopPane pane, const GtopElement *element) {
  static const char *const keys[GTOP_N_STATES] = { "on_cpu",  "wait",    "runnable", "clock",
                                                   "blocked", "starved", "paused" };
  gtop_draw_heading (pane, "Where its time goes");
  for (GtopField state = 0; state < GTOP_N_STATES; state++) {
    double percent = gtop_read (element, keys[state]);
    GtopPane row = gtop_pane_row (pane, 1 + (int) state);
    int column = gtop_pane_printf (row, 1, 0, percent >= 0.5 ? GTOP_STYLE_TEXT : GTOP_STYLE_FAINT,
                                   "%-8s %4s ", gtop_state_name (state), gtop_format_percent (percent).text);
    gtop_draw_state_bar (gtop_pane_part (row, column, 0, row.columns, 1), state, percent);
  }
}

static void write_charts (GtopPage *page, const Subject *subject) {
  const GtopElement *element = subject->element;
  gboolean holds = element->entity->role == GTOP_ROLE_QUEUE || !isnan (gtop_read (element, "fill"));
  const char *const charts[][2] = {
    { "mean", "Mean proctime" },
    { "fps", "Rate" },
    { holds ? "fill" : "busy", holds ? "Queue level" : "Busy" },
    { "latency", element->entity->role == GTOP_ROLE_SINK ? "Latency from the source" : "Latency" }
  };
  int rows = subject->detail->page_rows >= 40  ? 8
             : subject->detail->page_rows > 20 ? 6
                                               : 5,
      count = G_N_ELEMENTS (charts);
  for (int i = 0; i < count; i++)
    gtop_draw_chart (gtop_page_panel (page, i, count, rows), subject->scene, element, charts[i][0],
                     charts[i][1]);
}

static void write_pad (GtopPage *page, const GtopPad *pad) {
  const GtopEntity *entity = pad->entity;
  gboolean is_output = (entity->flags & GTOP_OUTPUT) != 0;
  double fill = is_output ? gtop_level_at (pad, "fill") : NAN;
  g_autoptr (GString) text = g_string_new (NULL);
  if (pad->peer)
    g_string_printf (text, "%s %s.%s", is_output ? "to" : "from", pad->peer->element->label,
                     pad->peer->entity->name);
  else
    g_string_assign (text, "no known link");
  g_string_append_printf (text, "  %s",
                          gtop_format_rate (gtop_pad_rate (pad), gtop_pad_counts (pad), FALSE).text);
  if (gtop_counters_has (&pad->counters, GTOP_BYTES) && pad->element->span > 0)
    g_string_append_printf (text, "  %s/s", gtop_format_bytes (gtop_link_byte_rate (pad)).text);
  const GtopPad *link = is_output || !pad->peer ? pad : pad->peer;
  if (!isnan (gtop_link_pixel_rate (link)))
    g_string_append_printf (text, "  %s", gtop_format_pixel_rate (gtop_link_pixel_rate (link)).text);
  if (*gtop_link_memory (link).text)
    g_string_append_printf (text, "  %s", gtop_link_memory (link).text);
  if (pad->stage)
    g_string_append_printf (text, "  thread %u", pad->stage->number);
  if (!isnan (fill))
    g_string_append_printf (text, "  %s full", gtop_format_percent (fill).text);
  g_string_append_printf (text, "%s%s%s", entity->flags & GTOP_PULLED ? "  pulled" : "",
                          entity->flags & GTOP_PROBED ? "  probed" : "",
                          entity->flags & GTOP_EOS ? "  ended" : "");
  GtopPane row = gtop_page_take (page, 1);
  int column =
      gtop_pane_printf (row, 1, 0, GTOP_STYLE_STRONG, "%s %-6s ", is_output ? "→" : "←", entity->name);
  gtop_pane_text (row, column, 0, GTOP_STYLE_TEXT, text->str);
  /* Both ends of a link have the same caps, so an input may record them only once. */
  const char *caps = entity->detail                           ? entity->detail
                     : pad->peer && pad->peer->entity->detail ? pad->peer->entity->detail
                                                              : entity->type;
  gtop_page_text (page, 3, caps ? GTOP_STYLE_HISTORY : GTOP_STYLE_FAINT, caps ? caps : "caps not known");
}

static void write_pads_and_threads (GtopPage *page, const Subject *subject) {
  const GtopElement *element = subject->element;
  gtop_draw_heading (gtop_page_take (page, 1), "Pads");
  int top = page->row;
  GTOP_EACH (GtopPad, pad, element->inputs)
    write_pad (page, pad);
  GTOP_EACH (GtopPad, pad, element->outputs)
    write_pad (page, pad);
  if (page->row == top)
    gtop_page_text (page, 1, GTOP_STYLE_FAINT, "None are known.");
  gtop_draw_heading (gtop_page_take (page, 1), "Threads, and who shares them");
  top = page->row;
  GTOP_EACH (GtopShare, share, element->shares)
    if (gtop_share_is_member (share)) {
      gtop_draw_stage (gtop_page_take (page, 2), subject->scene, share->stage);
      gtop_write_stage_counters (page, subject->scene, share->stage);
    }
  if (page->row == top)
    gtop_page_text (page, 1, GTOP_STYLE_FAINT, "None are known.");
}

static void draw_property (GtopPane row, const GtopProperty *property, int name_width, gboolean is_selected) {
  gboolean is_changed = gtop_property_is_changed (property);
  GtopStyle style = is_changed              ? GTOP_STYLE_WARNING
                    : property->is_editable ? GTOP_STYLE_TEXT
                                            : GTOP_STYLE_FAINT;
  gtop_pane_printf (row, 0, 0, style, "%c%c", is_selected ? '>' : ' ', is_changed ? '*' : ' ');
  gtop_pane_name (gtop_pane_part (row, 3, 0, name_width, 1), style, property->name);
  gtop_pane_text (row, name_width + 5, 0, GTOP_STYLE_FAINT,
                  !property->is_editable ? "fixed"
                  : property->is_live    ? "live"
                                         : "restart");
  int column = gtop_pane_text (row, name_width + 4 + PROPERTY_MODE_WIDTH, 0, style,
                               property->value ? property->value : "-");
  if (is_changed && property->standard)
    gtop_pane_printf (row, column, 0, GTOP_STYLE_FAINT, "  (default %s)", property->standard);
  if (is_selected)
    gtop_pane_restyle (gtop_pane_part (row, 0, 0, name_width + 4, 1), GTOP_STYLE_SELECTED);
}

static void write_properties (GtopPage *page, const Subject *subject) {
  const GPtrArray *properties = subject->scene->properties;
  gtop_draw_heading (gtop_page_take (page, 1),
                     properties && properties->len ? "Properties (* is not the default)" : "Properties");
  if (!properties || properties->len == 0) {
    gtop_page_text (page, 1, GTOP_STYLE_FAINT,
                    !subject->scene->is_tunable ? "Only a pipeline that gst-top launched shows them."
                    : properties                ? "It has none."
                                                : "Waiting for the element to answer.");
    return;
  }
  int name_width = 0;
  GTOP_EACH (GtopProperty, property, properties) {
    int width = gtop_text_width (property->name);
    name_width = MAX (name_width, MIN (width, MAX_PROPERTY_NAME));
  }
  subject->detail->property = MIN (subject->detail->property, (int) properties->len - 1);
  for (int i = 0; i < (int) properties->len; i++) {
    const GtopProperty *property = properties->pdata[i];
    int top = page->row;
    gboolean is_selected = i == subject->detail->property;
    draw_property (gtop_page_take (page, 1), property, name_width, is_selected);
    if (is_selected)
      gtop_page_text (page, 5, GTOP_STYLE_FAINT, property->about);
    gtop_page_item (page, top, i, is_selected);
  }
}

static void write_spans (GtopPage *page, const GtopElement *element) {
  const GPtrArray *spans = gtop_figures_spans (element->figures, element);
  g_auto (GStrv) lines = spans ? gtop_spans_table (spans) : NULL;
  if (spans)
    gtop_draw_heading (gtop_page_take (page, 1), "Spans");
  for (char **line = lines; line && *line; line++)
    gtop_pane_text (gtop_page_take (page, 1), 1, 0, line == lines ? GTOP_STYLE_FAINT : GTOP_STYLE_TEXT,
                    *line);
}

static void write_sections (GtopPage *page, gpointer data) {
  const Subject *subject = data;
  int *starts = subject->detail->section_rows;
  g_autoptr (GString) figures = g_string_new (subject->element->path);
  append_figures (figures, subject->element, "cpu mean cpu_per_buffer max_fps dropped", FALSE);
  append_figures (figures, subject->element,
                  "app in_flight queue_buffers queue_time packets_lost packets_late", TRUE);
  gtop_page_text (page, 1, GTOP_STYLE_TEXT, figures->str);
  gtop_write_copies (page, subject->element);
  draw_proctime (gtop_page_panel (page, 0, 2, TIME_ROWS), subject->element);
  draw_times (gtop_page_panel (page, 1, 2, TIME_ROWS), subject->element);
  gtop_write_functions (page, subject->scene, subject->element);
  write_spans (page, subject->element);
  starts[CHARTS] = page->row;
  write_charts (page, subject);
  gtop_write_devices (page, subject->scene);
  starts[PADS] = page->row;
  write_pads_and_threads (page, subject);
  starts[PROPERTIES] = page->row;
  write_properties (page, subject);
}

void gtop_detail_draw (GtopDetail *self, GtopPane pane, const GtopScene *scene, const GtopElement *element) {
  GtopPane body = gtop_pane_part (pane, 0, 1, pane.columns, pane.rows);
  draw_title (gtop_pane_row (pane, 0), scene, element);
  self->page_rows = body.rows;
  /* The page is short until the properties have come; it must then still be at them. */
  int first = self->first_row;
  self->n_rows = gtop_page_show (body, &first, write_sections, &(Subject){ self, scene, element });
  if (scene->properties || self->property < 0)
    self->first_row = first;
}

void gtop_detail_go_to_properties (GtopDetail *self) {
  self->first_row = G_MAXINT / 2;
  self->property = 0;
}

static void go_to_section (GtopDetail *self, gboolean forwards) {
  int last_first = MAX (self->n_rows - self->page_rows, 0), section = PROPERTIES;
  while (self->property < 0 && section > TIMES &&
         MIN (self->section_rows[section], last_first + 1) > self->first_row)
    section--;
  section = (section + (forwards ? 1 : GTOP_N_SECTIONS - 1)) % GTOP_N_SECTIONS;
  while (forwards && section > TIMES && section < PROPERTIES && self->first_row == last_first)
    section++;
  self->first_row = self->section_rows[section];
  self->property = section == PROPERTIES ? 0 : -1;
}

void gtop_detail_move (GtopDetail *self, const GtopScene *scene, GtopAction action) {
  int rows = gtop_rows_moved (action, self->page_rows - 1),
      count = scene->properties ? (int) scene->properties->len : 0;
  gboolean are_in_sight = count > 0 && self->section_rows[PROPERTIES] + 1 < self->first_row + self->page_rows;
  if (action == GTOP_ACTION_NEXT_VIEW || action == GTOP_ACTION_PREVIOUS_VIEW) {
    go_to_section (self, action == GTOP_ACTION_NEXT_VIEW);
  } else if (count > 0 && self->property + rows >= 0 &&
             (self->property >= 0 || are_in_sight || action == GTOP_ACTION_LAST)) {
    self->property = MIN (self->property + rows, count - 1);
  } else if (rows) {
    self->first_row = CLAMP (MIN (self->first_row, self->n_rows - self->page_rows) + rows, 0, self->n_rows);
    self->property = -1;
  }
}

const GtopProperty *gtop_detail_property (const GtopDetail *self, const GtopScene *scene) {
  return scene->properties && self->property >= 0 && self->property < (int) scene->properties->len
             ? scene->properties->pdata[self->property]
             : NULL;
}
