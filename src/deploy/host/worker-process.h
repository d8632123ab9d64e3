/* SPDX-License-Identifier: MIT */
#pragma once

#include "connect/json.h"

/* A worker (deploy/host/worker.h) as its host sees it. */
typedef struct PstWorkerProcess PstWorkerProcess;

/* What all the workers of a host have in common. */
typedef struct
{
  const char *folder; /* where relative paths start */
  char **environment;
  JsonObject *permits; /* or NULL */
} PstWorkerEnv;

typedef struct
{
  const char *name;
  JsonObject *spec;
  JsonObject *arguments; /* or NULL */
  char **environment;    /* in place of the worker_env's; or NULL */
  guint max_seconds;     /* or 0 */

  void (*on_message) (JsonObject *message, gpointer data); /* or NULL */
  /* Once the process has gone, and never before starting has returned. The worker is then freed.
   * With no `result` there is a `problem`, which the worker has named unless it `crashed`. */
  void (*end) (JsonObject *result, const char *problem, gboolean crashed, gpointer data);
  gpointer data;
} PstWorkerRequest;

PstWorkerProcess *pst_worker_process_start (const PstWorkerEnv *worker_env,
                                            const PstWorkerRequest *order);
/* Asks it to finish its batch, and kills it if that takes too long. */
void pst_worker_process_stop (PstWorkerProcess *worker);
