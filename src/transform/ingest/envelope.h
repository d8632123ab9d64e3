/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/format-spec.h"
#include "transform/functions/regex.h"

/* The fields that the inputFormat `kafka` adds to a message's own. */
typedef struct PstEnvelope
{
  const char *timestamp_name;
  const char *topic_name;
  const char *key_name;            /* NULL if the key is not read */
  const char *header_prefix;       /* NULL if the headers are not */
  const char *header_charset;      /* NULL for UTF-8 */
  const PstFormatSpec *key_format; /* whose first field is the key; or else that is a group of: */
  const PstRegex *key_regex;
} PstEnvelope;

gboolean pst_envelope_may_have (const PstEnvelope *self, const char *name);

/* Its argument, or if that is null the envelope's field. Its `compiled` is a PstEnvelope, and the
 * first item of its `value` the field's name. */
extern const PstFunction pst_envelope_function;
