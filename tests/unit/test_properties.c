/* Properties as text, on real elements that are never started. */
#include "source/description.h"
#include "source/pipeline.h"
#include "source/properties.h"

#include <string.h>

static GstElement *make (const char *description) {
  g_autoptr (GstElement) pipeline = gtop_description_parse (description, NULL);
  return gst_object_ref (GST_BIN_CHILDREN (pipeline)->data);
}

static const GtopProperty *find (const GPtrArray *properties, const char *name) {
  GTOP_EACH (GtopProperty, property, properties)
    if (g_str_equal (property->name, name))
      return property;
  g_assert_not_reached ();
}

static void test_listing (void) {
  g_autoptr (GstElement) sink = make ("fakesink max-lateness=5");
  g_autoptr (GPtrArray) properties = gtop_properties_list (sink);
  GTOP_EACH (GtopProperty, property, properties)
    g_assert_cmpint (gtop_property_is_changed (property), ==, g_str_equal (property->name, "max-lateness"));
  g_assert_cmpstr (find (properties, "max-lateness")->range, ==, "-1 to 9223372036854775807");
  g_assert_cmpstr (find (properties, "state-error")->choices[1], ==, "null-to-ready");
  g_assert_false (find (properties, "last-sample")->is_editable);
}

static void test_checking (void) {
  static const struct {
    const char *element, *name, *value;
    gboolean is_good, is_live;
  } cases[] = {
    { "queue", "max-size-buffers", "3", TRUE, TRUE },
    { "queue", "max-size-buffers", "-1", FALSE, FALSE },
    { "queue", "max-size-buffers", "4294967296", FALSE, FALSE },
    { "queue", "max-size-time", "99999999999999999999", FALSE, FALSE },
    { "queue", "max-size-buffers", "", FALSE, FALSE },
    { "queue", "max-size-buffers", "3 ! fakesink", FALSE, FALSE },
    { "queue", "leaky", "downstream", TRUE, TRUE },
    { "queue", "leaky", "2", TRUE, TRUE },
    { "queue", "leaky", "7", FALSE, FALSE },
    { "queue", "leaky", "sideways", FALSE, FALSE },
    { "queue", "current-level-bytes", "0", FALSE, FALSE },
    { "queue", "name", "other", FALSE, FALSE },
    { "queue", "absent", "0", FALSE, FALSE },
    { "identity", "drop-probability", "0.5", TRUE, FALSE },
    { "identity", "drop-probability", "0,5", FALSE, FALSE },
    { "identity", "drop-probability", "1.5", FALSE, FALSE },
    { "identity", "drop-probability", "nan", FALSE, FALSE },
    { "identity", "error-after", "4294967295", FALSE, FALSE },
    { "fakesrc", "num-buffers", "-2", FALSE, FALSE },
    { "identity", "silent", "maybe", FALSE, FALSE },
    { "identity", "drop-buffer-flags", "gap+header", TRUE, FALSE },
    { "identity", "drop-buffer-flags", "gap+nothing", FALSE, FALSE },
    { "capsfilter", "caps", "video/x-raw,width=", FALSE, FALSE },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GstElement) element = make (cases[i].element);
    g_autoptr (GError) error = NULL;
    const char *settings[] = { cases[i].name, cases[i].value, NULL };
    gboolean is_live;
    g_test_message ("%s=%s", cases[i].name, cases[i].value);
    g_assert_cmpint (gtop_properties_check (element, (char **) settings, &is_live, &error), ==,
                     cases[i].is_good);
    g_assert_true (error ? strstr (error->message, cases[i].name) != NULL : is_live == cases[i].is_live);
  }
}

static void test_setting_gives_the_way_back (void) {
  g_autoptr (GstElement) identity = make ("identity drop-probability=0.1");
  g_auto (GStrv) settings = g_strsplit ("drop-probability 0.25 drop-buffer-flags gap", " ", -1);
  g_auto (GStrv) before = gtop_properties_set (identity, settings),
                 after = gtop_properties_set (identity, before);
  g_autoptr (GPtrArray) properties = gtop_properties_list (identity);
  g_assert_cmpstr (before[1], ==, "0.1");
  g_assert_cmpstr (after[1], ==, "0.25");
  g_assert_cmpstr (after[3], ==, "gap");
  g_assert_false (gtop_property_is_changed (find (properties, "drop-buffer-flags")));
}

static void test_output_files (void) {
  g_autoptr (GstElement) pipeline = gtop_description_parse (
      "filesrc location=in ! tee name=t ! ( filesink location=out ) t. ! filesink location=log append=true "
      "t. ! filesink location=/dev/null t. ! fdsink",
      NULL);
  g_autofree char *files = gtop_pipeline_output_files (pipeline);
  g_assert_cmpstr (files, ==, "out");
  g_assert_true (gtop_pipeline_writes_stdout (pipeline));
}

static void test_bare_caps_are_replaced (void) {
  g_autoptr (GstElement) filter = make ("capsfilter caps=video/x-raw,width=8,height=8");
  g_autofree char *text = gtop_description_with_caps (
      "a ! video/x-raw,width=4 ! b ! video/x-raw, height=8, width=8 ! c", filter, "image/png");
  g_assert_cmpstr (text, ==, "a ! video/x-raw,width=4 ! b ! image/png ! c");
  g_assert_null (gtop_description_with_caps (
      "a ! video/x-raw,width=8,height=8 ! video/x-raw,width=8,height=8 ! c", filter, "image/png"));
  g_assert_null (
      gtop_description_with_caps ("a ! video/x-raw,width=8,height=8 ! c", filter, "image/png ! filesink"));
}

static void test_names_are_inherited (void) {
  const char *old_text = "fakesrc ! queue ! queue name=a ! bin.( queue ! identity name=\"b c\" ) ! fakesink";
  const char *text =
      "fakesrc ! queue name=new ! queue ! queue name=a ! bin.( queue ! identity name=\"b c\" ) ! fakesink";
  g_autoptr (GstElement) old = gtop_description_parse (old_text, NULL),
                         pipeline = gtop_description_parse (text, NULL);
  gtop_pipeline_inherit_names (pipeline, text, old, old_text);
  for (const GList *l = GST_BIN_CHILDREN (old); l; l = l->next) {
    g_autofree char *path = g_strconcat (GST_ELEMENT_NAME (old), "/", GST_ELEMENT_NAME (l->data), NULL);
    g_autoptr (GstElement) heir = gtop_pipeline_find (pipeline, path);
    g_assert_true (heir && G_OBJECT_TYPE (heir) == G_OBJECT_TYPE (l->data));
  }
  g_autoptr (GstElement) added = gst_bin_get_by_name (GST_BIN (pipeline), "new");
  g_assert_nonnull (added);
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  gst_init (NULL, NULL);
  g_test_add_func ("/properties/listing", test_listing);
  g_test_add_func ("/properties/checking", test_checking);
  g_test_add_func ("/properties/setting-gives-the-way-back", test_setting_gives_the_way_back);
  g_test_add_func ("/properties/output-files", test_output_files);
  g_test_add_func ("/properties/bare-caps-are-replaced", test_bare_caps_are_replaced);
  g_test_add_func ("/properties/names-are-inherited", test_names_are_inherited);
  return g_test_run ();
}
