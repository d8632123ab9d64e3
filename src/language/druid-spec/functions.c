/* SPDX-License-Identifier: MIT */
/* The native functions, in terms of Druid SQL's. */

#include "language/druid-spec/native.h"

#include "plan/spelling.h"

static const char only_in_druid[] =
    " all any array_remove array_set_add array_set_add_all bloom_filter_test cartesian_fold "
    "cartesian_map "
    "cbrt complex_decode_base64 copysign cosh expm1 filter fold getexponent hypot log1p lookup map "
    "nextafter nextup remainder rint scalb signum sinh tanh ulp ";

static PstExpr *
call (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  return pst_druid_dialect.build_call (&self->sql, pst_function_find (PST_IN_DRUID, sql), span,
                                       args);
}

static PstExpr *
integer (PstNative *self, PstSpan span, gint64 value)
{
  return pst_native_literal (self, span, pst_integer (value));
}

static gboolean
is_integer (const PstExpr *expr)
{
  return expr->kind == PST_EXPR_LITERAL && expr->value.kind == PST_INTEGER;
}

const PstType *
pst_native_find_type (PstNative *self, const char *name)
{
  const PstType *type = pst_druid_find_native_type (name, self->builder->arena);

  return pst_type_get_kind (type) == PST_TYPE_FLOAT ? pst_type_simple (PST_TYPE_DOUBLE) : type;
}

/* NULL after saying why. */
static const PstType *
read_type (PstNative *self, const PstExpr *name)
{
  const PstType *type = name->kind == PST_EXPR_LITERAL && name->value.kind == PST_STRING
                            ? pst_native_find_type (self, name->value.text)
                            : NULL;

  if (!type)
    pst_build_error (self->builder, name->span, "bad-argument",
                     _ ("a type is 'LONG', 'DOUBLE', 'STRING', or such as 'ARRAY<LONG>'"));
  return type;
}

static PstExpr *
build_cast (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  const PstType *type = read_type (self, args->pdata[1]);

  if (!type)
    return pst_build_stand_in (self->builder, span);
  if (type->kind == PST_TYPE_ARRAY || type->kind == PST_TYPE_JSON)
    return pst_sql_cast (&self->sql, pst_native_to_json (self, args->pdata[0]), type, span);
  return pst_expr_copy (self->builder->arena, pst_native_to (self, args->pdata[0], type->kind),
                        span);
}

static PstExpr *
build_json_value (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  PstExpr *value = OPERATE (self, sql, span, args->pdata[0], args->pdata[1]);

  value->type = args->len > 2 ? read_type (self, args->pdata[2]) : NULL;
  return value;
}

/* Among results that are all text, a field is read as text. */
static PstExpr *
build_choice (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  const PstFunction *function = pst_function_find (PST_IN_DRUID, sql);
  gboolean has_text = FALSE, has_number = FALSE;

  for (guint i = 0; i < args->len; i++)
    if (pst_sql_is_result_argument (function, i, args->len))
      {
        PstTypeKind kind = pst_native_kind_of (args->pdata[i]);

        has_text |= kind == PST_TYPE_VARCHAR;
        has_number |= kind != PST_TYPE_VARCHAR && kind != PST_TYPE_ANY && kind != PST_TYPE_JSON
                      && kind != PST_TYPE_ARRAY;
      }
  for (guint i = 0; i < args->len; i++)
    {
      PstExpr *arg = args->pdata[i];

      args->pdata[i] = !pst_sql_is_result_argument (function, i, args->len)
                           ? pst_native_to (self, arg, PST_TYPE_BOOLEAN)
                       : has_text && !has_number && arg->kind == PST_EXPR_FIELD
                           ? pst_native_to (self, arg, PST_TYPE_VARCHAR)
                           : pst_native_to_json (self, arg);
    }
  return call (self, sql, span, args);
}

static PstExpr *
build_simple_case (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  PstExpr *subject = g_ptr_array_steal_index (args, 0);

  for (guint i = 0; i + 1 < args->len; i += 2)
    args->pdata[i] = pst_native_operate (self, "==", ((PstExpr *) args->pdata[i])->span, subject,
                                         args->pdata[i]);
  return build_choice (self, sql, span, args);
}

static PstExpr *
build_negated (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  return OPERATE (self, "NOT", span, call (self, sql, span, args));
}

