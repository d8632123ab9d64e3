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
/* The same, for a text in which values must be spelled in some way. */
typedef char *(*PstEscapeFunc) (const char *value);
gboolean pst_secrets_resolve_escaped (PstSecrets *secrets, const char **text, PstEscapeFunc escape,
                                      GCancellable *cancellable, GError **error);
/* A variable that holds a credential, though the pipeline does not name it. NULL if it is unset or
 * empty. */
const char *pst_secrets_getenv (PstSecrets *secrets, const char *name);
/* Of char *: the names of all that has been resolved or got. */
const GPtrArray *pst_secrets_get_names (const PstSecrets *secrets);
/* Takes on all that `other` has resolved and hidden. */
void pst_secrets_learn (PstSecrets *secrets, const PstSecrets *other);
/* Remembers a secret that came another way. */
void pst_secrets_hide (PstSecrets *secrets, const char *value_or_null);
/* Puts each reference back in place of its value. */
void pst_secrets_redact (const PstSecrets *secrets, GError *error);

/* The variable that stands in for `${secret:NAME}` where it is set, as on a runner. */
char *pst_secret_name_variable (const char *name);
/* Both block. */
gboolean pst_keyring_store (const char *name, const char *value, GCancellable *cancellable,
                            GError **error);
void pst_keyring_forget (const char *name);

gboolean pst_text_has_reference (const char *text_or_null);
/* Whether it is one reference and nothing else. */
gboolean pst_text_is_reference (const char *text);
/* Appends a copy of each reference in the text. */
void pst_text_list_references (const char *text_or_null, GPtrArray *references);
