/* The graph for Graphviz: elements coloured by busy share, bins as clusters, rates on the links. */
#include "export/wording.h"
#include "model/devices.h"
#include "model/links.h"

#define NAME_CHARACTERS 80
#define TEXT_CHARACTERS 1000 /* Graphviz refuses a string of 16 kB */
#define LINE_BYTES 100
#define MAX_NESTING 64
#define MAX_VERDICTS 3
#define MAX_DEVICES 8

/* Inside a quoted string. Graphviz would read a backslash as an escape and an ampersand as an entity. */
static void add_line (GString *out, const char *text, glong max_characters, const char *line_end) {
  g_autofree char *shown = gtop_export_shorten (text, max_characters);
  for (const char *at = shown, *line = shown; *at; at++)
    if (*at == ' ' && at - line > LINE_BYTES) {
      g_string_append (out, line_end);
      line = at;
    } else if (*at == '&') {
      g_string_append (out, "&amp;");
    } else {
      g_string_append_c (g_string_append (out, *at == '"' || *at == '\\' ? "\\" : ""), *at);
    }
  g_string_append (out, line_end);
}

/* What is drawn in a bin. */
typedef struct {
  GPtrArray nodes, bins; /* an arena's */
} Contents;

typedef struct {
  const GtopBlame *blames;
  Contents *contents; /* by the bin's index plus one; the first is what no bin holds */
} Drawing;

static Contents *contents_of (const Drawing *self, const GtopElement *bin) {
  return &self->contents[bin ? bin->index + 1 : 0];
}

static void add_node (GString *out, const Drawing *self, const GtopElement *element) {
  g_autofree char *caption = gtop_element_caption (element);
  gboolean is_blamed = self->blames[element->index].is_named;
  g_string_append_printf (out, "  e%u [fillcolor=\"%s\"%s, label=\"", element->entity->id,
                          gtop_busy_colour (gtop_read (element, "busy")).text,
                          is_blamed ? ", penwidth=3" : "");
  add_line (out, element->entity->name, NAME_CHARACTERS, "\\n");
  if (element->entity->type)
    add_line (out, element->entity->type, NAME_CHARACTERS, "\\n");
  add_line (out, caption, NAME_CHARACTERS, "");
  const GtopCopy *copy = gtop_copy_by (element);
  if (copy)
    g_string_append_printf (out, "\\nlikely %s, %s/s", gtop_copy_kind (copy),
                            gtop_format_bytes (copy->bytes_per_s).text);
  g_string_append (out, "\"];\n");
}

static void add_link (GString *out, const GtopPad *output, gboolean marks_memory) {
  g_string_append_printf (out, "  e%u -> e%u [label=\"%s", output->element->entity->id,
                          output->peer->element->entity->id, gtop_link_caption (output, FALSE).text);
  if (!isnan (gtop_link_pixel_rate (output)))
    g_string_append_printf (out, "\\n%s\\n%s/s", gtop_format_pixel_rate (gtop_link_pixel_rate (output)).text,
                            gtop_format_bytes (gtop_link_byte_rate (output)).text);
  if (marks_memory && *gtop_link_memory (output).text)
    add_line (g_string_append (out, "\\n"), gtop_link_memory (output).text, NAME_CHARACTERS, "");
  g_string_append (out, "\"];\n");
}

static void add_devices (GString *out, const GtopFigures *figures) {
  g_autoptr (GPtrArray) devices = gtop_figures_devices (figures);
  for (guint i = 0; i < MIN (devices->len, MAX_DEVICES); i++) {
    g_autofree char *title = gtop_device_title (devices->pdata[i]),
                    *load = gtop_device_describe (devices->pdata[i]);
    add_line (out, title, NAME_CHARACTERS, ": ");
    add_line (out, load, TEXT_CHARACTERS, "\\l");
  }
}

static void add_bin (GString *out, const Drawing *self, const GtopElement *bin, guint depth) {
  GTOP_EACH (GtopElement, element, &contents_of (self, bin)->nodes)
    add_node (out, self, element);
  GTOP_EACH (GtopElement, inner, &contents_of (self, bin)->bins) {
    if (depth < MAX_NESTING) {
      g_string_append_printf (out, "  subgraph cluster%u { label=\"", inner->entity->id);
      add_line (out, inner->entity->name, NAME_CHARACTERS, "\";\n");
    }
    add_bin (out, self, inner, depth + 1);
    g_string_append (out, depth < MAX_NESTING ? "  }\n" : "");
  }
}

static void add_elements (GString *out, const GtopReport *report) {
  const GtopFigures *figures = report->figures;
  g_autofree GtopBlame *blames = gtop_verdicts_by_element (report->verdicts, figures);
  GtopArena arena = { 0 };
  Drawing self = { blames, gtop_arena_new (&arena, Contents, figures->elements->len + 1) };
  GTOP_EACH (GtopElement, element, figures->rows)
    gtop_arena_append (
        &arena, &contents_of (&self, element->entity->role == GTOP_ROLE_BIN ? element : element->bin)->nodes,
        element);
  GTOP_EACH (GtopElement, element, figures->elements)
    if (element->entity->role == GTOP_ROLE_BIN)
      gtop_arena_append (&arena, &contents_of (&self, element->bin)->bins, element);
  add_bin (out, &self, NULL, 0);
  gtop_arena_clear (&arena);
}

void gtop_export_dot (const GtopReport *report, GString *out) {
  g_autofree char *heading = gtop_report_heading (report);
  g_string_append (out,
                   "digraph pipeline {\n"
                   "  rankdir=LR; labelloc=t; labeljust=l; fontname=\"sans-serif\";\n"
                   "  graph [style=rounded, color=gray60];\n"
                   "  node [shape=box, style=\"rounded,filled\", fontname=\"sans-serif\", fontsize=11];\n"
                   "  edge [fontname=\"sans-serif\", fontsize=10];\n"
                   "  label=\"");
  add_line (out, heading, TEXT_CHARACTERS, "\\l");
  add_devices (out, report->figures);
  for (guint i = 0; i < MIN (report->verdicts->len, MAX_VERDICTS); i++)
    add_line (out, ((const GtopVerdict *) report->verdicts->pdata[i])->text, TEXT_CHARACTERS, "\\l");
  if (report->verdicts->len > MAX_VERDICTS)
    g_string_append_printf (out, "%u more verdicts not shown\\l", report->verdicts->len - MAX_VERDICTS);
  g_string_append (out, "\";\n");
  gboolean marks_memory = gtop_figures_have_device_memory (report->figures);
  add_elements (out, report);
  GTOP_EACH (GtopElement, element, report->figures->rows)
    GTOP_EACH (GtopPad, pad, element->outputs)
      if (pad->peer)
        add_link (out, pad, marks_memory);
  g_string_append (out, "}\n");
}
