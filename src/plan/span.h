/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* Bytes of a text, the end excluded. */
typedef struct
{
  guint32 start;
  guint32 end;
} PstSpan;

static inline PstSpan
pst_span (gsize start, gsize end)
{
  return (PstSpan){ (guint32) start, (guint32) end };
}

/* From the start of `first` to the end of `last`. */
static inline PstSpan
pst_span_join (PstSpan first, PstSpan last)
{
  return (PstSpan){ first.start, last.end };
}

static inline gboolean
pst_span_contains (PstSpan span, guint offset)
{
  return span.start <= offset && offset < span.end;
}

/* Both count from 1, and a column is a character. */
typedef struct
{
  guint line;
  guint column;
} PstLocation;

PstLocation pst_text_locate (const char *text, gsize offset);
