/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "connect/aws/s3-client.h"
#include "source/files/file-source.h"

typedef struct
{
  PstFileSource parent;
  PstS3Client *client;
  PstS3Listing listing;
  const char *const *to_list; /* the keys or prefixes after the one being listed; or NULL */
  gboolean found_key;
} S3Source;

/* Consoles and Hadoop jobs leave these among the data. */
static gboolean
is_marker (const PstS3Object *object)
{
  return object->size == 0 || g_str_equal (object->key, "_SUCCESS")
         || g_str_has_suffix (object->key, "/_SUCCESS");
}

static gboolean
offer_object (const PstS3Object *object, gpointer data, GError **error)
{
  S3Source *source = data;

  if (source->parent.filter.names && !g_str_equal (object->key, source->listing.prefix))
    return TRUE;
  source->found_key = TRUE;
  if (is_marker (object))
    return TRUE;

  PstFile file = {
    .name = g_strdup (object->key),
    .location = g_strdup (object->key),
    .origin =
        g_strdup_printf ("s3://%s/%s", pst_s3_client_get_bucket (source->client), object->key),
    .part = g_strdup_printf ("%s/%s", pst_s3_client_get_bucket (source->client), object->key),
    .version = g_strdup (object->etag),
    .size = object->size,
    .modified = object->modified,
  };

  return pst_file_source_offer (&source->parent, g_memdup2 (&file, sizeof file), error);
}

/* People write keys as they do paths, with a slash in front. */
static const char *
skip_slash (const char *name)
{
  return name && *name == '/' ? name + 1 : name;
}

static gboolean
list_page (PstFileSource *base, GError **error)
{
  S3Source *source = (S3Source *) base;

  if (source->to_list && *source->to_list && !source->listing.next_page)
    {
      source->listing.prefix = skip_slash (*source->to_list++);
      source->found_key = FALSE;
      if (!pst_source_resolve (&base->parent, &source->listing.prefix, error))
        return FALSE;
    }

  if (!pst_s3_client_list (source->client, &source->listing, offer_object, source,
                           base->parent.stop, error))
    return FALSE;
  /* A key sorts before all that start with it, so it is on the first page or on none. */
  if (base->filter.names)
    pst_s3_listing_clear (&source->listing);
  if (base->filter.names && !source->found_key)
    return pst_source_fail (error, PST_SOURCE_ERROR_NOT_FOUND, _ ("There is no object s3://%s/%s"),
                            pst_s3_client_get_bucket (source->client), source->listing.prefix);
  base->listed_all = !source->listing.next_page && !(source->to_list && *source->to_list);
  return TRUE;
}

static void
rewind_listing (PstFileSource *base)
{
  ((S3Source *) base)->to_list = base->filter.names ? base->filter.names : base->filter.prefixes;
}

static GInputStream *
open_range (PstFileSource *base, const PstFile *file, guint64 offset, guint64 length,
            GError **error)
{
  PstS3Range range = { file->location, file->version, file->size, offset, offset + length };

  return pst_s3_stream_new (((S3Source *) base)->client, &range, base->parent.stop, error);
}

static GInputStream *
open_object (PstFileSource *base, PstFile *file, GError **error)
{
  return open_range (base, file, 0, file->size, error);
}

static gboolean
s3_open (PstSource *base, GError **error)
{
  static const PstFileStore store = { .lists_by_name = TRUE,
                                      .remote = TRUE,
                                      .list = list_page,
                                      .rewind = rewind_listing,
                                      .open = open_object,
                                      .open_range = open_range };
  S3Source *source = (S3Source *) base;
  PstFileFilter *filter = &source->parent.filter;

  source->client = pst_s3_client_new (&base->stream->source.s3, base->plan->folder, base->secrets,
                                      base->stop, error);
  if (!source->client || !pst_file_source_resolve_filter (&source->parent, error))
    return FALSE;
  filter->pattern = skip_slash (filter->pattern);
  filter->first_name = skip_slash (filter->first_name);
  filter->last_name = skip_slash (filter->last_name);
  if (!pst_file_source_compile_pattern (&source->parent, error))
    return FALSE;

  const char *prefix = filter->prefix ? skip_slash (filter->prefix) : "";
  const char *fixed =
      source->parent.pattern ? pst_name_pattern_get_fixed_start (source->parent.pattern) : "";

  rewind_listing (&source->parent);
  source->listing.prefix = g_str_has_prefix (fixed, prefix) ? fixed : prefix;
  source->parent.place = pst_arena_printf (
      base->arena, "s3://%s/%s", pst_s3_client_get_bucket (source->client), source->listing.prefix);
  return pst_file_source_start (&source->parent, &store, error);
}

static void
s3_close (PstSource *base)
{
  S3Source *source = (S3Source *) base;

  pst_file_source_close (base);
  g_clear_pointer (&source->client, pst_s3_client_free);
  pst_s3_listing_clear (&source->listing);
}

static GError *
s3_explain_delay (PstSource *base)
{
  S3Source *source = (S3Source *) base;
  GError *silence = source->client ? pst_s3_client_explain_silence (source->client) : NULL;

  return silence ? silence : pst_file_source_explain_delay (base);
}

static void
s3_list_contacts (const PstSourceSpec *spec, GPtrArray *contacts)
{
  g_autoptr (GPtrArray) secrets = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *host = pst_s3_describe_contact (&spec->s3, secrets);

  pst_text_list_references (spec->files.prefix, secrets);
  pst_text_list_references (spec->files.pattern, secrets);
  pst_contacts_add (contacts, host, secrets);
}

const PstSourceType pst_s3_source_type = {
  .name = "s3",
  .size = sizeof (S3Source),
  .can_watch = TRUE,
  .open = s3_open,
  .read = pst_file_source_read,
  .close = s3_close,
  .explain_delay = s3_explain_delay,
  .explain_emptiness = pst_file_source_explain_emptiness,
  .check = pst_file_source_check,
  .list_contacts = s3_list_contacts,
};
