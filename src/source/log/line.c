#include "source/log/line.h"

#include <math.h>

/* A record has no file, line 0 and no function; declarations and other messages have all three. */
#define MARKER " :0:"
#define MARKER_BYTES 4
#define CLOCK_BYTES 16 /* ":MM:SS.NNNNNNNNN" */
#define MAX_NAME_BYTES 48
#define MAX_ESCAPE_BYTES 16
#define MAX_COMMAS 4 /* inside a value, before a digit: a decimal one, or part of a name */

static inline gboolean is_digit (char c) {
  return (guchar) (c - '0') < 10;
}

static inline gboolean are_digits (guint64 bytes) {
  return (((bytes + GTOP_EACH_BYTE (0x46)) | (bytes - GTOP_EACH_BYTE ('0'))) & GTOP_EACH_BYTE (0x80)) == 0;
}

/* Adds up neighbours: pairs, then fours, then all eight. */
static inline guint32 eight_digits (guint64 bytes) {
  bytes -= GTOP_EACH_BYTE ('0');
  bytes = (bytes * 10 + (bytes >> 8)) & G_GUINT64_CONSTANT (0x00ff00ff00ff00ff);
  bytes = (bytes * 100 + (bytes >> 16)) & G_GUINT64_CONSTANT (0x0000ffff0000ffff);
  return (guint32) (bytes * 10000 + (bytes >> 32));
}

guint64 gtop_log_integer (GtopWord word) {
  guint64 value = 0;
  gsize i = 0;
  if (word.size == 0 || word.size > 19)
    return G_MAXUINT64;
  for (; i + 8 <= word.size && are_digits (gtop_load64 (word.at + i)); i += 8)
    value = value * 100000000 + eight_digits (gtop_load64 (word.at + i));
  for (; i < word.size && is_digit (word.at[i]); i++)
    value = value * 10 + (guint) (word.at[i] - '0');
  return i == word.size ? value : G_MAXUINT64;
}

/* The time whose first colon is at @colon. Its hours start no earlier than @start. */
static inline guint64 clock_at (const char *start, const char *colon) {
  const guchar *c = (const guchar *) colon;
  if (colon == start || c[0] != ':' || c[3] != ':' || c[6] != '.' || !is_digit (colon[-1]) ||
      (guint) (c[1] - '0') > 5 || !is_digit (colon[2]) || (guint) (c[4] - '0') > 5 || !is_digit (colon[5]) ||
      !is_digit (colon[7]) || !are_digits (gtop_load64 (colon + 8)))
    return G_MAXUINT64;
  guint hours = 0;
  for (guint scale = 1, i = 1; i <= 5 && colon - start >= (gssize) i && is_digit (*(colon - i));
       i++, scale *= 10)
    hours += scale * (guint) (*(colon - i) - '0');
  guint seconds = hours * 3600 + (c[1] - '0') * 600 + (c[2] - '0') * 60 + (c[4] - '0') * 10 + (c[5] - '0');
  return seconds * GTOP_SECOND + (c[7] - '0') * 100000000U + eight_digits (gtop_load64 (colon + 8));
}

guint64 gtop_log_time (GtopWord word) {
  return word.size > CLOCK_BYTES && word.at[word.size - CLOCK_BYTES] == ':'
             ? clock_at (word.at, word.at + word.size - CLOCK_BYTES)
             : gtop_log_integer (word);
}

/* The traced program's locale may have given it a decimal comma. */
double gtop_log_real (GtopWord word) {
  double value = 0, scale = 0;
  for (gsize i = 0; i < word.size; i++) {
    if (is_digit (word.at[i])) {
      value = value * 10 + (word.at[i] - '0');
      scale *= 10;
    } else if (scale == 0 && (word.at[i] == '.' || word.at[i] == ',')) {
      scale = 1;
    } else {
      return NAN;
    }
  }
  return word.size == 0 ? NAN : scale > 0 ? value / scale : value;
}

/* The last time before @end, since a prefix or progress text may hold others. Returns: (nullable): its
 * colon. */
static const char *find_clock (const char *line, const char *end) {
  for (gssize i = end - line - CLOCK_BYTES; i > 0; i--)
    if (line[i] == ':' && clock_at (line, line + i) != G_MAXUINT64)
      return line + i;
  return NULL;
}

gboolean gtop_log_has_time (const char *line, const char *end) {
  return find_clock (line, end) != NULL;
}

static const char *skip_spaces (const char *at, const char *end) {
  while (at < end && *at == ' ')
    at++;
  return at;
}

/* A colour may be spelt ESC[..m, \u001b[..m or #033[..m. */
static guint32 pid_after (const char *at, const char *end) {
  at = skip_spaces (at, end);
  if (!is_digit (*at)) {
    while (at < end && *at++ != 'm')
      continue;
    at = skip_spaces (at, end);
  }
  guint32 pid = 0;
  for (; at < end && is_digit (*at); at++)
    pid = pid * 10 + (guint) (*at - '0');
  return pid;
}

