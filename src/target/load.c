/* SPDX-License-Identifier: MIT */
#include "target/load.h"

#include "base/cacheline.h"

PstLoad *
pst_load_new (const PstPlan *plan)
{
  PstLoad *load = pst_new_aligned (PstLoad, 1);

  load->batch = pst_batch_new ();
  load->n_tables = plan->tables->len;
  load->tables = pst_new_aligned (PstTableLoad, load->n_tables);
  for (guint i = 0; i < load->n_tables; i++)
    {
      load->tables[i].encoded = pst_string_new_aligned ();
      load->tables[i].groups = g_array_new (FALSE, FALSE, sizeof (PstRowGroup));
    }
  load->failures = g_array_new (FALSE, FALSE, sizeof (PstSetAside));
  load->failed_records = g_hash_table_new (NULL, NULL);
  load->arena = pst_arena_new ();
  return load;
}

void
pst_load_free (PstLoad *load)
{
  for (guint i = 0; i < load->n_tables; i++)
    {
      pst_string_free_aligned (load->tables[i].encoded);
      g_array_unref (load->tables[i].groups);
    }
  g_aligned_free (load->tables);
  g_array_unref (load->failures);
  g_hash_table_unref (load->failed_records);
  pst_arena_free (load->arena);
  pst_batch_free (load->batch);
  g_aligned_free (load);
}

void
pst_load_clear (PstLoad *load)
{
  for (guint i = 0; i < load->n_tables; i++)
    {
      g_string_truncate (load->tables[i].encoded, 0);
      g_array_set_size (load->tables[i].groups, 0);
      load->tables[i].counts = (PstCounts){ 0 };
    }
  load->n_encoded = 0;
  g_array_set_size (load->failures, 0);
  g_hash_table_remove_all (load->failed_records);
  pst_arena_reset (load->arena);
}

gsize
pst_load_get_size (const PstLoad *load)
{
  gsize size = load->batch->n_bytes;

  for (guint i = 0; i < load->n_tables; i++)
    size += load->tables[i].encoded->allocated_len;
  return size;
}

void
pst_load_set_aside (PstLoad *load, const PstSetAside *failure)
{
  PstSetAside copy = *failure;

  copy.column = pst_arena_strdup (load->arena, failure->column);
  copy.reason = pst_arena_strdup (load->arena, failure->reason);
  g_array_append_val (load->failures, copy);
  g_hash_table_add (load->failed_records,
                    (gpointer) pst_batch_get_record (load->batch, failure->record));
  load->tables[failure->table->index].counts.failed++;
}

void
pst_load_refuse (PstLoad *load, const PstTable *table, const PstRowGroup *group, const char *reason)
{
  PstCounts *counts = &load->tables[table->index].counts;

  counts->loaded--;
  counts->rows -= group->n_rows;
  pst_load_set_aside (load, &(PstSetAside){ group->record, table, PST_STAGE_LOAD, NULL, reason });
}
