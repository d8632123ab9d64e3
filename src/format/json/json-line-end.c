/* SPDX-License-Identifier: MIT */
/* This search goes through every byte of a file, so it takes the widest vectors that the processor
 * has. Each stops at or before what it seeks, and the plain loop has the last word. */

#include "format/json/json-scan-private.h"

#ifdef __SSE2__
#include <immintrin.h>

__attribute__ ((target ("avx2"))) static const char *
approach_by_32 (const char *at, const char *end)
{
  for (; end - at > (gssize) sizeof (__m256i); at += sizeof (__m256i))
    {
      __m256i bytes = _mm256_loadu_si256 ((const __m256i *) at);
      __m256i next = _mm256_loadu_si256 ((const __m256i *) (at + 1));
      __m256i parts = _mm256_or_si256 (_mm256_cmpeq_epi8 (next, _mm256_set1_epi8 ('{')),
                                       _mm256_cmpgt_epi8 (_mm256_set1_epi8 (' ' + 1), next));
      __m256i ends = _mm256_and_si256 (_mm256_cmpeq_epi8 (bytes, _mm256_set1_epi8 ('}')), parts);
      __m256i breaks = _mm256_or_si256 (_mm256_cmpeq_epi8 (bytes, _mm256_set1_epi8 ('\n')),
                                        _mm256_cmpeq_epi8 (bytes, _mm256_set1_epi8 ('\r')));
      int found = _mm256_movemask_epi8 (_mm256_or_si256 (ends, breaks));

      if (found)
        return at + __builtin_ctz ((guint) found);
    }
  return at;
}

static const char *
approach_by_16 (const char *at, const char *end)
{
  for (; end - at > (gssize) sizeof (__m128i); at += sizeof (__m128i))
    {
      __m128i bytes = _mm_loadu_si128 ((const __m128i *) at);
      __m128i next = _mm_loadu_si128 ((const __m128i *) (at + 1));
      __m128i parts = _mm_or_si128 (_mm_cmpeq_epi8 (next, _mm_set1_epi8 ('{')),
                                    _mm_cmplt_epi8 (next, _mm_set1_epi8 (' ' + 1)));
      __m128i ends = _mm_and_si128 (_mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('}')), parts);
      __m128i breaks = _mm_or_si128 (_mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('\n')),
                                     _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('\r')));
      int found = _mm_movemask_epi8 (_mm_or_si128 (ends, breaks));

      if (found)
        return at + __builtin_ctz ((guint) found);
    }
  return at;
}
#endif

const char *
pst_json_find_possible_end_by (guint width, const char *at, const char *end)
{
#ifdef __SSE2__
  if (width >= sizeof (__m256i) && __builtin_cpu_supports ("avx2"))
    at = approach_by_32 (at, end);
  else if (width >= sizeof (__m128i))
    at = approach_by_16 (at, end);
#endif
  while (at + 1 < end && *at != '\n' && *at != '\r'
         && !(*at == '}' && (at[1] == '{' || (gint8) at[1] <= ' ')))
    at++;
  return at;
}

const char *
pst_json_find_possible_end (const char *at, const char *end)
{
  return pst_json_find_possible_end_by (G_MAXUINT, at, end);
}
