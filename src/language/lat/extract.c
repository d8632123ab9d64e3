/* SPDX-License-Identifier: MIT */
#include "language/lat/lat-private.h"

static PstFormatSpec
read_format (PstBuilder *builder, PstSetting *entry)
{
  pst_settings_check (builder, entry, &pst_lat_extract_keys);
  return (PstFormatSpec){
    .span = entry->name_span,
    .trim_whitespace = pst_settings_get_boolean (entry, "trim_whitespace", FALSE),
    .empty_as_null = pst_settings_get_boolean (entry, "empty_as_null", FALSE),
    .null_strings = pst_settings_get_texts (builder, entry, "null_strings"),
  };
}

void
pst_lat_read_extract (PstBuilder *builder, const PstSetting *extract)
{
  PstStream *nameless = (PstStream *) pst_plan_find_stream (builder->plan, NULL);

  for (guint i = 0; extract && i < extract->children->len; i++)
    {
      PstSetting *entry = extract->children->pdata[i];
      PstStream *stream = (PstStream *) pst_plan_find_stream (builder->plan, entry->name);

      if (!stream && extract->children->len == 1)
        stream = nameless;
      if (entry->value.kind != PST_OBJECT)
        pst_build_error (builder, entry->name_span, "wrong-type",
                         _ ("“extract” holds an object of options for each topic or file group, "
                            "under its name"));
      else if (stream)
        stream->format = read_format (builder, entry);
      else
        pst_lat_warn_of_unknown_stream (builder, entry);
    }
}
