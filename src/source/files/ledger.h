/* SPDX-License-Identifier: MIT */
#pragma once

#include "source/batch.h"
#include "source/files/file-mark.h"

/* A file that has a position. */
typedef struct
{
  const char *part; /* the key of its position, which stays when the file moves */
  gint64 done;      /* its records; PST_NO_POSITION until it has been stored */
  gboolean finished;
  PstFileMark mark;
  guint listing; /* the last that found it */
} PstLedgerEntry;

/* The files that a source has read, by what they can be known by. */
typedef struct PstLedger PstLedger;

/* The positions' texts must outlast it. */
PstLedger *pst_ledger_new (const PstPosition *positions, guint n_positions);
void pst_ledger_free (PstLedger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstLedger, pst_ledger_free)

/* Of PstLedgerEntry. */
const GPtrArray *pst_ledger_get_entries (const PstLedger *ledger);
/* Where several have had it, the one that is not gone, or else the latest. NULL if none has. */
PstLedgerEntry *pst_ledger_find_id (const PstLedger *ledger, const PstFileId *id);
PstLedgerEntry *pst_ledger_find_path (const PstLedger *ledger, const char *path);
/* The one that has given the most records, of those whose name differs only by a compression. */
PstLedgerEntry *pst_ledger_find_twin (const PstLedger *ledger, const char *path);

/* Its part is `name`, with a number if that is taken. */
PstLedgerEntry *pst_ledger_add (PstLedger *ledger, const char *name);
/* Notes where the entry's file is, and what it is like. Copies the texts. */
void pst_ledger_place (PstLedger *ledger, PstLedgerEntry *entry, const char *path,
                       const PstFileStatus *status);

/* Adds the move that stores the entry as it is now. */
void pst_ledger_entry_report (const PstLedgerEntry *entry, gint64 from, PstBatch *batch);
