/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "connect/aws/s3-client.h"
#include "connect/aws/signature.h"
#include "connect/error.h"
#include "connect/xml-answer.h"
#include "value/bounds.h"
#include "value/datetime.h"

#define MAX_PAGE_SIZE (16 * PST_MIB)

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
read_entry (const xmlNode *entry, gboolean escaped, PstS3ObjectFunc func, gpointer data,
            GError **error)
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
  return func (&object, data, error);
}

gboolean
pst_s3_client_list (PstS3Client *client, PstS3Listing *listing, PstS3ObjectFunc func, gpointer data,
                    GCancellable *cancellable, GError **error)
{
  g_autofree char *query = build_query (listing);
  g_autoptr (GInputStream) body =
      pst_s3_client_get (client, &(PstS3Request){ .query = query }, cancellable, error);
  g_autoptr (GBytes) text =
      body ? pst_http_read_body (body, MAX_PAGE_SIZE, cancellable, error) : NULL;
  g_autoptr (xmlDoc) answer = text ? pst_xml_answer_parse (text) : NULL;
  const xmlNode *root = xmlDocGetRootElement (answer);

  if (!text)
    return FALSE;
  if (!pst_xml_is (root, "ListBucketResult"))
    return pst_source_fail (
        error, PST_SOURCE_ERROR_FAILED,
        _ ("The endpoint’s answer is not an S3 listing; is that the address of its API?"));

  g_autofree char *encoding = pst_xml_dup_text (root, "EncodingType");
  g_autofree char *truncated = pst_xml_dup_text (root, "IsTruncated");
  gboolean has_more = g_strcmp0 (truncated, "true") == 0;

  g_free (listing->next_page);
  listing->next_page = has_more ? pst_xml_dup_text (root, "NextContinuationToken") : NULL;
  if (has_more && !listing->next_page)
    return pst_source_fail (
        error, PST_SOURCE_ERROR_FAILED,
        _ ("The endpoint cut its listing short, and does not say where to go on"));
  for (const xmlNode *entry = root->children; entry; entry = entry->next)
    if ((pst_xml_is (entry, "Contents") || pst_xml_is (entry, "CommonPrefixes"))
        && !read_entry (entry, g_strcmp0 (encoding, "url") == 0, func, data, error))
      return FALSE;
  return TRUE;
}
