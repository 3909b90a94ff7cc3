#include "model/links.h"

#include <string.h>

#define FASTEST_BYTES_PER_NS 40  /* at which one thread could touch a frame */
#define CALL_NS (10.0 * GTOP_US) /* what handing a buffer on can take, with cold caches */
#define MAX_CHAIN 64             /* elements that are looked through; a graph may have a loop */

typedef enum {
  NO_FRAMES, /* compressed, not video, or not negotiated */
  IN_SYSTEM,
  ON_DEVICE,
  SHARED, /* system caps on memory that both sides can reach, which may be imported with no copy */
} Place;

static const char *caps_of (const GtopPad *output) {
  return output->entity->detail ? output->entity->detail : "";
}

/* The caps' feature "memory:NAME", unless that is system memory. */
static GtopText declared_memory (const GtopPad *output) {
  GtopText name = { "" };
  const char *caps = caps_of (output), *features = caps + strcspn (caps, "(,");
  const char *at =
      *features == '(' ? g_strstr_len (features, (gssize) strcspn (features, ")"), "memory:") : NULL;
  if (at && !g_str_has_prefix (at += strlen ("memory:"), "SystemMemory"))
    g_strlcpy (name.text, at, MIN (strcspn (at, ",)") + 1, sizeof name.text));
  return name;
}

/* An allocator that is not known here is most often a plugin's own pool of ordinary memory. */
static Place allocated_in (const GtopPad *output) {
  static const char *const on_device[] = { "GLMemory", "GLBuffer", "VAMemory", "GstVaapi", "gst.cuda",
                                           "Vulkan",   "nvds",     "NVMM",     "GstMsdk" };
  static const char *const shared[] = { "dmabuf", "V4l2Memory", "KMSMemory", NULL };
  const char *type = output->entity->memory ? output->entity->memory : "";
  for (guint i = 0; i < G_N_ELEMENTS (on_device); i++)
    if (g_str_has_prefix (type, on_device[i]))
      return ON_DEVICE;
  return g_strv_contains (shared, type) ? SHARED : IN_SYSTEM;
}

gboolean gtop_link_has_device_caps (const GtopPad *output) {
  return *declared_memory (output).text != '\0';
}

GtopText gtop_link_memory (const GtopPad *output) {
  GtopText name = declared_memory (output);
  if (!*name.text && (output->entity->memory || output->entity->detail))
    g_strlcpy (name.text, allocated_in (output) == IN_SYSTEM ? "system" : output->entity->memory,
               sizeof name.text);
  name.text[g_utf8_validate (name.text, -1, NULL) ? strlen (name.text) : 0] = '\0';
  return name;
}

gboolean gtop_figures_have_device_memory (const GtopFigures *figures) {
  GTOP_EACH (GtopPad, pad, figures->pads) {
    GtopText memory = gtop_link_memory (pad);
    if (*memory.text && !g_str_equal (memory.text, "system"))
      return TRUE;
  }
  return FALSE;
}

static double caps_number (const GtopPad *output, const char *field) {
  const char *at = strstr (caps_of (output), field);
  double value = at ? (double) g_ascii_strtoll (at + strlen (field), NULL, 10) : 0;
  return value > 0 ? value : NAN;
}

double gtop_link_pixel_rate (const GtopPad *output) {
  return gtop_pad_counts (output) == GTOP_COUNTS_FRAMES
             ? caps_number (output, " width=(int)") * caps_number (output, " height=(int)") *
                   gtop_pad_rate (output)
             : NAN;
}

double gtop_link_byte_rate (const GtopPad *output) {
  return gtop_per_second (gtop_counters_get (&output->counters, GTOP_BYTES), output->element->span);
}

GtopText gtop_format_pixel_rate (double per_second) {
  static const char *const prefixes[] = { "", "k", "M", "G" };
  guint prefix = 0;
  for (; per_second >= 999.5 && prefix + 1 < G_N_ELEMENTS (prefixes); prefix++)
    per_second /= 1000;
  GtopText text = { "-" };
  if (!isnan (per_second))
    g_snprintf (text.text, sizeof text.text, "%s %spx/s", gtop_format_number (per_second).text,
                prefixes[prefix]);
  return text;
}

