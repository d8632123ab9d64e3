/* SPDX-License-Identifier: MIT */
/* Fates into a load's rows and failures, on any thread. */

#include <glib/gi18n.h>

#include "target/target-private.h"
#include "value/bounds.h"

/* A batch commits whole, so its rows are all in memory. Past PST_MAX_COMPUTED_SIZE they may be so
 * many times the size of its records. */
#define MAX_GROWTH 32

/* Returns NULL, or why the rows cannot be loaded; `*column` is then the one at fault, if any is. */
static char *
append_rows (const PstTarget *target, const PstTable *table, const PstFate *fate, GString *out,
             const char **column)
{
  gsize start = out->len;

  for (gsize row = 0; row < fate->n_rows; row++)
    {
      const PstValue *cells = fate->cells + row * table->columns->len;
      guint index = PST_NO_COLUMN;
      char *reason = target->class->encode_row (target, table, cells, out, &index);

      if (G_UNLIKELY (reason))
        {
          if (index != PST_NO_COLUMN)
            *column = ((const PstColumn *) table->columns->pdata[index])->name;
          return reason;
        }
      /* The transformer has counted neither short values nor escapes. */
      if (G_UNLIKELY (out->len - start > PST_MAX_COMPUTED_SIZE))
        return g_strdup_printf (_ ("the rows of this record exceed the limit of %u MiB"),
                                (guint) (PST_MAX_COMPUTED_SIZE / PST_MIB));
    }
  return NULL;
}

static void
encode_rows (const PstTarget *target, PstLoad *load, guint record, const PstTable *table,
             const PstFate *fate)
{
  PstTableLoad *rows = &load->tables[table->index];
  PstRowGroup group = { record, fate->n_rows, rows->encoded->len };
  const char *column = NULL;
  g_autofree char *reason =
      G_LIKELY (load->n_encoded <= PST_MAX_COMPUTED_SIZE + MAX_GROWTH * load->batch->n_bytes)
          ? append_rows (target, table, fate, rows->encoded, &column)
          : g_strdup (_ ("the rows of the records that were read with this one exceed the limit of "
                         "256 MiB; replay it"));

  if (G_UNLIKELY (reason))
    {
      g_string_truncate (rows->encoded, group.start);
      pst_load_set_aside (load, &(PstSetAside){ record, table, PST_STAGE_LOAD, column, reason });
      return;
    }

  load->n_encoded += rows->encoded->len - group.start;
  g_array_append_val (rows->groups, group);
  rows->counts.rows += fate->n_rows;
  rows->counts.loaded++;
}

gboolean
pst_target_refuse (PstLoad *load, const PstTable *table, const PstRowGroup *group,
                   const char *reason, GError **error)
{
  if (group->record != PST_NO_RECORD)
    pst_load_refuse (load, table, group, reason);
  else
    g_set_error (error, PST_TARGET_ERROR, PST_TARGET_ERROR_FAILED,
                 _ ("The table %s cannot take a group’s row: %s"), table->name, reason);
  return group->record != PST_NO_RECORD;
}

gboolean
pst_target_encode_group (const PstTarget *target, PstLoad *load, const PstTable *table,
                         const PstValue *cells, GError **error)
{
  PstTableLoad *rows = &load->tables[table->index];
  PstRowGroup group = { PST_NO_RECORD, 1, rows->encoded->len };
  guint column;
  g_autofree char *reason =
      target->class->encode_row (target, table, cells, rows->encoded, &column);

  g_array_append_val (rows->groups, group);
  rows->counts.rows++;
  return !reason || pst_target_refuse (load, table, &group, reason, error);
}

void
pst_target_encode (const PstTarget *target, PstLoad *load, guint record, const PstTable *table,
                   const PstFate *fate)
{
  switch (fate->kind)
    {
    case PST_FATE_LOADED:
      encode_rows (target, load, record, table, fate);
      break;
    case PST_FATE_FILTERED:
      load->tables[table->index].counts.filtered++;
      break;
    case PST_FATE_FAILED:
      pst_load_set_aside (load, &(PstSetAside){ record, table, fate->failure->stage,
                                                fate->failure->column, fate->failure->message });
      break;
    }
}
