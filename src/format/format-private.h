/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/decoder.h"
#include "format/format.h"
#include "format/input.h"
#include "value/bounds.h"

#define PST_KEPT_OF_LARGE_RECORD 1024

struct PstReader
{
  const PstFormatSpec *spec;
  PstOrigin *origin;
  PstInput input;
  const PstRandomAccess *access; /* in place of `input`; or NULL */
  const PstSelection *selection; /* what to fetch through `access` */
  guint64 bytes_fetched;
  gboolean begun;
  gint64 line; /* of the first byte in the window */
  gint64 n_records;
  char *kept;    /* the start of a record that is too large */
  char *refusal; /* the problem of the next `n_refused` */
  gint64 n_refused;
  gboolean has_open_quote; /* in its last record, which the end of the file left open */
  gpointer state;          /* the format's own, zeroed at first */
};

/* A format is these functions, and a line in the table of format.c. */
typedef struct
{
  const char *name; /* for people */
  gboolean is_text;
  gsize state_size;
  GDestroyNotify clear_state; /* or NULL */

  /* Sets the next record's bytes, line and problem. FALSE at the end, or with `error`. The input's
   * own error is reported for it, but it must not give a record that this error cut short. */
  gboolean (*cut) (PstReader *reader, PstRecord *record, GError **error);
  gboolean (*decode) (const PstRecord *record, const PstFormatSpec *spec,
                      const PstSelection *selection, PstArena *arena, PstValue *value,
                      GError **error);
  /* Reads a schema from `text`, into its arena, or fails it. NULL for a format that has none. */
  gconstpointer (*compile) (PstDecoder *text, const char *type);
} PstFormat;

extern const PstFormat pst_asn1_format;
extern const PstFormat pst_avro_format;
extern const PstFormat pst_binary_format;
extern const PstFormat pst_delimited_format;
extern const PstFormat pst_json_format;
extern const PstFormat pst_parquet_format;
extern const PstFormat pst_protobuf_format;
extern const PstFormat pst_xml_format;

const PstFormat *pst_format_get (PstFormatKind kind);

/* Both return FALSE. */
gboolean pst_fail_record (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);
gboolean pst_fail_file (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

static inline void
pst_reader_take_liberty (PstReader *reader, PstLiberty liberty, gint64 line)
{
  if (G_UNLIKELY (!g_atomic_int_get (&reader->origin->liberties[liberty])))
    g_atomic_int_set (&reader->origin->liberties[liberty], (int) CLAMP (line, 1, G_MAXINT));
}

/* Ways to cut a record. */

/* The next `length` bytes. It is an error if the file ends first. */
gboolean pst_reader_cut_bytes (PstReader *reader, guint64 length, PstRecord *record,
                               GError **error);
/* All that is left, if anything is. */
gboolean pst_reader_cut_rest (PstReader *reader, PstRecord *record, GError **error);
/* This record and the next, `count` in all, lie in a part of the file that was passed over. Each
 * fails with no bytes, so that those after them keep their numbers. `reason` is stored with them,
 * so it is in English. */
gboolean pst_reader_refuse (PstReader *reader, gint64 count, const char *reason, PstRecord *record,
                            GError **error);
/* FALSE if the file ends within it, or it has more than 64 bits. */
gboolean pst_reader_take_varint (PstReader *reader, guint64 *number);

static inline PstValue
pst_origin_get_header (const PstOrigin *origin)
{
  gsize length = 0;
  const char *bytes = origin->header ? g_bytes_get_data (origin->header, &length) : NULL;

  return pst_bytes (bytes ? bytes : "", length);
}

static inline gboolean
pst_bytes_start_with (PstValue bytes, const char *prefix)
{
  return bytes.length >= strlen (prefix) && memcmp (bytes.text, prefix, strlen (prefix)) == 0;
}

#define PST_DOS_END_MARK '\x1a'

/* DOS ends a text file with Ctrl-Z, on a line of its own or at the end of the last. */
static inline void
pst_record_drop_end_mark (PstRecord *record, gboolean ends_file)
{
  if (G_LIKELY (record->length == 0 || record->bytes[record->length - 1] != PST_DOS_END_MARK)
      || record->problem || (!ends_file && record->length > 1))
    return;
  while (record->length > 0 && record->bytes[record->length - 1] == PST_DOS_END_MARK)
    record->length--;
  if (record->length == 0)
    record->problem = pst_filler;
}

/* What to do about text that is not UTF-8. */
const char *pst_format_advise_charset (void);

/* Trims the string, or makes it null, as the format says. */
PstValue pst_format_tidy_string (PstValue string, const PstFormatSpec *spec);
/* The text of an empty string that `empty_as_null` leaves as it is. */
extern const char pst_format_kept_empty[];

/* Keeps the start of the window, as the bytes of a record that is too large. Only once. */
void pst_reader_keep_start (PstReader *reader, PstRecord *record);
/* The problem of a record past PST_MAX_RECORD_SIZE. */
const char *pst_record_too_large (void);

/* A reader converts a file's text. This converts what was stored before its pipeline named the
 * character set, and leaves all other text. FALSE if it cannot. */
gboolean pst_origin_convert_text (const PstOrigin *origin, const PstFormatSpec *spec,
                                  PstValue *text, PstArena *arena);
