/* SPDX-License-Identifier: MIT */
#include "assist/new-column.h"

#include "language/tokens.h"
#include "language/writing.h"

PstEdit
pst_field_add_column (const PstField *field, const PstPlan *plan, const PstRoute *route)
{
  const PstDialectClass *dialect = pst_plan_get_dialect_class (plan);
  g_autoptr (PstTokens) tokens = pst_tokens_new (plan);
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *path = dialect->write_path (field, NULL);
  g_autofree char *expression =
      pst_field_find_array (field) ? g_strdup (path) : pst_write_cast (dialect, field, path);

  for (guint i = 0; i < route->table->columns->len; i++)
    g_hash_table_add (taken,
                      g_strdup (((const PstColumn *) route->table->columns->pdata[i])->name));
  return dialect->add_column (
      tokens, route,
      &(PstNewColumn){ pst_field_name_column (field, NULL, taken), expression, field });
}
