/* SPDX-License-Identifier: MIT */
/* Version 1 of Parquet's VariantEncoding.md, and VariantShredding.md. */
#include "format/parquet/variant.h"

#include <glib/gi18n.h>

#include "format/parquet/row.h"

#define VERSION 1
#define COUNTED G_MAXUINT /* its size is in the four bytes before it */
#define MAX_DECIMAL_SIZE 16

enum
{
  BASIC_PRIMITIVE,
  BASIC_SHORT_STRING,
  BASIC_OBJECT,
  BASIC_ARRAY,
  PRIMITIVE_NULL = 0,
  PRIMITIVE_TRUE,
  PRIMITIVE_FALSE,
};

static const struct
{
  PstRowTag tag;
  guint size;
  guint digits;
} primitives[] = {
  [3] = { PST_ROW_INTEGER, 1 },       [4] = { PST_ROW_INTEGER, 2 },
  [5] = { PST_ROW_INTEGER, 4 },       [6] = { PST_ROW_INTEGER, 8 },
  [7] = { PST_ROW_FLOAT, 8 },         [8] = { PST_ROW_DECIMAL, 4 },
  [9] = { PST_ROW_DECIMAL, 8 },       [10] = { PST_ROW_DECIMAL, MAX_DECIMAL_SIZE },
  [11] = { PST_ROW_DATE, 4 },         [12] = { PST_ROW_TIMESTAMP, 8, 6 },
  [13] = { PST_ROW_TIMESTAMP, 8, 6 }, [14] = { PST_ROW_FLOAT, 4 },
  [15] = { PST_ROW_BYTES, COUNTED },  [16] = { PST_ROW_STRING, COUNTED },
  [17] = { PST_ROW_TIME, 8, 6 },      [18] = { PST_ROW_TIMESTAMP, 8, 9 },
  [19] = { PST_ROW_TIMESTAMP, 8, 9 }, [20] = { PST_ROW_UUID, 16 },
};

/* Items that lie at offsets: the keys of the metadata, or the values of a container. */
typedef struct
{
  PstValue offsets;
  guint offset_size;
  PstValue bytes;
} Items;

typedef struct
{
  PstDecoder *decoder; /* takes the faults, and counts the values */
  Items keys;
  gint64 text_left; /* offsets may share bytes, which must not multiply the work */
} Variant;

static PstValue
fail (Variant *variant)
{
  return pst_decoder_fail (variant->decoder, _ ("a VARIANT is damaged, or of an unknown version"));
}

static PstValue
take (Variant *variant, PstValue *bytes, guint64 length)
{
  if (length > bytes->length)
    {
      fail (variant);
      return pst_bytes ("", 0);
    }
  *bytes = pst_bytes (bytes->text + length, bytes->length - length);
  return pst_bytes (bytes->text - length, length);
}

static guint64
take_number (Variant *variant, PstValue *bytes, guint size)
{
  PstValue taken = take (variant, bytes, size);

  return pst_read_little_endian (taken.text, taken.length);
}

static guint64
get_number (Variant *variant, PstValue numbers, guint size, guint64 index)
{
  take (variant, &numbers, index * size);
  return take_number (variant, &numbers, size);
}

static Items
take_items (Variant *variant, PstValue bytes, guint64 count, guint offset_size)
{
  PstValue offsets = take (variant, &bytes, (count + 1) * offset_size);

  return (Items){ offsets, offset_size, bytes };
}

/* From the item's start to the end of them all. */
static PstValue
seek_item (Variant *variant, const Items *items, guint64 index)
{
  PstValue bytes = items->bytes;

  take (variant, &bytes, get_number (variant, items->offsets, items->offset_size, index));
  return bytes;
}

static PstValue
make_cell (Variant *variant, PstRowTag tag, guint scale, PstValue bytes)
{
  variant->text_left -= bytes.length;
  if (variant->text_left < 0)
    return pst_decoder_fail (variant->decoder, _ ("a VARIANT is larger than the limit of 64 MiB"));
  return pst_row_make_cell (variant->decoder, tag, scale, bytes, FALSE);
}

static PstValue
get_key (Variant *variant, guint64 id)
{
  PstValue bytes = seek_item (variant, &variant->keys, id);
  guint64 length = bytes.length - (guint64) seek_item (variant, &variant->keys, id + 1).length;

  return make_cell (variant, PST_ROW_STRING, 0, take (variant, &bytes, length));
}

