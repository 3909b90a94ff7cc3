#include "source/log/clues.h"

#include "source/log/line.h"

#define SETTINGS "GST_DEBUG=GST_TRACER:7 GST_TRACERS=\"latency(flags=pipeline+element)\""

/* The most telling first. */
static const struct {
  const char *text; /* NULL for any line of a debug log */
  const char *reason;
} clues[] = {
  { "blob data]", "journald has hidden the coloured lines. Read it with journalctl -a" },
  { ".class, ", "the tracers started, but no buffer flowed while they ran" },
  { "new format string: ", "tracers started, but GST_TRACER was below level 7, or no buffer flowed" },
  { "GST_TRACER",
    "tracers were loaded, but none measured anything: GST_TRACERS named none, the level was below 7, "
    "or no buffer flowed" },
  { NULL, "it is a GStreamer log without the GST_TRACER category" },
};

/* Copies the name that starts at @at. */
static void copy_name (char *out, gsize size, const char *at, const char *end) {
  gsize n = 0;
  for (; n + 1 < size && at + n < end && (g_ascii_isalnum (at[n]) || at[n] == '-' || at[n] == '_'); n++)
    out[n] = at[n];
  out[n] = '\0';
}

static const char *find_after (const char *line, const char *end, const char *text) {
  const char *found = memmem (line, (gsize) (end - line), text, strlen (text));
  return found ? found + strlen (text) : NULL;
}

void gtop_log_clues_read (GtopLogClues *self, const char *line, const char *end) {
  for (guint i = 0; i < G_N_ELEMENTS (clues) && !(self->found & 1U << i); i++)
    if (clues[i].text ? find_after (line, end, clues[i].text) != NULL : gtop_log_has_time (line, end))
      self->found |= 1U << i;
  const char *missing = *self->missing ? NULL : find_after (line, end, "no tracer named '");
  if (missing)
    copy_name (self->missing, sizeof self->missing, missing, end);
  GtopLogHead head;
  if (!*self->other && gtop_log_head (&(GtopLogShape){ 0 }, line, end, &head))
    copy_name (self->other, sizeof self->other, head.name.at, end);
}

char *gtop_log_clues_explain (const GtopLogClues *self) {
  g_autofree char *reason = NULL;
  if (*self->missing)
    reason = g_strdup_printf ("GStreamer found no tracer named \"%s\"; install it, or add its folder to "
                              "GST_PLUGIN_PATH",
                              self->missing);
  else if (*self->other)
    reason = g_strdup_printf ("its records, such as \"%s\", are cut or time no buffer", self->other);
  else if (self->found)
    reason = g_strdup (clues[__builtin_ctz (self->found)].reason);
  if (!reason)
    return g_strdup (
        "is not a trace: it has no tracer records, nor any line of a GStreamer log. To make one, run "
        "the program with " SETTINGS " and keep its standard error");
  return g_strdup_printf ("has no tracer records to show: %s. Run the program with " SETTINGS, reason);
}
