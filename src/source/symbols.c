#include "source/symbols.h"

#include "probe/modules.h"

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <gmodule.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_DIR "/usr/lib/debug"
#define DELETED " (deleted)"

const char *const gtop_symbols_missing = NULL;

typedef struct {
  guint64 start, size;
  const char *name;
} Symbol;

struct GtopSymbols {
  GArray *list; /* of Symbol, by address */
  GStringChunk *names;
  const char *excuse;
};

typedef struct {
  const char *root; /* the way into the process's own file system */
  const char *path, *build_id;
} Search;

/* Returns a descriptor, or -1. Without a @build_id any regular file will do. */
static int open_build (const char *root, const char *path, const char *build_id) {
  g_autofree char *whole = g_strconcat (root, path, NULL);
  int fd = g_file_test (whole, G_FILE_TEST_IS_REGULAR) ? open (whole, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  if (fd < 0 || !build_id)
    return fd;
  Elf *elf = elf_begin (fd, ELF_C_READ, NULL);
  const void *bytes;
  ssize_t size = elf ? dwelf_elf_gnu_build_id (elf, &bytes) : 0;
  g_autofree char *found = size > 0 ? gtop_build_id_text (bytes, size) : NULL;
  elf_end (elf);
  if (g_strcmp0 (found, build_id) == 0)
    return fd;
  close (fd);
  return -1;
}

/* The process may be in a container, or have ended. Outside it, only a build id proves a file the same. */
static int open_anywhere (const Search *search, const char *path) {
  int fd = open_build (search->root, path, search->build_id);
  return fd < 0 && search->build_id ? open_build ("", path, search->build_id) : fd;
}

static int open_by_build_id (const Search *search) {
  if (!search->build_id || strlen (search->build_id) <= 2)
    return -1;
  g_autofree char *path =
      g_strdup_printf (DEBUG_DIR "/.build-id/%.2s/%s.debug", search->build_id, search->build_id + 2);
  return open_anywhere (search, path);
}

static guint32 crc_of (int fd) {
  guint8 bytes[65536];
  uLong crc = 0;
  for (ssize_t got; (got = read (fd, bytes, sizeof bytes)) > 0;)
    crc = crc32 (crc, bytes, (uInt) got);
  return (guint32) crc;
}

/* Where gdb looks. libdw's own search would go on to a debuginfod server, and hold up the ticks. */
static int find_debug_file (Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                            const char *file, const char *link, GElf_Word crc, char **found) {
  static const char *const places[] = { "%s/%s", "%s/.debug/%s", DEBUG_DIR "%s/%s" };
  const Search *search = *data;
  g_autofree char *folder = g_path_get_dirname (search->path);
  int fd = open_by_build_id (search);
  for (guint i = 0; i < G_N_ELEMENTS (places) && link && fd < 0; i++) {
    g_autofree char *path = g_strdup_printf (places[i], folder, link);
    fd = g_str_equal (path, search->path) ? -1 : open_anywhere (search, path);
    if (fd >= 0 && !search->build_id && crc_of (fd) != crc) {
      close (fd);
      fd = -1;
    }
  }
  return fd;
}

/* Of several names for one function the plainest comes last, where the search ends. */
static int compare_symbols (gconstpointer left, gconstpointer right) {
  const Symbol *a = left, *b = right;
  if (a->start != b->start)
    return a->start > b->start ? 1 : -1;
  int longer = (int) strlen (b->name) - (int) strlen (a->name);
  return longer ? longer : strcmp (b->name, a->name);
}

static void read_symbols (GtopSymbols *self, Dwfl_Module *module) {
  for (int i = dwfl_module_getsymtab (module); i-- > 0;) {
    GElf_Sym symbol;
    GElf_Addr start;
    GElf_Word section;
    const char *name = dwfl_module_getsym_info (module, i, &symbol, &start, &section, NULL, NULL);
    if (!name || !*name || GELF_ST_TYPE (symbol.st_info) != STT_FUNC || section == SHN_UNDEF ||
        symbol.st_size == 0)
      continue;
    Symbol kept = { start, symbol.st_size,
                    g_string_chunk_insert_len (self->names, name, (gssize) strcspn (name, "@")) };
    g_array_append_val (self->list, kept);
  }
  g_array_sort (self->list, compare_symbols);
}

GtopSymbols *gtop_symbols_load (int pid, const char *path, const char *build_id) {
  static const Dwfl_Callbacks callbacks = { .find_debuginfo = find_debug_file };
  GtopSymbols *self = g_new (GtopSymbols, 1);
  *self = (GtopSymbols){ g_array_new (FALSE, FALSE, sizeof (Symbol)), g_string_chunk_new (4096),
                         "its file has been replaced, or cannot be read" };
  g_autofree char *root = pid ? g_strdup_printf ("/proc/%d/root", pid) : g_strdup ("");
  /* The same build may have been installed again. */
  g_autofree char *file =
      g_strndup (path, strlen (path) - (build_id && g_str_has_suffix (path, DELETED) ? strlen (DELETED) : 0));
  Search search = { root, file, build_id };
  Dwfl *session = dwfl_begin (&callbacks);
  int fd = session ? open_anywhere (&search, file) : -1;
  Dwfl_Module *module = fd >= 0 ? dwfl_report_elf (session, file, file, fd, 0, true) : NULL;
  if (module) {
    void **data;
    dwfl_module_info (module, &data, NULL, NULL, NULL, NULL, NULL, NULL);
    *data = &search;
    dwfl_report_end (session, NULL, NULL);
    read_symbols (self, module);
    self->excuse = "no symbol covers this code; its debug symbols may name it";
  } else if (fd >= 0) {
    close (fd);
  }
  dwfl_end (session);
  return self;
}

void gtop_symbols_free (gpointer data) {
  GtopSymbols *self = data;
  g_array_unref (self->list);
  g_string_chunk_free (self->names);
  g_free (self);
}

typedef char *(*Demangle) (const char *name, char *buffer, size_t *size, int *status);

static gpointer find_demangler (gpointer unused) {
  GModule *library = g_module_open ("libstdc++.so.6", G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  gpointer function = NULL;
  return library && g_module_symbol (library, "__cxa_demangle", &function) ? function : NULL;
}

static char *readable (const char *name) {
  static GOnce once = G_ONCE_INIT;
  Demangle demangle = g_str_has_prefix (name, "_Z") ? (Demangle) g_once (&once, find_demangler, NULL) : NULL;
  int status;
  char *plain = demangle ? demangle (name, NULL, NULL, &status) : NULL,
       *copy = g_strdup (plain ? plain : name);
  free (plain);
  return copy;
}

char *gtop_symbols_find (const GtopSymbols *self, guint64 address) {
  guint low = 0;
  for (guint high = self->list->len; low < high;) {
    guint middle = low + (high - low) / 2;
    if (g_array_index (self->list, Symbol, middle).start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  const Symbol *symbol = low > 0 ? &g_array_index (self->list, Symbol, low - 1) : NULL;
  return symbol && address - symbol->start < symbol->size ? readable (symbol->name) : NULL;
}

const char *gtop_symbols_excuse (const GtopSymbols *self) {
  return self->excuse;
}
