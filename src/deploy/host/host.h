/* SPDX-License-Identifier: MIT */
#pragma once

#include "connect/json.h"

/* A runner host: it keeps deployments running, and answers the HTTP API of docs/serve.md. */
typedef struct PstHost PstHost;

/* Lists end with NULL, or are NULL. */
typedef struct
{
  const char *state_folder;
  const char *listen; /* `ADDRESS:PORT` */
  const char *token;  /* NULL for the one in the state folder, which is made if need be */
  const char *certificate;
  const char *key;
  const char *const *folders;
  const char *const *hosts;
  const char *const *secrets;
  /* For one user on their own computer: pipelines may reach all that the user can, clients give
   * their environment, and it ends when it has been idle for a while. */
  gboolean is_personal;
} PstHostOptions;

/* Listens, and starts the deployments that were running. */
PstHost *pst_host_new (const PstHostOptions *options, GError **error);
void pst_host_free (PstHost *host);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstHost, pst_host_free)

const char *pst_host_get_address (const PstHost *host);
/* On the default main context, until it is cancelled and its workers have finished their batches.
 */
void pst_host_serve (PstHost *host, GCancellable *cancellable);