/* Unlike greatest() and least(), these do not pass over a null. */
static PstExpr *
build_extreme (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  PstExpr *lacks = NULL;

  for (guint i = 0; i < args->len; i++)
    if (pst_native_get_number (self, args->pdata[i]).kind == PST_NULL)
      lacks = pst_native_join (self, "OR", lacks, OPERATE (self, "IS NULL", span, args->pdata[i]));
  return lacks ? OPERATE (self, "CASE", span, OPERATE (self, "NOT", span, lacks),
                          call (self, sql, span, args))
               : call (self, sql, span, args);
}

static PstExpr *
count_from_one (PstNative *self, PstExpr *offset)
{
  return is_integer (offset) && offset->value.integer < G_MAXINT
             ? integer (self, offset->span, offset->value.integer + 1)
             : OPERATE (self, "+", offset->span, offset, integer (self, offset->span, 1));
}

static PstExpr *
build_substring (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  PstExpr *offset = args->pdata[1], *length = args->pdata[2];
  PstExpr *rest = OPERATE (self, sql, span, args->pdata[0], count_from_one (self, offset));
  PstExpr *part = OPERATE (self, sql, span, args->pdata[0], count_from_one (self, offset), length);

  if (is_integer (offset) && offset->value.integer < 0)
    pst_build_error (self->builder, offset->span, "druid-rejects",
                     _ ("an offset cannot be negative; to take the end of a text, use right()"));
  if (is_integer (length))
    return length->value.integer < 0 ? rest : part;
  return OPERATE (self, "CASE", span, OPERATE (self, "<", span, length, integer (self, span, 0)),
                  rest, part);
}

static PstExpr *
build_position (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  PstExpr *position = args->len == 2
                          ? call (self, sql, span, args)
                          : OPERATE (self, "POSITION", span, args->pdata[1], args->pdata[0],
                                     count_from_one (self, args->pdata[2]));

  return OPERATE (self, "-", span, position, integer (self, span, 1));
}

static PstExpr *
build_seconds (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  return OPERATE (self, "/", span, pst_native_to_json (self, call (self, sql, span, args)),
                  integer (self, span, 1000));
}

static PstExpr *
build_array (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  PstExpr *array = pst_expr_new (self->builder->arena, PST_EXPR_ARRAY, span,
                                 (PstExpr **) args->pdata, args->len);

  array->type = pst_type_array_of (NULL, self->builder->arena);
  return array;
}