/* Returns: (nullable): the link that brings @element the most. */
static const GtopPad *link_into (const GtopElement *element) {
  const GtopPad *input = gtop_busiest_pad (element->inputs);
  return input ? input->peer : NULL;
}

static gboolean is_one_of (const GtopElement *element, const char *const *factories) {
  return element->entity->type && g_strv_contains (factories, element->entity->type);
}

/* A filter that is set to do nothing hands on a device's memory under system caps, and brings about no
 * copy. */
static gboolean is_too_quick_to_map (const GtopElement *element, const GtopPad *in) {
  const GtopCounters *flow = &in->entry->run;
  return !gtop_link_has_device_caps (in) && allocated_in (in) == ON_DEVICE && !element->is_async &&
         (gtop_histogram_quantile (&element->entry->run.proctime, 0.5) - CALL_NS) * FASTEST_BYTES_PER_NS <
             gtop_value (flow, GTOP_BYTES) / gtop_value (flow, GTOP_BUFFERS);
}

gboolean gtop_element_passes_through (const GtopElement *element) {
  static const char *const always[] = {
    "capsfilter", "identity",       "tee",       "valve",           "funnel",
    "videorate",  "input-selector", "clocksync", "output-selector", NULL
  };
  static const char *const unless_converting[] = { "videoconvert", "videoscale",     "videoconvertscale",
                                                   "glupload",     "glcolorconvert", NULL };
  const GtopPad *in = link_into (element), *out = gtop_busiest_pad (element->outputs);
  if (element->entity->role == GTOP_ROLE_QUEUE || is_one_of (element, always))
    return TRUE;
  return in && out && g_str_equal (caps_of (in), caps_of (out)) &&
         (is_one_of (element, unless_converting) || is_too_quick_to_map (element, in));
}

/* The link on which the buffers that leave by @output were made. */
static const GtopPad *origin_of (const GtopPad *output) {
  for (guint i = 0; i < MAX_CHAIN && gtop_element_passes_through (output->element); i++) {
    const GtopPad *before = NULL;
    GTOP_EACH (GtopPad, input, output->element->inputs)
      if (input->peer && gtop_pad_leads_to (input, output) &&
          (!before ||
           gtop_count (&input->counters, GTOP_BUFFERS) > gtop_count (&before->counters, GTOP_BUFFERS)))
        before = input->peer;
    if (!before)
      break;
    output = before;
  }
  return output;
}

/* Device memory under system caps is of two kinds. A device's result stays there until someone maps it; but
 * what the CPU wrote into a pool that was lent to it has yet to be uploaded. */
static Place place_of (const GtopPad *output) {
  if (!output || g_strcmp0 (output->entity->type, "video/x-raw") != 0 || !output->entity->detail)
    return NO_FRAMES;
  if (gtop_link_has_device_caps (output))
    return ON_DEVICE;
  if (allocated_in (output) != ON_DEVICE)
    return allocated_in (output);
  const GtopElement *maker = origin_of (output)->element;
  const GtopPad *feed = link_into (maker);
  return (maker->entity->flags & GTOP_HARDWARE) || (feed && gtop_link_has_device_caps (feed)) ? ON_DEVICE
                                                                                              : IN_SYSTEM;
}

static void add_copy (GPtrArray *copies, const GtopElement *element, const GtopPad *link,
                      gboolean is_upload) {
  if (gtop_count (&link->entry->run, GTOP_BUFFERS) == 0)
    return;
  GtopCopy *copy = g_new (GtopCopy, 1);
  *copy = (GtopCopy){ element, link, is_upload, .bytes_per_s = gtop_link_byte_rate (link) };
  const GtopPad *feed = link_into (element);
  const GtopElement *maker =
      !is_upload && feed && !gtop_link_has_device_caps (feed) ? origin_of (feed)->element : NULL;
  copy->begun_by = maker && !((maker->entity->flags | element->entity->flags) & GTOP_HARDWARE) ? maker : NULL;
  if (!element->copy)
    ((GtopElement *) element)->copy = copy;
  if (copy->begun_by)
    ((GtopElement *) copy->begun_by)->begun_copy = copy;
  g_ptr_array_add (copies, copy);
}

