/* SPDX-License-Identifier: MIT */
#pragma once

#include "connect/http.h"
#include "connect/secrets.h"
#include "connect/xml-answer.h"
#include "plan/source-spec.h"

/* One bucket. Errors are PST_SOURCE_ERROR. One thread at a time may use it. */
typedef struct PstS3Client PstS3Client;

/* Contacts nothing yet. `secrets` must outlast it. Relative paths start at `folder`. With no
 * bucket, a request is for the list of buckets. */
PstS3Client *pst_s3_client_new (const PstS3Spec *given, const char *folder, PstSecrets *secrets,
                                GCancellable *cancellable, GError **error);
void pst_s3_client_free (PstS3Client *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstS3Client, pst_s3_client_free)

const char *pst_s3_client_get_bucket (const PstS3Client *client);
/* Why it is taking so long, or NULL if the server answers well. */
GError *pst_s3_client_explain_silence (const PstS3Client *client);
/* The host that `spec` leads to, as written; adds the names of the secrets that would go there. */
char *pst_s3_describe_contact (const PstS3Spec *spec, GPtrArray *secrets);

/* The XML that the bucket gives for a query in canonical form, or NULL. Tries again while the
 * server throttles or fails. */
xmlDoc *pst_s3_client_query (PstS3Client *client, const char *query, GCancellable *cancellable,
                             GError **error);

typedef struct
{
  const char *key;  /* ends with a slash for a folder */
  const char *etag; /* NULL for a folder */
  guint64 size;
  gint64 modified; /* in milliseconds since 1970 */
} PstS3Object;

typedef gboolean (*PstS3ObjectFunc) (const PstS3Object *object, gpointer data, GError **error);

typedef struct
{
  const char *prefix;
  gboolean by_folder; /* do not look below the next slash */
  char *next_page;    /* NULL at first, and after the last page */
  GHashTable *keys;   /* those so far, while there is a next page */
  GHashTable *tokens; /* likewise */
} PstS3Listing;

/* Has it start from its first page again, and frees what it holds. */
void pst_s3_listing_clear (PstS3Listing *listing);

/* Lists one more page, in the order of the keys. It gives no key twice. */
gboolean pst_s3_client_list (PstS3Client *client, PstS3Listing *listing, PstS3ObjectFunc func,
                             gpointer data, GCancellable *cancellable, GError **error);

/* Some bytes of an object as it was listed. */
typedef struct
{
  const char *key;
  const char *etag;
  guint64 size;
  guint64 offset; /* of the first byte wanted */
  guint64 end;    /* after the last */
} PstS3Range;

/* Exactly those bytes, or an error. A connection that breaks is resumed where it stopped. The
 * client must outlast the stream. */
GInputStream *pst_s3_stream_new (PstS3Client *client, const PstS3Range *range,
                                 GCancellable *cancellable, GError **error);
