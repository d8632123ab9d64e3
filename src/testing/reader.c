/* SPDX-License-Identifier: MIT */
/* Reads test files. writer.c is its mirror. */

#include <glib/gstdio.h>

#include "language/json-settings.h"
#include "preview/compare/report.h"
#include "source/sample/sample-file.h"
#include "testing/test-file.h"
#include "value/datetime.h"

static const PstKey file_keys[] = {
  { "penstock_test", PST_KEY_COUNT, PST_KEY_REQUIRED },
  { "pipeline", PST_KEY_TEXT, PST_KEY_REQUIRED },
  { "now", PST_KEY_TEXT, PST_KEY_REQUIRED },
  { "masked", PST_KEY_TEXTS },
  { "tables", PST_KEY_OBJECT, PST_KEY_REQUIRED },
  { "origins", PST_KEY_ARRAY, PST_KEY_REQUIRED },
  { "records", PST_KEY_ARRAY, PST_KEY_REQUIRED },
  { NULL },
};

static const PstKey table_keys[] = {
  { "columns", PST_KEY_OBJECT, PST_KEY_REQUIRED },
  { "rows", PST_KEY_ARRAY },
  { NULL },
};

static const PstKey record_keys[] = {
  { "metadata", PST_KEY_OBJECT, PST_KEY_REQUIRED },
  { "json", PST_KEY_ANY },
  { "value", PST_KEY_ANY },
  { "expect", PST_KEY_OBJECT, PST_KEY_REQUIRED },
  { NULL },
};

static const PstKey metadata_keys[] = {
  { "from", PST_KEY_ANY },    { "stream", PST_KEY_ANY },    { "offset", PST_KEY_ANY },
  { "line", PST_KEY_ANY },    { "problem", PST_KEY_ANY },   { "key", PST_KEY_ANY },
  { "headers", PST_KEY_ANY }, { "timestamp", PST_KEY_ANY }, { NULL },
};

static const PstKey failure_keys[] = {
  { "failed", PST_KEY_TEXT, PST_KEY_REQUIRED },
  { "column", PST_KEY_TEXT },
  { "rows", PST_KEY_ARRAY },
  { NULL },
};

typedef struct
{
  PstBuilder *builder; /* its arena is the snapshot's */
  PstSnapshot *expected;
  GPtrArray *origins;
} Reader;

static gboolean
is_sound (const Reader *reader)
{
  return reader->builder->diagnostics->len == 0;
}

static gboolean
check_object (const Reader *reader, PstSetting *object, const char *title, const PstKey *keys)
{
  if (pst_setting_expect (reader->builder, object, PST_KEY_OBJECT))
    pst_settings_check (reader->builder, object, &(PstKeySet){ title, keys });
  return is_sound (reader);
}

static void
read_row (const Reader *reader, PstSnapshotTable *table, const PstSetting *row, guint record)
{
  PstValue *cells = pst_arena_new0 (reader->builder->arena, PstValue, table->columns->len);
  guint n_found = 0;

  for (guint i = 0; i < table->columns->len && is_sound (reader); i++)
    {
      const PstSnapshotColumn *column = &g_array_index (table->columns, PstSnapshotColumn, i);
      const PstSetting *cell = pst_settings_find (row, column->name);

      n_found += cell != NULL;
      if (cell)
        cells[i] = pst_setting_to_value (cell, reader->builder->arena);
      else if (!column->unavailable)
        pst_build_error (reader->builder, pst_setting_get_label (row), "missing-key",
                         _ ("this row lacks the column “%s”"), column->name);
    }
  if (n_found < row->children->len && is_sound (reader))
    pst_build_error (reader->builder, pst_setting_get_label (row), "unknown-key",
                     _ ("this row has a column that “tables” does not list"));
  g_array_append_vals (table->rows, &(PstPreviewRow){ cells, record }, 1);
}

static void
read_rows (const Reader *reader, PstSnapshotTable *table, const PstSetting *rows, guint record)
{
  for (guint i = 0; rows && i < rows->children->len && is_sound (reader); i++)
    if (pst_setting_expect (reader->builder, rows->children->pdata[i], PST_KEY_OBJECT))
      read_row (reader, table, rows->children->pdata[i], record);
}

static void
read_table (const Reader *reader, const PstSetting *setting)
{
  PstSnapshotTable *table = pst_snapshot_add_table (reader->expected, setting->name);
  const GPtrArray *columns = pst_settings_find (setting, "columns")->children;

  for (guint i = 0; i < columns->len; i++)
    {
      const PstSetting *given = columns->pdata[i];
      const PstSetting *needs =
          given->value.kind == PST_OBJECT ? pst_settings_find (given, "needs") : NULL;
      const PstSetting *text = needs ? needs : given;
      PstSnapshotColumn column = { given->name };

      if (text->value.kind != PST_NULL && pst_setting_expect (reader->builder, text, PST_KEY_TEXT))
        *(needs ? &column.unavailable : &column.type) = text->value.text;
      g_array_append_val (table->columns, column);
    }
  read_rows (reader, table, pst_settings_find (setting, "rows"), PST_NO_RECORD);
}

