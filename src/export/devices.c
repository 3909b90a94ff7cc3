#include "export/devices.h"

#include "export/wording.h"
#include "model/devices.h"
#include "model/links.h"

#define MAX_LINK_WIDTH 56 /* a longer name pushes its own row out, and not every row */

/* Returns: (transfer container): the linked outputs, in the order of flow. */
static GPtrArray *list_links (const GtopFigures *figures, gboolean video_only) {
  GPtrArray *links = g_ptr_array_new ();
  GTOP_EACH (GtopElement, element, figures->rows)
    GTOP_EACH (GtopPad, output, element->outputs)
      if (output->peer && (!video_only || !isnan (gtop_link_pixel_rate (output))))
        g_ptr_array_add (links, output);
  return links;
}

static void add_device (GtopJson *json, const GtopDevice *device) {
  const char *address = device->entity->detail;
  gtop_json_open_object (json, NULL);
  gtop_json_text (json, "name", device->entity->name);
  gtop_json_text (json, "address", address && *address ? address : NULL);
  gtop_json_text (json, "source", device->entity->type);
  gtop_json_number (json, "load_pct", device->load_pct, FALSE);
  gtop_json_open_object (json, "engine_pct");
  for (GtopEngine engine = 0; engine < GTOP_ENGINE_WHOLE; engine++)
    gtop_json_number (json, gtop_engine_name (engine), device->engine_pct[engine], FALSE);
  gtop_json_close_object (json);
  gtop_json_number (json, "whole_device_pct", device->engine_pct[GTOP_ENGINE_WHOLE], FALSE);
  gtop_json_number (json, "memory_bytes", device->memory_bytes, TRUE);
  gtop_json_close_object (json);
}

static void add_link (GtopJson *json, const GtopPad *output) {
  GtopText memory = gtop_link_memory (output);
  gtop_json_open_object (json, NULL);
  gtop_json_text (json, "from", output->element->label);
  gtop_json_text (json, "from_pad", output->entity->name);
  gtop_json_text (json, "to", output->peer->element->label);
  gtop_json_text (json, "to_pad", output->peer->entity->name);
  gtop_json_text (json, "memory", *memory.text ? memory.text : NULL);
  gtop_json_number (json, "fps", gtop_pad_rate (output), FALSE);
  gtop_json_number (json, "pixels_per_s", gtop_link_pixel_rate (output), TRUE);
  gtop_json_number (json, "bytes_per_s", gtop_link_byte_rate (output), TRUE);
  gtop_json_close_object (json);
}

static void add_copy (GtopJson *json, const GtopCopy *copy) {
  gtop_json_open_object (json, NULL);
  gtop_json_text (json, "element", copy->element->label);
  gtop_json_text (json, "direction", copy->is_upload ? "upload" : "download");
  gtop_json_number (json, "bytes_per_s", copy->bytes_per_s, TRUE);
  gtop_json_text (json, "round_trip_from", copy->downloaded_by ? copy->downloaded_by->label : NULL);
  gtop_json_close_object (json);
}

void gtop_json_add_devices (GtopJson *json, const GtopFigures *figures) {
  g_autoptr (GPtrArray) devices = gtop_figures_devices (figures), links = list_links (figures, FALSE),
                        copies = gtop_figures_copies (figures);
  if (devices->len > 0) {
    gtop_json_open_array (json, "devices");
    GTOP_EACH (GtopDevice, device, devices)
      add_device (json, device);
    gtop_json_close_array (json);
  } else {
    gtop_json_null (json, "devices");
  }
  gtop_json_open_array (json, "links");
  GTOP_EACH (GtopPad, output, links)
    add_link (json, output);
  gtop_json_close_array (json);
  gtop_json_open_array (json, "copies");
  GTOP_EACH (GtopCopy, copy, copies)
    add_copy (json, copy);
  gtop_json_close_array (json);
}

static void append_links (GString *text, const GtopFigures *figures) {
  g_autoptr (GPtrArray) links = list_links (figures, TRUE), names = g_ptr_array_new_with_free_func (g_free);
  int width = gtop_text_width ("VIDEO LINK");
  GTOP_EACH (GtopPad, output, links) {
    g_autofree char *plain = g_strconcat (output->element->label, " ! ", output->peer->element->label, NULL);
    char *name = gtop_printable_text (plain, FALSE, FALSE);
    width = MAX (width, MIN (gtop_text_width (name), MAX_LINK_WIDTH));
    g_ptr_array_add (names, name);
  }
  if (links->len > 0)
    g_string_append_printf (text, "\n  %-*s  %-12s %11s %11s\n", width, "VIDEO LINK", "MEMORY", "PIXELS",
                            "BYTES");
  for (guint i = 0; i < links->len; i++) {
    const GtopPad *output = links->pdata[i];
    const char *name = names->pdata[i];
    g_autofree char *memory = gtop_printable_text (gtop_link_memory (output).text, TRUE, FALSE);
    g_string_append_printf (text, "  %s%*s  %-12s %11s %9s/s\n", name,
                            MAX (width - gtop_text_width (name), 0), "", memory,
                            gtop_format_pixel_rate (gtop_link_pixel_rate (output)).text,
                            gtop_format_bytes (gtop_link_byte_rate (output)).text);
  }
}

/* Takes @line, in which a name may have a line break. */
static void append_one_line (GString *text, char *line) {
  g_autofree char *printable = gtop_printable_text (line, FALSE, FALSE);
  g_string_append_printf (text, "  %s\n", printable);
  g_free (line);
}

void gtop_text_append_devices (GString *out, const GtopReport *report) {
  g_autoptr (GPtrArray) devices = gtop_figures_devices (report->figures),
                        copies = gtop_figures_copies (report->figures);
  g_autoptr (GString) text = g_string_new (NULL);
  if (!report->is_one_of_many)
    append_links (text, report->figures);
  if (devices->len + copies->len > 0)
    g_string_append_c (text, '\n');
  GTOP_EACH (GtopDevice, device, devices) {
    g_autofree char *title = gtop_device_title (device), *figures = gtop_device_describe (device);
    append_one_line (text, g_strconcat (title, ": ", figures, NULL));
  }
  if (devices->len == 0 && copies->len > 0)
    g_string_append (text, "  The GPU's load is not known: no driver reports it.\n");
  GTOP_EACH (GtopCopy, copy, copies)
    append_one_line (text, gtop_copy_describe (copy));
  g_autofree char *printable = gtop_printable_text (text->str, report->ascii, TRUE);
  g_string_append (out, printable);
}
