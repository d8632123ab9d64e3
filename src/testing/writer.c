/* SPDX-License-Identifier: MIT */
/* Writes test files, with a line for each record's bytes and for each row. */

#include "testing/writer.h"

#include "format/json/json-parser.h"
#include "language/json-settings.h"
#include "source/sample/sample-file.h"
#include "value/text.h"

/* The levels of the file around a record. */
#define RECORD_DEPTH 3

typedef struct
{
  GString *out;
  const PstPreview *preview;
  const char *line_ending;
} Writer;

static void
start_line (const Writer *writer, guint depth)
{
  g_string_append_printf (writer->out, "%s%*s", writer->line_ending, (int) depth * 2, "");
}

/* The next item of the array or object that is open, with its key if it has one. */
static void
start_item (const Writer *writer, guint depth, const char *key)
{
  GString *out = writer->out;

  if (!strchr ("{[", out->str[out->len - 1]))
    g_string_append_c (out, ',');
  start_line (writer, depth);
  if (!key)
    return;
  pst_value_append_json (out, pst_cstring (key));
  g_string_append (out, ": ");
}

static void
write_member (const Writer *writer, guint depth, const char *key, PstValue value)
{
  start_item (writer, depth, key);
  pst_value_append_json (writer->out, value);
}

static void
open_item (const Writer *writer, guint depth, const char *key, char opener)
{
  start_item (writer, depth, key);
  g_string_append_c (writer->out, opener);
}

static void
close_item (const Writer *writer, guint depth, char closer)
{
  if (!strchr ("{[", writer->out->str[writer->out->len - 1]))
    start_line (writer, depth);
  g_string_append_c (writer->out, closer);
}

static void
write_row (const Writer *writer, guint depth, const PstPreviewTable *table, guint row)
{
  const char *separator = " ";

  open_item (writer, depth, NULL, '{');
  for (guint i = 0; i < table->n_columns; i++)
    if (!table->columns[i].unavailable)
      {
        pst_value_append_json (g_string_append (writer->out, separator),
                               pst_cstring (table->columns[i].name));
        pst_value_append_json (g_string_append (writer->out, ": "), table->rows[row].cells[i]);
        separator = ", ";
      }
  g_string_append (writer->out, " }");
}

static void
write_column (const Writer *writer, const PstPreviewColumn *column)
{
  g_autofree char *type = column->type ? pst_type_to_string (column->type) : NULL;

  if (column->unavailable)
    write_member (
        writer, 4, column->name,
        pst_object (&(PstMember){ pst_cstring ("needs"), column->unavailable->value }, 1));
  else
    write_member (writer, 4, column->name, type ? pst_cstring (type) : pst_null ());
}

static void
write_table (const Writer *writer, const PstPreviewTable *table)
{
  gboolean has_groups = FALSE;

  open_item (writer, 2, table->table->name, '{');
  open_item (writer, 3, "columns", '{');
  for (guint i = 0; i < table->n_columns; i++)
    write_column (writer, &table->columns[i]);
  close_item (writer, 3, '}');
  for (guint i = 0; i < table->n_rows; i++)
    if (table->rows[i].record == PST_NO_RECORD)
      {
        if (!has_groups)
          open_item (writer, 3, "rows", '[');
        has_groups = TRUE;
        write_row (writer, 4, table, i);
      }
  if (has_groups)
    close_item (writer, 3, ']');
  close_item (writer, 2, '}');
}

static void
write_tables (const Writer *writer)
{
  g_string_append_c (writer->out, '{');
  for (guint i = 0; i < pst_preview_get_n_tables (writer->preview); i++)
    write_table (writer, pst_preview_get_table (writer->preview, i));
  close_item (writer, 1, '}');
}

/* What became of a record in a table, by all the streams that lead there. */
typedef struct
{
  const PstPreviewTable *table;
  gboolean is_read;
  gboolean is_loaded;
  const PstFailure *failure;
  guint first_row;
  guint n_rows;
} Result;

static Result
find_result (const PstPreviewTable *table, const PstPreviewRecord *record)
{
  Result result = { table };

  for (const PstOutcome *outcome = record->outcomes;
       outcome && outcome < record->outcomes + record->n_outcomes; outcome++)
    if (outcome->route->table == table->table)
      {
        result.is_read = TRUE;
        result.is_loaded |= outcome->fate.kind == PST_FATE_LOADED;
        if (outcome->fate.kind == PST_FATE_FAILED && !result.failure)
          result.failure = outcome->fate.failure;
        if (outcome->fate.n_rows == 0 || outcome->first_row >= table->n_rows
            || table->rows[outcome->first_row].record != outcome->record)
          continue;
        result.first_row = result.n_rows > 0 ? result.first_row : outcome->first_row;
        result.n_rows += outcome->fate.n_rows;
      }
  return result;
}

static void
write_rows (const Writer *writer, guint depth, const char *key, const Result *result)
{
  open_item (writer, depth, key, '[');
  for (guint i = 0; i < result->n_rows; i++)
    write_row (writer, depth + 1, result->table, result->first_row + i);
  close_item (writer, depth, ']');
}

static void
write_failure (const Writer *writer, const Result *result)
{
  open_item (writer, 4, result->table->table->name, '{');
  write_member (writer, 5, "failed", pst_cstring (result->failure->message));
  if (result->failure->column)
    write_member (writer, 5, "column", pst_cstring (result->failure->column));
  if (result->n_rows > 0)
    write_rows (writer, 5, "rows", result);
  close_item (writer, 4, '}');
}

