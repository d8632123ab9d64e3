/* SPDX-License-Identifier: MIT */
#include "format/parquet/thrift.h"

#include <glib/gi18n.h>

#define MAX_DEPTH 32
#define LONG_LIST 15

enum
{
  TYPE_TRUE = 1,
  TYPE_FALSE,
  TYPE_BYTE,
  TYPE_I16,
  TYPE_I32,
  TYPE_I64,
  TYPE_DOUBLE,
  TYPE_BINARY,
  TYPE_LIST,
  TYPE_SET,
  TYPE_MAP,
  TYPE_STRUCT,
};

static PstValue take_value (PstDecoder *decoder, guint type, guint depth);

static guint64
take_list_head (PstDecoder *decoder, guint *type)
{
  guint8 head = pst_decoder_take_byte (decoder);

  /* In a list, a boolean has a byte of its own. */
  *type = (head & 0xf) <= TYPE_FALSE ? TYPE_BYTE : head & 0xf;
  return head >> 4 == LONG_LIST ? pst_decoder_take_varint (decoder) : (guint64) (head >> 4);
}

/* `fields` may be NULL. */
static void
take_fields (PstDecoder *decoder, guint depth, PstValue *fields)
{
  guint64 id = 0;

  for (guint8 head; (head = pst_decoder_take_byte (decoder));)
    {
      id =
          head >> 4 ? id + (head >> 4) : (guint64) pst_unzigzag (pst_decoder_take_varint (decoder));

      PstValue value = take_value (decoder, head & 0xf, depth);

      if (fields && id < PST_THRIFT_MAX_FIELDS)
        fields[id] = value;
    }
}

static PstValue
take_value (PstDecoder *decoder, guint type, guint depth)
{
  const char *start = decoder->at;

  if (type == TYPE_TRUE || type == TYPE_FALSE)
    return pst_integer (type == TYPE_TRUE);
  if (type == TYPE_BYTE)
    return pst_integer (pst_decoder_take_byte (decoder));
  if (type >= TYPE_I16 && type <= TYPE_I64)
    return pst_integer (pst_unzigzag (pst_decoder_take_varint (decoder)));
  if (type == TYPE_DOUBLE || type == TYPE_BINARY)
    return type == TYPE_BINARY ? pst_decoder_take_counted (decoder)
                               : pst_decoder_take (decoder, sizeof (double));
  if (type == TYPE_STRUCT && depth < MAX_DEPTH)
    take_fields (decoder, depth + 1, NULL);
  else if ((type == TYPE_LIST || type == TYPE_SET) && depth < MAX_DEPTH)
    for (guint64 left = take_list_head (decoder, &type); left > 0 && !decoder->fault; left--)
      take_value (decoder, type, depth + 1);
  else
    pst_decoder_fail (decoder, _ ("its metadata is damaged"));
  return pst_bytes (start, (gsize) (decoder->at - start));
}

PstThriftStruct
pst_thrift_take (PstDecoder *decoder)
{
  PstThriftStruct result = { 0 };

  take_fields (decoder, 0, result.fields);
  return result;
}

PstThriftStruct
pst_thrift_get_struct (const PstThriftStruct *parent, guint id, PstArena *arena)
{
  PstValue bytes = pst_thrift_get_bytes (parent, id);
  PstDecoder decoder = pst_decoder_new (bytes.text, bytes.length, arena);

  return bytes.length > 0 ? pst_thrift_take (&decoder) : (PstThriftStruct){ 0 };
}

PstDecoder
pst_thrift_get_list (const PstThriftStruct *parent, guint id, PstArena *arena)
{
  PstValue bytes = pst_thrift_get_bytes (parent, id);
  PstDecoder decoder = pst_decoder_new (bytes.text, bytes.length, arena);
  guint type;

  take_list_head (&decoder, &type);
  return decoder;
}
