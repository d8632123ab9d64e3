/* SPDX-License-Identifier: MIT */
/* The types that a schema may use with no reference to them. Some stand for a time, a number or
 * JSON, and are read as that. */

#include <glib/gi18n.h>

#include "format/protobuf/descriptors.h"
#include "value/datetime.h"

#define N_JSON_KINDS 6
#define NANOS_DIGITS 9

static PstValue
to_first (PstDecoder *decoder, const PstMember *fields, const PstProtoPool *pool)
{
  return fields[0].value;
}

static PstValue
to_timestamp (PstDecoder *decoder, const PstMember *fields, const PstProtoPool *pool)
{
  return pst_decoder_join_timestamp (decoder, fields[0].value.integer, fields[1].value.integer);
}

static PstValue
to_seconds (PstDecoder *decoder, const PstMember *fields, const PstProtoPool *pool)
{
  __int128 nanos =
      (__int128) fields[0].value.integer * PST_NANOS_PER_SECOND + fields[1].value.integer;
  gint64 scale = NANOS_DIGITS;
  guint64 big_endian[2];

  for (; scale > 0 && nanos % 10 == 0; scale--)
    nanos /= 10;
  big_endian[0] = GUINT64_TO_BE ((guint64) (nanos >> 64));
  big_endian[1] = GUINT64_TO_BE ((guint64) nanos);
  return pst_decoder_make_decimal (decoder, pst_bytes ((char *) big_endian, sizeof big_endian),
                                   scale);
}

/* The first field stands for null. */
static PstValue
to_json_value (PstDecoder *decoder, const PstMember *fields, const PstProtoPool *pool)
{
  for (guint i = 1; i < N_JSON_KINDS; i++)
    if (fields[i].value.kind != PST_NULL)
      return fields[i].value;
  return pst_null ();
}

static PstValue
to_any (PstDecoder *decoder, const PstMember *fields, const PstProtoPool *pool)
{
  PstValue url = fields[0].value;
  const char *name = pst_arena_strndup (decoder->arena, url.text, url.length);
  const PstProtoType *type =
      g_hash_table_lookup (pool->types, strrchr (name, '/') ? strrchr (name, '/') + 1 : name);
  gboolean is_known = type && !type->is_enum;
  PstValue value = is_known ? pst_proto_read (decoder, fields[1].value, type, NULL, pool, FALSE)
                            : fields[1].value;
  PstGathering members = { 0 };

  pst_gather_member (&members, pst_cstring ("@type"), url, decoder->arena);
  if (!is_known || type->convert)
    pst_gather_member (&members, pst_cstring ("value"), value, decoder->arena);
  else
    for (guint i = 0; i < value.length; i++)
      pst_gather_member (&members, value.members[i].key, value.members[i].value, decoder->arena);
  return pst_gathering_to_map (&members);
}

/* A date may leave out its year or its day, and then stays an object. */
static PstValue
to_date (PstDecoder *decoder, const PstMember *fields, const PstProtoPool *pool)
{
  int year = (int) fields[0].value.integer;
  int month = (int) fields[1].value.integer;
  int day = (int) fields[2].value.integer;

  return year > 0 && year <= PST_MAX_YEAR && month >= 1 && month <= 12 && day >= 1
                 && day <= pst_days_in_month (year, month)
             ? pst_date (pst_days_from_civil (year, month, day))
             : pst_object (fields, 3);
}

static PstValue
to_time (PstDecoder *decoder, const PstMember *fields, const PstProtoPool *pool)
{
  static const gint64 bounds[] = { 24, 60, 60, PST_NANOS_PER_SECOND };
  gint64 nanos = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (bounds); i++)
    {
      if (fields[i].value.integer < 0 || fields[i].value.integer >= bounds[i])
        return pst_decoder_make_time (decoder, -1, NANOS_DIGITS);
      nanos = nanos * bounds[i] + fields[i].value.integer;
    }
  return pst_time (nanos);
}

static PstValue
to_decimal (PstDecoder *decoder, const PstMember *fields, const PstProtoPool *pool)
{
  return fields[0].value.length > 0
             ? pst_decoder_make_decimal (decoder, fields[0].value, fields[2].value.integer)
             : pst_decoder_scale_integer (decoder, 0, fields[2].value.integer);
}

/* Fields have blanks between them, and are numbered from 1; `-` passes over a number. Each is
 * `name:type`, with `[]` after it if it repeats, and `|` before it if it is of the oneof. An enum
 * has only names, which are numbered from 0. */
typedef struct
{
  const char *name;
  const char *fields;
  PstValue (*convert) (PstDecoder *decoder, const PstMember *fields, const PstProtoPool *pool);
} WellKnown;

