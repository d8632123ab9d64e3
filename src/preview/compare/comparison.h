/* SPDX-License-Identifier: MIT */
#pragma once

#include "preview/compare/snapshot.h"

/* How the rows and fates of two versions differ. Tables and columns are matched by name, records
 * by their place in the input, and a record's rows by likeness: their order does not count. It
 * never changes, so any thread may read it. */
typedef struct PstComparison PstComparison;

typedef enum
{
  PST_CELLS_SAME,
  PST_CELLS_RESPELLED, /* equal but written otherwise: 1.5 and 1.50, or true and Druid's 1 */
  PST_CELLS_DIFFER,
} PstCellMatch;

/* One of the indexes is PST_NO_COLUMN if it was added or removed. */
typedef struct
{
  const char *name;
  guint old_index;
  guint new_index;
  const PstSnapshotColumn *old; /* or NULL */
  const PstSnapshotColumn *new;
  gboolean is_moved;
  gboolean is_retyped; /* or only one side can compute it */
  guint n_changed;     /* of its cells */
} PstColumnPair;

typedef struct
{
  guint record;          /* for pst_comparison_get_record(); or PST_NO_RECORD */
  guint position;        /* among its record's rows, from 1; 0 if that is the only one */
  const PstValue *old;   /* NULL if it was added */
  const PstValue *new;   /* NULL if it was removed */
  const guint8 *matches; /* with both: a PstCellMatch for each column pair */
} PstRowChange;

typedef struct
{
  guint record;
  const PstSnapshotFate *old; /* NULL if the table did not read the record */
  const PstSnapshotFate *new;
} PstFateChange;

typedef struct
{
  const char *name;
  const PstSnapshotTable *old; /* NULL if it was added */
  const PstSnapshotTable *new; /* NULL if it was removed */
  GArray *columns;             /* of PstColumnPair: the new table's, then those removed */
  GArray *rows;                /* of PstRowChange, by record */
  GArray *fates;               /* of PstFateChange, by record; none unless both have the table */
  guint n_added;
  guint n_removed;
  guint n_changed;
  guint n_same;
  gboolean is_same;
  gboolean has_same_rows;
} PstTablePair;

/* Both keep references to the two sides. */
PstComparison *pst_comparison_new (PstPreview *old, PstPreview *new);
PstComparison *pst_comparison_new_for_snapshots (PstSnapshot *old, PstSnapshot *new);
void pst_comparison_free (PstComparison *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstComparison, pst_comparison_free)

gboolean pst_comparison_is_same (const PstComparison *self);
/* Whether the same tables and columns get equal values, and each record has the same fate. Types,
 * the order of columns, the wording of failures, a placeholder column and PST_CELLS_RESPELLED do
 * not count. */
gboolean pst_comparison_has_same_rows (const PstComparison *self);

/* Every table, changed or not: the new version's, then those removed. */
guint pst_comparison_get_n_tables (const PstComparison *self);
const PstTablePair *pst_comparison_get_table (const PstComparison *self, guint index);

/* The records of both sides, each once. */
const PstRecord *pst_comparison_get_record (const PstComparison *self, guint index);
/* Those that reach a table, on either side. With none, nothing has been shown. */
guint pst_comparison_count_records_read (const PstComparison *self);

/* Of PstRowChange: the first `max_listed` of each kind, so that many of one do not hide another. */
GPtrArray *pst_table_pair_list_rows (const PstTablePair *table, guint max_listed);

#define PST_COMPARISON_DEFAULT_LISTED 10

/* For people, and safe on a terminal: each table, and a last line that sums up. A list is cut
 * after `max_listed` items. */
void pst_comparison_append_text (GString *out, const PstComparison *self, guint max_listed);