/* Whether an element that makes no raw frames reads, on the CPU, those that come on @link. */
static gboolean maps_input (const GtopElement *element, const GtopPad *link) {
  static const char *const never_looking[] = { "fakesink", "fakevideosink", NULL };
  return !gtop_link_has_device_caps (link) && !(element->entity->flags & GTOP_HARDWARE) &&
         !is_one_of (element, never_looking);
}

/* The bytes are counted on the system's side where there is one: a device's buffer may hold only a handle. */
static void find_copies (GPtrArray *copies, const GtopElement *element) {
  const GtopPad *out = gtop_busiest_pad (element->outputs);
  Place after = place_of (out);
  gboolean is_hardware = (element->entity->flags & GTOP_HARDWARE) != 0, has_device_input = FALSE;
  GTOP_EACH (GtopPad, input, element->inputs) {
    Place before = place_of (input->peer);
    has_device_input |= before == ON_DEVICE;
    if (before == IN_SYSTEM && (after == ON_DEVICE || is_hardware))
      add_copy (copies, element, input->peer, TRUE);
    else if (before == ON_DEVICE && after == NO_FRAMES && maps_input (element, input->peer))
      add_copy (copies, element, input->peer, FALSE);
  }
  if (after == IN_SYSTEM && (has_device_input || (is_hardware && element->inputs->len > 0)))
    add_copy (copies, element, out, FALSE);
}

/* Sets, by each output's index, the last element up to there that took the frames off the device. */
static void pass_on_download (const GtopElement **downloaders, const GtopElement *element) {
  const GtopElement *own = element->copy && !element->copy->is_upload ? element : NULL;
  GTOP_EACH (GtopPad, output, element->outputs) {
    const GtopElement **found = &downloaders[output->index];
    *found = own;
    for (guint i = 0; i < element->inputs->len && !*found; i++) {
      const GtopPad *input = element->inputs->pdata[i];
      if (input->peer && gtop_pad_leads_to (input, output))
        *found = downloaders[input->peer->index];
    }
  }
}

static void find_round_trips (const GtopFigures *figures) {
  g_autofree const GtopElement **downloaders = g_new0 (const GtopElement *, figures->pads->len);
  GTOP_EACH (GtopElement, element, figures->rows)
    pass_on_download (downloaders, element);
  GTOP_EACH (GtopCopy, copy, figures->copies)
    if (copy->is_upload)
      copy->downloaded_by = downloaders[copy->link->index];
}

GPtrArray *gtop_figures_copies (const GtopFigures *figures) {
  if (figures->copies)
    return g_ptr_array_ref (figures->copies);
  GPtrArray *copies = ((GtopFigures *) figures)->copies = g_ptr_array_new_with_free_func (g_free);
  GTOP_EACH (GtopElement, element, figures->rows)
    if (!gtop_element_passes_through (element))
      find_copies (copies, element);
  if (copies->len > 1)
    find_round_trips (figures);
  return g_ptr_array_ref (copies);
}

const GtopCopy *gtop_copy_by (const GtopElement *element) {
  g_ptr_array_unref (gtop_figures_copies (element->figures));
  return element->copy;
}

const GtopCopy *gtop_copy_begun_by (const GtopElement *element) {
  g_ptr_array_unref (gtop_figures_copies (element->figures));
  return element->begun_copy;
}

const char *gtop_copy_kind (const GtopCopy *self) {
  return self->downloaded_by ? "round trip" : self->is_upload ? "upload" : "download";
}

char *gtop_copy_describe (const GtopCopy *self) {
  g_autofree char *trip = self->downloaded_by ? g_strdup_printf (", a round trip: the frames left it at %s",
                                                                 self->downloaded_by->label)
                                              : g_strdup ("");
  return g_strdup_printf ("%s likely copies %s/s %s the device%s.", self->element->label,
                          gtop_format_bytes (self->bytes_per_s).text, self->is_upload ? "to" : "from", trip);
}
