/* SPDX-License-Identifier: MIT */
#pragma once

#include <gio/gio.h>

/* Resolves `${env:NAME}` and `${secret:NAME}`, and remembers the values so as to keep them out of
 * messages. Errors are PST_SOURCE_ERROR_SETTINGS. */
typedef struct PstSecrets PstSecrets;

PstSecrets *pst_secrets_new (void);
void pst_secrets_free (PstSecrets *secrets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstSecrets, pst_secrets_free)

/* Points `*text`, unless it is NULL, at a resolved copy that lasts as long as `secrets`. */
gboolean pst_secrets_resolve (PstSecrets *secrets, const char **text, GCancellable *cancellable,
                              GError **error);
/* Remembers a secret that came another way. */
void pst_secrets_hide (PstSecrets *secrets, const char *value_or_null);
/* Puts each reference back in place of its value. */
void pst_secrets_redact (const PstSecrets *secrets, GError *error);

gboolean pst_text_has_reference (const char *text_or_null);
/* Appends a copy of each reference in the text. */
void pst_text_list_references (const char *text_or_null, GPtrArray *references);
