/* SPDX-License-Identifier: MIT */
#pragma once

#include "preview/decoded.h"
#include "transform/transformer.h"

/* The fates of a sample's records on one route. After an edit, only what it has touched is computed
 * again. */
typedef struct PstRouteResult PstRouteResult;

typedef struct
{
  PstPlan *plan;
  PstSample *sample;
  PstDecoded *decoded;
  PstValue now;
  gsize max_size; /* of the rows */
  GCancellable *cancellable;
} PstRouteWork;

/* `earlier` is NULL, or a result for the same decoded records. A large sample takes all cores. */
PstRouteResult *pst_route_result_new (const PstRouteWork *work, const PstRoute *route,
                                      const PstRouteResult *earlier);
void pst_route_result_free (PstRouteResult *result);

const PstRoute *pst_route_result_get_route (const PstRouteResult *result);
/* Whether nothing had to be computed. */
gboolean pst_route_result_is_shared (const PstRouteResult *result);
/* The first so many records have a fate: all, unless the work was cancelled or grew too large. */
guint pst_route_result_count_done (const PstRouteResult *result);
PstFate pst_route_result_get_fate (const PstRouteResult *result, guint record, PstArena *arena);
/* Adds each PstNotice that `notices` lacks. */
void pst_route_result_list_notices (const PstRouteResult *result, GArray *notices);
