/* SPDX-License-Identifier: MIT */
#pragma once

#include "connect/deadline.h"
#include "connect/registry/schema-finder.h"
#include "connect/secrets.h"
#include "source/held-back.h"
#include "source/source.h"

/* A kind of source. To add one, fill this in and list it in source.c. */
typedef struct
{
  const char *name; /* part of the key of stored positions, so it never changes */
  gsize size;       /* of its struct, which starts with a PstSource and is zeroed */
  gboolean endless;
  gboolean can_watch;

  /* Neither is given a NULL `error`. */
  gboolean (*open) (PstSource *source, GError **error);
  PstReadResult (*read) (PstSource *source, PstBatch *batch, guint max_records, gsize max_bytes,
                         GError **error);
  /* Also called after `open` has failed, or was not called for a cancellation. */
  void (*close) (PstSource *source);
  /* Why the deadline passed, or NULL if the source was merely slow. */
  GError *(*explain_delay) (PstSource *source);
  /* Why it came to its end without a record. */
  char *(*explain_emptiness) (PstSource *source);

  void (*check) (const PstSourceSpec *spec, PstDiagnostics *diagnostics);
  /* Calls pst_contacts_add(). NULL for a source that needs no network. */
  void (*list_contacts) (const PstSourceSpec *spec, GPtrArray *contacts);
} PstSourceType;

struct PstSource
{
  const PstSourceType *type;
  PstPlan *plan;
  const PstStream *stream;
  PstSourceOptions options; /* its positions last only while it opens */
  GHashTable *stored;       /* part name to PstPosition, for a topic or with `bounds` */
  GHashTable *bounds;       /* the same; or NULL */
  PstArena *arena;
  PstSecrets *secrets;
  PstSchemaFinder *schemas; /* or NULL */
  GCancellable *stop;       /* cancelled by the caller's cancellable, and at the deadline */
  PstDeadline *deadline;
  PstSourceProgress progress;
  PstHeldBack *held_back;
  GHashTable *met;   /* with `skips_lost`, the parts whose data opening has found; otherwise NULL */
  guint64 n_skipped; /* offsets or files, with `skips_lost` */
};

extern const PstSourceType pst_http_source_type;
extern const PstSourceType pst_inline_source_type;
extern const PstSourceType pst_kafka_source_type;
extern const PstSourceType pst_local_source_type;
extern const PstSourceType pst_s3_source_type;

static inline gboolean
pst_source_resolve (PstSource *source, const char **text, GError **error)
{
  return pst_secrets_resolve (source->secrets, text, source->stop, error);
}

/* `part` is the very text of a position that it was given. */
static inline void
pst_source_note_met (PstSource *source, const char *part)
{
  if (source->met)
    g_hash_table_add (source->met, (char *) part);
}

/* A PST_SOURCE_ERROR_HELD_BACK for the files that it has passed over so far; or NULL. */
GError *pst_source_explain_held_back (PstSource *source);
/* A PST_SOURCE_ERROR_EMPTY, for a source that came to its end without a record. */
GError *pst_source_explain_emptiness (PstSource *source);
