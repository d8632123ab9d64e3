/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/target.h"

/* Of the stored positions and failures (docs/deploying.md). */
#define PST_TARGET_FORMAT_VERSION 1

/* Tables and folders whose names start so are ours. */
#define PST_RESERVED_PREFIX "_penstock"

/* All that one commit moves one part of one source. */
typedef struct
{
  const char *source;
  PstPosition position;
} PstMove;

/* A kind of target. `location` is what follows the scheme and its colon. */
typedef struct
{
  const char *scheme;
  const char *usage; /* such as "sqlite:FILE" */
  gsize instance_size;

  /* A commit is due once it holds this many bytes of records, or is this old. */
  gsize commit_size;
  GTimeSpan commit_age;

  /* NULL if the target has no types. */
  gboolean (*read_types) (const char *location, PstPlan *plan, GError **error);
  /* Sets the target's name. `close` follows even if this fails. */
  gboolean (*open) (PstTarget *target, const char *location, GError **error);
  void (*close) (PstTarget *target);
  char *(*explain_starting_over) (const PstTarget *target);
  gboolean (*read_positions) (PstTarget *target, const char *source, PstArena *arena,
                              GArray *positions, GError **error);

  /* Appends one row, on any thread. Returns NULL, or why the target cannot hold the cell at
   * `*column`, which the caller frees. */
  char *(*encode_row) (const PstTarget *target, const PstTable *table, const PstValue *cells,
                       GString *out, guint *column);

  gboolean (*replace) (PstTarget *target, const PstTable *table, GError **error);
  /* May call pst_target_refuse(). */
  gboolean (*write_rows) (PstTarget *target, PstLoad *load, GError **error);
  /* `cells` are those of target/failure-row.h. */
  gboolean (*write_failure) (PstTarget *target, const PstValue *cells, GError **error);
  /* Must pass each PstMove through pst_target_check_move(), atomically with storing it. */
  gboolean (*commit) (PstTarget *target, const GPtrArray *moves, GError **error);
} PstTargetClass;

/* The first member of each kind's own struct. */
struct PstTarget
{
  const PstTargetClass *class;
  PstPlan *plan;
  char *name;

  /* The next commit. */
  GPtrArray *moves;
  GHashTable *moves_by_part;
  PstArena *arena;
  gsize n_bytes;
  gint64 commit_time;
};

extern const PstTargetClass pst_sqlite_target_class;
extern const PstTargetClass pst_jsonl_target_class;

/* Sets aside the record whose rows the target would not have. Fails if they are a group's. */
gboolean pst_target_refuse (PstLoad *load, const PstTable *table, const PstRowGroup *group,
                            const char *reason, GError **error);

/* The fence. `stored` is the part's position in the target now, or PST_NO_POSITION. */
gboolean pst_target_check_move (const PstTarget *target, const PstMove *move, gint64 stored,
                                GError **error);
gboolean pst_target_check_version (const PstTarget *target, gint64 version, GError **error);

/* Fails if pst_target_get_table_name() gives two tables one name, or gives one of ours. */
gboolean pst_target_check_table_names (const PstPlan *plan, GError **error);
/* The absolute path that a location names. */
char *pst_target_resolve_path (const char *location);
/* The columns' names, and NULL. Free the array, not the names. */
const char **pst_target_list_columns (const PstTable *table);
