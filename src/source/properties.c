#include "source/properties.h"

#include <errno.h>
#include <math.h>
#include <string.h>

/* Returns NULL for a type that has no use as text, such as an object or a frame. */
static const char *type_name (GType type) {
  switch (G_TYPE_FUNDAMENTAL (type)) {
  case G_TYPE_BOOLEAN: return "boolean";
  case G_TYPE_INT:
  case G_TYPE_LONG:
  case G_TYPE_INT64: return "integer";
  case G_TYPE_UINT:
  case G_TYPE_ULONG:
  case G_TYPE_UINT64: return "unsigned";
  case G_TYPE_FLOAT:
  case G_TYPE_DOUBLE: return "number";
  case G_TYPE_ENUM: return "choice";
  case G_TYPE_FLAGS: return "flags";
  case G_TYPE_STRING: return "text";
  default:
    return type == GST_TYPE_CAPS        ? "caps"
           : type == GST_TYPE_STRUCTURE ? "structure"
           : type == GST_TYPE_FRACTION  ? "fraction"
           : type == GST_TYPE_ARRAY     ? "array"
                                        : NULL;
  }
}

static gboolean is_of_type (const GParamSpec *spec, const char *name) {
  return g_strcmp0 (type_name (spec->value_type), name) == 0;
}

static gboolean is_editable (const GParamSpec *spec) {
  return type_name (spec->value_type) && (spec->flags & G_PARAM_READWRITE) == G_PARAM_READWRITE &&
         !(spec->flags & G_PARAM_CONSTRUCT_ONLY) && spec->owner_type != GST_TYPE_OBJECT;
}

/* A controller sets its property for each buffer, so a controllable one can change while playing too. */
static gboolean is_live (const GParamSpec *spec) {
  return (spec->flags & (GST_PARAM_MUTABLE_PLAYING | GST_PARAM_CONTROLLABLE)) != 0;
}

/* The shortest form that reads back as the same number. */
static char *number_to_text (double number, gboolean is_float) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  double back =
      g_ascii_strtod (g_ascii_formatd (text, sizeof text, is_float ? "%.7g" : "%.15g", number), NULL);
  return g_strdup ((is_float ? (float) back : back) == number ? text
                                                              : g_ascii_dtostr (text, sizeof text, number));
}

static char *flags_to_text (const GValue *value) {
  GString *text = g_string_new (NULL);
  guint left = g_value_get_flags (value);
  for (const GFlagsValue *flag;
       left && (flag = g_flags_get_first_value (g_type_class_peek (G_VALUE_TYPE (value)), left));
       left &= ~flag->value)
    g_string_append_printf (text, "%s%s", text->len ? "+" : "", flag->value_nick);
  if (left || !text->len)
    g_string_printf (text, "%#x", g_value_get_flags (value));
  return g_string_free (text, FALSE);
}

static char *to_text (const GValue *value) {
  if (G_VALUE_HOLDS_FLAGS (value))
    return flags_to_text (value);
  if (G_VALUE_HOLDS_STRING (value))
    return g_utf8_make_valid (g_value_get_string (value) ? g_value_get_string (value) : "NULL", -1);
  if (G_VALUE_HOLDS_FLOAT (value) || G_VALUE_HOLDS_DOUBLE (value))
    return G_VALUE_HOLDS_FLOAT (value) ? number_to_text (g_value_get_float (value), TRUE)
                                       : number_to_text (g_value_get_double (value), FALSE);
  if (G_VALUE_HOLDS_BOXED (value) && !g_value_get_boxed (value))
    return g_strdup ("NULL");
  if (GST_VALUE_HOLDS_CAPS (value))
    return gst_caps_to_string (gst_value_get_caps (value));
  if (GST_VALUE_HOLDS_STRUCTURE (value))
    return gst_structure_to_string (gst_value_get_structure (value));
  const GEnumValue *choice =
      G_VALUE_HOLDS_ENUM (value)
          ? g_enum_get_value (g_type_class_peek (G_VALUE_TYPE (value)), g_value_get_enum (value))
          : NULL;
  if (G_VALUE_HOLDS_ENUM (value))
    return choice ? g_strdup (choice->value_nick) : g_strdup_printf ("%d", g_value_get_enum (value));
  return gst_value_serialize (value);
}

/* Returns: (transfer full) (nullable) */
static char *read_text (GstElement *element, const GParamSpec *spec) {
  g_auto (GValue) value = G_VALUE_INIT;
  if (!(spec->flags & G_PARAM_READABLE) || !type_name (spec->value_type))
    return NULL;
  g_object_get_property (G_OBJECT (element), spec->name, g_value_init (&value, spec->value_type));
  return to_text (&value);
}

