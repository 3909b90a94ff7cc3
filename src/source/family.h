/* A command that gst-top runs, with every process that it starts. They share gst-top's process group, so the
 * terminal treats them as it would without it. */
#pragma once

#include "record/base.h"

typedef struct {
  int pid;
  gboolean has_exited;
  int wait_status;
  int keyboard_fd;     /* the far end of its standard input, where that stands in for the terminal; or -1 */
  GArray *strangers;   /* children that this process had before, from the shell that it replaced */
  GArray *interrupted; /* those that have been sent the present interrupt */
} GtopFamily;

/* Call on the main thread, with its SIGINT handler in place. With @withholds_keyboard, a standard input that
 * is the terminal becomes a pipe that stays empty. */
gboolean gtop_family_start (GtopFamily *self, char **words, char **environment, gboolean withholds_keyboard,
                            GError **error);
void gtop_family_clear (GtopFamily *self);

/* Never waits. Sets @has_exited once the command itself has. */
void gtop_family_reap (GtopFamily *self);
/* Returns: (transfer full): the ids of those that are running, orphans included, parents first. */
GArray *gtop_family_list (const GtopFamily *self);

/* Does to them what Ctrl-C would, unless it was Ctrl-C and they have had it already. */
void gtop_family_interrupt (GtopFamily *self);
/* The same for one that has started since. */
void gtop_family_interrupt_latecomer (GtopFamily *self, int pid);
void gtop_family_kill (const GtopFamily *self, int signal_number);
/* Whether this process has had SIGINT, which the main loop may not have seen yet. */
gboolean gtop_family_saw_interrupt (void);
