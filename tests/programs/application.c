/* An application with no main loop and no gst_deinit, which plays its pipelines side by side to their end.
 * Usage: application HABIT PIPELINE...   The habits are those of real programs:
 *   plain     returns from main
 *   abrupt    leaves by _exit
 *   exec      replaces itself with another program
 *   daemon    forks after gst_init, and the parent leaves at once
 *   forks     forks helpers while it plays, which use GLib and leave by exit
 *   idle      waits, with no pipeline
 *   tidy      closes every descriptor that it did not open, and reuses the numbers */
#include <fcntl.h>
#include <gst/gst.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FIRST_FD 3
#define REUSED_FDS 32

static void reuse_descriptors (void) {
  int fd = open ("own-file", O_RDWR | O_CREAT, 0600);
  for (int other = FIRST_FD; other < FIRST_FD + REUSED_FDS; other++)
    g_assert_cmpint (dup2 (fd, other), ==, other);
}

static void check_descriptors (void) {
  struct stat info;
  for (int fd = FIRST_FD; fd < FIRST_FD + REUSED_FDS; fd++)
    g_assert_true (fstat (fd, &info) == 0 && S_ISREG (info.st_mode) && info.st_size == 0);
}

static void fork_helper (void) {
  int status = -1, pid = fork ();
  if (pid == 0)
    exit (g_strcmp0 (g_strdup ("helper"), "helper"));
  g_assert_true (waitpid (pid, &status, 0) == pid && status == 0);
}

static void play_to_end (GstElement *pipeline, gboolean forks) {
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  GstMessage *message;
  while (!(message = gst_bus_timed_pop_filtered (bus, 20 * GST_MSECOND, GST_MESSAGE_EOS | GST_MESSAGE_ERROR)))
    if (forks)
      fork_helper ();
  g_assert_cmpint (GST_MESSAGE_TYPE (message), ==, GST_MESSAGE_EOS);
  gst_message_unref (message);
}

int main (int argc, char **argv) {
  static GstElement *pipelines[8];
  g_assert_true (argc >= 2 && argc - 2 <= (int) G_N_ELEMENTS (pipelines));
  const char *habit = argv[1];
  gst_init (NULL, NULL);
  if (g_str_equal (habit, "daemon") && fork () != 0)
    _exit (0);
  if (g_str_equal (habit, "tidy"))
    reuse_descriptors ();
  if (g_str_equal (habit, "idle")) {
    g_print ("ready\n");
    pause ();
  }
  for (int i = 0; i < argc - 2; i++)
    gst_element_set_state (pipelines[i] = gst_parse_launch (argv[i + 2], NULL), GST_STATE_PLAYING);
  g_print ("ready\n");
  for (int i = 0; i < argc - 2; i++)
    play_to_end (pipelines[i], g_str_equal (habit, "forks"));
  if (g_str_equal (habit, "tidy"))
    check_descriptors ();
  if (g_str_equal (habit, "exec"))
    execlp ("true", "true", NULL);
  if (g_str_equal (habit, "abrupt"))
    _exit (0);
  return 0;
}