static gboolean
says (const PstSetting *setting, const char *word)
{
  return setting->value.kind == PST_STRING && pst_text_equal (setting->value, pst_cstring (word));
}

static void
read_result (const Reader *reader, PstSetting *result, guint record)
{
  PstSnapshotTable *table =
      (PstSnapshotTable *) pst_snapshot_find_table (reader->expected, result->name);
  PstSnapshotFate fate = { record,
                           says (result, "filtered") ? PST_FATE_FILTERED : PST_FATE_LOADED };

  if (!table)
    {
      pst_build_error (reader->builder, result->name_span, "unknown-key",
                       _ ("“tables” does not list “%s”"), result->name);
      return;
    }
  if (result->value.kind == PST_ARRAY)
    read_rows (reader, table, result, record);
  else if (result->value.kind != PST_OBJECT && !says (result, "filtered")
           && !says (result, "loaded"))
    pst_build_error (reader->builder, result->span, "unknown-value",
                     _ ("expected rows, a failure, \"filtered\" or \"loaded\" here"));
  else if (result->value.kind == PST_OBJECT
           && check_object (reader, result, N_ ("a failure"), failure_keys))
    {
      fate = (PstSnapshotFate){ record, PST_FATE_FAILED, pst_settings_get_text (result, "column"),
                                pst_settings_get_text (result, "failed") };
      read_rows (reader, table, pst_settings_find (result, "rows"), record);
    }
  g_array_append_val (table->fates, fate);
}

/* Origins and records are written as in a sample file. */
static void
read_sample_entry (const Reader *reader, const PstSetting *setting, const char *kind)
{
  PstArena *arena = reader->builder->arena;
  const char *bad_key = pst_settings_find (setting, kind)
                            ? pst_sample_read_entry (reader->expected->sample, reader->origins,
                                                     pst_setting_to_value (setting, arena), arena)
                            : kind;

  if (bad_key)
    pst_build_error (reader->builder, pst_setting_get_label (setting), "wrong-type",
                     _ ("“%s” is missing or wrong"), bad_key);
}

/* Under the name "value". NULL after an error. */
static PstSetting *
find_bytes (const Reader *reader, const PstSetting *record)
{
  const PstSetting *json = pst_settings_find (record, "json");
  PstSetting *value = pst_settings_find (record, "value");

  if (!json == !value)
    {
      pst_build_error (reader->builder, pst_setting_get_label (record), "missing-key",
                       _ ("a record has either “json” or “value”"));
      return NULL;
    }
  if (json)
    value = pst_setting_new (reader->builder, json->span,
                             pst_string (reader->builder->file->text + json->span.start,
                                         json->span.end - json->span.start));
  value->name = "value";
  return value;
}

/* Returns the place of what it expects. */
static PstSpan
read_record (const Reader *reader, PstSetting *record, guint index)
{
  /* Before the check, to which a tombstone's null would be no value at all. */
  PstSetting *bytes = pst_setting_expect (reader->builder, record, PST_KEY_OBJECT)
                          ? find_bytes (reader, record)
                          : NULL;
  PstSetting *metadata = bytes && check_object (reader, record, N_ ("a record"), record_keys)
                             ? pst_settings_find (record, "metadata")
                             : NULL;

  if (!metadata || !check_object (reader, metadata, N_ ("a record’s metadata"), metadata_keys))
    return record->span;
  g_ptr_array_add (metadata->children, bytes);
  read_sample_entry (reader, metadata, "from");

  const PstSetting *expect = pst_settings_find (record, "expect");

  for (guint i = 0; i < expect->children->len && is_sound (reader); i++)
    read_result (reader, expect->children->pdata[i], index);
  return expect->span;
}

static void
read_contents (PstTestFile *self, const Reader *reader, const PstSetting *root)
{
  const PstSetting *tables = pst_settings_find (root, "tables");
  const GPtrArray *origins = pst_settings_find (root, "origins")->children;
  const PstSetting *records = pst_settings_find (root, "records");
  const PstSetting *now = pst_settings_find (root, "now");

  if (!pst_timestamp_parse_iso (now->value.text, now->value.length, &self->now))
    pst_build_error (reader->builder, now->span, "unknown-value",
                     _ ("“now” takes a time such as 2031-05-09T14:30:00Z"));
  if (records->children->len == 0)
    pst_build_error (reader->builder, records->span, "missing-key", _ ("the test has no records"));
  self->tables_span = tables->span;
  self->expect_spans = pst_arena_array (self->arena, PstSpan, records->children->len);
  for (guint i = 0; i < tables->children->len && is_sound (reader); i++)
    if (check_object (reader, tables->children->pdata[i], N_ ("a table"), table_keys))
      read_table (reader, tables->children->pdata[i]);
  for (guint i = 0; i < origins->len && is_sound (reader); i++)
    if (pst_setting_expect (reader->builder, origins->pdata[i], PST_KEY_OBJECT))
      read_sample_entry (reader, origins->pdata[i], "origin");
  for (guint i = 0; i < records->children->len && is_sound (reader); i++)
    self->expect_spans[i] = read_record (reader, records->children->pdata[i], i);
}