#define RANGE(Spec, format)                                                                                  \
  g_strdup_printf ("%" format " to %" format, ((const Spec *) spec)->minimum, ((const Spec *) spec)->maximum)

static char *range_of (const GParamSpec *spec) {
  const GstParamSpecFraction *fraction = (const GstParamSpecFraction *) spec;
  return G_IS_PARAM_SPEC_INT (spec)      ? RANGE (GParamSpecInt, "d")
         : G_IS_PARAM_SPEC_UINT (spec)   ? RANGE (GParamSpecUInt, "u")
         : G_IS_PARAM_SPEC_LONG (spec)   ? RANGE (GParamSpecLong, "ld")
         : G_IS_PARAM_SPEC_ULONG (spec)  ? RANGE (GParamSpecULong, "lu")
         : G_IS_PARAM_SPEC_INT64 (spec)  ? RANGE (GParamSpecInt64, G_GINT64_FORMAT)
         : G_IS_PARAM_SPEC_UINT64 (spec) ? RANGE (GParamSpecUInt64, G_GUINT64_FORMAT)
         : G_IS_PARAM_SPEC_FLOAT (spec)  ? RANGE (GParamSpecFloat, "g")
         : G_IS_PARAM_SPEC_DOUBLE (spec) ? RANGE (GParamSpecDouble, "g")
         : GST_IS_PARAM_SPEC_FRACTION (spec)
             ? g_strdup_printf ("%d/%d to %d/%d", fraction->min_num, fraction->min_den, fraction->max_num,
                                fraction->max_den)
             : NULL;
}

static char **choices_of (const GParamSpec *spec) {
  if (is_of_type (spec, "boolean"))
    return g_strsplit ("false true", " ", -1);
  const GEnumClass *one_of = G_IS_PARAM_SPEC_ENUM (spec) ? ((const GParamSpecEnum *) spec)->enum_class : NULL;
  const GFlagsClass *any_of =
      G_IS_PARAM_SPEC_FLAGS (spec) ? ((const GParamSpecFlags *) spec)->flags_class : NULL;
  guint count = one_of ? one_of->n_values : any_of ? any_of->n_values : 0;
  char **choices = count ? g_new0 (char *, count + 1) : NULL;
  for (guint i = 0; i < count; i++)
    choices[i] = g_strdup (one_of ? one_of->values[i].value_nick : any_of->values[i].value_nick);
  return choices;
}

/* As in gst-inspect-1.0, they are what a new element has: many start with another value than they declare.
 * Returns: (transfer none): the texts by name, kept with the element's type. */
static GHashTable *defaults_of (GstElement *element, GParamSpec **specs, guint n_specs) {
  GQuark quark = g_quark_from_static_string ("gst-top-defaults");
  GHashTable *defaults = g_type_get_qdata (G_OBJECT_TYPE (element), quark);
  if (defaults)
    return defaults;
  GstElementFactory *factory = gst_element_get_factory (element);
  GstElement *made = factory ? gst_element_factory_create (factory, "defaults") : NULL;
  g_autoptr (GstElement) fresh = made ? gst_object_ref_sink (made) : NULL;
  defaults = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < n_specs; i++)
    if (is_editable (specs[i]) && !(specs[i]->flags & G_PARAM_DEPRECATED))
      g_hash_table_insert (defaults, (gpointer) specs[i]->name,
                           fresh ? read_text (fresh, specs[i])
                                 : to_text (g_param_spec_get_default_value (specs[i])));
  g_type_set_qdata (G_OBJECT_TYPE (element), quark, defaults);
  return defaults;
}

static int compare_properties (gconstpointer left, gconstpointer right) {
  const GtopProperty *a = *(GtopProperty *const *) left, *b = *(GtopProperty *const *) right;
  return a->is_editable != b->is_editable ? b->is_editable - a->is_editable : strcmp (a->name, b->name);
}

