/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

#include "deploy/preflight.h"

/* A preflight's report, with its DDL to edit. */
#define PST_TYPE_PREFLIGHT_VIEW (pst_preflight_view_get_type ())
G_DECLARE_FINAL_TYPE (PstPreflightView, pst_preflight_view, PST, PREFLIGHT_VIEW, AdwBin)

void pst_preflight_view_show (PstPreflightView *self, JsonObject *report);
/* Why deploying failed, in place of the findings. The DDL stays as it was edited. */
void pst_preflight_view_show_failure (PstPreflightView *self, const char *problem);
char *pst_preflight_view_dup_ddl (PstPreflightView *self);
