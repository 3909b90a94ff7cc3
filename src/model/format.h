/* Numbers and names as people read them: three significant digits, the same in any locale, "-" for NAN. */
#pragma once

#include "model/flow.h"

/* Returned by value, so that several can stand in one printf: gtop_format_time (ns).text. */
typedef struct {
  char text[32];
} GtopText;

GtopText gtop_format_number (double value);
GtopText gtop_format_count (double value);
GtopText gtop_format_time (double ns);
GtopText gtop_format_percent (double percent);
/* With a sign: "+52%", "-0.4%". */
GtopText gtop_format_change (double percent);
GtopText gtop_format_bytes (double bytes);
/* "29.9 fps", "412 packets/s"; @brief gives "412 pkt", for a column that says "per second". */
GtopText gtop_format_rate (double per_second, GtopCounts counts, gboolean brief);
/* "01:05", or "2:01:05". */
GtopText gtop_format_clock (guint64 ns);
/* "cpu", "wait" and so on, for the first GTOP_N_STATES fields. */
const char *gtop_state_name (GtopField state);
/* "frame", "packet" or "buffer". */
const char *gtop_counts_noun (GtopCounts counts);

/* What to show for @character: itself, or a stand-in if a terminal would act on it or cannot show it. */
gunichar gtop_printable (gunichar character, gboolean ascii);
/* Terminal columns, from 0 to 2. */
int gtop_character_width (gunichar character);
int gtop_text_width (const char *text);
/* Returns: (transfer full): @text with gtop_printable applied, newlines apart if @keep_lines. */
char *gtop_printable_text (const char *text, gboolean ascii, gboolean keep_lines);
/* The same, added to @out. */
void gtop_append_printable (GString *out, const char *text, gboolean ascii, gboolean keep_lines);
/* How many bytes of printable ASCII @text begins with. */
gsize gtop_plain_length (const char *text);
/* As printf's %.Nf, for up to four @decimals. */
GtopText gtop_format_fixed (double value, guint decimals);
