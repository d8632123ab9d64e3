/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/session/session.h"

/* Fills a session's sample. By itself it reads only local files: at first, and whenever the
 * source's settings change. */
#define PST_TYPE_SAMPLER (pst_sampler_get_type ())
G_DECLARE_FINAL_TYPE (PstSampler, pst_sampler, PST, SAMPLER, GObject)

PstSampler *pst_sampler_new (PstSession *session);

/* For this and later samples. */
void pst_sampler_set_options (PstSampler *self, guint limit, PstStart start_at, gboolean spreads);
/* Contacts the plan's hosts: ask the user first. */
void pst_sampler_take (PstSampler *self, PstPlan *plan);

void pst_sampler_follow (PstSampler *self, PstPlan *plan);
/* A sample that was taken for the text that the session has just been given. */
void pst_sampler_adopt (PstSampler *self, PstSample *sample, const char *name);
/* One that stays, as an opened one does, whatever the text then says of its source. */
void pst_sampler_keep (PstSampler *self, PstSample *sample, const char *name);
void pst_sampler_open (PstSampler *self, GFile *file);
void pst_sampler_save (PstSampler *self, GFile *file);
