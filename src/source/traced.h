/* Which processes have the tracer, and why another has not. It only reads /proc, and disturbs nobody. */
#pragma once

#include "probe/process.h"

#define GTOP_NO_HOOKS_TEXT                                                                                   \
  "was built without tracer hooks, as is usual on Yocto; rebuild it with -Dtracer_hooks=true"
#define GTOP_WRONG_USER_TEXT "belongs to another user; only that user and root may watch it"

typedef struct {
  int pid;
  guint64 age_ns;
  char *user, *command;
} GtopTraced;

/* Returns: (transfer full): a GtopTraced for each that this user may watch, by process id. */
GPtrArray *gtop_list_traced (void);

gboolean gtop_is_traced (int pid);
/* Whether @tracers, a value of GST_TRACERS or NULL, names this one. */
gboolean gtop_tracers_include_top (const char *tracers);
gboolean gtop_asks_for_tracer (int pid);
gboolean gtop_uses_gstreamer (int pid);
/* Whether the GStreamer that it has loaded is known to have had its hooks compiled out. */
gboolean gtop_lacks_hooks (int pid);
/* Returns: (transfer full): sentences on why @pid sends nothing, and what to do. */
char *gtop_explain_untraced (int pid, const char *plugin_dir);