#define GOOGLE "google.protobuf."
#define COMMON "google.type."

static const WellKnown well_known[] = {
  { GOOGLE "Timestamp", "seconds:int64 nanos:int32", to_timestamp },
  { GOOGLE "Duration", "seconds:int64 nanos:int32", to_seconds },
  { GOOGLE "DoubleValue", "value:double", to_first },
  { GOOGLE "FloatValue", "value:float", to_first },
  { GOOGLE "Int64Value", "value:int64", to_first },
  { GOOGLE "UInt64Value", "value:uint64", to_first },
  { GOOGLE "Int32Value", "value:int32", to_first },
  { GOOGLE "UInt32Value", "value:uint32", to_first },
  { GOOGLE "BoolValue", "value:bool", to_first },
  { GOOGLE "StringValue", "value:string", to_first },
  { GOOGLE "BytesValue", "value:bytes", to_first },
  { GOOGLE "Empty", "" },
  { GOOGLE "FieldMask", "paths:string[]", to_first },
  { GOOGLE "Any", "type_url:string value:bytes", to_any },
  { GOOGLE "Struct", "fields:FieldsEntry[]", to_first },
  { GOOGLE "Struct.FieldsEntry", "key:string value:Value" },
  { GOOGLE "ListValue", "values:Value[]", to_first },
  { GOOGLE "Value",
    "|null_value:int32 |number_value:double |string_value:string |bool_value:bool "
    "|struct_value:Struct |list_value:ListValue",
    to_json_value },
  { GOOGLE "NullValue", "NULL_VALUE" },
  { GOOGLE "SourceContext", "file_name:string" },
  { GOOGLE "Syntax", "SYNTAX_PROTO2 SYNTAX_PROTO3 SYNTAX_EDITIONS" },
  { GOOGLE "Option", "name:string value:Any" },
  { GOOGLE "Type", "name:string fields:Field[] oneofs:string[] options:Option[] "
                   "source_context:SourceContext syntax:Syntax edition:string" },
  { GOOGLE "Field", "kind:Kind cardinality:Cardinality number:int32 name:string - type_url:string "
                    "oneof_index:int32 packed:bool options:Option[] json_name:string "
                    "default_value:string" },
  { GOOGLE "Field.Kind",
    "TYPE_UNKNOWN TYPE_DOUBLE TYPE_FLOAT TYPE_INT64 TYPE_UINT64 TYPE_INT32 TYPE_FIXED64 "
    "TYPE_FIXED32 TYPE_BOOL TYPE_STRING TYPE_GROUP TYPE_MESSAGE TYPE_BYTES TYPE_UINT32 TYPE_ENUM "
    "TYPE_SFIXED32 TYPE_SFIXED64 TYPE_SINT32 TYPE_SINT64" },
  { GOOGLE "Field.Cardinality",
    "CARDINALITY_UNKNOWN CARDINALITY_OPTIONAL CARDINALITY_REQUIRED CARDINALITY_REPEATED" },
  { GOOGLE "Enum", "name:string enumvalue:EnumValue[] options:Option[] "
                   "source_context:SourceContext syntax:Syntax edition:string" },
  { GOOGLE "EnumValue", "name:string number:int32 options:Option[]" },
  { GOOGLE "Api", "name:string methods:Method[] options:Option[] version:string "
                  "source_context:SourceContext mixins:Mixin[] syntax:Syntax edition:string" },
  { GOOGLE "Method", "name:string request_type_url:string request_streaming:bool "
                     "response_type_url:string response_streaming:bool options:Option[] "
                     "syntax:Syntax edition:string" },
  { GOOGLE "Mixin", "name:string root:string" },

  { COMMON "CalendarPeriod",
    "CALENDAR_PERIOD_UNSPECIFIED DAY WEEK FORTNIGHT MONTH QUARTER HALF YEAR" },
  { COMMON "Color", "red:float green:float blue:float alpha:" GOOGLE "FloatValue" },
  { COMMON "Date", "year:int32 month:int32 day:int32", to_date },
  { COMMON "DateTime", "year:int32 month:int32 day:int32 hours:int32 minutes:int32 seconds:int32 "
                       "nanos:int32 |utc_offset:" GOOGLE "Duration |time_zone:TimeZone" },
  { COMMON "DayOfWeek",
    "DAY_OF_WEEK_UNSPECIFIED MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY" },
  { COMMON "Decimal", "value:string" },
  { COMMON "Expr", "expression:string title:string description:string location:string" },
  { COMMON "Fraction", "numerator:int64 denominator:int64" },
  { COMMON "Interval", "start_time:" GOOGLE "Timestamp end_time:" GOOGLE "Timestamp" },
  { COMMON "LatLng", "latitude:double longitude:double" },
  { COMMON "LocalizedText", "text:string language_code:string" },
  { COMMON "Money", "currency_code:string units:int64 nanos:int32" },
  { COMMON "Month", "MONTH_UNSPECIFIED JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER "
                    "OCTOBER NOVEMBER DECEMBER" },
  { COMMON "PhoneNumber", "|e164_number:string |short_code:ShortCode extension:string" },
  { COMMON "PhoneNumber.ShortCode", "region_code:string number:string" },
  { COMMON "PostalAddress",
    "revision:int32 region_code:string language_code:string postal_code:string sorting_code:string "
    "administrative_area:string locality:string sublocality:string address_lines:string[] "
    "recipients:string[] organization:string" },
  { COMMON "Quaternion", "x:double y:double z:double w:double" },
  { COMMON "TimeOfDay", "hours:int32 minutes:int32 seconds:int32 nanos:int32", to_time },
  { COMMON "TimeZone", "id:string version:string" },

  { "confluent.Meta", "doc:string params:ParamsEntry[] tags:string[] rules:Rule[]" },
  { "confluent.Meta.ParamsEntry", "key:string value:string" },
  { "confluent.Rule", "name:string doc:string expr:string sql:string" },
  { "confluent.type.Decimal", "value:bytes precision:uint32 scale:int32", to_decimal },
  { "confluent.type.Variant", "metadata:bytes value:bytes" },
};

