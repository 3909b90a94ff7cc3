#include "ui/popup.h"

#include "ui/detail.h"

#define TITLE_WIDTH 11
#define MAX_FORM_WIDTH 90

typedef struct {
  GtopPopup *popup;
  const GtopScene *scene;
  const GtopSettings *settings;
  const GtopElement *element;
} Form;

void gtop_popup_open (GtopPopup *self, GtopPopupKind kind, int position) {
  g_free (self->text);
  g_free (self->property);
  *self = (GtopPopup){ .kind = kind, .position = position };
}

const GtopMetric *gtop_popup_metric (const GtopPopup *self) {
  int index = 0;
  while (index < self->position && gtop_metrics[index + 1].key)
    index++;
  return &gtop_metrics[index];
}

const GtopProperty *gtop_popup_property (const GtopPopup *self, const GtopScene *scene) {
  if (scene->properties)
    GTOP_EACH (GtopProperty, property, scene->properties)
      if (g_strcmp0 (property->name, self->property) == 0)
        return property;
  return NULL;
}

/* Ends the row before the page's next, as row @index of a list. */
static void end_choice (GtopPage *page, int index, gboolean is_chosen) {
  GtopPane row = gtop_pane_row (page->pane, page->row - 1);
  gtop_page_item (page, page->row - 1, index, is_chosen);
  if (!is_chosen)
    return;
  gtop_pane_put (row, 1, 0, GTOP_STYLE_TEXT, U'▶');
  gtop_pane_restyle (row, GTOP_STYLE_SELECTED);
}

static void write_metrics (GtopPage *page, gpointer data) {
  static const char *const choices[] = {
    [GTOP_COLUMN_AUTO] = "[auto] ", [GTOP_COLUMN_SHOWN] = "[show] ", [GTOP_COLUMN_HIDDEN] = "[hide] "
  };
  const Form *form = data;
  form->popup->position = (int) (gtop_popup_metric (form->popup) - gtop_metrics);
  for (int i = 0; gtop_metrics[i].key; i++) {
    GtopPane row = gtop_page_take (page, 1);
    GtopColumnChoice choice = gtop_metrics[i].read ? form->settings->columns[i] : GTOP_COLUMN_SHOWN;
    int column = gtop_pane_text (row, 3, 0, choice ? GTOP_STYLE_STRONG : GTOP_STYLE_FAINT,
                                 form->popup->kind == GTOP_POPUP_COLUMNS ? choices[choice] : "");
    gtop_pane_text (row, column, 0, GTOP_STYLE_STRONG, gtop_metrics[i].title);
    gtop_pane_text (row, column + TITLE_WIDTH, 0, GTOP_STYLE_TEXT, gtop_metrics[i].help);
    end_choice (page, i, i == form->popup->position);
  }
}

static void write_branches (GtopPage *page, gpointer data) {
  const Form *form = data;
  g_autoptr (GPtrArray) far = form->element
                                  ? gtop_far_pads (form->element, form->popup->kind == GTOP_POPUP_DOWNSTREAM)
                                  : g_ptr_array_new ();
  form->popup->position = MAX (MIN (form->popup->position, (int) far->len - 1), 0);
  for (int i = 0; i < (int) far->len; i++) {
    const GtopPad *pad = far->pdata[i];
    GtopPane row = gtop_page_take (page, 1);
    int column = gtop_pane_printf (row, 3, 0, GTOP_STYLE_STRONG, "%-20s ", pad->element->label);
    gtop_pane_printf (row, column, 0, GTOP_STYLE_TEXT, "%9s  %s",
                      gtop_format_rate (gtop_pad_rate (pad), gtop_pad_counts (pad), TRUE).text,
                      pad->entity->type ? pad->entity->type : "");
    end_choice (page, i, i == form->popup->position);
  }
}

