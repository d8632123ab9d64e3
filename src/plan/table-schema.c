/* SPDX-License-Identifier: MIT */
#include "plan/table-schema.h"

#include "value/arena-lists.h"

PstTableSchema *
pst_table_schema_new (const char *name, PstSchemaOrigin origin, PstArena *arena)
{
  PstTableSchema table = { pst_arena_strdup (arena, name), origin,
                           .columns = pst_arena_new_list (arena),
                           .key = pst_arena_new_list (arena) };

  return pst_arena_memdup (arena, &table, sizeof table);
}

PstSchemaColumn *
pst_table_schema_add_column (PstTableSchema *table, const PstSchemaColumn *column, PstArena *arena)
{
  PstSchemaColumn *copy = pst_arena_memdup (arena, column, sizeof *column);

  g_ptr_array_add (table->columns, copy);
  return copy;
}

PstSchemaColumn *
pst_table_schema_find_column (const PstTableSchema *table, const char *name)
{
  for (guint i = 0; i < table->columns->len; i++)
    if (g_str_equal (((const PstSchemaColumn *) table->columns->pdata[i])->name, name))
      return table->columns->pdata[i];
  return NULL;
}

gboolean
pst_schema_is_saved (const char *text)
{
  return text && text[strspn (text, " \t\r\n")] == '{';
}
