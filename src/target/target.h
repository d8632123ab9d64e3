/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/plan.h"

#define PST_TARGET_ERROR (pst_target_error_quark ())
GQuark pst_target_error_quark (void);

typedef enum
{
  PST_TARGET_ERROR_BAD_URI,
  PST_TARGET_ERROR_MISMATCH, /* its tables cannot take the plan's */
  PST_TARGET_ERROR_NEWER_FORMAT,
  PST_TARGET_ERROR_FENCED, /* another runner has moved a position */
  PST_TARGET_ERROR_FAILED,
} PstTargetError;

/* One table's rows, and the fates of the records that feed it. */
typedef struct
{
  guint64 rows;
  guint64 loaded;
  guint64 filtered;
  guint64 failed;
} PstCounts;

/* Fails unless `uri` names a kind of target that we have. Touches nothing. */
gboolean pst_target_check_uri (const char *uri, GError **error);

/* Gives the columns of `plan`, which must not be shared yet, the types that they have in the
 * target's tables. Only reads; a target or table that does not exist yet changes nothing. A table
 * that lacks one of the plan's columns is an error. */
gboolean pst_target_read_types (const char *uri, PstPlan *plan, GError **error);

/* What SQLite and file targets call the table: its last part, or its full name where two would
 * collide. */
const char *pst_target_get_table_name (const PstPlan *plan, const PstTable *table);