static void write_question (GtopPage *page, gpointer data) {
  const Form *form = data;
  g_auto (GStrv) lines = g_strsplit (form->popup->text, "\n", -1);
  /* The question, what it would overwrite, and the pipeline. */
  static const GtopStyle styles[] = { GTOP_STYLE_STRONG, GTOP_STYLE_BAD, GTOP_STYLE_HISTORY };
  for (guint i = 0; lines[i]; i++)
    if (*lines[i])
      gtop_page_text (page, 1, styles[MIN (i, G_N_ELEMENTS (styles) - 1)], lines[i]);
}

static void write_property (GtopPage *page, gpointer data) {
  const Form *form = data;
  const GtopProperty *property = gtop_popup_property (form->popup, form->scene);
  if (property) {
    g_autofree char *rules = g_strdup_printf (
        "Type %s%s%s%s. Default %s. %s", property->type, property->range ? ", " : "",
        property->range ? property->range : "",
        g_str_equal (property->type, "flags") ? ", joined with +" : "",
        property->standard ? property->standard : "-",
        property->is_live ? "It changes at once." : "Changing it takes a restart; you will be asked.");
    gtop_page_text (page, 1, GTOP_STYLE_FAINT, property->about);
    gtop_page_text (page, 1, GTOP_STYLE_TEXT, rules);
  }
  page->row++;
  int top = page->row;
  GtopPane row = gtop_page_take (page, 1);
  gtop_text_box_draw (
      &form->popup->input,
      gtop_pane_part (row, gtop_pane_text (row, 1, 0, GTOP_STYLE_TITLE, "Value: "), 0, row.columns, 1));
  if (form->popup->text)
    gtop_page_text (page, 1, GTOP_STYLE_BAD, form->popup->text);
  int end = page->row;
  for (int i = 0; property && property->choices && property->choices[i]; i++) {
    gtop_pane_text (gtop_page_take (page, 1), 3, 0, GTOP_STYLE_TEXT, property->choices[i]);
    end_choice (page, i, g_str_equal (property->choices[i], form->popup->input.text));
  }
  if (page->focus_end == 0 || form->popup->text) {
    page->focus_top = top;
    page->focus_end = end;
  }
}

void gtop_popup_draw (GtopPopup *self, GtopPane pane, const GtopScene *scene, const GtopSettings *settings,
                      const GtopElement *element) {
  static const struct {
    const char *title;
    void (*write) (GtopPage *, gpointer);
    gboolean is_small;
  } kinds[] = { [GTOP_POPUP_HELP] = { "Help", gtop_write_help, FALSE },
                [GTOP_POPUP_SORT] = { "Sort by", write_metrics, FALSE },
                [GTOP_POPUP_COLUMNS] = { "Columns", write_metrics, FALSE },
                [GTOP_POPUP_UPSTREAM] = { "Upstream, which way?", write_branches, TRUE },
                [GTOP_POPUP_DOWNSTREAM] = { "Downstream, which way?", write_branches, TRUE },
                [GTOP_POPUP_RESTART] = { "Restart the pipeline?", write_question, TRUE },
                [GTOP_POPUP_PROPERTY] = { NULL, write_property, TRUE } };
  if (self->kind == GTOP_POPUP_NONE || self->kind >= G_N_ELEMENTS (kinds))
    return;
  Form form = { self, scene, settings, element };
  if (kinds[self->kind].is_small) {
    int width = MIN (pane.columns, MAX_FORM_WIDTH), first = 0;
    int rows = 2 + gtop_page_show (gtop_pane_part (pane, 0, 0, width - 2, 0), &first, kinds[self->kind].write,
                                   &form);
    gtop_pane_restyle (pane, GTOP_STYLE_FAINT);
    pane = gtop_pane_part (pane, (pane.columns - width) / 2, (pane.rows - rows) / 2, width, rows);
  }
  g_autofree char *title =
      self->property ? g_strdup_printf ("%s of %s", self->property, element ? element->label : "-") : NULL;
  gtop_pane_frame (pane, title ? title : kinds[self->kind].title);
  GtopPane inside = gtop_pane_part (pane, 1, 1, pane.columns - 2, pane.rows - 2);
  self->page_rows = inside.rows;
  gtop_page_show (inside, &self->first_row, kinds[self->kind].write, &form);
}
