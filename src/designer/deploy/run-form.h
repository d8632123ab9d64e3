/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

#include "deploy/spec.h"
#include "designer/session/session.h"

/* A target, and the options of a run that suit the pipeline. Signal "changed". */
#define PST_TYPE_RUN_FORM (pst_run_form_get_type ())
G_DECLARE_FINAL_TYPE (PstRunForm, pst_run_form, PST, RUN_FORM, AdwPreferencesGroup)

/* For the session's plan as it is now. `earlier` is a spec to start from, or NULL. If that
 * ran `here`, the target that is chosen in the window goes before its own. */
void pst_run_form_set_up (PstRunForm *self, PstSession *session, JsonObject *earlier,
                          gboolean here);
/* A relative target lies beside the pipeline, wherever that runs. A file of records stands in for
 * the source only `here`. */
JsonObject *pst_run_form_make_spec (PstRunForm *self, gboolean here);