static gboolean
check_version (PstBuilder *builder, const PstSetting *root)
{
  const PstSetting *version = pst_settings_find (root, "penstock_test");

  if (!version || version->value.kind != PST_INTEGER || version->value.integer < 1)
    pst_build_error (builder, version ? version->span : pst_setting_get_label (root), "version",
                     _ ("this is no test file: it needs “penstock_test” with a version"));
  else if (version->value.integer > PST_TEST_FILE_VERSION)
    pst_build_error (builder, version->span, "version",
                     _ ("this is a test of version %lld, and this Penstock reads up to version %d"),
                     (long long) version->value.integer, PST_TEST_FILE_VERSION);
  else
    return TRUE;
  return FALSE;
}

static void
find_pipeline (PstTestFile *self, const PstSetting *given)
{
  g_autofree char *folder = g_path_get_dirname (self->path);

  if (given && given->value.kind == PST_STRING)
    self->pipeline =
        g_path_is_absolute (given->value.text) || g_str_equal (folder, ".")
            ? pst_arena_strdup (self->arena, given->value.text)
            : pst_arena_adopt (self->arena, g_build_filename (folder, given->value.text, NULL),
                               g_free);
}

static void
read_text (PstTestFile *self, gsize length)
{
  g_autoptr (PstSample) sample = pst_sample_new ();
  g_autoptr (PstSnapshot) expected = pst_snapshot_new (sample);
  g_autoptr (GPtrArray) origins =
      g_ptr_array_new_with_free_func ((GDestroyNotify) pst_origin_unref);
  PstBuilder builder = { .arena = expected->arena,
                         .file = pst_snippet_new (
                             pst_arena_strndup (expected->arena, self->text, length), length,
                             expected->arena),
                         .diagnostics = self->diagnostics };
  Reader reader = { &builder, expected, origins };
  PstSetting *root = pst_json_settings_read_object (&builder, builder.file);

  expected->is_from_json = TRUE;
  find_pipeline (self, pst_settings_find (root, "pipeline"));
  if (root && check_version (&builder, root)
      && check_object (&reader, root, N_ ("a test"), file_keys))
    read_contents (self, &reader, root);
  if (is_sound (&reader))
    self->expected = g_steal_pointer (&expected);
  /* A key that is misspelled would leave something untested. */
  for (guint i = 0; i < self->diagnostics->len; i++)
    ((PstDiagnostic *) self->diagnostics->pdata[i])->severity = PST_SEVERITY_ERROR;
  pst_diagnostics_tidy (self->diagnostics);
}

static PstTestFile *
new_empty (const char *path)
{
  PstTestFile *self = g_atomic_rc_box_new0 (PstTestFile);

  self->arena = pst_arena_new ();
  self->path = pst_arena_strdup (self->arena, path);
  self->diagnostics = pst_diagnostics_new ();
  return self;
}

static PstTestFile *
new_unreadable (const char *path, const char *reason)
{
  PstTestFile *self = new_empty (path);

  pst_diagnose_error (self->diagnostics, PST_NOWHERE, "unreadable", "%s", reason);
  return self;
}

static PstTestFile *
new_too_large (const char *path)
{
  return new_unreadable (path, _ ("the test is larger than the limit of 16 MiB"));
}

PstTestFile *
pst_test_file_parse (const char *path, const char *text, gsize length)
{
  if (length > PST_TEST_FILE_MAX_SIZE)
    return new_too_large (path);
  if (!g_utf8_validate_len (text, length, NULL))
    return new_unreadable (path, _ ("the file is not UTF-8 text; save it as UTF-8"));

  PstTestFile *self = new_empty (path);

  self->text = pst_arena_strndup (self->arena, text, length);
  read_text (self, length);
  return self;
}

PstTestFile *
pst_test_file_open (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;
  GStatBuf status = { .st_mode = S_IFREG };
  gsize length;

  if (g_stat (path, &status) == 0 && (gsize) status.st_size > PST_TEST_FILE_MAX_SIZE)
    return new_too_large (path);
  if (!S_ISREG (status.st_mode))
    return new_unreadable (path, _ ("this is not a regular file"));
  if (!g_file_get_contents (path, &text, &length, &error))
    return new_unreadable (path, error->message);
  return pst_test_file_parse (path, text, length);
}

PstTestFile *
pst_test_file_ref (PstTestFile *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
test_file_clear (gpointer data)
{
  PstTestFile *self = data;

  g_clear_pointer (&self->expected, pst_snapshot_unref);
  g_ptr_array_unref (self->diagnostics);
  pst_arena_free (self->arena);
}

void
pst_test_file_unref (PstTestFile *self)
{
  g_atomic_rc_box_release_full (self, test_file_clear);
}
