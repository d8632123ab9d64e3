/* SPDX-License-Identifier: MIT */
#pragma once

#include "source/sample/sample.h"

/* Gets a sample that it may keep a reference to, on the following thread. */
typedef void (*PstFollowFunc) (PstSample *sample, gpointer data);

/* Reads the plan's topics as their messages arrive, and gives the latest `limit` of each a few
 * times a second. Like a sample, it commits no offset and joins no group. Blocks until it fails or
 * is cancelled. */
void pst_follow (PstPlan *given, guint limit, PstFollowFunc arrived, gpointer data,
                 GCancellable *cancellable, GError **error);
