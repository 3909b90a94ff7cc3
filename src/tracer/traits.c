#include "tracer/traits.h"

#include "record/entity.h"

#include <string.h>

static const char *const family_names[GTOP_N_FAMILIES] = {
  [GTOP_AGGREGATOR] = "GstAggregator",
  [GTOP_APP_SINK] = "GstAppSink",
  [GTOP_APP_SRC] = "GstAppSrc",
  [GTOP_AUDIO_SINK] = "GstAudioBaseSink",
  [GTOP_BASE_SINK] = "GstBaseSink",
  [GTOP_DOWNLOAD_BUFFER] = "GstDownloadBuffer",
  [GTOP_JITTER_BUFFER] = "GstRtpJitterBuffer",
  [GTOP_MULTI_QUEUE] = "GstMultiQueue",
  [GTOP_PLAIN_QUEUE] = "GstQueue",
  [GTOP_QUEUE2] = "GstQueue2",
};

static const char *const property_names[GTOP_PROP_THREADS] = {
  [GTOP_PROP_LEVEL_BUFFERS] = "current-level-buffers",
  [GTOP_PROP_LEVEL_BYTES] = "current-level-bytes",
  [GTOP_PROP_LEVEL_TIME] = "current-level-time",
  [GTOP_PROP_MAX_SIZE_BUFFERS] = "max-size-buffers",
  [GTOP_PROP_MAX_SIZE_BYTES] = "max-size-bytes",
  [GTOP_PROP_MAX_SIZE_TIME] = "max-size-time",
  [GTOP_PROP_MAX_BUFFERS] = "max-buffers",
  [GTOP_PROP_MAX_BYTES] = "max-bytes",
  [GTOP_PROP_MAX_TIME] = "max-time",
  [GTOP_PROP_BUFFER_TIME] = "buffer-time",
  [GTOP_PROP_DROP] = "drop",
  [GTOP_PROP_DROPPED] = "dropped",
  [GTOP_PROP_LEAKY] = "leaky",
  [GTOP_PROP_LEAKY_TYPE] = "leaky-type",
  [GTOP_PROP_SYNC] = "sync",
};

guint gtop_gst_release (void) {
  guint major, minor, micro, nano;
  gst_version (&major, &minor, &micro, &nano);
  return minor;
}

static const GParamSpec *find_number (GObjectClass *class, const char *name) {
  const GParamSpec *spec = g_object_class_find_property (class, name);
  return spec && (spec->flags & G_PARAM_READABLE) &&
                 g_value_type_transformable (spec->value_type, G_TYPE_INT64)
             ? spec
             : NULL;
}

static const GParamSpec *find_threads (GObjectClass *class) {
  static const char *const names[] = { "n-threads", "max-threads", "threads", "multi-thread" };
  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    const GParamSpec *spec = find_number (class, names[i]);
    if (spec && spec->value_type != G_TYPE_BOOLEAN && (spec->flags & G_PARAM_WRITABLE))
      return spec;
  }
  return NULL;
}

static guint32 flags_of_class (const char *class) {
  if (!class)
    return 0;
  gboolean is_codec = strstr (class, "Encoder") || strstr (class, "Decoder") || strstr (class, "Muxer") ||
                      strstr (class, "Demuxer") || strstr (class, "Parser") || strstr (class, "Depayloader");
  return (is_codec ? GTOP_CODEC : 0) | (strstr (class, "Hardware") ? GTOP_HARDWARE : 0) |
         (strstr (class, "Sink") && strstr (class, "Video") ? GTOP_DISPLAY : 0);
}

static GtopTraits *traits_new (GObject *object) {
  GtopTraits *self = g_new0 (GtopTraits, 1);
  GObjectClass *class = G_OBJECT_GET_CLASS (object);
  for (GType type = G_OBJECT_TYPE (object); type; type = g_type_parent (type))
    for (guint family = 0; family < GTOP_N_FAMILIES; family++)
      self->families |= (guint32) g_str_equal (g_type_name (type), family_names[family]) << family;
  for (guint i = 0; i < G_N_ELEMENTS (property_names); i++)
    self->specs[i] = find_number (class, property_names[i]);
  self->specs[GTOP_PROP_THREADS] = find_threads (class);
  const GParamSpec *stats = g_object_class_find_property (class, "stats");
  self->has_stats = stats && stats->value_type == GST_TYPE_STRUCTURE;
  self->handoff = g_signal_lookup ("handoff", G_OBJECT_TYPE (object));
  if (GST_IS_ELEMENT (object))
    self->class_flags =
        flags_of_class (gst_element_get_metadata (GST_ELEMENT (object), GST_ELEMENT_METADATA_KLASS));
  return self;
}

const GtopTraits *gtop_traits_of (gpointer object) {
  static GMutex lock;
  static GHashTable *known; /* by GType */
  gpointer type = GSIZE_TO_POINTER (G_OBJECT_TYPE (object));
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  if (!known)
    known = g_hash_table_new (NULL, NULL);
  GtopTraits *self = g_hash_table_lookup (known, type);
  if (!self)
    g_hash_table_insert (known, type, self = traits_new (object));
  return self;
}

gboolean gtop_read_property (const GtopTraits *traits, gpointer object, GtopProp property, guint64 *out) {
  if (!traits->specs[property])
    return FALSE;
  g_auto (GValue) value = G_VALUE_INIT;
  g_object_get_property (object, traits->specs[property]->name, g_value_init (&value, G_TYPE_INT64));
  *out = (guint64) MAX (g_value_get_int64 (&value), 0);
  return TRUE;
}
