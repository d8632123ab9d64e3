/* SPDX-License-Identifier: MIT */
/* Where all that counts is whether something holds, null and false are one. */

#include "convert/translation.h"

#define TRUTH PST_OR_NULL (PST_KIND_BOOLEAN)

static const PstPhrase *
test_truthiness (PstConversion *self, const PstPhrase *phrase)
{
  phrase = pst_convert_settle (self, phrase);
  if (pst_convert_is_certain (self, phrase, &pst_trait_boolean))
    return pst_convert_take (self, phrase, &pst_trait_boolean);
  if (pst_convert_is_certain (self, phrase, &pst_trait_array))
    return pst_phrase (self, COMPARISON, "ARRAY_LENGTH(%1) > 0",
                       pst_convert_take (self, phrase, &pst_trait_array));
  if (!(phrase->kinds & ~PST_OR_NULL (PST_TAKES_NUMBER | PST_KINDS_TIME)))
    return pst_phrase_giving (pst_phrase (self, COMPARISON, "%>1 IS NOT NULL", phrase),
                              PST_KIND_BOOLEAN);
  if (self->to->is_typed && phrase->document && phrase->document->n_parts == 0
      && !pst_convert_is_certain (self, phrase, &pst_trait_text))
    return pst_phrase (self, COMPARISON, "TO_JSON_STRING(%1) NOT IN ('false', '\"\"', '[]', '{}')",
                       phrase);
  if (self->to->is_typed || pst_convert_is_certain (self, phrase, &pst_trait_text))
    return pst_phrase (self, COMPARISON, "%>1 <> ''",
                       pst_convert_take (self, phrase, &pst_trait_text));
  return pst_phrase_giving (pst_convert_write_call (self, "IS_TRUTHY", &phrase, 1),
                            PST_KIND_BOOLEAN);
}

const PstPhrase *
pst_convert_if_true (PstConversion *self, const PstPhrase *phrase)
{
  PstPhrase *test = pst_phrase_copy (
      self, phrase->if_true       ? phrase->if_true
            : !self->from->is_sql ? test_truthiness (self, phrase)
                                  : pst_convert_take (self, phrase, &pst_trait_boolean));

  return pst_phrase_giving (test, test->kinds ? test->kinds : TRUTH);
}

static guint
unite_truths (const PstPhrase *a, const PstPhrase *b)
{
  return (a->kinds ? a->kinds : TRUTH) | (b->kinds ? b->kinds : TRUTH);
}

const PstPhrase *
pst_convert_both (PstConversion *self, const PstPhrase *a, const PstPhrase *b)
{
  /* SQL's AND goes on after a null. */
  gboolean must_stop = (b->flags & PST_PHRASE_MAY_FAIL) && a->kinds != PST_KIND_BOOLEAN;
  PstPhrase *both =
      !self->to->is_sql
          ? pst_phrase (self, AND, "%<1 && %<2", a, b)
          : pst_phrase (self, AND, "%<1 AND %<2",
                        must_stop ? pst_convert_write_call (self, "IS TRUE", &a, 1) : a, b);

  return pst_phrase_giving (both, unite_truths (a, b));
}

const PstPhrase *
pst_convert_either (PstConversion *self, const PstPhrase *a, const PstPhrase *b)
{
  PstPhrase *either = pst_phrase (self, OR, !self->to->is_sql ? "%<1 || %<2" : "%<1 OR %<2", a, b);

  return pst_phrase_giving (either, unite_truths (a, b));
}

/* In every dialect a filter fails the record unless it gives true, false or null. */
const PstPhrase *
pst_convert_join_filters (PstConversion *self, const PstPhrase *first, const PstPhrase *second)
{
  const PstPhrase *only = first && second ? NULL : first ? first : second;

  if (first && second)
    return pst_convert_both (
        self, pst_convert_if_true (self, pst_convert_assumed (self, first, &pst_trait_boolean)),
        pst_convert_if_true (self, pst_convert_assumed (self, second, &pst_trait_boolean)));
  if (!only || (!self->to->is_typed && !pst_convert_known (self, only, &pst_trait_boolean)))
    return only;
  return pst_convert_if_true (self, pst_convert_assumed (self, only, &pst_trait_boolean));
}
