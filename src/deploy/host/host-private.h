/* SPDX-License-Identifier: MIT */
#pragma once

#include <libsoup/soup.h>

#include "deploy/host/deployment.h"
#include "deploy/host/host.h"
#include "deploy/host/listener.h"

#define PST_MAX_REQUEST_SIZE ((gsize) 32 * 1024 * 1024)

struct PstHost
{
  gboolean is_personal;
  char *deployments_folder;
  char *token;
  char *address;
  int lock_fd;
  int address_fd;
  PstWorkerEnv worker_env;
  GTree *deployments; /* by name */
  SoupServer *server;
  GSocketService *listener;
  guint n_waiting; /* requests */
  gint64 last_request;
  gboolean is_closing;
};

/* confinement.c. Gives it the permits of those options, and takes the rest of its environment. */
gboolean pst_worker_env_confine (PstWorkerEnv *worker_env, const PstHostOptions *options,
                                 GError **error);

/* api.c */
void pst_host_add_api (PstHost *host);

/* routes.c. Answers a request that bears the token, now or later. `body` may be NULL. */
void pst_host_route (PstHost *host, SoupServerMessage *message, const char *path, JsonObject *body);

/* api.c. These take `body`. */
void pst_respond (SoupServerMessage *message, guint status, JsonObject *body);
void pst_respond_error (SoupServerMessage *message, guint status, const char *problem);
