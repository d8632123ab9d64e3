/* SPDX-License-Identifier: MIT */
/* A starter pipeline's text, in each dialect. */

#include "assist/starter-private.h"
#include "format/format.h"
#include "language/sql/druid.h"

#define JSON(text) pst_sketch_keep (sketch, pst_write_json_string (text))
#define SQL(text) pst_sketch_keep (sketch, pst_write_sql_string (text))
#define NAME(text) pst_sketch_keep (sketch, pst_write_name (sketch->dialect, text))
#define PRINT(...) pst_arena_printf (sketch->arena, __VA_ARGS__)

static const PstSketchTable *
get_table (const PstSketch *sketch, guint index)
{
  return &g_array_index (sketch->tables, PstSketchTable, index);
}

static const char *
list_headers (const PstSketch *sketch)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < sketch->fields->root->children->len; i++)
    {
      const char *name = ((const PstField *) sketch->fields->root->children->pdata[i])->name;

      g_string_append_printf (list, "%s%s", i > 0 ? ", " : "",
                              sketch->dialect == PST_DIALECT_LAT ? JSON (name) : SQL (name));
    }
  return pst_sketch_keep (sketch, g_string_free (list, FALSE));
}

static const char *
name_format (const PstSketch *sketch)
{
  return pst_sketch_keep (sketch,
                          g_ascii_strdown (pst_format_get_name (sketch->stream->format.kind), -1));
}

/* NULL for a comma. */
static const char *
get_delimiter (const PstSketch *sketch)
{
  const char *delimiter = sketch->stream->format.delimited.delimiters[0];

  return g_str_equal (delimiter, ",") ? NULL : delimiter;
}

static void
append_columns (GString *out, const PstSketch *sketch, const PstSketchTable *table,
                const char *indent)
{
  for (guint i = 0; i < table->columns->len; i++)
    {
      const PstSketchColumn *column = &g_array_index (table->columns, PstSketchColumn, i);

      g_string_append_printf (out, "%s%s%s", i > 0 ? ",\n" : "", indent,
                              sketch->dialect == PST_DIALECT_LAT
                                  ? PRINT ("%s: %s", JSON (column->name), JSON (column->expression))
                                  : PRINT ("%s AS %s", column->expression, NAME (column->name)));
    }
}

static const char *
write_lat_source (const PstSketch *sketch)
{
  const PstSourceSpec *source = &sketch->stream->source;

  if (source->kind == PST_SOURCE_KAFKA && source->connection)
    return PRINT ("    \"type\": \"kafka\",\n    \"connection\": %s", JSON (source->connection));
  if (source->kind == PST_SOURCE_KAFKA)
    return PRINT ("    \"type\": \"kafka\",\n    \"kafka\": { \"bootstrap.servers\": %s }",
                  JSON (source->kafka.properties[0].value));

  const char *groups = PRINT ("    \"file_groups\": { %s: { \"prefix\": %s } }",
                              JSON (sketch->stream->name), JSON (source->files.prefix));

  if (source->kind == PST_SOURCE_FILES)
    return PRINT ("    \"type\": \"local\",\n%s", groups);
  return PRINT ("    \"type\": \"s3\",\n%s    \"bucket\": %s,\n%s",
                source->connection ? PRINT ("    \"connection\": %s,\n", JSON (source->connection))
                : source->s3.endpoint
                    ? PRINT ("    \"endpoint\": %s,\n", JSON (source->s3.endpoint))
                    : "",
                JSON (source->s3.bucket), groups);
}

static void
append_lat (GString *out, const PstSketch *sketch)
{
  const PstStream *stream = sketch->stream;

  g_string_append_printf (
      out, "{\n  \"version\": 2,\n  \"pipeline_id\": %s,\n  \"source\": {\n%s\n  },\n",
      JSON (sketch->name), write_lat_source (sketch));
  if (stream->format.kind == PST_FORMAT_DELIMITED)
    g_string_append_printf (out,
                            "  \"extract\": {\n    %s: {\n      \"record_type\": \"delimited\",\n%s"
                            "      \"num_header_lines\": 1,\n      \"empty_as_null\": true,\n      "
                            "\"headers\": [%s]\n    }\n  },\n",
                            JSON (stream->name),
                            get_delimiter (sketch) ? PRINT ("      \"field_delimiter\": %s,\n",
                                                            JSON (get_delimiter (sketch)))
                                                   : "",
                            list_headers (sketch));
  else if (stream->format.kind != PST_FORMAT_JSON || stream->format.schema.has_id)
    g_string_append_printf (out, "  \"extract\": {\n    %s: { \"record_type\": \"%s\"%s }\n  },\n",
                            JSON (stream->name), name_format (sketch),
                            stream->format.record_element ? PRINT (
                                ", \"record_element\": %s", JSON (stream->format.record_element))
                            : stream->format.kind == PST_FORMAT_JSON ? ", \"schema_id\": true"
                                                                     : "");
  g_string_append_printf (
      out, "  \"transform\": {\n    \"%s\": {\n      %s: {\n        \"tables\": {\n",
      stream->source.kind == PST_SOURCE_KAFKA ? "topics" : "file_groups", JSON (stream->name));
  for (guint i = 0; i < sketch->tables->len; i++)
    {
      const PstSketchTable *table = get_table (sketch, i);

      g_string_append_printf (out, "%s          %s: {\n", i > 0 ? ",\n" : "", JSON (table->name));
      if (table->filter)
        g_string_append_printf (out, "            \"filter\": %s,\n", JSON (table->filter));
      g_string_append (out, "            \"columns\": {\n");
      append_columns (out, sketch, table, "              ");
      g_string_append (out, "\n            }\n          }");
    }
  g_string_append (out, "\n        }\n      }\n    }\n  }\n}\n");
}

