/* SPDX-License-Identifier: MIT */
#pragma once

#include "cli/command.h"
#include "deploy/host/client.h"

/* The options of every command that talks to a runner host, and what they have been given. */
extern const GOptionEntry pst_host_entries[];
extern PstHostLogin pst_given_host;

/* As pst_host_call(), to that host. NULL after printing why. */
JsonObject *pst_ask_host (const char *method, const char *name, const char *action,
                          JsonObject *body);
/* "shop: running, 1200 records, lag 3" */
void pst_print_deployment (JsonObject *status);
