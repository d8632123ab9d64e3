/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/plan.h"

/* What an edit has left alone of a route. */
typedef struct
{
  gboolean same_steps; /* a record reaches the columns as often, and with the same items */
  gboolean same;       /* and the columns are the same too */
  guint *columns;    /* for each column, the earlier one that gives its values; or PST_NO_COLUMN */
  GHashTable *nodes; /* from each node of the earlier route that is left alone, to its successor */
} PstRouteMatch;

PstRouteMatch *pst_route_match_new (const PstPlan *earlier_plan, const PstRoute *earlier,
                                    const PstPlan *plan, const PstRoute *route);
void pst_route_match_free (PstRouteMatch *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstRouteMatch, pst_route_match_free)
