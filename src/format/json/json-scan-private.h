/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* The searches that JSON reading spends its time in. Each looks at many bytes at a time where it
 * can, and finishes with the plain loop that says what it finds. */

#define PST_SCAN_WIDTH 16

static inline gboolean
pst_json_is_space (int byte)
{
  return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

/* The first quote, backslash, control character or byte beyond ASCII; or `end`. */
G_ALWAYS_INLINE static inline const char *
pst_json_skip_plain_text (const char *at, const char *end)
{
#ifdef __SSE2__
  for (; end - at >= PST_SCAN_WIDTH; at += PST_SCAN_WIDTH)
    {
      __m128i bytes = _mm_loadu_si128 ((const __m128i *) at);
      __m128i marks = _mm_or_si128 (_mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('"')),
                                    _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('\\')));
      int found =
          _mm_movemask_epi8 (_mm_or_si128 (marks, _mm_cmplt_epi8 (bytes, _mm_set1_epi8 (' '))));

      if (found)
        return at + __builtin_ctz ((guint) found);
    }
#endif
  while (at < end && *at != '"' && *at != '\\' && (gint8) *at >= ' ')
    at++;
  return at;
}

/* The first CR or LF, or `}` that could end a record as neither punctuation nor text follows it;
 * or the last byte. `at` must be before `end`. */
const char *pst_json_find_possible_end (const char *at, const char *end);

/* The same, looking at no more than `width` bytes at a time. For tests. */
const char *pst_json_find_possible_end_by (guint width, const char *at, const char *end);
