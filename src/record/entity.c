#include "record/entity.h"

G_STATIC_ASSERT (offsetof (GtopEntity, threads) == (GTOP_ENTITY_NUMBERS - 1) * sizeof (guint32));
G_STATIC_ASSERT (sizeof (GtopEntity) == offsetof (GtopEntity, name) + GTOP_ENTITY_TEXTS * sizeof (char *));

guint32 *gtop_entity_number (const GtopEntity *self, guint position) {
  return G_STRUCT_MEMBER_P (self, position * sizeof (guint32));
}

char **gtop_entity_text (const GtopEntity *self, guint position) {
  return G_STRUCT_MEMBER_P (self, offsetof (GtopEntity, name) + position * sizeof (char *));
}

GtopEntity *gtop_entity_new (const GtopEntity *draft) {
  GtopEntity *self = g_atomic_rc_box_new (GtopEntity);
  *self = *draft;
  for (guint i = 0; i < GTOP_ENTITY_TEXTS; i++) {
    char **text = gtop_entity_text (self, i);
    *text = *text ? g_utf8_make_valid (*text, -1) : NULL;
  }
  return self;
}

GtopEntity *gtop_entity_ref (GtopEntity *self) {
  return g_atomic_rc_box_acquire (self);
}

static void free_texts (gpointer self) {
  for (guint i = 0; i < GTOP_ENTITY_TEXTS; i++)
    g_free (*gtop_entity_text (self, i));
}

void gtop_entity_unref (gpointer self) {
  g_atomic_rc_box_release_full (self, free_texts);
}

gboolean gtop_entity_equal (const GtopEntity *a, const GtopEntity *b) {
  for (guint i = 0; i < GTOP_ENTITY_NUMBERS; i++)
    if (*gtop_entity_number (a, i) != *gtop_entity_number (b, i))
      return FALSE;
  for (guint i = 0; i < GTOP_ENTITY_TEXTS; i++)
    if (g_strcmp0 (*gtop_entity_text (a, i), *gtop_entity_text (b, i)) != 0)
      return FALSE;
  return TRUE;
}
