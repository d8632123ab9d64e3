/* SPDX-License-Identifier: MIT */
#include "target/failure-row.h"

#include "target/target-private.h"
#include "value/datetime.h"

const char *const pst_failure_columns[PST_N_FAILURE_COLUMNS + 1] = {
  [PST_FAILURE_FORMAT_VERSION] = "format_version",
  [PST_FAILURE_PIPELINE] = "pipeline",
  [PST_FAILURE_FAILED_AT] = "failed_at",
  [PST_FAILURE_STREAM] = "stream",
  [PST_FAILURE_TABLE] = "table_name",
  [PST_FAILURE_COLUMN] = "column_name",
  [PST_FAILURE_STAGE] = "stage",
  [PST_FAILURE_REASON] = "reason",
  [PST_FAILURE_RAW_TEXT] = "raw_text",
  [PST_FAILURE_RAW_BYTES] = "raw_bytes",
  [PST_FAILURE_READ_PROBLEM] = "read_problem",
  [PST_FAILURE_OFFSET] = "record_offset",
  [PST_FAILURE_FILE] = "file",
  [PST_FAILURE_FILE_MODIFIED] = "file_modified",
  [PST_FAILURE_FILE_HEADER] = "file_header",
  [PST_FAILURE_LINE] = "line",
  [PST_FAILURE_TOPIC] = "topic",
  [PST_FAILURE_PARTITION] = "topic_partition",
  [PST_FAILURE_TIMESTAMP] = "record_timestamp",
  [PST_FAILURE_KEY] = "record_key",
  [PST_FAILURE_HEADERS] = "record_headers",
};

/* A file's name, and so a message that quotes it, need not be UTF-8. */
static PstValue
text_cell (const char *text, PstArena *arena)
{
  if (!text)
    return pst_null ();
  if (!g_utf8_validate (text, -1, NULL))
    text = pst_arena_adopt (arena, g_utf8_make_valid (text, -1), g_free);
  return pst_cstring (text);
}

static void
fill_raw (PstValue *cells, const PstRecord *record)
{
  if (!record->bytes)
    return;
  if (g_utf8_validate_len (record->bytes, record->length, NULL))
    cells[PST_FAILURE_RAW_TEXT] = pst_string (record->bytes, record->length);
  else
    cells[PST_FAILURE_RAW_BYTES] = pst_bytes (record->bytes, record->length);
}

static void
fill_metadata (PstValue *cells, const PstRecord *record, PstArena *arena)
{
  const PstOrigin *origin = record->origin;

  cells[PST_FAILURE_OFFSET] = pst_integer (record->offset);
  if (origin->kind == PST_ORIGIN_FILE)
    {
      cells[PST_FAILURE_FILE] = text_cell (origin->name, arena);
      cells[PST_FAILURE_FILE_MODIFIED] = pst_timestamp_from_millis (origin->modified);
      cells[PST_FAILURE_LINE] = pst_integer (record->line);
    }
  else
    {
      cells[PST_FAILURE_TOPIC] = text_cell (origin->name, arena);
      cells[PST_FAILURE_PARTITION] = pst_integer (origin->partition);
    }
  if (origin->header)
    cells[PST_FAILURE_FILE_HEADER] =
        pst_bytes (g_bytes_get_data (origin->header, NULL), g_bytes_get_size (origin->header));
  cells[PST_FAILURE_TIMESTAMP] = record->timestamp;
  cells[PST_FAILURE_KEY] = record->key;
  cells[PST_FAILURE_HEADERS] = record->headers;
}

void
pst_failure_row_fill (PstValue cells[PST_N_FAILURE_COLUMNS], const PstPlan *plan,
                      const PstLoad *load, const PstSetAside *failure)
{
  const PstRecord *record = pst_batch_get_record (load->batch, failure->record);
  PstArena *arena = load->arena;

  for (guint i = 0; i < PST_N_FAILURE_COLUMNS; i++)
    cells[i] = pst_null ();
  cells[PST_FAILURE_FORMAT_VERSION] = pst_integer (PST_TARGET_FORMAT_VERSION);
  cells[PST_FAILURE_PIPELINE] = text_cell (plan->id, arena);
  cells[PST_FAILURE_FAILED_AT] = pst_timestamp_now ();
  cells[PST_FAILURE_STREAM] = text_cell (load->batch->stream->name, arena);
  cells[PST_FAILURE_TABLE] = text_cell (failure->table->name, arena);
  cells[PST_FAILURE_COLUMN] = text_cell (failure->column, arena);
  cells[PST_FAILURE_STAGE] = pst_cstring (pst_stage_name (failure->stage));
  cells[PST_FAILURE_REASON] = text_cell (failure->reason, arena);
  cells[PST_FAILURE_READ_PROBLEM] = text_cell (record->problem, arena);
  fill_raw (cells, record);
  fill_metadata (cells, record, arena);
}
