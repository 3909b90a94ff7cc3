/* The dashboard on the real terminal: its keys, the commands that they give, and redrawing. */
#pragma once

#include "app/reporter.h"
#include "source/source.h"
#include "ui/theme.h"

typedef struct GtopScreen GtopScreen;

/* @model, @source and @reporter are borrowed. @on_quit is called when the user leaves, and @on_hangup when
 * the terminal goes away. */
GtopScreen *gtop_screen_open (GtopModel *model, GtopSource *source, GtopReporter *reporter,
                              const GtopOptions *options, const GtopTheme *theme, GSourceFunc on_quit,
                              GSourceFunc on_hangup, gpointer data, GError **error);
/* Returns: (transfer full) (nullable): what to print on leaving, where the pipeline has been tuned. */
char *gtop_screen_tuning_summary (GtopScreen *self);
void gtop_screen_close (GtopScreen *self);
/* Call with each tick before the model takes it, so that the user can come back to it. */
void gtop_screen_remember (GtopScreen *self, const GtopTick *tick);
/* Call after each tick that the model takes; @is_due says that it is one to show. */
void gtop_screen_ticked (GtopScreen *self, gboolean is_due);
void gtop_screen_set_status (GtopScreen *self, const char *text);
/* The input has ended: shows the whole run. */
void gtop_screen_ended (GtopScreen *self);
