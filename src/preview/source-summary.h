/* SPDX-License-Identifier: MIT */
#pragma once

#include "source/source.h"

/* What the window needs to know of a plan's sources. */

/* Whether every stream has one. */
gboolean pst_sources_are_given (const PstPlan *plan);
gboolean pst_sources_are_endless (const PstPlan *plan);
/* Whether a sample taken under one would serve the other. */
gboolean pst_sources_equal (const PstPlan *a, const PstPlan *b);
/* The streams' names. */
char *pst_sources_dup_summary (const PstPlan *plan);
/* A line for each host, with the secrets that it would be sent. Empty if there are none. */
char *pst_sources_describe_contacts (const PstPlan *plan);
