/* SPDX-License-Identifier: MIT */
/* Messages, and files in which each has its length before it. */

#include <glib/gi18n.h>

#include "format/format-private.h"
#include "format/protobuf/descriptors.h"
#include "format/schema.h"

static gboolean
cut (PstReader *reader, PstRecord *record, GError **error)
{
  guint64 length;

  if (reader->spec->whole_files)
    return pst_reader_cut_rest (reader, record, error);
  if (!pst_input_ensure (&reader->input, 1))
    return FALSE;
  return pst_reader_take_varint (reader, &length)
             ? pst_reader_cut_bytes (reader, length, record, error)
             : pst_fail_file (error, _ ("the length of record %lld is cut short or damaged"),
                              (long long) reader->n_records + 1);
}

/* After the schema id comes the way to the message's type: its place in the file, then in the
 * message around it. No places at all stand for the first. */
static const PstProtoType *
take_indexes (PstDecoder *decoder, const PstProtoPool *pool)
{
  gint64 n_indexes = pst_unzigzag (pst_decoder_take_varint (decoder));
  const GPtrArray *messages = pool->messages;
  const PstProtoType *type = NULL;

  for (gint64 i = 0; i < MAX (n_indexes, 1) && !decoder->fault; i++)
    {
      guint64 index =
          n_indexes == 0 ? 0 : (guint64) pst_unzigzag (pst_decoder_take_varint (decoder));

      if (n_indexes < 0 || index >= messages->len)
        pst_decoder_fail (decoder, _ ("the message names a type that its schema does not have"));
      else
        messages = (type = messages->pdata[index])->messages;
    }
  return type;
}

static gboolean
decode (const PstRecord *record, const PstFormatSpec *spec, const PstSelection *selection,
        PstArena *arena, PstValue *value, GError **error)
{
  PstRecord message = *record;
  const PstProtoPool *pool = pst_record_skip_schema_id (&message, spec, error)
                                 ? pst_record_find_schema (record, spec, error)
                                 : NULL;

  if (!pool)
    return FALSE;

  PstDecoder decoder = pst_decoder_new (message.bytes, message.length, arena);
  PstValue in_header = pst_record_get_schema_header_rest (record);
  const PstProtoType *type = NULL;

  if (in_header.kind != PST_NULL)
    {
      PstDecoder indexes = pst_decoder_new (in_header.text, in_header.length, arena);

      type = take_indexes (&indexes, pool);
      if (!pst_decoder_finish (&indexes, "Protobuf", error))
        return FALSE;
    }
  else if (spec->schema.has_id)
    type = take_indexes (&decoder, pool);
  if (!type || (spec->schema.compiled && pool->root))
    type = pool->root ? pool->root : pool->messages->pdata[0];
  /* The one that the pool has by that name is linked, and may be a well-known one. */
  *value = pst_proto_read (&decoder, pst_bytes (decoder.at, pst_decoder_count_left (&decoder)),
                           g_hash_table_lookup (pool->types, type->name), selection, pool,
                           spec->json_mapping);
  return pst_decoder_finish (&decoder, "Protobuf", error);
}

const PstFormat pst_protobuf_format = {
  .name = "Protobuf",
  .cut = cut,
  .decode = decode,
  .compile = pst_proto_compile,
};
