/* SPDX-License-Identifier: MIT */
#pragma once

#include "assist/field-writing.h"
#include "assist/starter.h"
#include "language/writing.h"

typedef struct
{
  const char *name;
  const char *expression;
} PstSketchColumn;

typedef struct
{
  const char *name;
  const char *filter; /* or NULL */
  GArray *columns;    /* of PstSketchColumn */
} PstSketchTable;

/* What a starter pipeline will say. Its texts lie in the arena. */
typedef struct
{
  PstDialect dialect;
  const PstStream *stream;
  const PstFields *fields;
  PstArena *arena;
  const char *name;
  GArray *tables; /* of PstSketchTable */
} PstSketch;

static inline const char *
pst_sketch_keep (const PstSketch *sketch, char *text)
{
  return pst_arena_adopt (sketch->arena, text, g_free);
}

/* starter-text.c */
char *pst_sketch_write (const PstSketch *sketch);
