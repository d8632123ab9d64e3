/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib/gi18n.h>

#include "connect/aws/credentials.h"
#include "connect/error.h"
#include "value/arena.h"

struct PstAwsCredentials
{
  PstAwsLogin login; /* resolved */
  const char *region;
  const char *own_server;
  SoupSession *session;
  PstSecrets *secrets;
  PstArena *arena;
  PstAwsKeys keys;
  gint64 renewal; /* in g_get_real_time() */

  /* For one search. */
  PstArena *scratch;
  GCancellable *cancellable;
};

static inline const char *
pst_aws_keep (PstAwsCredentials *self, char *text)
{
  return pst_arena_adopt (self->scratch, text, g_free);
}

/* Each of these sets `keys`, or fails. */

/* aws-services.c */

/* In exchange for the present keys. */
gboolean pst_aws_assume_role (PstAwsCredentials *self, const char *role, const char *external_id,
                              const char *session_name, GError **error);
gboolean pst_aws_assume_web_identity (PstAwsCredentials *self, const char *role,
                                      const char *token_path, const char *session_name,
                                      GError **error);
gboolean pst_aws_run_process (PstAwsCredentials *self, const char *command, GError **error);
/* Whether the user lets a container's or an instance's service be asked. */
gboolean pst_aws_may_ask_metadata (PstAwsCredentials *self);
gboolean pst_aws_ask_metadata (PstAwsCredentials *self, GError **error);

/* aws-profile.c */

/* Leaves them as they are if the profile has none, and is not `required`. */
gboolean pst_aws_use_profile (PstAwsCredentials *self, const char *name, gboolean required,
                              GError **error);
void pst_aws_use_environment (PstAwsCredentials *self);
/* NULL if it names none. */
const char *pst_aws_find_profile_region (PstAwsCredentials *self, const char *name);
gboolean pst_aws_has_profiles (void);
