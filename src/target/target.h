/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/load.h"
#include "transform/transformer.h"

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

/* Fails unless `uri` names a kind of target that we have. Touches nothing. */
gboolean pst_target_check_uri (const char *uri, GError **error);

/* Gives the columns of `plan`, which must not be shared yet, the types that they have in the
 * target's tables. Only reads; a target or table that does not exist yet changes nothing. A table
 * that lacks one of the plan's columns is an error. */
gboolean pst_target_read_types (const char *uri, PstPlan *plan, GError **error);

/* What SQLite and file targets call the table: its last part, or its full name where two would
 * collide. */
const char *pst_target_get_table_name (const PstPlan *plan, const PstTable *table);

/* Any name as one part of a path. Different names stay different. */
char *pst_escape_file_name (const char *name);

/* Takes loads, and makes them last together with their positions or not at all. One thread at a
 * time may use it, except to encode. */
typedef struct PstTarget PstTarget;

/* Reads the types into `plan`, as above, and creates what is missing. */
PstTarget *pst_target_open (const char *uri, PstPlan *plan, GError **error);
/* Abandons what has not been committed. */
void pst_target_free (PstTarget *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstTarget, pst_target_free)

/* Its URI, fit to show. */
const char *pst_target_get_name (const PstTarget *target);
/* A sentence on how to make it forget what has been loaded. */
char *pst_target_explain_starting_over (const PstTarget *target);

/* Of PstPosition: what the pipeline has committed of `source`. The texts lie in `arena`. */
GArray *pst_target_read_positions (PstTarget *target, const char *source, PstArena *arena,
                                   GError **error);

/* Adds the fate of the batch's `record` in `table` to `load`, which borrows nothing from it. Any
 * thread may call this at any time. */
void pst_target_encode (const PstTarget *target, PstLoad *load, guint record, const PstTable *table,
                        const PstFate *fate);

/* The same for the row of a group. No record can be set aside in its place, so this may fail. */
gboolean pst_target_encode_group (const PstTarget *target, PstLoad *load, const PstTable *table,
                                  const PstValue *cells, GError **error);
/* Has the next commit remove the rows that the table's replacement names. Call before writing. */
gboolean pst_target_replace (PstTarget *target, const PstTable *table, GError **error);
/* Adds `load` to the next commit, and sets aside in it the records whose rows are refused. A
 * source's loads must come in order. After a failure here or in a commit, only free the target. */
gboolean pst_target_write (PstTarget *target, PstLoad *load, GError **error);
/* When to commit what has been written, in g_get_monotonic_time(); G_MAXINT64 if nothing has. */
gint64 pst_target_get_commit_time (const PstTarget *target);
gboolean pst_target_commit (PstTarget *target, GError **error);
