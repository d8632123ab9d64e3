/* SPDX-License-Identifier: MIT */
#include "language/format-settings.h"
#include "language/lat/lat-private.h"

static PstDelimitedSpec
read_delimited (PstBuilder *builder, const PstSetting *entry)
{
  PstDelimitedSpec spec = {
    .delimiters = pst_settings_get_delimiters (builder, entry, "field_delimiter", ","),
    .record_delimiters = pst_settings_get_record_delimiters (builder, entry, "record_delimiter"),
    .quote = pst_settings_get_character (builder, entry, "field_optionally_enclosed_by", '"'),
    .keeps_blank_lines = !pst_settings_get_boolean (entry, "skip_blank_lines", TRUE),
    .n_header_lines = pst_settings_get_count (entry, "num_header_lines", 0),
    .names = pst_settings_get_texts (builder, entry, "headers"),
    .dropped_names = pst_settings_get_texts (builder, entry, "exclude_columns"),
  };

  spec.named_by_header = !spec.names && spec.n_header_lines > 0;
  if (!spec.names && !spec.named_by_header)
    pst_build_warning (builder, entry->name_span, "no-headers",
                       _ ("with no “headers” or “num_header_lines” the fields have no names, and "
                          "are read as [0], [1] and so on"));
  return spec;
}

static PstFormatSpec
read_format (PstBuilder *builder, PstSetting *entry)
{
  gboolean is_delimited = pst_settings_has_choice (entry, "record_type", "delimited");

  pst_settings_check (builder, entry,
                      is_delimited ? &pst_lat_delimited_keys : &pst_lat_extract_keys);
  return (PstFormatSpec){
    .kind = is_delimited ? PST_FORMAT_DELIMITED : PST_FORMAT_JSON,
    .span = entry->name_span,
    .charset = pst_settings_get_charset (builder, entry, "encoding"),
    .trim_whitespace = pst_settings_get_boolean (entry, "trim_whitespace", FALSE),
    .empty_as_null = pst_settings_get_boolean (entry, "empty_as_null", is_delimited),
    .null_strings = pst_settings_get_texts (builder, entry, "null_strings"),
    .delimited = is_delimited ? read_delimited (builder, entry) : (PstDelimitedSpec){ 0 },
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