/* Linking tells a message from an enum. */
static PstProtoKind
find_kind (const char *type_name)
{
  static const char *const names[] = {
    [PST_PROTO_DOUBLE] = "double", [PST_PROTO_FLOAT] = "float", [PST_PROTO_INT64] = "int64",
    [PST_PROTO_UINT64] = "uint64", [PST_PROTO_INT32] = "int32", [PST_PROTO_BOOL] = "bool",
    [PST_PROTO_STRING] = "string", [PST_PROTO_BYTES] = "bytes", [PST_PROTO_UINT32] = "uint32",
  };

  for (gsize kind = 0; kind < G_N_ELEMENTS (names); kind++)
    if (g_strcmp0 (names[kind], type_name) == 0)
      return (PstProtoKind) kind;
  return PST_PROTO_MESSAGE;
}

static PstProtoField
define_field (const char *text, gint32 number, PstArena *arena)
{
  gboolean is_of_oneof = *text == '|';
  const char *name = text + is_of_oneof;
  const char *type = strchr (name, ':') + 1;
  PstProtoField field = {
    .name = pst_cstring (pst_arena_strndup (arena, name, strcspn (name, ":"))),
    .number = number,
    .type_name = pst_arena_strndup (arena, type, strcspn (type, "[")),
    .repeated = g_str_has_suffix (type, "[]"),
    .has_presence = is_of_oneof,
    .oneof = (guint) is_of_oneof,
  };

  field.kind = find_kind (field.type_name);
  field.json_name = pst_proto_to_camel_case (field.name, arena);
  return field;
}

static PstProtoType *
define (const WellKnown *known, PstArena *arena)
{
  PstProtoType *type = pst_arena_new0 (arena, PstProtoType, 1);
  g_auto (GStrv) fields = g_strsplit (known->fields, " ", -1);

  type->name = known->name;
  type->convert = known->convert;
  type->is_enum = fields[0] && !strchr (fields[0], ':');
  type->is_map_entry = g_str_has_suffix (known->name, "Entry");
  type->fields = pst_arena_array (arena, PstProtoField, g_strv_length (fields));
  for (gint32 i = 0; fields[i]; i++)
    if (type->is_enum)
      type->fields[type->n_fields++] =
          (PstProtoField){ pst_cstring (pst_arena_strdup (arena, fields[i])), i };
    else if (!g_str_equal (fields[i], "-"))
      type->fields[type->n_fields++] = define_field (fields[i], i + 1, arena);
  return type;
}

void
pst_proto_add_well_known (PstProtoPool *pool, PstArena *arena)
{
  for (gsize i = 0; i < G_N_ELEMENTS (well_known); i++)
    if (well_known[i].convert || !g_hash_table_contains (pool->types, well_known[i].name))
      {
        PstProtoType *type = define (&well_known[i], arena);

        type->is_built_in = !g_hash_table_contains (pool->types, type->name);
        g_hash_table_insert (pool->types, (gpointer) type->name, type);
      }
}

gboolean
pst_proto_is_standard (const char *type_name)
{
  type_name += *type_name == '.';
  return g_str_has_prefix (type_name, GOOGLE) || g_str_has_prefix (type_name, COMMON)
         || g_str_has_prefix (type_name, "confluent.");
}