GPtrArray *gtop_properties_list (GstElement *element) {
  guint n_specs;
  g_autofree GParamSpec **specs = g_object_class_list_properties (G_OBJECT_GET_CLASS (element), &n_specs);
  GHashTable *defaults = defaults_of (element, specs, n_specs);
  GPtrArray *properties = g_ptr_array_new_with_free_func (gtop_property_free);
  for (guint i = 0; i < n_specs; i++) {
    GParamSpec *spec = specs[i];
    if (spec->owner_type == GST_TYPE_OBJECT || (spec->flags & G_PARAM_DEPRECATED))
      continue;
    const char *about = g_param_spec_get_blurb (spec), *type = type_name (spec->value_type);
    GtopProperty *property = g_new (GtopProperty, 1);
    *property =
        (GtopProperty){ .name = g_strdup (spec->name),
                        .about = g_strdelimit (g_utf8_make_valid (about ? about : "", -1), "\t\n", ' '),
                        .type = g_strdup (type ? type : g_type_name (spec->value_type)),
                        .value = read_text (element, spec),
                        .standard = g_strdup (g_hash_table_lookup (defaults, spec->name)),
                        .range = range_of (spec),
                        .choices = choices_of (spec),
                        .is_editable = is_editable (spec),
                        .is_live = is_live (spec) };
    g_ptr_array_add (properties, property);
  }
  g_ptr_array_sort (properties, compare_properties);
  return properties;
}

static gboolean is_too_wide (const GParamSpec *spec, const char *text) {
  GType type = spec->value_type;
  gboolean is_signed = is_of_type (spec, "integer"), is_negative = strchr (text, '-') != NULL;
  guint64 most = (type == G_TYPE_INT || type == G_TYPE_UINT     ? G_MAXUINT
                  : type == G_TYPE_LONG || type == G_TYPE_ULONG ? G_MAXULONG
                                                                : G_MAXUINT64) >>
                 is_signed;
  errno = 0;
  guint64 size = g_ascii_strtoull (text + strspn (text, " -"), NULL, 0);
  return errno == ERANGE || (is_negative && !is_signed) || size > most + is_negative;
}

/* What GStreamer's own reading would wrap around, take for zero, or answer with a critical warning. */
static gboolean is_misread (const GParamSpec *spec, const char *text) {
  gint64 number;
  if (G_IS_PARAM_SPEC_ENUM (spec)) {
    GEnumClass *class = g_type_class_peek (spec->value_type);
    return !g_enum_get_value_by_nick (class, text) && !g_enum_get_value_by_name (class, text) &&
           !(g_ascii_string_to_signed (text, 10, G_MININT, G_MAXINT, &number, NULL) &&
             g_enum_get_value (class, (int) number));
  }
  if (is_of_type (spec, "unsigned") || is_of_type (spec, "integer"))
    return !*text || is_too_wide (spec, text);
  if (is_of_type (spec, "number") && !isfinite (g_ascii_strtod (text, NULL)))
    return TRUE;
  return !*text && !is_of_type (spec, "text");
}

static gboolean from_text (GParamSpec *spec, const char *text, GValue *value) {
  g_value_init (value, spec->value_type);
  if (G_VALUE_HOLDS_BOXED (value) && g_str_equal (text, "NULL"))
    return TRUE;
  return !is_misread (spec, text) && gst_value_deserialize (value, text) &&
         !g_param_value_validate (spec, value);
}

static gboolean refuse (const GParamSpec *spec, const char *text, GError **error) {
  g_auto (GStrv) choices = choices_of (spec);
  g_autofree char *allowed = choices ? g_strjoinv (", ", choices) : range_of (spec);
  g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "\"%s\" is no value for %s, which takes %s.", text,
               spec->name, allowed ? allowed : type_name (spec->value_type));
  return FALSE;
}

gboolean gtop_properties_check (GstElement *element, char **settings, gboolean *are_live, GError **error) {
  *are_live = TRUE;
  for (char **pair = settings; pair[0] && pair[1]; pair += 2) {
    GParamSpec *spec = g_object_class_find_property (G_OBJECT_GET_CLASS (element), pair[0]);
    g_auto (GValue) value = G_VALUE_INIT;
    if (!spec || !is_editable (spec)) {
      g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "%s has no property %s that can be set.",
                   GST_ELEMENT_NAME (element), pair[0]);
      return FALSE;
    }
    if (!from_text (spec, pair[1], &value))
      return refuse (spec, pair[1], error);
    *are_live &= is_live (spec);
  }
  return TRUE;
}

char **gtop_properties_set (GstElement *element, char **settings) {
  char **before = g_strdupv (settings);
  for (guint i = 0; settings[i] && settings[i + 1]; i += 2) {
    GParamSpec *spec = g_object_class_find_property (G_OBJECT_GET_CLASS (element), settings[i]);
    g_auto (GValue) value = G_VALUE_INIT;
    g_free (before[i + 1]);
    before[i + 1] = read_text (element, spec);
    if (from_text (spec, settings[i + 1], &value))
      g_object_set_property (G_OBJECT (element), spec->name, &value);
  }
  return before;
}