static const char *
write_ocient_source (const PstSketch *sketch)
{
  const PstSourceSpec *source = &sketch->stream->source;

  if (source->kind == PST_SOURCE_KAFKA)
    return PRINT ("KAFKA\n    %s %s\n    TOPIC %s\n    AUTO_OFFSET_RESET 'earliest'",
                  source->connection ? "CONNECTION" : "BOOTSTRAP_SERVERS",
                  SQL (source->connection ? source->connection : source->kafka.properties[0].value),
                  SQL (source->kafka.topic));
  if (source->kind == PST_SOURCE_FILES)
    return PRINT ("FILESYSTEM\n    PREFIX %s\n    FILTER '**'", SQL (source->files.prefix));
  return PRINT ("S3\n%s    BUCKET %s\n    PREFIX %s\n    FILTER '**'",
                source->connection    ? PRINT ("    CONNECTION %s\n", SQL (source->connection))
                : source->s3.endpoint ? PRINT ("    ENDPOINT %s\n", SQL (source->s3.endpoint))
                                      : "",
                SQL (source->s3.bucket), SQL (source->files.prefix));
}

static const char *
write_ocient_format (const PstSketch *sketch)
{
  const PstFormatSpec *format = &sketch->stream->format;

  if (format->record_element)
    return PRINT ("xml\n    RECORD_ELEMENT %s", SQL (format->record_element));
  if (format->kind == PST_FORMAT_JSON && format->schema.has_id)
    return "json\n    SCHEMA_REGISTRY_ID_LOCATION 'value'";
  if (format->kind != PST_FORMAT_DELIMITED)
    return name_format (sketch);
  return PRINT ("csv\n%s    NUM_HEADER_LINES 1\n    HEADERS [%s]",
                get_delimiter (sketch) ? PRINT (
                    "    FIELD_DELIMITER %s\n",
                    *get_delimiter (sketch) == '\t' ? "e'\\t'" : SQL (get_delimiter (sketch)))
                                       : "",
                list_headers (sketch));
}

static void
append_ocient (GString *out, const PstSketch *sketch)
{
  g_string_append_printf (out, "CREATE PIPELINE %s\nSOURCE %s\nEXTRACT\n    FORMAT %s",
                          NAME (sketch->name), write_ocient_source (sketch),
                          write_ocient_format (sketch));
  for (guint i = 0; i < sketch->tables->len; i++)
    {
      const PstSketchTable *table = get_table (sketch, i);

      g_string_append_printf (out, "\nINTO public.%s\nSELECT\n", NAME (table->name));
      append_columns (out, sketch, table, "    ");
      if (table->filter)
        g_string_append_printf (out, "\nWHERE %s", table->filter);
    }
  g_string_append (out, ";\n");
}

static const char *
write_druid_source (const PstSketch *sketch)
{
  const PstSourceSpec *source = &sketch->stream->source;
  const char *prefix = source->files.prefix;

  if (source->kind == PST_SOURCE_FILES)
    return g_file_test (prefix, G_FILE_TEST_IS_DIR)
               ? PRINT ("{\"type\": \"local\", \"baseDir\": %s, \"filter\": \"*\"}", JSON (prefix))
               : PRINT ("{\"type\": \"local\", \"files\": [%s]}", JSON (prefix));
  return PRINT ("{\"type\": \"s3\", \"prefixes\": [%s]%s}",
                JSON (PRINT ("s3://%s/%s", source->s3.bucket, prefix)),
                source->connection ? PRINT (", \"connection\": %s", JSON (source->connection))
                : source->s3.endpoint
                    ? PRINT (", \"endpointConfig\": {\"url\": %s}", JSON (source->s3.endpoint))
                    : "");
}

static void
append_druid (GString *out, const PstSketch *sketch)
{
  const PstSketchTable *table = get_table (sketch, 0);
  const GPtrArray *inputs = sketch->fields->root->children;

  g_string_append_printf (out, "INSERT INTO %s\nSELECT\n", NAME (table->name));
  append_columns (out, sketch, table, "  ");
  g_string_append_printf (
      out, "\nFROM TABLE(EXTERN(\n  %s,\n  '%s'\n)) EXTEND (\n", SQL (write_druid_source (sketch)),
      sketch->stream->format.kind != PST_FORMAT_DELIMITED
          ? PRINT ("{\"type\": \"%s\"}", sketch->stream->format.kind == PST_FORMAT_AVRO
                                             ? "avro_ocf"
                                             : name_format (sketch))
          : PRINT ("{\"type\": %s, \"findColumnsFromHeader\": true}",
                   get_delimiter (sketch)
                       ? PRINT ("\"tsv\", \"delimiter\": %s", JSON (get_delimiter (sketch)))
                       : "\"csv\""));
  for (guint i = 0; i < inputs->len; i++)
    g_string_append_printf (out, "  %s %s%s\n", NAME (((const PstField *) inputs->pdata[i])->name),
                            pst_field_get_druid_type (inputs->pdata[i]),
                            i + 1 < inputs->len ? "," : "");
  g_string_append_printf (
      out, ")\nPARTITIONED BY %s\n",
      g_str_equal (g_array_index (table->columns, PstSketchColumn, 0).name, PST_DRUID_TIME_COLUMN)
          ? "DAY"
          : "ALL");
}

char *
pst_sketch_write (const PstSketch *sketch)
{
  GString *out = g_string_new (NULL);

  if (sketch->dialect == PST_DIALECT_OCIENT)
    append_ocient (out, sketch);
  else if (sketch->dialect == PST_DIALECT_DRUID)
    append_druid (out, sketch);
  else
    append_lat (out, sketch);
  return g_string_free (out, FALSE);
}
