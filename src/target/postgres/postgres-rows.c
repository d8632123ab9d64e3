/* SPDX-License-Identifier: MIT */
#include "target/postgres/postgres-rows.h"

#include <glib/gi18n.h>

#include "value/text.h"

/* For each character that must be escaped, what follows the backslash. */
static const char in_field[256] = { ['\\'] = '\\', ['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r' };
static const char in_array[256] = { ['\\'] = '\\', ['"'] = '"' };

static void
escape_from (GString *out, gsize start, const char escapes[256])
{
  gsize length = out->len;
  gsize n_escaped = 0;

  for (gsize i = start; i < length; i++)
    n_escaped += escapes[(guchar) out->str[i]] != '\0';
  if (G_LIKELY (n_escaped == 0))
    return;

  g_string_set_size (out, length + n_escaped);
  for (char *from = out->str + length, *to = from + n_escaped; to > from;)
    {
      char escape = escapes[(guchar) * --from];

      *--to = escape ? escape : *from;
      if (escape)
        *--to = '\\';
    }
}

/* The server would round, and so could move a time to the next day. */
static PstValue
cut_time (PstValue value, PstPostgresColumn *column)
{
  gint64 excess = (value.kind == PST_TIME ? value.nanos_of_day : value.nanos) % column->tick;

  if (G_LIKELY (excess == 0))
    return value;
  g_atomic_int_set (&column->has_cut_time, TRUE);
  return value.kind == PST_TIME ? pst_time (value.nanos_of_day - excess)
                                : pst_timestamp (value.seconds, value.nanos - (guint32) excess);
}

static const char *append_value (GString *out, PstValue value, const PstType *type,
                                 PstPostgresColumn *column);

static const char *
append_item (GString *out, PstValue item, const PstType *type, PstPostgresColumn *column)
{
  const char *problem;
  gsize start;

  if (item.kind == PST_NULL)
    {
      g_string_append (out, "NULL");
      return NULL;
    }
  if (type->kind == PST_TYPE_ARRAY)
    return item.length == 0 ? _ ("PostgreSQL cannot hold an empty array within an array")
                            : append_value (out, item, type, column);
  start = g_string_append_c (out, '"')->len;
  problem = append_value (out, item, type, column);
  escape_from (out, start, in_array);
  g_string_append_c (out, '"');
  return problem;
}

static const char *
append_array (GString *out, PstValue array, const PstType *type, PstPostgresColumn *column)
{
  const char *problem = NULL;

  g_string_append_c (out, '{');
  for (guint i = 0; i < array.length && !problem; i++)
    problem = append_item (i > 0 ? g_string_append_c (out, ',') : out, array.items[i],
                           type->elements[0], column);
  g_string_append_c (out, '}');
  return problem;
}

static const char *
append_value (GString *out, PstValue value, const PstType *type, PstPostgresColumn *column)
{
  gsize start = out->len;

  if (type->kind == PST_TYPE_JSON)
    pst_value_append_json (out, value);
  else if (value.kind == PST_ARRAY && type->kind == PST_TYPE_ARRAY)
    return append_array (out, value, type, column);
  else if (value.kind == PST_STRING && value.length > 0 && memchr (value.text, '\0', value.length))
    return _ ("PostgreSQL cannot hold text with a NUL character (\\u0000)");
  else if (value.kind == PST_TIMESTAMP || value.kind == PST_TIME)
    pst_value_append_text (out, cut_time (value, column));
  else
    pst_value_append_text (out, value);
  /* `0x` becomes `\x`. */
  if (value.kind == PST_BYTES && type->kind == PST_TYPE_VARBINARY)
    out->str[start] = '\\';
  return NULL;
}

const char *
pst_postgres_append_row (GString *out, const PstValue *cells, PstPostgresColumn *columns,
                         guint n_columns, guint *column)
{
  for (guint i = 0; i < n_columns; i++)
    {
      gsize start = out->len;
      const char *problem = NULL;

      if (cells[i].kind == PST_NULL)
        g_string_append_len (out, "\\N", 2);
      else
        problem = append_value (out, cells[i], columns[i].type, &columns[i]);
      if (G_UNLIKELY (problem))
        {
          *column = i;
          return problem;
        }
      if (cells[i].kind != PST_NULL && !pst_value_is_number (cells[i]))
        escape_from (out, start, in_field);
      g_string_append_c (out, i + 1 < n_columns ? '\t' : '\n');
    }
  return NULL;
}
