/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/json/json-scan-private.h"
#include "plan/selection.h"

/* The records of a stream mostly have the same keys in the same order. A PstKeyMemory holds those
 * that a parser has met, and what followed each. A right guess costs one comparison, where reading
 * a key costs a scan, a check and a search of the selection. A wrong guess only costs time. */

#define PST_KNOWN_KEY_SIZE (2 * PST_SCAN_WIDTH)

typedef struct PstKnownKey PstKnownKey;

/* One key, at one path from the root. Its facts never change, and its guesses do. */
struct PstKnownKey
{
  char text[PST_KNOWN_KEY_SIZE]; /* from the opening quote to the colon */
  guint length;
  guint32 past_length; /* a bit for each byte of `text` that is not in use */
  guint name_length;
  const PstSelection *field; /* NULL if it is not selected by name */
  guint64 bit;               /* one of 64; keys of an object whose bits differ are different */
  const PstKnownKey *parent;

  PstKnownKey *next;  /* the key that last came after it; or NULL */
  PstKnownKey *inner; /* the one that last came first within its value; or NULL */
};

/* It serves one selection, on one thread at a time. */
PstKeyMemory *pst_key_memory_new (void);
void pst_key_memory_free (PstKeyMemory *self);

/* Starts on a record, and returns the parent of its outermost keys. */
PstKnownKey *pst_key_memory_begin (PstKeyMemory *self);
/* The key of that `text` under `parent`, with a `bit` of 0 if it is new. NULL if the text is too
 * long or the memory is full. */
PstKnownKey *pst_key_memory_ensure (PstKeyMemory *self, const PstKnownKey *parent, const char *text,
                                    gsize length);

static inline gboolean
pst_known_key_is_at (const PstKnownKey *key, const char *at, const char *end)
{
#ifdef __SSE2__
  if (G_LIKELY (end - at >= PST_KNOWN_KEY_SIZE))
    {
      const __m128i *known = (const __m128i *) key->text, *met = (const __m128i *) at;
      __m128i first = _mm_cmpeq_epi8 (_mm_loadu_si128 (known), _mm_loadu_si128 (met));
      __m128i second = _mm_cmpeq_epi8 (_mm_loadu_si128 (known + 1), _mm_loadu_si128 (met + 1));

      return ((guint) _mm_movemask_epi8 (first)
              | (guint) _mm_movemask_epi8 (second) << PST_SCAN_WIDTH | key->past_length)
             == G_MAXUINT32;
    }
#endif
  return end - at >= key->length && pst_bytes_equal (key->text, at, key->length);
}
