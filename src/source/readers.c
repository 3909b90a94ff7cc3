#include "source/readers.h"

#include "source/log/log.h"
#include "source/recording.h"
#include "source/shark/shark.h"

#include <string.h>

/* Asked in this order. */
static const GtopReaderKind *const kinds[] = {
  &gtop_recording_reader,
  &gtop_shark_reader,
  &gtop_log_reader, /* last: it takes any text */
  NULL,
};

char *gtop_readers_find (const char *folder) {
  char *file = NULL;
  for (const GtopReaderKind *const *kind = kinds; *kind && !file; kind++)
    file = (*kind)->find ? (*kind)->find (folder) : NULL;
  return file;
}

static const char *describe_stranger (const GtopInput *input) {
  static const struct {
    const char *magic, *text;
  } strangers[] = {
    { "\x1f\x8b", "compressed with gzip; read it with: zcat FILE | gst-top -" },
    { "\x28\xb5\x2f\xfd", "compressed with zstd; read it with: zstdcat FILE | gst-top -" },
    { "\3757zXZ", "compressed with xz; read it with: xzcat FILE | gst-top -" },
    { "BZh", "compressed with bzip2; read it with: bzcat FILE | gst-top -" },
    { "PK\3\4", "a zip archive; unpack it first" },
    { "\xff\xfe", "UTF-16 text; read it with: iconv -f UTF-16 -t UTF-8 FILE | gst-top -" },
    { "\xfe\xff", "UTF-16 text; read it with: iconv -f UTF-16 -t UTF-8 FILE | gst-top -" },
    { "/* CTF", "only the metadata of a trace; name the folder that holds it" },
    { "#!/", "a script, not a trace; run it with: gst-top -- SCRIPT" },
    { "\177ELF", "a program, not a trace; run it with: gst-top -- PROGRAM" },
  };
  for (guint i = 0; i < G_N_ELEMENTS (strangers); i++) {
    gsize size = strlen (strangers[i].magic);
    if (gtop_input_size (input) >= size && memcmp (input->at, strangers[i].magic, size) == 0)
      return strangers[i].text;
  }
  return NULL;
}

GtopReader *gtop_readers_open (GtopInput *input, const GtopReadOptions *options, GError **error) {
  const char *stranger = describe_stranger (input);
  for (const GtopReaderKind *const *kind = kinds; *kind && !stranger; kind++)
    if ((*kind)->recognises (input))
      return (*kind)->open (input, options);
  g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "%s is %s", input->name,
               stranger ? stranger : "binary data, and not a GstShark trace, a tracer log or a recording");
  return NULL;
}

char *gtop_readers_explain_folder (const char *folder) {
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  gboolean is_empty = TRUE;
  for (const char *name; dir && (name = g_dir_read_name (dir)); is_empty = FALSE)
    if (g_str_has_suffix (name, ".log"))
      return g_strdup_printf ("holds no GstShark trace or recording; to read a log in it, such as %s, "
                              "name the file",
                              name);
  return g_strdup (is_empty
                       ? "is empty"
                       : "holds no trace: no file named datastream, no gstshark_* folder and no recording");
}
