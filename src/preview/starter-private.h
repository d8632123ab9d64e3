/* SPDX-License-Identifier: MIT */
#pragma once

#include "language/writing.h"
#include "preview/field-writing.h"
#include "preview/starter.h"

typedef struct
{
  const char *name;
  const char *expression;
} PstDraftColumn;

typedef struct
{
  const char *name;
  const char *filter; /* or NULL */
  GArray *columns;    /* of PstDraftColumn */
} PstDraftTable;

/* What a starter pipeline will say. Its texts lie in the arena. */
typedef struct
{
  PstDialect dialect;
  const PstStream *stream;
  const PstFields *fields;
  PstArena *arena;
  const char *name;
  GArray *tables; /* of PstDraftTable */
} PstDraft;

static inline const char *
pst_draft_keep (const PstDraft *draft, char *text)
{
  return pst_arena_adopt (draft->arena, text, g_free);
}

/* starter-text.c */
char *pst_draft_write (const PstDraft *draft);
