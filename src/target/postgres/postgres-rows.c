/* SPDX-License-Identifier: MIT */
#include "target/postgres/postgres-rows.h"

#include <glib/gi18n.h>

#include "value/text.h"

typedef struct
{
  const PstType *type; /* as it is stored; NULL after the last column */
  guint32 time_step;
  guint32 max_length;
  gboolean counts_bytes;
} Column;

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

static guint
count_kept_digits (const Column *column)
{
  guint n_digits = 9;

  for (guint32 step = column->time_step; step > 1; step /= 10)
    n_digits--;
  return n_digits;
}

static char *
explain_rounding (const char *text, const Column *column)
{
  return g_strdup_printf (_ ("PostgreSQL would round %s, since this column keeps %d digits of a "
                             "second. Round it in the pipeline, or make the column text"),
                          text, (int) count_kept_digits (column));
}

/* The server would round, which could even move a time to the next day. */
static char *
append_time (GString *out, PstValue time, const Column *column)
{
  gint64 nanos = time.kind == PST_TIME ? time.nanos_of_day : time.nanos;
  g_autofree char *text = NULL;

  if (G_LIKELY (column->time_step == 0 || nanos % column->time_step == 0))
    {
      pst_value_append_text (out, time);
      return NULL;
    }
  text = pst_value_to_text (time);
  return explain_rounding (text, column);
}

/* For a type that is given text, such as timetz or a range: whether a fraction in it is too fine.
 */
static gboolean
has_finer_fraction (const char *text, const Column *column)
{
  for (const char *point = strchr (text, '.'); point; point = strchr (point + 1, '.'))
    {
      gsize n_digits = strspn (point + 1, G_CSET_DIGITS);

      while (n_digits > 0 && point[n_digits] == '0')
        n_digits--;
      if (n_digits > count_kept_digits (column))
        return TRUE;
    }
  return FALSE;
}

/* The server refuses most texts that are too long, but cuts a name, and spaces at the end. */
static gboolean
would_be_cut (const char *text, gsize length, const Column *column)
{
  if (column->counts_bytes || length <= column->max_length)
    return length > column->max_length;
  if ((gsize) g_utf8_strlen (text, -1) <= column->max_length)
    return FALSE;
  text = g_utf8_offset_to_pointer (text, column->max_length);
  return text[strspn (text, " ")] == '\0';
}

G_GNUC_NO_INLINE static char *
check_text (const char *text, gsize length, const Column *column)
{
  g_autofree char *shown = NULL;

  if (column->time_step && has_finer_fraction (text, column))
    return explain_rounding (text, column);
  if (!column->max_length || !would_be_cut (text, length, column))
    return NULL;
  shown = pst_value_describe (pst_string (text, length));
  return g_strdup_printf (_ ("PostgreSQL would cut %s to a length of %u. Shorten it in the "
                             "pipeline, or make the column text"),
                          shown, column->max_length);
}

static char *append_value (GString *out, PstValue value, const PstType *type, const Column *column);

static char *
append_item (GString *out, PstValue item, const PstType *type, const Column *column)
{
  char *problem;
  gsize start;

  if (item.kind == PST_NULL)
    {
      g_string_append (out, "NULL");
      return NULL;
    }
  if (type->kind == PST_TYPE_ARRAY)
    return item.length == 0 ? g_strdup (_ ("PostgreSQL cannot hold an empty array within an array"))
                            : append_value (out, item, type, column);
  start = g_string_append_c (out, '"')->len;
  problem = append_value (out, item, type, column);
  escape_from (out, start, in_array);
  g_string_append_c (out, '"');
  return problem;
}

static char *
append_array (GString *out, PstValue array, const PstType *type, const Column *column)
{
  char *problem = NULL;

  g_string_append_c (out, '{');
  for (guint i = 0; i < array.length && !problem; i++)
    problem = append_item (i > 0 ? g_string_append_c (out, ',') : out, array.items[i],
                           type->elements[0], column);
  g_string_append_c (out, '}');
  return problem;
}

static char *
append_value (GString *out, PstValue value, const PstType *type, const Column *column)
{
  gsize start = out->len;

  if (type->kind == PST_TYPE_JSON)
    pst_value_append_json (out, value);
  else if (value.kind == PST_ARRAY && type->kind == PST_TYPE_ARRAY)
    return append_array (out, value, type, column);
  else if (value.kind == PST_STRING && value.length > 0 && memchr (value.text, '\0', value.length))
    return g_strdup (_ ("PostgreSQL cannot hold text with a NUL character (\\u0000)"));
  else if (value.kind == PST_TIMESTAMP || value.kind == PST_TIME)
    return append_time (out, value, column);
  else
    pst_value_append_text (out, value);
  /* `0x` becomes `\x`. */
  if (value.kind == PST_BYTES && type->kind == PST_TYPE_VARBINARY)
    out->str[start] = '\\';
  return column->time_step || column->max_length
             ? check_text (out->str + start, out->len - start, column)
             : NULL;
}

static gpointer
prepare (const PstTable *table, PstArena *arena)
{
  Column *columns = pst_arena_new0 (arena, Column, table->columns->len + 1);

  for (guint i = 0; i < table->columns->len; i++)
    {
      const PstColumn *column = table->columns->pdata[i];
      const PstSchemaColumn *stored =
          column->stored ? column->stored : &(PstSchemaColumn){ .type = column->type };

      columns[i] = (Column){ stored->type ? stored->type : pst_type_simple (PST_TYPE_VARCHAR),
                             stored->time_step, stored->max_length, stored->counts_bytes };
    }
  return columns;
}

static char *
append_row (PstChunk *chunk, const PstValue *cells, guint *column)
{
  const Column *columns = chunk->state;
  GString *out = chunk->bytes;

  for (guint i = 0; columns[i].type; i++)
    {
      gsize start = out->len;
      char *problem = NULL;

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
      g_string_append_c (out, columns[i + 1].type ? '\t' : '\n');
    }
  return NULL;
}

const PstEncoding pst_postgres_encoding = { prepare, append_row };