static PstValue
read_primitive (Variant *variant, guint id, PstValue bytes)
{
  char big_endian[MAX_DECIMAL_SIZE];

  if (id <= PRIMITIVE_FALSE)
    return id == PRIMITIVE_NULL ? pst_null () : pst_boolean (id == PRIMITIVE_TRUE);
  if (id >= G_N_ELEMENTS (primitives))
    return fail (variant);

  PstRowTag tag = primitives[id].tag;
  guint scale =
      tag == PST_ROW_DECIMAL ? (guint) take_number (variant, &bytes, 1) : primitives[id].digits;
  guint64 size =
      primitives[id].size == COUNTED ? take_number (variant, &bytes, 4) : primitives[id].size;
  PstValue cell = take (variant, &bytes, size);

  for (guint i = 0; tag == PST_ROW_DECIMAL && i < cell.length; i++)
    big_endian[i] = cell.text[cell.length - 1 - i];
  return make_cell (variant, tag, scale,
                    tag == PST_ROW_DECIMAL ? pst_bytes (big_endian, cell.length) : cell);
}

static PstValue
read_value (Variant *variant, PstValue bytes)
{
  PstDecoder *decoder = variant->decoder;
  guint first = (guint) take_number (variant, &bytes, 1);
  guint basic = first & 3, header = first >> 2;

  if (!pst_decoder_enter (decoder))
    return pst_null ();
  if (basic == BASIC_PRIMITIVE)
    return pst_decoder_leave (decoder, read_primitive (variant, header, bytes));
  if (basic == BASIC_SHORT_STRING)
    return pst_decoder_leave (
        decoder, make_cell (variant, PST_ROW_STRING, 0, take (variant, &bytes, header)));

  gboolean is_object = basic == BASIC_OBJECT;
  guint id_size = is_object ? (header >> 2 & 3) + 1 : 0;
  guint64 count = take_number (variant, &bytes, header >> (is_object ? 4 : 2) & 1 ? 4 : 1);
  PstValue ids = take (variant, &bytes, count * id_size);
  Items items = take_items (variant, bytes, count, (header & 3) + 1);
  PstGathering parts = { 0 };

  for (guint64 i = 0; i < count && !decoder->fault; i++)
    {
      if (is_object)
        pst_gather (&parts, get_key (variant, get_number (variant, ids, id_size, i)),
                    decoder->arena);
      pst_gather (&parts, read_value (variant, seek_item (variant, &items, i)), decoder->arena);
    }
  if (decoder->fault)
    return pst_null ();
  return pst_decoder_leave (decoder, is_object ? pst_gathering_to_map (&parts)
                                               : pst_gathering_to_array (&parts));
}

static PstValue
get_column (PstValue columns, const char *name)
{
  for (guint i = 0; columns.kind == PST_OBJECT && i < columns.length; i++)
    if (pst_text_equal (columns.members[i].key, pst_cstring (name)))
      return columns.members[i].value;
  return pst_null ();
}

/* An object may have some of its members shredded, and the others in `value`. */
static PstValue
join_columns (Variant *variant, PstValue columns)
{
  PstArena *arena = variant->decoder->arena;
  PstValue typed = get_column (columns, "typed_value"), encoded = get_column (columns, "value");
  PstValue rest = encoded.kind == PST_BYTES ? read_value (variant, encoded) : pst_null ();
  PstGathering parts = { 0 };

  if (typed.kind != PST_ARRAY && typed.kind != PST_OBJECT)
    return typed.kind == PST_NULL ? rest : typed;
  for (guint i = 0; typed.kind == PST_ARRAY && i < typed.length; i++)
    pst_gather (&parts, join_columns (variant, typed.items[i]), arena);
  if (typed.kind == PST_ARRAY)
    return pst_gathering_to_array (&parts);
  for (guint i = 0; rest.kind == PST_OBJECT && i < rest.length; i++)
    pst_gather_member (&parts, rest.members[i].key, rest.members[i].value, arena);
  for (guint i = 0; i < typed.length; i++)
    {
      PstMember member = typed.members[i];

      if (get_column (member.value, "value").kind != PST_NULL
          || get_column (member.value, "typed_value").kind != PST_NULL)
        pst_gather_member (&parts, member.key, join_columns (variant, member.value), arena);
    }
  return pst_gathering_to_map (&parts);
}

PstValue
pst_variant_read (PstDecoder *decoder, PstValue columns)
{
  Variant variant = { decoder, .text_left = PST_MAX_RECORD_SIZE };
  PstValue metadata = get_column (columns, "metadata");
  guint header = metadata.kind == PST_BYTES ? (guint) take_number (&variant, &metadata, 1) : 0;
  guint offset_size = (header >> 6) + 1;

  if ((header & 0xf) != VERSION)
    return fail (&variant);

  guint64 n_keys = take_number (&variant, &metadata, offset_size);

  variant.keys = take_items (&variant, metadata, n_keys, offset_size);
  return join_columns (&variant, columns);
}