/* The first ',' or ';' from @at on, or some place from @end on. */
static inline const char *find_delimiter (const char *at, const char *end) {
  for (; at < end; at += 8) {
    guint64 bytes = gtop_load64 (at);
    guint64 hits =
        gtop_zero_bytes (bytes ^ GTOP_EACH_BYTE (',')) | gtop_zero_bytes (bytes ^ GTOP_EACH_BYTE (';'));
    if (hits)
      return at + __builtin_ctzll (hits) / 8;
  }
  return at;
}

static const char *find_marker (const char *at, const char *end) {
  return memmem (at, (gsize) (end - at), MARKER, MARKER_BYTES);
}

static const char *read_name (const char *marker, const char *end, GtopWord *name) {
  const char *at = marker + MARKER_BYTES;
  while (at < end && *at != ' ' && at - marker < MARKER_BYTES + MAX_ESCAPE_BYTES)
    at++;
  at = skip_spaces (at, end);
  const char *comma = find_delimiter (at, at + MIN (end - at, MAX_NAME_BYTES + 1));
  *name = (GtopWord){ at, (gsize) (comma - at) };
  return comma < end && name->size <= MAX_NAME_BYTES && *comma == ',' ? comma : NULL;
}

const char *gtop_log_head (GtopLogShape *shape, const char *line, const char *end, GtopLogHead *head) {
  for (const char *start = line;;) {
    gboolean is_alike = shape->time > 0 && (gsize) (end - start) > shape->marker + MARKER_BYTES &&
                        memcmp (start + shape->marker, MARKER, MARKER_BYTES) == 0;
    const char *marker = is_alike ? start + shape->marker : find_marker (start, end);
    if (!marker)
      return NULL;
    const char *clock = start + shape->time;
    head->time = is_alike ? clock_at (start, clock) : G_MAXUINT64;
    if (head->time == G_MAXUINT64 && (clock = find_clock (start, marker))) {
      head->time = clock_at (start, clock);
      *shape = (GtopLogShape){ (gsize) (marker - start), (gsize) (clock - start) };
    }
    const char *fields = clock ? read_name (marker, end, &head->name) : NULL;
    if (fields) {
      head->pid = pid_after (clock + CLOCK_BYTES, marker);
      return fields;
    }
    start = marker + 1; /* it may be the start of the time of a line that broke in */
  }
}

static gboolean learn_field (GtopLogForm *form, guint i, const char *at, const char *end) {
  const char *key = skip_spaces (at + 1, end), *equals = key;
  while (equals < end && (g_ascii_isalnum (*equals) || *equals == '-' || *equals == '_'))
    equals++;
  if (end - equals < 3 || equals[0] != '=' || equals[1] != '(')
    return FALSE;
  const char *close = equals + 2;
  while (close < end && g_ascii_isalnum (*close))
    close++;
  gsize size = (gsize) (close + 1 - at), key_size = (gsize) (equals - key);
  if (close == end || *close != ')' || size + 8 > sizeof form->fields[i].text)
    return FALSE;
  memcpy (form->fields[i].text, at, size);
  form->fields[i].size = (guint) size;
  form->fields[i].key = GTOP_LOG_MAX_KEYS;
  for (guint k = 0; k < GTOP_LOG_MAX_KEYS; k++)
    if (form->keys[k] && strlen (form->keys[k]) == key_size && memcmp (form->keys[k], key, key_size) == 0)
      form->fields[i].key = k;
  return TRUE;
}

const char *gtop_log_fields (GtopLogForm *form, const char *at, const char *end, GtopLogValues *out) {
  const char *start = at;
  out->present = 0;
  for (guint i = 0; i < GTOP_LOG_MAX_FIELDS; i++) {
    GtopWord expected = { form->fields[i].text, form->fields[i].size };
    gboolean is_alike =
        expected.size > 0 && (gsize) (end - at) > expected.size && gtop_word_is_at (expected, at);
    /* A line that breaks into another makes the fields go on differently, so that is the time to look. */
    if (G_UNLIKELY (!is_alike) && (find_marker (start, at) || !learn_field (form, i, at, end)))
      return NULL;
    const char *value = at + form->fields[i].size;
    at = find_delimiter (value, end);
    for (guint n = 0; n < MAX_COMMAS && at < end && *at == ',' && is_digit (at[1]); n++)
      at = find_delimiter (at + 1, end);
    if (at >= end)
      return NULL;
    out->values[form->fields[i].key] = (GtopWord){ value, (gsize) (at - value) };
    out->present |= 1U << form->fields[i].key;
    if (*at == ';')
      return at + 1;
  }
  return NULL;
}
