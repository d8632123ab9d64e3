/* SPDX-License-Identifier: MIT */
#include "format/protobuf/wire.h"

#include <glib/gi18n.h>

#define TYPE_BITS 3

guint64
pst_wire_take_bits (PstDecoder *decoder, PstWireType type)
{
  if (type == PST_WIRE_VARINT)
    return pst_decoder_take_varint (decoder);

  PstValue bytes = pst_decoder_take (decoder, type == PST_WIRE_64_BITS ? 8 : 4);

  return pst_read_little_endian (bytes.text, bytes.length);
}

static void take_field (PstDecoder *decoder, PstWireField *field);

static void
take_group (PstDecoder *decoder, PstWireField *group)
{
  const char *start = decoder->at;
  PstWireField inner = { 0 };

  if (!pst_decoder_enter (decoder))
    return;
  while (!decoder->fault && inner.type != PST_WIRE_END_OF_GROUP)
    {
      group->bytes = pst_bytes (start, (gsize) (decoder->at - start));
      take_field (decoder, &inner);
    }
  if (inner.number != group->number)
    pst_decoder_fail (decoder, _ ("a group is not closed"));
  pst_decoder_leave (decoder, pst_null ());
}

static void
take_field (PstDecoder *decoder, PstWireField *field)
{
  guint64 tag = pst_decoder_take_varint (decoder);

  *field = (PstWireField){ (guint32) (tag >> TYPE_BITS), tag & ((1 << TYPE_BITS) - 1),
                           .bytes = pst_bytes ("", 0) };
  if (G_UNLIKELY (field->number == 0 || tag > G_MAXUINT32 || field->type > PST_WIRE_32_BITS))
    pst_decoder_fail (decoder, _ ("a field’s tag is not valid"));
  else if (field->type == PST_WIRE_BYTES)
    field->bytes = pst_decoder_take_counted (decoder);
  else if (field->type == PST_WIRE_GROUP)
    take_group (decoder, field);
  else if (field->type != PST_WIRE_END_OF_GROUP)
    field->bits = pst_wire_take_bits (decoder, field->type);
}

gboolean
pst_wire_next (PstDecoder *decoder, PstWireField *field)
{
  if (decoder->at == decoder->end || decoder->fault)
    return FALSE;
  take_field (decoder, field);
  if (G_UNLIKELY (field->type == PST_WIRE_END_OF_GROUP))
    pst_decoder_fail (decoder, _ ("a group ends that never began"));
  return !decoder->fault;
}
