/* SPDX-License-Identifier: MIT */
#include "source/files/ledger.h"

struct PstLedger
{
  PstArena *arena;
  GPtrArray *entries;
  GHashTable *parts;
  GHashTable *by_id;
  GHashTable *by_path;
};

static void
index_if_better (GHashTable *index, gconstpointer key, PstLedgerEntry *entry)
{
  const PstLedgerEntry *other = g_hash_table_lookup (index, key);

  if (!other
      || (other->mark.is_gone == entry->mark.is_gone
              ? other->mark.status.modified < entry->mark.status.modified
              : other->mark.is_gone))
    g_hash_table_replace (index, (gpointer) key, entry);
}

static PstLedgerEntry *
add_entry (PstLedger *ledger, const char *part)
{
  PstLedgerEntry *entry = pst_arena_new0 (ledger->arena, PstLedgerEntry, 1);

  entry->part = entry->mark.path = part;
  entry->done = PST_NO_POSITION;
  g_ptr_array_add (ledger->entries, entry);
  g_hash_table_add (ledger->parts, (char *) entry->part);
  return entry;
}

PstLedger *
pst_ledger_new (const PstPosition *positions, guint n_positions)
{
  PstLedger ledger = { pst_arena_new (), g_ptr_array_new (),
                       g_hash_table_new (g_str_hash, g_str_equal),
                       g_hash_table_new (pst_file_id_hash, pst_file_id_equal),
                       g_hash_table_new (g_str_hash, g_str_equal) };

  for (guint i = 0; i < n_positions; i++)
    {
      PstLedgerEntry *entry = add_entry (&ledger, positions[i].part);
      g_autofree char *version = g_strdup (positions[i].version);

      entry->done = positions[i].to;
      entry->finished = positions[i].finished;
      entry->mark = pst_file_mark_read (version, entry->part);
      if (entry->mark.path != entry->part)
        entry->mark.path = positions[i].version + (entry->mark.path - version);
      entry->mark.status.tag = pst_arena_strdup (ledger.arena, entry->mark.status.tag);
      index_if_better (ledger.by_path, entry->mark.path, entry);
      if (entry->mark.status.id.inode != 0)
        index_if_better (ledger.by_id, &entry->mark.status.id, entry);
    }
  return g_memdup2 (&ledger, sizeof ledger);
}

void
pst_ledger_free (PstLedger *ledger)
{
  g_ptr_array_unref (ledger->entries);
  g_hash_table_unref (ledger->parts);
  g_hash_table_unref (ledger->by_id);
  g_hash_table_unref (ledger->by_path);
  pst_arena_free (ledger->arena);
  g_free (ledger);
}

const GPtrArray *
pst_ledger_get_entries (const PstLedger *ledger)
{
  return ledger->entries;
}

PstLedgerEntry *
pst_ledger_find_id (const PstLedger *ledger, const PstFileId *id)
{
  return g_hash_table_lookup (ledger->by_id, id);
}

PstLedgerEntry *
pst_ledger_find_path (const PstLedger *ledger, const char *path)
{
  return g_hash_table_lookup (ledger->by_path, path);
}

PstLedgerEntry *
pst_ledger_find_twin (const PstLedger *ledger, const char *path)
{
  gsize length = pst_file_name_measure_plain (path);
  g_autoptr (GString) name = g_string_new_len (path, (gssize) length);
  PstLedgerEntry *twin = path[length] ? pst_ledger_find_path (ledger, name->str) : NULL;

  for (const char *const *extension = pst_packed_extensions; *extension; extension++)
    {
      PstLedgerEntry *entry = pst_ledger_find_path (
          ledger, g_string_append (g_string_truncate (name, length), *extension)->str);

      if (entry && !g_str_equal (name->str, path) && (!twin || entry->done > twin->done))
        twin = entry;
    }
  return twin;
}

PstLedgerEntry *
pst_ledger_add (PstLedger *ledger, const char *name)
{
  g_autoptr (GString) part = g_string_new (name);

  for (guint n = 2; g_hash_table_contains (ledger->parts, part->str); n++)
    g_string_printf (part, "%s#%u", name, n);
  return add_entry (ledger, pst_arena_strdup (ledger->arena, part->str));
}

static void
remove_from (GHashTable *index, gconstpointer key, const PstLedgerEntry *entry)
{
  if (g_hash_table_lookup (index, key) == entry)
    g_hash_table_remove (index, key);
}

static const char *
keep (PstLedger *ledger, const char *kept, const char *text)
{
  return g_strcmp0 (kept, text) == 0 ? kept : pst_arena_strdup (ledger->arena, text);
}

void
pst_ledger_place (PstLedger *ledger, PstLedgerEntry *entry, const char *path,
                  const PstFileStatus *status)
{
  PstFileMark *mark = &entry->mark;
  const char *tag = keep (ledger, mark->status.tag, status->tag);

  remove_from (ledger->by_path, mark->path, entry);
  remove_from (ledger->by_id, &mark->status.id, entry);
  mark->path = keep (ledger, mark->path, path);
  mark->status = *status;
  mark->status.tag = tag;
  mark->is_gone = mark->is_doubted = FALSE;
  g_hash_table_replace (ledger->by_path, (char *) mark->path, entry);
  if (status->id.inode != 0)
    g_hash_table_replace (ledger->by_id, &mark->status.id, entry);
}

void
pst_ledger_entry_report (const PstLedgerEntry *entry, gint64 from, PstBatch *batch)
{
  g_autofree char *version = pst_file_mark_write (&entry->mark);

  pst_batch_add_position (
      batch, &(PstPosition){ entry->part, from, entry->done, entry->finished, version });
}
