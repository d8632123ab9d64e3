/* SPDX-License-Identifier: MIT */
#pragma once

#include "connect/http.h"
#include "connect/secrets.h"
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
/* Why it is taking so long, or NULL if the server has answered. */
GError *pst_s3_client_explain_silence (const PstS3Client *client);
/* The host that `spec` leads to, as written; adds the names of the secrets that would go there. */
char *pst_s3_describe_contact (const PstS3Spec *spec, GPtrArray *secrets);

typedef struct
{
  const char *key;   /* NULL for the bucket itself */
  const char *query; /* in canonical form; or NULL */
  const char *etag;  /* fails unless the object still has it; or NULL */
  guint64 offset;    /* of the first byte wanted */
  guint64 end;       /* after the last; or 0 for all the rest */
} PstS3Request;

/* A GET, which is tried again while the server throttles. Returns the body of a success. */
GInputStream *pst_s3_client_get (PstS3Client *client, const PstS3Request *request,
                                 GCancellable *cancellable, GError **error);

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
} PstS3Listing;

/* Lists one more page, in the order of the keys. */
gboolean pst_s3_client_list (PstS3Client *client, PstS3Listing *listing, PstS3ObjectFunc func,
                             gpointer data, GCancellable *cancellable, GError **error);

/* The bytes that `range` asks for, of an object of `size`. A connection that breaks is resumed
 * where it stopped, for the same ETag. The client must outlast the stream. */
GInputStream *pst_s3_stream_new (PstS3Client *client, const PstS3Request *range, guint64 size,
                                 GCancellable *cancellable, GError **error);
