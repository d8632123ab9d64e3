/* SPDX-License-Identifier: MIT */
/* A filter's extractionFn. */

#include "language/druid-spec/filter.h"
#include "value/number.h"

static const PstKey keys[] = {
  { "type", PST_KEY_TEXT, PST_KEY_REQUIRED },
  { "expr", PST_KEY_TEXT },
  { "index", PST_KEY_COUNT },
  { "length", PST_KEY_COUNT },
  { "replaceMissingValue", PST_KEY_BOOLEAN },
  { "replaceMissingValueWith", PST_KEY_TEXT },
  { "retainMissingValue", PST_KEY_BOOLEAN },
  { "query", PST_KEY_OBJECT },
  { "lookup", PST_KEY_OBJECT },
  { "injective", PST_KEY_BOOLEAN },
  { "optimize", PST_KEY_BOOLEAN },
  { "extractionFns", PST_KEY_ARRAY },
  { "format", PST_KEY_TEXT },
  { "nullHandling", PST_KEY_TEXT, 0, "nullString emptyString returnNull" },
  { "size", PST_KEY_ANY },
  { "offset", PST_KEY_ANY },
  { "timeZone", PST_KEY_TEXT },
  { "granularity", PST_KEY_ANY },
  { "asMillis", PST_KEY_BOOLEAN },
  { "locale", PST_KEY_TEXT, 0, "en en-US" },
  { NULL },
};

static PstValue
get_value (const PstSetting *object, const char *name)
{
  const PstSetting *setting = pst_settings_find (object, name);

  return setting ? setting->value : pst_null ();
}

static void
read_regex (PstNative *self, PstSetting *function, PstExtraction *extraction)
{
  const PstSetting *pattern = pst_native_require (self, function, "expr");

  extraction->index =
      extraction->kind == PST_EXTRACT_GROUP ? pst_settings_get_count (function, "index", 1) : 0;
  extraction->keeps_missed = !pst_settings_get_boolean (function, "replaceMissingValue", FALSE);
  extraction->missed = get_value (function, "replaceMissingValueWith");
  if (pattern)
    extraction->search.regex =
        pst_native_compile_regex (self, pattern->span, pattern->value.text, extraction->index);
}

static void
read_query (PstNative *self, PstSetting *function, PstExtraction *extraction)
{
  extraction->search = pst_native_read_search (self, pst_native_require (self, function, "query"));
}

static void
read_substring (PstNative *self, PstSetting *function, PstExtraction *extraction)
{
  const PstSetting *length = pst_settings_find (function, "length");

  extraction->index = pst_settings_get_count (function, "index", 0);
  extraction->length = length ? (gint64) pst_settings_get_count (function, "length", 0) : -1;
  if (extraction->length == 0)
    pst_build_error (self->builder, length->span, "wrong-type", _ ("this must be more than 0"));
}

static void
read_lookup (PstNative *self, PstSetting *function, PstExtraction *extraction)
{
  const PstSetting *lookup = pst_native_require (self, function, "lookup");
  const PstSetting *map = lookup ? pst_native_require (self, lookup, "map") : NULL;

  if (map && pst_setting_expect (self->builder, map, PST_KEY_OBJECT))
    extraction->map = pst_setting_to_value (map, self->builder->arena);
  extraction->keeps_missed = pst_settings_get_boolean (function, "retainMissingValue", FALSE);
  extraction->missed = get_value (function, "replaceMissingValueWith");
  if (extraction->keeps_missed && extraction->missed.kind != PST_NULL)
    pst_settings_choose (self->builder, function,
                         (const char *[]){ "retainMissingValue", "replaceMissingValueWith", NULL });
}

static void
read_format (PstNative *self, PstSetting *function, PstExtraction *extraction)
{
  const PstSetting *format = pst_native_require (self, function, "format");
  const char *mark = format ? strchr (format->value.text, '%') : NULL;

  if (!pst_settings_has_choice (function, "nullHandling", "returnNull"))
    extraction->missed = pst_cstring (
        pst_settings_has_choice (function, "nullHandling", "emptyString") ? "" : "null");
  if (mark && mark[1] == 's' && !strchr (mark + 1, '%'))
    {
      extraction->before = pst_string (format->value.text, (gsize) (mark - format->value.text));
      extraction->after = pst_cstring (mark + 2);
    }
  else if (format)
    pst_native_refuse (self, format);
}

