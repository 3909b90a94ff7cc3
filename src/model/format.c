#include "model/format.h"

static GtopText join (const char *number, const char *unit) {
  GtopText result;
  g_snprintf (result.text, sizeof result.text, "%s%s", number, g_str_equal (number, "-") ? "" : unit);
  return result;
}

static GtopText with_format (const char *format, double value) {
  GtopText result = { "-" };
  if (isfinite (value))
    g_ascii_formatd (result.text, sizeof result.text, format, value);
  return result;
}

GtopText gtop_format_number (double value) {
  if (value >= 999500)
    return join (gtop_format_number (isfinite (value) ? value / 1e6 : NAN).text, "M");
  if (value >= 9999.5)
    return join (gtop_format_number (value / 1e3).text, "k");
  return with_format (value >= 99.95 || value == 0 ? "%.0f" : value >= 9.995 ? "%.1f" : "%.2f", value);
}

GtopText gtop_format_count (double value) {
  return value >= 99999.5 ? gtop_format_number (value) : with_format ("%.0f", value);
}

GtopText gtop_format_time (double ns) {
  static const char *const units[] = { " ns", " µs", " ms", " s" };
  if (ns >= 999.5 * GTOP_SECOND)
    return ns < 6000.0 * GTOP_SECOND ? join (gtop_format_number (ns / GTOP_SECOND / 60).text, " min")
                                     : join (gtop_format_number (ns / GTOP_SECOND / 3600).text, " h");
  guint unit = 0;
  for (; ns >= 999.5 && unit < G_N_ELEMENTS (units) - 1; unit++)
    ns /= 1000;
  return join (unit ? gtop_format_number (ns).text : gtop_format_count (ns).text, units[unit]);
}

GtopText gtop_format_percent (double percent) {
  return join (with_format ("%.0f", percent).text, "%");
}

GtopText gtop_format_change (double percent) {
  if (percent >= 9999.5)
    return isinf (percent) ? (GtopText){ "from 0" } : join (gtop_format_count (1 + percent / 100).text, "x");
  GtopText size = with_format (fabs (percent) >= 9.95 ? "%.0f" : "%.1f", fabs (percent));
  GtopText result;
  g_snprintf (result.text, sizeof result.text, "%c%s%%", percent <= -0.05 ? '-' : '+', size.text);
  return isnan (percent) ? size : result;
}

GtopText gtop_format_bytes (double bytes) {
  static const char *const units[] = { " B", " kB", " MB", " GB", " TB" };
  guint unit = 0;
  for (; bytes >= 999.5 && unit < G_N_ELEMENTS (units) - 1; unit++)
    bytes /= 1000;
  return join (unit ? gtop_format_number (bytes).text : gtop_format_count (bytes).text, units[unit]);
}

GtopText gtop_format_rate (double per_second, GtopCounts counts, gboolean brief) {
  static const char *const units[][2] = { [GTOP_COUNTS_BUFFERS] = { " buffers/s", " buf" },
                                          [GTOP_COUNTS_FRAMES] = { " fps", " fps" },
                                          [GTOP_COUNTS_PACKETS] = { " packets/s", " pkt" } };
  return join (gtop_format_number (per_second).text, units[counts][brief != FALSE]);
}

GtopText gtop_format_clock (guint64 ns) {
  GtopText result;
  guint64 seconds = (ns + 50 * GTOP_MS) / GTOP_SECOND;
  guint hours = (guint) (seconds / 3600), minutes = seconds / 60 % 60;
  if (hours)
    g_snprintf (result.text, sizeof result.text, "%u:%02u:%02u", hours, minutes, (guint) (seconds % 60));
  else
    g_snprintf (result.text, sizeof result.text, "%02u:%02u", minutes, (guint) (seconds % 60));
  return result;
}

const char *gtop_state_name (GtopField state) {
  static const char *const names[GTOP_N_STATES] = { "cpu",     "wait",    "runnable", "clock",
                                                    "blocked", "starved", "paused" };
  return names[state];
}

const char *gtop_counts_noun (GtopCounts counts) {
  return counts == GTOP_COUNTS_FRAMES ? "frame" : counts == GTOP_COUNTS_PACKETS ? "packet" : "buffer";
}

gunichar gtop_printable (gunichar character, gboolean ascii) {
  if (character < 0x7f)
    return character >= ' ' ? character : '?';
  if (ascii)
    return character == U'µ' ? 'u' : character == U'→' ? '>' : character == U'…' ? '~' : '?';
  /* Not printable are controls, the marks that reverse the direction of text, and the unassigned. */
  GUnicodeType type = g_unichar_type (character);
  return g_unichar_isprint (character) && type != G_UNICODE_LINE_SEPARATOR &&
                 type != G_UNICODE_PARAGRAPH_SEPARATOR
             ? character
             : '?';
}

int gtop_character_width (gunichar character) {
  return character < 0x300 ? 1 : g_unichar_iszerowidth (character) ? 0 : g_unichar_iswide (character) ? 2 : 1;
}

int gtop_text_width (const char *text) {
  int width = 0;
  for (; *text; text = g_utf8_next_char (text))
    width += gtop_character_width (gtop_printable (g_utf8_get_char (text), FALSE));
  return width;
}

char *gtop_printable_text (const char *text, gboolean ascii, gboolean keep_lines) {
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *out = g_string_new (NULL);
  for (const char *at = valid; *at; at = g_utf8_next_char (at))
    g_string_append_unichar (out, keep_lines && (*at == '\n' || *at == '\t')
                                      ? (gunichar) *at
                                      : gtop_printable (g_utf8_get_char (at), ascii));
  return g_string_free (out, FALSE);
}
