#include "ui/detail.h"

#include "record/mask.h"
#include "ui/detail_parts.h"
#include "ui/device_panes.h"
#include "ui/profile_panel.h"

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
                       gtop_is_removed (scene, element) ? ", removed" : "");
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
  gboolean is_standard = g_strcmp0 (property->value, property->standard) == 0;
  g_autofree char *value =
      is_standard ? g_strdup (property->value) : gtop_mask_value (property->name, property->value);
  int column = gtop_pane_text (row, name_width + 4 + PROPERTY_MODE_WIDTH, 0, style, value ? value : "-");
  if (is_changed && property->standard)
    gtop_pane_printf (row, column, 0, GTOP_STYLE_FAINT, "  (default %s)", property->standard);
  if (is_selected)
    gtop_pane_restyle (gtop_pane_part (row, 0, 0, name_width + 4, 1), GTOP_STYLE_SELECTED);
}

static void write_properties (GtopPage *page, const Subject *subject) {
  const GPtrArray *properties = subject->scene->properties;
  gtop_draw_heading (gtop_page_take (page, 1),
                     !properties || !properties->len ? "Properties"
                     : subject->scene->has_ended
                         ? "Properties (* is not the default; the pipeline has ended, so none can be set)"
                         : "Properties (* is not the default)");
  if (!properties || properties->len == 0) {
    gtop_page_text (page, 1, GTOP_STYLE_FAINT,
                    !subject->scene->is_tunable ? "Only a pipeline that gst-top launched shows them."
                    : properties                ? "It has none, or is no longer in the pipeline."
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

static void write_sections (GtopPage *page, gpointer data) {
  const Subject *subject = data;
  int *starts = subject->detail->section_rows;
  gtop_write_times (page, subject->element);
  gtop_write_functions (page, subject->scene, subject->element);
  gtop_write_spans (page, subject->element);
  starts[CHARTS] = page->row;
  gtop_write_charts (page, subject->scene, subject->element, subject->detail->page_rows);
  gtop_write_devices (page, subject->scene);
  starts[PADS] = page->row;
  gtop_write_pads (page, subject->element);
  gtop_write_threads (page, subject->scene, subject->element);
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
