/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "connect/aws/s3-client.h"
#include "connect/aws/signature.h"
#include "connect/error.h"
#include "value/datetime.h"

static char *
build_query (const PstS3Listing *listing)
{
  g_autofree char *prefix = pst_aws_escape (listing->prefix, NULL);
  g_autofree char *token = listing->next_page ? pst_aws_escape (listing->next_page, NULL) : NULL;

  return g_strconcat (token ? "continuation-token=" : "", token ? token : "", token ? "&" : "",
                      listing->by_folder ? "delimiter=%2F&" : "",
                      "encoding-type=url&list-type=2&prefix=", prefix, NULL);
}

/* Keys are asked for escaped, since XML cannot hold every character. As in a form, + is a space. */
static char *
dup_key (const xmlNode *entry, gboolean escaped)
{
  g_autofree char *key =
      pst_xml_dup_text (entry, pst_xml_is (entry, "Contents") ? "Key" : "Prefix");

  return key && escaped ? g_uri_unescape_string (g_strdelimit (key, "+", ' '), NULL)
                        : g_steal_pointer (&key);
}

static gboolean
read_entry (PstS3Listing *listing, const xmlNode *entry, gboolean escaped, PstS3ObjectFunc func,
            gpointer data, GError **error)
{
  g_autofree char *key = dup_key (entry, escaped);
  g_autofree char *etag = pst_xml_dup_text (entry, "ETag");
  g_autofree char *size = pst_xml_dup_text (entry, "Size");
  g_autofree char *modified = pst_xml_dup_text (entry, "LastModified");
  PstS3Object object = { key, etag, size ? g_ascii_strtoull (size, NULL, 10) : 0 };
  PstValue time;

  if (!key || !g_utf8_validate (key, -1, NULL)
      || (pst_xml_is (entry, "Contents") && (!size || !etag)))
    return pst_source_fail (
        error, PST_SOURCE_ERROR_FAILED,
        _ ("The bucket’s listing has an entry with no valid key, size or ETag"));
  if (modified && pst_timestamp_parse_iso (modified, strlen (modified), &time))
    object.modified = pst_timestamp_to_millis (time);
  return !g_hash_table_add (listing->keys, g_strdup (key)) || func (&object, data, error);
}

void
pst_s3_listing_clear (PstS3Listing *listing)
{
  g_clear_pointer (&listing->next_page, g_free);
  g_clear_pointer (&listing->keys, g_hash_table_unref);
  g_clear_pointer (&listing->tokens, g_hash_table_unref);
}

/* `is_old`: the page had keys, and all of them were on earlier pages. */
static gboolean
turn_page (PstS3Listing *listing, const xmlNode *page, gboolean is_old, GError **error)
{
  g_autofree char *truncated = pst_xml_dup_text (page, "IsTruncated");
  g_autofree char *token = pst_xml_dup_text (page, "NextContinuationToken");
  gboolean has_token = token && *token;

  if (truncated ? g_ascii_strcasecmp (g_strstrip (truncated), "true") != 0 : !has_token)
    {
      pst_s3_listing_clear (listing);
      return TRUE;
    }
  if (!has_token)
    return pst_source_fail (
        error, PST_SOURCE_ERROR_FAILED,
        _ ("The endpoint cut its listing short, and does not say where to go on"));
  if (is_old || !g_hash_table_add (listing->tokens, g_strdup (token)))
    return pst_source_fail (error, PST_SOURCE_ERROR_FAILED,
                            _ ("The endpoint’s listing goes in a circle: it repeats a page or its "
                               "continuation token, so some objects may never be listed"));
  g_free (listing->next_page);
  listing->next_page = g_steal_pointer (&token);
  return TRUE;
}

gboolean
pst_s3_client_list (PstS3Client *client, PstS3Listing *listing, PstS3ObjectFunc func, gpointer data,
                    GCancellable *cancellable, GError **error)
{
  g_autofree char *query = build_query (listing);
  g_autoptr (xmlDoc) answer = pst_s3_client_query (client, query, cancellable, error);
  const xmlNode *page = xmlDocGetRootElement (answer);
  g_autofree char *encoding = pst_xml_dup_text (page, "EncodingType");
  gboolean has_entries = FALSE;
  guint n_keys;

  if (!answer)
    return FALSE;
  if (!listing->keys)
    {
      listing->keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      listing->tokens = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
    }
  n_keys = g_hash_table_size (listing->keys);
  for (const xmlNode *entry = page->children; entry; entry = entry->next)
    if (pst_xml_is (entry, "Contents") || pst_xml_is (entry, "CommonPrefixes"))
      {
        has_entries = TRUE;
        if (!read_entry (listing, entry, g_strcmp0 (encoding, "url") == 0, func, data, error))
          return FALSE;
      }
  return turn_page (listing, page, has_entries && g_hash_table_size (listing->keys) == n_keys,
                    error);
}
