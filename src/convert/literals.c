/* SPDX-License-Identifier: MIT */
#include "convert/translation.h"

const PstPhrase *
pst_convert_literal (PstConversion *self, const PstExpr *expr, PstValue value)
{
  const char *lacking = NULL;
  char *text = self->emitter->dialect->write_literal (value, &self->plan->zone, &lacking);
  PstPhrase *literal = text ? pst_phrase_word (self, pst_emitter_keep (self->emitter, text))
                            : pst_phrase_lacking (self, expr, lacking);

  if (text && *text == '-')
    literal->binding = PST_BINDS_SIGN;
  if (text && self->to->is_typed && pst_value_is_number (value))
    literal->type = value.kind == PST_INTEGER ? PST_TYPE_BIGINT : PST_TYPE_DOUBLE;
  return pst_phrase_giving (literal, PST_TAKES (value.kind));
}

const PstPhrase *
pst_convert_text (PstConversion *self, const char *text)
{
  return pst_convert_literal (self, NULL, pst_cstring (text));
}
