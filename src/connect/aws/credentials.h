/* SPDX-License-Identifier: MIT */
#pragma once

#include "connect/aws/signature.h"
#include "connect/secrets.h"
#include "plan/source-spec.h"

/* Finds AWS keys where Amazon's own tools do (docs/connections.md), and renews those that expire.
 * Errors are PST_SOURCE_ERROR. One thread at a time may use it. */
typedef struct PstAwsCredentials PstAwsCredentials;

/* Contacts nothing yet. `region` may be NULL. `session` and `secrets` must outlast it. */
PstAwsCredentials *pst_aws_credentials_new (const PstAwsLogin *login, const char *region,
                                            SoupSession *session, PstSecrets *secrets,
                                            GCancellable *cancellable, GError **error);
void pst_aws_credentials_free (PstAwsCredentials *self);

/* The one that was given, or the environment's, or the profile's, or us-east-1. */
const char *pst_aws_credentials_get_region (const PstAwsCredentials *self);
/* A server that speaks S3 and is not Amazon's also gives out its own roles. */
void pst_aws_credentials_set_own_server (PstAwsCredentials *self, const char *endpoint);

/* They last until the next call, and are anonymous if none were found. */
const PstAwsKeys *pst_aws_credentials_get (PstAwsCredentials *self, GCancellable *cancellable,
                                           GError **error);
/* Has the next call find them anew. */
void pst_aws_credentials_expire (PstAwsCredentials *self);

/* Adds names for people of the secrets that the login would use. */
void pst_aws_login_list_secrets (const PstAwsLogin *login, GPtrArray *secrets);
/* Whether it may be part of a host's name. */
gboolean pst_aws_is_plain_name (const char *name);