static double
get_number (PstNative *self, const PstSetting *object, const char *name, double unsaid)
{
  const PstSetting *setting = pst_settings_find (object, name);

  if (setting && pst_value_is_number (setting->value))
    return pst_number_to_double (setting->value);
  if (setting)
    pst_build_error (self->builder, setting->span, "wrong-type", _ ("this must be a number"));
  return unsaid;
}

static void
read_bucket (PstNative *self, PstSetting *function, PstExtraction *extraction)
{
  extraction->size = get_number (self, function, "size", 1);
  extraction->offset = get_number (self, function, "offset", 0);
}

static void
read_time_format (PstNative *self, PstSetting *function, PstExtraction *extraction)
{
  const PstSetting *format = pst_settings_find (function, "format");
  PstGranularity grain = pst_native_read_granularity (self, function, "granularity", "none");

  if (grain.is_all || grain.zone || grain.origin.kind != PST_NULL)
    pst_native_refuse (self, grain.setting);
  if (grain.period)
    pst_period_parse (pst_cstring (grain.period), &extraction->grain);
  pst_native_read_zone (self, pst_settings_find (function, "timeZone"), &extraction->zone);
  if (format || !pst_settings_get_boolean (function, "asMillis", FALSE))
    extraction->pattern = pst_native_compile_time_pattern (
        self, format ? format->span : function->span,
        format                                     ? format->value.text
        : pst_settings_find (function, "timeZone") ? "yyyy-MM-dd'T'HH:mm:ss.SSSZZ"
                                                   : "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'");
}

void
pst_native_read_extraction (PstNative *self, PstSetting *function, GArray *extractions)
{
  static const struct
  {
    const char *name;
    PstExtractionKind kind;
    void (*read) (PstNative *self, PstSetting *function, PstExtraction *extraction);
  } types[] = {
    { "regex", PST_EXTRACT_GROUP, read_regex },
    { "partial", PST_EXTRACT_FOUND, read_regex },
    { "searchQuery", PST_EXTRACT_FOUND, read_query },
    { "substring", PST_EXTRACT_SUBSTRING, read_substring },
    { "strlen", PST_EXTRACT_LENGTH },
    { "upper", PST_EXTRACT_UPPER },
    { "lower", PST_EXTRACT_LOWER },
    { "lookup", PST_EXTRACT_LOOKUP, read_lookup },
    { "stringFormat", PST_EXTRACT_FORMAT, read_format },
    { "bucket", PST_EXTRACT_BUCKET, read_bucket },
    { "timeFormat", PST_EXTRACT_TIME, read_time_format },
  };
  const char *type = pst_settings_get_text (function, "type");
  guint i = 0;

  while (i < G_N_ELEMENTS (types) && g_strcmp0 (type, types[i].name) != 0)
    i++;
  if (!pst_setting_expect (self->builder, function, PST_KEY_OBJECT))
    return;
  if (type && i == G_N_ELEMENTS (types) && !g_str_equal (type, "cascade"))
    {
      pst_native_refuse (self, pst_settings_find (function, "type"));
      return;
    }
  pst_settings_check (self->builder, function, &(PstKeySet){ "extractionFn", keys });

  const PstSetting *steps = type && i == G_N_ELEMENTS (types)
                                ? pst_native_require (self, function, "extractionFns")
                                : NULL;
  PstExtraction extraction = { i < G_N_ELEMENTS (types) ? types[i].kind : 0 };

  for (guint j = 0; j < pst_native_count (steps); j++)
    pst_native_read_extraction (self, steps->children->pdata[j], extractions);
  if (i == G_N_ELEMENTS (types))
    return;
  if (types[i].read)
    types[i].read (self, function, &extraction);
  g_array_append_val (extractions, extraction);
}
