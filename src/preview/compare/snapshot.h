/* SPDX-License-Identifier: MIT */
#pragma once

#include "preview/preview.h"

/* One side of a comparison: the rows and fates that a sample gave, or is expected to give, as
 * plain data. Fill it, and change it no more once it is compared. */

typedef struct
{
  const char *name;
  const char *type;        /* as SQL writes it; NULL if unknown, and then it is not compared */
  const char *unavailable; /* the vendor's function that it needs, or NULL */
  gboolean is_key;         /* it tells one group's row from another's */
  gboolean is_placeholder; /* the constant __time that Druid gives a table that has none */
} PstSnapshotColumn;

typedef struct
{
  guint record; /* its index in the sample */
  PstFateKind kind;
  /* Of a failure. With no message, neither is compared. */
  const char *column;
  const char *message;
} PstSnapshotFate;

/* Append to its arrays, in any order of records. A record that has no fate here was not read. */
typedef struct
{
  const char *name;
  GArray *columns;        /* of PstSnapshotColumn */
  GArray *rows;           /* of PstPreviewRow */
  GArray *fates;          /* of PstSnapshotFate; several of one record count as the gravest */
  gboolean has_few_types; /* so it stores booleans and times as numbers, as Druid does */
} PstSnapshotTable;

typedef struct
{
  PstArena *arena; /* for the names and the cells */
  PstSample *sample;
  GPtrArray *tables; /* of PstSnapshotTable */
  /* The cells were read from JSON, where times and bytes are texts. The other side's are then
   * compared as JSON writes them. */
  gboolean is_from_json;
} PstSnapshot;

PstSnapshot *pst_snapshot_new (PstSample *sample);
/* Keeps a reference to the preview. */
PstSnapshot *pst_snapshot_of_preview (PstPreview *preview);
PstSnapshot *pst_snapshot_ref (PstSnapshot *snapshot);
void pst_snapshot_unref (PstSnapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstSnapshot, pst_snapshot_unref)

/* The name is copied. */
PstSnapshotTable *pst_snapshot_add_table (PstSnapshot *snapshot, const char *name);
const PstSnapshotTable *pst_snapshot_find_table (const PstSnapshot *snapshot, const char *name);