const PstNativeFunction pst_native_functions[] = {
  { "cast", "CAST", "--", build_cast },
  { "if", "CASE", "---", build_choice, N_ ("One of two values") },
  { "case_searched", "CASE", "--*", build_choice,
    N_ ("The result after the first condition that holds") },
  { "case_simple", "CASE", "---*", build_simple_case,
    N_ ("The result after the first value that equals the first argument") },
  { "nvl", "NVL", "--", build_choice },
  { "coalesce", "COALESCE", "-*", build_choice },
  { "greatest", "GREATEST", "j*" },
  { "least", "LEAST", "j*" },
  { "isnull", "IS NULL", "p" },
  { "notnull", "IS NULL", "p", build_negated, N_ ("Whether there is a value") },
  { "istrue", "IS TRUE", "b" },
  { "isfalse", "IS FALSE", "b" },
  { "nottrue", "IS TRUE", "b", build_negated, N_ ("Whether the value is false or NULL") },
  { "notfalse", "IS FALSE", "b", build_negated, N_ ("Whether the value is true or NULL") },
  { "isdistinctfrom", "IS DISTINCT FROM", "jj" },
  { "notdistinctfrom", "IS DISTINCT FROM", "jj", build_negated,
    N_ ("Whether the two are equal; NULL equals NULL") },

  { "concat", "CONCAT", "t*" },
  { "format", "STRING_FORMAT", "t|j*" },
  { "like", "LIKE", "tt|t" },
  { "parse_long", "PARSE_LONG", "t|i" },
  { "regexp_extract", "REGEXP_EXTRACT", "tt|i" },
  { "regexp_like", "REGEXP_LIKE", "tt" },
  { "regexp_replace", "REGEXP_REPLACE", "ttt" },
  { "contains_string", "CONTAINS_STRING", "tt" },
  { "icontains_string", "ICONTAINS_STRING", "tt" },
  { "replace", "REPLACE", "ttt" },
  { "substring", "SUBSTRING", "tii", build_substring,
    N_ ("A part, counted from 0; a length of -1 takes the rest") },
  { "strpos", "STRPOS", "tt|i", build_position,
    N_ ("The position of a text’s first occurrence, counted from 0; -1 if there is none") },
  { "strlen", "LENGTH", "t" },
  { "left", "LEFT", "ti" },
  { "right", "RIGHT", "ti" },
  { "trim", "TRIM", "t|t" },
  { "ltrim", "LTRIM", "t|t" },
  { "rtrim", "RTRIM", "t|t" },
  { "lower", "LOWER", "t" },
  { "upper", "UPPER", "t" },
  { "reverse", "REVERSE", "t" },
  { "repeat", "REPEAT", "ti" },
  { "lpad", "LPAD", "tit" },
  { "rpad", "RPAD", "tit" },
  { "decode_base64_utf8", "DECODE_BASE64_UTF8", "t" },

  { "timestamp", "TIME_PARSE", "t|t" },
  { "unix_timestamp", "TIME_PARSE", "t|t", build_seconds,
    N_ ("Reads a time, as seconds since 1970") },
  { "timestamp_parse", "TIME_PARSE", "t|tt" },
  { "timestamp_format", "TIME_FORMAT", "m|tt" },
  { "timestamp_floor", "TIME_FLOOR", "mt|ot" },
  { "timestamp_ceil", "TIME_CEIL", "mt|ot" },
  { "timestamp_shift", "TIME_SHIFT", "mti|t" },
  { "timestamp_extract", "TIME_EXTRACT", "mt|t" },
  { "now", "CURRENT_TIMESTAMP", "" },

  { "abs", "ABS", "n" },
  { "round", "ROUND", "n|i" },
  { "div", "DIV", "nn" },
  { "safe_divide", "SAFE_DIVIDE", "nn" },
  { "max", "GREATEST", "cc", build_extreme, N_ ("The greater number; NULL if either is NULL") },
  { "min", "LEAST", "cc", build_extreme, N_ ("The lesser number; NULL if either is NULL") },
  { "ceil", "CEIL", "d", NULL, N_ ("Rounds up") },
  { "floor", "FLOOR", "d", NULL, N_ ("Rounds down") },
  { "pi", "PI", "" },
  { "pow", "POWER", "dd" },
  { "sqrt", "SQRT", "d" },
  { "exp", "EXP", "d" },
  { "log", "LN", "d" },
  { "log10", "LOG10", "d" },
  { "sin", "SIN", "d" },
  { "cos", "COS", "d" },
  { "tan", "TAN", "d" },
  { "cot", "COT", "d" },
  { "asin", "ASIN", "d" },
  { "acos", "ACOS", "d" },
  { "atan", "ATAN", "d" },
  { "atan2", "ATAN2", "dd" },
  { "toDegrees", "DEGREES", "d" },
  { "toRadians", "RADIANS", "d" },
  { "bitwiseAnd", "BITWISE_AND", "ii" },
  { "bitwiseOr", "BITWISE_OR", "ii" },
  { "bitwiseXor", "BITWISE_XOR", "ii" },
  { "bitwiseComplement", "BITWISE_COMPLEMENT", "i" },
  { "bitwiseShiftLeft", "BITWISE_SHIFT_LEFT", "ii" },
  { "bitwiseShiftRight", "BITWISE_SHIFT_RIGHT", "ii" },
  { "bitwiseConvertDoubleToLongBits", "BITWISE_CONVERT_DOUBLE_TO_LONG_BITS", "d" },
  { "bitwiseConvertLongBitsToDouble", "BITWISE_CONVERT_LONG_BITS_TO_DOUBLE", "i" },
  { "human_readable_binary_byte_format", "HUMAN_READABLE_BINARY_BYTE_FORMAT", "i|i" },
  { "human_readable_decimal_byte_format", "HUMAN_READABLE_DECIMAL_BYTE_FORMAT", "i|i" },
  { "human_readable_decimal_format", "HUMAN_READABLE_DECIMAL_FORMAT", "i|i" },

  { "array", NULL, "|j*", build_array, N_ ("An array of the arguments") },
  { "array_length", "ARRAY_LENGTH", "a" },
  { "array_offset", "ARRAY_OFFSET", "ai" },
  { "array_ordinal", "ARRAY_ORDINAL", "ai" },
  { "array_offset_of", "ARRAY_OFFSET_OF", "aj" },
  { "array_ordinal_of", "ARRAY_ORDINAL_OF", "aj" },
  { "array_contains", "ARRAY_CONTAINS", "aj" },
  { "array_overlap", "ARRAY_OVERLAP", "aa" },
  { "scalar_in_array", "SCALAR_IN_ARRAY", "ja" },
  { "array_append", "ARRAY_APPEND", "aj" },
  { "array_prepend", "ARRAY_PREPEND", "ja" },
  { "array_concat", "ARRAY_CONCAT", "aa" },
  { "array_slice", "ARRAY_SLICE", "ai|i" },
  { "array_to_string", "ARRAY_TO_STRING", "at" },
  { "array_to_mv", "ARRAY_TO_MV", "a" },
  { "mv_to_array", "MV_TO_ARRAY", "t" },
  { "string_to_array", "STRING_TO_ARRAY", "tt" },

  { "json_value", "JSON_VALUE", "jt|-", build_json_value,
    N_ ("The scalar at a path, optionally converted to a type") },
  { "json_query", "JSON_QUERY", "jt" },
  { "json_query_array", "JSON_QUERY_ARRAY", "jt" },
  { "json_keys", "JSON_KEYS", "jt" },
  { "json_paths", "JSON_PATHS", "j" },
  { "json_object", "JSON_OBJECT", "|j*" },
  { "json_merge", "JSON_MERGE", "j*" },
  { "parse_json", "PARSE_JSON", "t" },
  { "try_parse_json", "TRY_PARSE_JSON", "t" },
  { "to_json_string", "TO_JSON_STRING", "j" },

  { "ipv4_match", "IPV4_MATCH", "jt" },
  { "ipv6_match", "IPV6_MATCH", "tt" },
  { "ipv4_parse", "IPV4_PARSE", "j" },
  { "ipv4_stringify", "IPV4_STRINGIFY", "j" },
  { NULL },
};

