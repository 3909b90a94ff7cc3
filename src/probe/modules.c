#include "probe/modules.h"

#include <link.h>
#include <string.h>

#define MAPS_WORDS_BEFORE_PATH 5

typedef struct {
  guint64 loads, unloads;
} Changes;

struct GtopModules {
  GArray *list; /* of GtopModule */
  Changes seen;
};

static void module_clear (gpointer data) {
  g_free (((GtopModule *) data)->path);
  g_free (((GtopModule *) data)->build_id);
}

char *gtop_build_id_text (const guint8 *bytes, gsize size) {
  GString *text = g_string_new (NULL);
  for (gsize i = 0; i < size; i++)
    g_string_append_printf (text, "%02x", bytes[i]);
  return g_string_free (text, FALSE);
}

static gboolean is_loaded (const struct dl_phdr_info *info, const ElfW (Phdr) * part) {
  for (const ElfW (Phdr) *load = info->dlpi_phdr; load < info->dlpi_phdr + info->dlpi_phnum; load++)
    if (load->p_type == PT_LOAD && (load->p_flags & PF_R) && part->p_vaddr >= load->p_vaddr &&
        part->p_vaddr + part->p_memsz <= load->p_vaddr + load->p_filesz)
      return TRUE;
  return FALSE;
}

static char *find_build_id (const struct dl_phdr_info *info, const ElfW (Phdr) * notes) {
  const guint8 *bytes =
      (const guint8 *) (info->dlpi_addr + notes->p_vaddr); // NOLINT(performance-no-int-to-ptr)
  guint64 slack = notes->p_align == 8 ? 7 : 3;
  for (guint64 at = 0; at + sizeof (ElfW (Nhdr)) <= notes->p_memsz;) {
    ElfW (Nhdr) note;
    memcpy (&note, bytes + at, sizeof note);
    guint64 name = at + sizeof note, content = (name + note.n_namesz + slack) & ~slack;
    if (content + note.n_descsz > notes->p_memsz)
      break;
    if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU &&
        memcmp (bytes + name, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
      return gtop_build_id_text (bytes + content, note.n_descsz);
    at = (content + note.n_descsz + slack) & ~slack;
  }
  return NULL;
}

static int count_changes (struct dl_phdr_info *info, size_t size, void *changes) {
  *(Changes *) changes = (Changes){ info->dlpi_adds, info->dlpi_subs };
  return 1;
}

static int add_module (struct dl_phdr_info *info, size_t size, void *list) {
  GtopModule module = { .start = UINTPTR_MAX, .bias = info->dlpi_addr };
  for (const ElfW (Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum; part++)
    if (part->p_type == PT_LOAD && (part->p_flags & PF_X)) {
      module.start = MIN (module.start, module.bias + part->p_vaddr);
      module.end = MAX (module.end, module.bias + part->p_vaddr + part->p_memsz);
    } else if (part->p_type == PT_NOTE && !module.build_id && is_loaded (info, part)) {
      module.build_id = find_build_id (info, part);
    }
  g_array_append_val (list, module);
  return 0;
}

/* The loader's own names may be relative, and the program has none. */
static void find_paths (GtopModules *self) {
  g_autofree char *maps = NULL;
  g_file_get_contents ("/proc/self/maps", &maps, NULL, NULL);
  for (char *rest = maps, *line; (line = strsep (&rest, "\n")) && *line;) {
    guint64 start = g_ascii_strtoull (line, &line, 16), end = g_ascii_strtoull (line + 1, NULL, 16);
    for (guint i = 0; i < MAPS_WORDS_BEFORE_PATH; i++) {
      line += strcspn (line, " ");
      line += strspn (line, " ");
    }
    for (guint i = 0; *line && i < self->list->len; i++) {
      GtopModule *module = &g_array_index (self->list, GtopModule, i);
      if (!module->path && module->start >= start && module->start < end)
        module->path = g_strdup (line);
    }
  }
}

gboolean gtop_modules_update (GtopModules *self) {
  Changes before = self->seen, after = { 0 };
  dl_iterate_phdr (count_changes, &self->seen);
  if (self->seen.loads == before.loads && self->seen.unloads == before.unloads)
    return TRUE;
  g_array_set_size (self->list, 0);
  dl_iterate_phdr (add_module, self->list);
  find_paths (self);
  dl_iterate_phdr (count_changes, &after);
  return after.unloads == before.unloads;
}

const GtopModule *gtop_modules_find (const GtopModules *self, guintptr address) {
  for (guint i = 0; i < self->list->len; i++) {
    const GtopModule *module = &g_array_index (self->list, GtopModule, i);
    if (address >= module->start && address < module->end)
      return module;
  }
  return NULL;
}

GtopModules *gtop_modules_new (void) {
  GtopModules *self = g_new0 (GtopModules, 1);
  self->list = g_array_new (FALSE, FALSE, sizeof (GtopModule));
  g_array_set_clear_func (self->list, module_clear);
  gtop_modules_update (self);
  return self;
}

void gtop_modules_free (GtopModules *self) {
  g_array_unref (self->list);
  g_free (self);
}
