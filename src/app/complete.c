#include "app/complete.h"

#include "app/paths.h"
#include "export/export.h"
#include "source/traced.h"

#include <gst/gst.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define BLANKS " \t\n"

static const GOptionEntry help_option = { "help", 'h', .description = "List the options" };

static void begin (const char *kind, const char *word, const char *typed) {
  (void) printf ("%s %ld\n", kind, (long) g_utf8_strlen (word, typed - word));
}

static void offer (const char *typed, const char *choice, const char *meaning) {
  if (!g_str_has_prefix (choice, typed) || strpbrk (choice, "\t\n"))
    return;
  g_autofree char *text = gtop_printable_text (meaning ? meaning : "", !g_get_charset (NULL), FALSE);
  (void) printf ("%s\t%s\n", choice, text);
}

static void offer_formats (const char *typed) {
  for (const GtopFormat *format = gtop_formats; format->name; format++)
    offer (typed, format->name, NULL);
}

static void offer_metrics (const char *typed) {
  for (const GtopMetric *metric = gtop_metrics; metric->key; metric++)
    offer (typed, metric->key, metric->help);
}

static void offer_themes (const char *typed) {
  g_autoptr (GPtrArray) names = gtop_list_themes ();
  GTOP_EACH (char, name, names)
    offer (typed, name, NULL);
}

static void offer_processes (const char *typed) {
  g_autoptr (GArray) pids = gtop_proc_list_ids ("/proc");
  for (guint i = 0; i < pids->len; i++) {
    int pid = g_array_index (pids, int, i);
    g_autofree char *number = g_strdup_printf ("%d", pid);
    if (pid == getpid () || !gtop_process_is_ours (pid) || !gtop_uses_gstreamer (pid))
      continue;
    g_autofree char *command = gtop_process_command_line (pid);
    offer (typed, number, command);
  }
}

static void complete_value (const GOptionEntry *option, const char *word, const char *typed) {
  static const struct {
    const char *placeholder, *kind;
    void (*offer) (const char *typed);
  } values[] = {
    { "FILE", "files", NULL },
    { "DIR", "folders", NULL },
    { "FORMAT", "choices", offer_formats },
    { "KEY", "choices", offer_metrics },
    { "NAME", "choices", offer_themes },
    { "PID", "choices", offer_processes },
  };
  guint i = 0;
  while (i < G_N_ELEMENTS (values) && !g_str_equal (values[i].placeholder, option->arg_description))
    i++;
  if (i == G_N_ELEMENTS (values))
    begin ("choices", word, typed);
  else if (values[i].offer == offer_themes && strpbrk (typed, "./~"))
    begin ("files", word, typed);
  else {
    begin (values[i].kind, word, typed);
    if (values[i].offer)
      values[i].offer (typed);
  }
}

static void offer_option (const char *typed, const GOptionEntry *option) {
  g_autofree char *name = g_strconcat ("--", option->long_name, NULL);
  offer (typed, name, option->description);
}

/* Returns: (nullable): the option with a value that @word names, as in --sort, --sort=mean, -s or -bs. */
static const GOptionEntry *find_option (const GOptionEntry *options, const char *word) {
  g_autofree char *name = g_strndup (word, strcspn (word, "="));
  for (const GOptionEntry *option = options; *word == '-' && word[1] && *option->long_name; option++)
    if (option->arg != G_OPTION_ARG_NONE &&
        (word[1] == '-' ? g_str_equal (name + 2, option->long_name)
                        : option->short_name && strchr (word, option->short_name)))
      return option;
  return NULL;
}

static void offer_elements (const char *typed) {
  GList *factories = gst_registry_get_feature_list (gst_registry_get (), GST_TYPE_ELEMENT_FACTORY);
  for (GList *each = factories; each; each = each->next)
    offer (typed, GST_OBJECT_NAME (each->data),
           gst_element_factory_get_metadata (each->data, GST_ELEMENT_METADATA_LONGNAME));
  gst_plugin_feature_list_free (factories);
}

/* From its class: to make an element could open a device. */
static void offer_properties (const char *typed, GstElementFactory *factory) {
  g_autoptr (GstPluginFeature) loaded = gst_plugin_feature_load (GST_PLUGIN_FEATURE (factory));
  if (!loaded)
    return;
  GObjectClass *class =
      g_type_class_ref (gst_element_factory_get_element_type (GST_ELEMENT_FACTORY (loaded)));
  guint count;
  g_autofree GParamSpec **properties = g_object_class_list_properties (class, &count);
  for (guint i = 0; i < count; i++) {
    g_autofree char *setting = g_strconcat (properties[i]->name, "=", NULL);
    if (properties[i]->flags & G_PARAM_WRITABLE && !G_IS_PARAM_SPEC_OBJECT (properties[i]))
      offer (typed, setting, g_param_spec_get_blurb (properties[i]));
  }
  g_type_class_unref (class);
}

/* @text is the input so far, and ends with @word, which may itself be a quoted pipeline. */
static void complete_input (const char *text, const char *word) {
  const char *typed = word + strlen (word);
  while (typed > word && !strchr (BLANKS "!", typed[-1]))
    typed--;
  g_autofree char *before = g_strstrip (g_strndup (text, strlen (text) - strlen (typed)));
  const char *link = strrchr (before, '!'), *value = strchr (typed, '=');
  const char *latest = link ? link + 1 + strspn (link + 1, BLANKS) : before;
  g_autofree char *element = g_strndup (latest, strcspn (latest, BLANKS));

  g_unsetenv ("GST_TRACERS"); /* one might start a recording */
  gst_init (NULL, NULL);
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (element);
  if (!link && !factory) { /* nothing yet says that it is a pipeline */
    begin ("files", word, word);
    if (*word)
      offer_elements (word);
  } else if (value)
    begin ("files", word, value + 1);
  else {
    begin ("choices", word, typed);
    if (factory)
      offer_properties (typed, factory);
    else if (!*element)
      offer_elements (typed);
  }
}

void gtop_complete (const GOptionEntry *options, char **words) {
  g_autoptr (GString) input = g_string_new (NULL);
  const GOptionEntry *pending = NULL; /* its value comes next */
  gboolean is_diff = FALSE;
  guint at = 0;
  for (; words[at] && words[at + 1]; at++) {
    const char *word = words[at];
    if (g_str_equal (word, "--")) {
      (void) printf ("command %u\n", at + 1);
      return;
    }
    is_diff |= g_str_equal (word, "--diff");
    if (!pending && *word != '-')
      g_string_append_printf (input, "%s ", word);
    pending = pending || strchr (word, '=') ? NULL : find_option (options, word);
  }

  const char *word = words[at] ? words[at] : "", *equals = strchr (word, '=');
  const GOptionEntry *named = equals ? find_option (options, word) : NULL;
  if (pending)
    complete_value (pending, word, word);
  else if (named)
    complete_value (named, word, equals + 1);
  else if (*word == '-') {
    begin ("choices", word, word);
    offer_option (word, &help_option);
    for (const GOptionEntry *option = options; *option->long_name; option++)
      offer_option (word, option);
  } else if (is_diff)
    begin ("files", word, word);
  else
    complete_input (g_string_append (input, word)->str, word);
}
