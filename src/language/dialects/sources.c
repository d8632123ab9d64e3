/* SPDX-License-Identifier: MIT */
/* The options of a source that several dialects have, under each one's names. */

#include "language/dialects/options.h"
#include "value/datetime.h"
#include "value/text.h"

PstOptions
pst_options_begin_source (PstEmitter *self, const PstStream *stream)
{
  return (PstOptions){ self, stream->source.kind ? stream->source.span : stream->span };
}

void
pst_refuse_source_kind (PstEmitter *self, const PstSourceSpec *source)
{
  static const char *const sources[] = {
    [PST_SOURCE_KAFKA] = N_ ("a Kafka topic"),
    [PST_SOURCE_HTTP] = N_ ("an HTTP address"),
    [PST_SOURCE_INLINE] = N_ ("records that stand in the pipeline"),
  };

  pst_emitter_refuse (self, source->span, _ ("%s cannot read %s"), self->dialect->title,
                      _ (sources[source->kind]));
}

void
pst_warn_of_no_source (PstEmitter *self, const PstStream *stream)
{
  if (stream->source.kind == PST_SOURCE_NONE)
    pst_emitter_warn (self, stream->span, "no-source",
                      _ ("the pipeline has no source, so an empty inline one stands in its place"));
}

static void
put_time (PstOptions *list, PstSpellings name, const gint64 *millis)
{
  g_autofree char *text = millis ? pst_value_to_text (pst_timestamp_from_millis (*millis)) : NULL;

  pst_options_put_text (list, name, text);
}

void
pst_options_put_order (PstOptions *list, const PstFileFilter *files)
{
  PstSpellings order = files->order == PST_SORT_BY_MODIFIED
                           ? PST_SPELLED ("metadata", "modified", "modified")
                           : PST_SPELLED ("lexicographic");

  pst_options_put_text (list, PST_SPELLED ("sort_type", "SORT_BY"),
                        pst_dialect_spell (list->emitter->dialect, order));
  pst_options_put_text (list, PST_SPELLED (NULL, "SORT_DIRECTION"),
                        files->descending ? "DESC" : NULL);
  pst_options_put_text (list, PST_SPELLED ("start_file", "START_FILENAME"), files->first_name);
  pst_options_put_text (list, PST_SPELLED ("stop_file", "END_FILENAME"), files->last_name);
  put_time (list, PST_SPELLED ("start_time", "START_MODIFIED_TIMESTAMP"), files->modified_from);
  put_time (list, PST_SPELLED ("stop_time", "END_MODIFIED_TIMESTAMP"), files->modified_before);
}

/* Those from Druid's addresses start with a slash. */
static const char *const *
trim_keys (PstEmitter *self, const char *const *keys)
{
  guint length = keys ? g_strv_length ((char **) keys) : 0;
  const char **trimmed = pst_arena_new0 (self->arena, const char *, length + 1);

  for (guint i = 0; i < length; i++)
    trimmed[i] = keys[i] + (*keys[i] == '/');
  return keys ? trimmed : NULL;
}

void
pst_options_put_files (PstOptions *list, const PstSourceSpec *source)
{
  PstEmitter *self = list->emitter;
  PstFileFilter files = source->files;
  gboolean is_regex = files.syntax == PST_PATTERN_REGEX;
  const char *const **several = source->kind == PST_SOURCE_S3 ? &files.prefixes : &files.names;

  if (source->kind == PST_SOURCE_S3)
    {
      files.names = trim_keys (self, files.names);
      files.prefixes = trim_keys (self, files.prefixes);
    }
  if (*several && !(*several)[1] && !files.prefix)
    files.prefix = *g_steal_pointer (several);
  pst_options_put_texts (
      list,
      PST_SPELLED (NULL, source->kind == PST_SOURCE_S3 && !files.pattern ? "OBJECT_KEY" : NULL,
                   "files"),
      files.names);
  pst_options_put_texts (list, PST_SPELLED (.druid = "prefixes"), files.prefixes);
  pst_options_put_text (list, PST_SPELLED ("prefix", "PREFIX"), files.prefix);
  if (files.pattern)
    pst_options_put_text (
        list, PST_SPELLED ("file_matcher_syntax"),
        pst_dialect_spell (self->dialect, PST_SPELLED (is_regex ? "regex" : "glob")));
  pst_options_put_text (list,
                        PST_SPELLED ("file_matcher_pattern", is_regex ? "FILTER_REGEX" : "FILTER"),
                        files.pattern);
  pst_options_put_text (list, PST_SPELLED ("compression", "COMPRESSION_METHOD"),
                        source->compression);
  pst_options_put_order (list, &files);
}

void
pst_options_put_login (PstOptions *list, const PstAwsLogin *login)
{
  pst_options_put_text (list, PST_SPELLED ("access_key_id", "ACCESS_KEY_ID", "accessKeyId"),
                        login->access_key_id);
  pst_options_put_text (list,
                        PST_SPELLED ("secret_access_key", "SECRET_ACCESS_KEY", "secretAccessKey"),
                        login->secret_access_key);
  pst_options_put_text (list, PST_SPELLED ("session_token", "SESSION_TOKEN", "sessionToken"),
                        login->session_token);
  pst_options_put_text (list, PST_SPELLED ("role_arn", "ROLE_ARN", "assumeRoleArn"),
                        login->role_arn);
  pst_options_put_text (list, PST_SPELLED (.druid = "assumeRoleExternalId"), login->external_id);
}

void
pst_options_put_bucket (PstOptions *list, const PstS3Spec *s3)
{
  pst_options_put_text (list, PST_SPELLED ("bucket", "BUCKET"), s3->bucket);
  pst_options_put_text (list, PST_SPELLED ("endpoint", "ENDPOINT"), s3->endpoint);
  pst_options_put_text (list, PST_SPELLED ("region", "REGION"), s3->region);
  if (s3->addressing != PST_ADDRESSING_AUTOMATIC)
    pst_options_put (list, PST_SPELLED ("path_style_access", "ENABLE_PATH_STYLE_ACCESS"),
                     s3->addressing == PST_ADDRESSING_PATH ? "true" : "false");
  pst_options_put_login (list, &s3->login);
}

void
pst_options_put_connection (PstOptions *list, const PstSourceSpec *source)
{
  pst_options_put_text (list, PST_SPELLED ("connection", "CONNECTION", "connection"),
                        source->connection);
}
