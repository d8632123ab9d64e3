/* SPDX-License-Identifier: MIT */
#include "format/delimited/delimited-naming.h"

#include "format/format-private.h"

/* A sample's origin outlives the formats that it is read under, so this has a copy of its own. */
typedef struct
{
  PstNaming naming;
  PstDelimitedSpec spec;
  PstArena *arena;
} OriginNaming;

static const char *const *
copy_texts (const char *const *texts, PstArena *arena)
{
  return pst_arena_adopt (arena, g_strdupv ((char **) texts), (GDestroyNotify) g_strfreev);
}

static gboolean
is_dropped (PstValue name, const PstDelimitedSpec *spec)
{
  for (const char *const *dropped = spec->dropped_names; dropped && *dropped; dropped++)
    if (pst_text_equal (name, pst_cstring (*dropped)))
      return TRUE;
  return name.length == 0;
}

static PstNaming
settle_names (PstValue written, const PstDelimitedSpec *spec, PstArena *arena)
{
  static const PstFormatSpec trimming = { .trim_whitespace = TRUE };
  g_autoptr (GHashTable) seen = pst_value_set_new ();
  PstValue *names = pst_arena_array (arena, PstValue, written.length);
  PstNaming naming = { written.kind == PST_NULL ? written : pst_array (names, written.length) };

  for (guint i = 0; i < written.length; i++)
    {
      names[i] = pst_format_tidy_string (written.items[i], &trimming);
      if (is_dropped (names[i], spec))
        names[i] = pst_null ();
      else
        naming.has_repeats |= !g_hash_table_add (seen, &names[i]);
    }
  return naming;
}

static const PstNaming *
find_naming (PstOrigin *origin, const PstDelimitedSpec *spec)
{
  for (const GSList *link = g_atomic_pointer_get (&origin->namings); link; link = link->next)
    if (pst_delimited_spec_equal (&((const OriginNaming *) link->data)->spec, spec))
      return link->data;
  return NULL;
}

static const PstNaming *
add_naming (const PstRecord *record, const PstFormatSpec *format, PstListNamesFunc list_names)
{
  static GMutex lock;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  const PstDelimitedSpec *spec = &format->delimited;
  const PstNaming *known = find_naming (record->origin, spec);

  if (known)
    return known;

  PstArena *arena = pst_arena_new ();
  OriginNaming *added = pst_arena_array (arena, OriginNaming, 1);

  *added = (OriginNaming){ settle_names (list_names (record, format, arena), spec, arena), *spec,
                           arena };
  added->spec.delimiters = copy_texts (spec->delimiters, arena);
  added->spec.record_delimiters = copy_texts (spec->record_delimiters, arena);
  added->spec.names = copy_texts (spec->names, arena);
  added->spec.dropped_names = copy_texts (spec->dropped_names, arena);
  added->spec.labels = NULL;
  g_atomic_pointer_set (&record->origin->namings, g_slist_prepend (record->origin->namings, added));
  return &added->naming;
}

const PstNaming *
pst_origin_get_naming (const PstRecord *record, const PstFormatSpec *spec,
                       PstListNamesFunc list_names)
{
  const PstNaming *known = find_naming (record->origin, &spec->delimited);

  return known ? known : add_naming (record, spec, list_names);
}

void
pst_origin_naming_free (gpointer data)
{
  pst_arena_free (((OriginNaming *) data)->arena);
}
