/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/session.h"
#include "runner/run.h"

typedef struct
{
  const char *text; /* the pipeline, as the user reviewed it */
  const char *target;
  gboolean follow;
} PstDeployOptions;

typedef struct
{
  PstPlan *plan;
  PstRunReport *report;
} PstDeployResult;

/* Runs a pipeline on a worker, as the session's "deploying" job. */
void pst_deploy_async (PstSession *session, const PstDeployOptions *options,
                       GAsyncReadyCallback callback, gpointer data);
/* Lasts as long as `result`. A run that failed has a report too. */
const PstDeployResult *pst_deploy_finish (GAsyncResult *result, GError **error);
