#include "export/timeline_text.h"

#include "export/wording.h"
#include "model/late.h"
#include "model/spans.h"

static void append_spans (GString *out, const GtopReport *report, const GtopElement *element) {
  const GPtrArray *spans = gtop_figures_spans (report->figures, element);
  g_auto (GStrv) lines = spans ? gtop_spans_table (spans) : NULL;
  if (spans)
    gtop_append_line (out, "\nSpans in ", element ? element->label : "the application, outside every element",
                      report->ascii);
  for (char **line = lines; line && *line; line++)
    gtop_append_line (out, "  ", *line, report->ascii);
}

void gtop_append_late_frames (GString *out, const GtopReport *report, guint most) {
  g_autoptr (GArray) frames = gtop_figures_late_frames (report->figures, FALSE);
  double count = MAX (gtop_figures_late_count (report->figures), frames->len);
  if (frames->len > 0)
    g_string_append_printf (out, "\nLate frames: %.0f%s\n", count,
                            count > MIN (frames->len, most) ? ", not all listed" : "");
  for (guint i = gtop_minus (frames->len, most); i < frames->len; i++) {
    const GtopLateFrame *frame = &g_array_index (frames, GtopLateFrame, i);
    g_autofree char *text = gtop_late_frame_describe (frame);
    g_string_append_printf (out, "  %s", gtop_format_clock (frame->time_ns).text);
    gtop_append_line (out, "  ", text, report->ascii);
  }
}

void gtop_append_spans (GString *out, const GtopReport *report) {
  GTOP_EACH (GtopElement, element, report->figures->rows)
    append_spans (out, report, element);
  append_spans (out, report, NULL);
}
