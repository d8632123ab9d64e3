/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/deploy/destination.h"

/* Druid and Ocient as destinations, on another thread. */

typedef void (*PstPreflightFunc) (gpointer owner, JsonObject *report, const char *problem);

/* `sample` may be NULL. Only the latest is answered, and only while `owner` lives. */
void pst_vendor_job_preflight (gpointer owner, JsonObject *destination, PstSample *sample,
                               PstPreflightFunc done);
void pst_vendor_job_forget_preflight (gpointer owner);
/* As the session's "deploying" job. Tells `window` of the outcome. */
void pst_vendor_job_deploy (GtkWindow *window, PstSession *session, JsonObject *destination,
                            const char *ddl);