static PstExpr *
convert (PstNative *self, PstExpr *arg, char letter)
{
  switch (letter)
    {
    case 't':
      return pst_native_to (self, arg, PST_TYPE_VARCHAR);
    case 'i':
      return pst_native_to (self, arg, PST_TYPE_BIGINT);
    case 'd':
      return pst_native_to (self, arg, PST_TYPE_DOUBLE);
    case 'b':
      return pst_native_to (self, arg, PST_TYPE_BOOLEAN);
    case 'm':
      return pst_native_to (self, arg, PST_TYPE_TIMESTAMP);
    case 'o': /* an origin, which may be written out */
      return pst_native_is_text (self, arg)
                 ? OPERATE (self, "TIME_PARSE", arg->span, convert (self, arg, 't'))
                 : convert (self, arg, 'm');
    case 'p': /* only its presence counts */
      return arg->kind == PST_EXPR_FIELD ? convert (self, arg, 't') : arg;
    case 'n':
      return pst_native_to_number (self, arg);
    case 'c': /* a number that is only compared */
      return convert (self, arg, pst_native_is_text (self, arg) ? 'd' : 'j');
    case 'a':
      return pst_native_to_array (self, arg);
    case 'j':
      return pst_native_to_json (self, arg);
    default:
      return arg;
    }
}

static PstExpr *
build_known (PstNative *self, const PstNativeFunction *function, PstSpan span, GPtrArray *args)
{
  const char *letter = function->takes;
  gboolean too_few = args->len < strcspn (letter, "|*");

  for (guint i = 0; i < args->len || too_few; i++)
    {
      letter += *letter == '|';
      if (too_few || !*letter)
        {
          pst_build_error (self->builder, span, "argument-count",
                           too_few ? _ ("too few arguments for %s")
                                   : _ ("too many arguments for %s"),
                           function->name);
          return pst_build_stand_in (self->builder, span);
        }
      args->pdata[i] = convert (self, args->pdata[i], *letter);
      letter += letter[1] != '*';
    }
  return (function->build ? function->build : call) (self, function->sql, span, args);
}

PstExpr *
pst_native_call (PstNative *self, const char *name, PstSpan name_span, PstSpan span,
                 GPtrArray *args)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  g_autofree char *lower = g_ascii_strdown (name, -1);
  g_autofree char *word = g_strconcat (" ", lower, " ", NULL);

  if (strstr (only_in_druid, word) || pst_builder_is_vendor_function (self->builder, name))
    return pst_build_unavailable (self->builder, name, name_span, span, NULL, 0);
  for (const PstNativeFunction *function = pst_native_functions; function->name; function++)
    if (g_ascii_strcasecmp (function->name, name) == 0)
      return build_known (self, function, span, args);
    else
      g_ptr_array_add (names, (gpointer) function->name);
  pst_diagnostic_suggest (pst_build_error (self->builder, name_span, "unknown-function",
                                           _ ("there is no function “%s”"), name),
                          name_span, pst_nearest_name (name, (const char *const *) names->pdata));
  return pst_build_stand_in (self->builder, span);
}
