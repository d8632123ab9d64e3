/* SPDX-License-Identifier: MIT */
#pragma once

#include "connect/http.h"

/* OAuth's client credentials. The texts are resolved. */
typedef struct
{
  const char *url;
  const char *client_id;
  const char *client_secret;
  const char *scope; /* or NULL */
} PstOauthClient;

typedef struct
{
  char *text;
  gint64 expiry; /* in g_get_real_time() */
  gint64 renewal;
} PstToken;

/* Takes `text`, and frees the token's former one. */
void pst_token_set (PstToken *token, char *text, gint64 expiry);

/* Blocks. Errors are PST_SOURCE_ERROR, and leave `token` as it is. */
gboolean pst_oauth_fetch (const PstOauthClient *client, SoupSession *session, PstSecrets *secrets,
                          PstToken *token, GCancellable *cancellable, GError **error);
