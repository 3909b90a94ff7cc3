#include "model/format.h"

#include <string.h>

#define MAX_DECIMALS 4
#define EXACT_BELOW 1e15 /* whole numbers up to here, and their halves, are exact in a double */

static GtopText join (GtopText number, const char *unit) {
  gsize length = strlen (number.text), added = MIN (strlen (unit), sizeof number.text - 1 - length);
  if (length != 1 || *number.text != '-')
    *(char *) mempcpy (number.text + length, unit, added) = '\0';
  return number;
}

/* Digits are worked out here where that gives the same as printf, which takes twenty times as long. */
GtopText gtop_format_fixed (double value, guint decimals) {
  static const double scales[MAX_DECIMALS + 1] = { 1, 1e1, 1e2, 1e3, 1e4 };
  static const char *const formats[MAX_DECIMALS + 1] = { "%.0f", "%.1f", "%.2f", "%.3f", "%.4f" };
  GtopText result = { "-" };
  if (!isfinite (value))
    return result;
  double scaled = value * scales[decimals];
  guint64 units = !signbit (value) && scaled < EXACT_BELOW ? (guint64) scaled : 0;
  double rest = scaled - (double) units;
  if (signbit (value) || rest >= 1 || rest == 0.5) { /* the product may have been rounded to the half */
    g_ascii_formatd (result.text, sizeof result.text, formats[decimals], value);
    return result;
  }
  units += rest > 0.5;
  guint digits = 1;
  for (guint64 limit = 10; limit <= units; limit *= 10)
    digits++;
  digits = MAX (digits, decimals + 1);
  char *at = result.text + digits + (decimals > 0);
  for (guint place = 0; place < digits; place++, units /= 10) {
    if (place > 0 && place == decimals)
      *--at = '.';
    *--at = (char) ('0' + units % 10);
  }
  return result;
}

GtopText gtop_format_number (double value) {
  if (value >= 999500)
    return join (gtop_format_number (isfinite (value) ? value / 1e6 : NAN), "M");
  if (value >= 9999.5)
    return join (gtop_format_number (value / 1e3), "k");
  return gtop_format_fixed (value, value >= 99.95 || value == 0 ? 0 : value >= 9.995 ? 1 : 2);
}

GtopText gtop_format_count (double value) {
  return value >= 99999.5 ? gtop_format_number (value) : gtop_format_fixed (value, 0);
}

GtopText gtop_format_time (double ns) {
  static const char *const units[] = { " ns", " µs", " ms", " s" };
  if (ns >= 999.5 * GTOP_SECOND)
    return ns < 6000.0 * GTOP_SECOND ? join (gtop_format_number (ns / GTOP_SECOND / 60), " min")
                                     : join (gtop_format_number (ns / GTOP_SECOND / 3600), " h");
  guint unit = 0;
  for (; ns >= 999.5 && unit < G_N_ELEMENTS (units) - 1; unit++)
    ns /= 1000;
  return join (unit ? gtop_format_number (ns) : gtop_format_count (ns), units[unit]);
}

GtopText gtop_format_percent (double percent) {
  return join (gtop_format_fixed (percent, 0), "%");
}

GtopText gtop_format_change (double percent) {
  if (percent >= 9999.5)
    return isinf (percent) ? (GtopText){ "from 0" } : join (gtop_format_count (1 + percent / 100), "x");
  GtopText size = gtop_format_fixed (fabs (percent), fabs (percent) >= 9.95 ? 0 : 1);
  GtopText result;
  g_snprintf (result.text, sizeof result.text, "%c%s%%", percent <= -0.05 ? '-' : '+', size.text);
  return isnan (percent) ? size : result;
}

GtopText gtop_format_bytes (double bytes) {
  static const char *const units[] = { " B", " kB", " MB", " GB", " TB" };
  guint unit = 0;
  for (; bytes >= 999.5 && unit < G_N_ELEMENTS (units) - 1; unit++)
    bytes /= 1000;
  return join (unit ? gtop_format_number (bytes) : gtop_format_count (bytes), units[unit]);
}

GtopText gtop_format_rate (double per_second, GtopCounts counts, gboolean brief) {
  static const char *const units[][2] = { [GTOP_COUNTS_BUFFERS] = { " buffers/s", " buf" },
                                          [GTOP_COUNTS_FRAMES] = { " fps", " fps" },
                                          [GTOP_COUNTS_PACKETS] = { " packets/s", " pkt" } };
  return join (gtop_format_number (per_second), units[counts][brief != FALSE]);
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

/* Much of a screen is these, and they need no look-up in Unicode's tables. */
static gboolean is_line_or_block (gunichar character) {
  return character >= U'─' && character <= U'▶';
}

gunichar gtop_printable (gunichar character, gboolean ascii) {
  if (character < 0x7f)
    return character >= ' ' ? character : '?';
  if (ascii)
    return character == U'µ' ? 'u' : character == U'→' ? '>' : character == U'…' ? '~' : '?';
  if (character == U'µ' || is_line_or_block (character))
    return character;
  /* Not printable are controls, the marks that reverse the direction of text, and the unassigned. */
  GUnicodeType type = g_unichar_type (character);
  return g_unichar_isprint (character) && type != G_UNICODE_LINE_SEPARATOR &&
                 type != G_UNICODE_PARAGRAPH_SEPARATOR
             ? character
             : '?';
}

int gtop_character_width (gunichar character) {
  return character < 0x300 || is_line_or_block (character) ? 1
         : g_unichar_iszerowidth (character)               ? 0
         : g_unichar_iswide (character)                    ? 2
                                                           : 1;
}

gsize gtop_plain_length (const char *text) {
  const char *end = text;
  while (*end >= ' ' && *end < 0x7f)
    end++;
  return end - text;
}

int gtop_text_width (const char *text) {
  int width = (int) gtop_plain_length (text);
  for (text += width; *text; text = g_utf8_next_char (text))
    width += gtop_character_width (gtop_printable (g_utf8_get_char (text), FALSE));
  return width;
}

void gtop_append_printable (GString *out, const char *text, gboolean ascii, gboolean keep_lines) {
  gsize plain = gtop_plain_length (text);
  g_string_append_len (out, text, (gssize) plain);
  text += plain;
  if (!*text)
    return;
  g_autofree char *repaired = g_utf8_validate (text, -1, NULL) ? NULL : g_utf8_make_valid (text, -1);
  for (const char *at = repaired ? repaired : text; *at; at = g_utf8_next_char (at))
    g_string_append_unichar (out, keep_lines && (*at == '\n' || *at == '\t')
                                      ? (gunichar) *at
                                      : gtop_printable (g_utf8_get_char (at), ascii));
}

char *gtop_printable_text (const char *text, gboolean ascii, gboolean keep_lines) {
  GString *out = g_string_new (NULL);
  gtop_append_printable (out, text, ascii, keep_lines);
  return g_string_free (out, FALSE);
}