static void
write_expectation (const Writer *writer, guint record)
{
  g_string_append_c (writer->out, '{');
  for (guint i = 0; i < pst_preview_get_n_tables (writer->preview); i++)
    {
      Result result = find_result (pst_preview_get_table (writer->preview, i),
                                   pst_preview_get_record (writer->preview, record));
      const char *name = result.table->table->name;

      if (result.failure)
        write_failure (writer, &result);
      else if (result.n_rows > 0)
        write_rows (writer, 4, name, &result);
      else if (result.is_read)
        write_member (writer, 4, name, pst_cstring (result.is_loaded ? "loaded" : "filtered"));
    }
  close_item (writer, 3, '}');
}

/* The code of the first thing that the reader of test files would say against this JSON. */
static const char *
find_objection (const char *bytes, gsize length)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  g_autoptr (PstDiagnostics) diagnostics = pst_diagnostics_new ();
  gboolean sound;

  pst_json_settings_read (&(PstBuilder){ .arena = arena, .diagnostics = diagnostics },
                          pst_snippet_new (pst_arena_strndup (arena, bytes, length), length, arena),
                          &sound);
  return diagnostics->len > 0 ? ((const PstDiagnostic *) diagnostics->pdata[0])->code : NULL;
}

gboolean
pst_json_repeats_key (const char *bytes, gsize length)
{
  return pst_text_is_utf8 (bytes, length)
         && g_strcmp0 (find_objection (bytes, length), "duplicate-key") == 0;
}

/* Whether its very bytes can stand in the file as JSON, which is easier to read than a string. */
static gboolean
is_plain_json (const PstRecord *record)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  const char *bytes = record->bytes;
  PstValue value;

  return record->length > 0 && bytes[0] == '{' && bytes[record->length - 1] == '}'
         && !memchr (bytes, '\n', record->length) && !memchr (bytes, '\r', record->length)
         && pst_json_parse (bytes, record->length, NULL, arena, &value, &(PstJsonError){ 0 })
         && !pst_value_nests_deeper (value, PST_MAX_NESTING - RECORD_DEPTH - 1)
         && !find_objection (bytes, record->length);
}

static void
write_record (const Writer *writer, guint index, guint origin)
{
  const PstSampled *sampled = pst_sample_get (pst_preview_get_sample (writer->preview), index);
  const PstRecord *record = &sampled->record;
  gboolean is_json = is_plain_json (record);

  open_item (writer, 2, NULL, '{');
  open_item (writer, 3, "metadata", '{');
  pst_sample_append_metadata (writer->out, origin, sampled);
  g_string_append_c (writer->out, '}');
  start_item (writer, 3, is_json ? "json" : "value");
  if (is_json)
    g_string_append_len (writer->out, record->bytes, (gssize) record->length);
  else
    pst_sample_append_value (writer->out, record);
  start_item (writer, 3, "expect");
  write_expectation (writer, index);
  close_item (writer, 2, '}');
}

/* Returns the number of each record's origin. */
static guint *
write_origins (const Writer *writer, const PstSample *sample)
{
  g_autoptr (GPtrArray) origins = g_ptr_array_new ();
  guint *numbers = g_new (guint, pst_sample_get_length (sample));

  open_item (writer, 1, "origins", '[');
  for (guint i = 0; i < pst_sample_get_length (sample); i++)
    {
      PstOrigin *origin = pst_sample_get (sample, i)->record.origin;

      if (g_ptr_array_find (origins, origin, &numbers[i]))
        continue;
      numbers[i] = origins->len;
      g_ptr_array_add (origins, origin);
      start_item (writer, 2, NULL);
      pst_sample_append_origin (writer->out, numbers[i], origin);
    }
  close_item (writer, 1, ']');
  return numbers;
}

char *
pst_test_file_write (PstPreview *preview, const char *pipeline, char **masked)
{
  Writer writer = { g_string_new ("{"), preview, "\n" };

  write_member (&writer, 1, "penstock_test", pst_integer (PST_TEST_FILE_VERSION));
  write_member (&writer, 1, "pipeline", pst_cstring (pipeline));
  write_member (&writer, 1, "now", pst_preview_get_now (preview));
  if (masked && *masked)
    {
      open_item (&writer, 1, "masked", '[');
      for (; *masked; masked++)
        write_member (&writer, 2, NULL, pst_cstring (*masked));
      close_item (&writer, 1, ']');
    }
  start_item (&writer, 1, "tables");
  write_tables (&writer);

  g_autofree guint *origins = write_origins (&writer, pst_preview_get_sample (preview));

  open_item (&writer, 1, "records", '[');
  for (guint i = 0; i < pst_preview_get_n_records (preview); i++)
    write_record (&writer, i, origins[i]);
  close_item (&writer, 1, ']');
  return g_string_free (g_string_append (writer.out, "\n}\n"), FALSE);
}

char *
pst_test_file_write_again (const PstTestFile *test, PstPreview *preview)
{
  Writer writer = { g_string_new (NULL), preview, strstr (test->text, "\r\n") ? "\r\n" : "\n" };
  guint n_records = pst_preview_get_n_records (preview), copied = 0;

  /* "tables" may stand before the records or after them. */
  for (guint record = 0; record < n_records || copied < test->tables_span.end;)
    {
      gboolean at_tables =
          copied < test->tables_span.end
          && (record == n_records || test->tables_span.start < test->expect_spans[record].start);
      PstSpan span = at_tables ? test->tables_span : test->expect_spans[record];

      g_string_append_len (writer.out, test->text + copied, span.start - copied);
      if (at_tables)
        write_tables (&writer);
      else
        write_expectation (&writer, record++);
      copied = span.end;
    }
  return g_string_free (g_string_append (writer.out, test->text + copied), FALSE);
}
