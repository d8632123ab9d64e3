/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/record.h"
#include "plan/format-spec.h"

/* Every mark of a format lies within so many bytes of the start. */
#define PST_SNIFF_SIZE 512

/* What bytes look like, so that a message can name the format that they are really in. This only
 * words errors and proposes a first pipeline; it never decides how a record is read. */

/* FALSE if it looks like none that is read here. `has_id` tells whether it names its schema. */
gboolean pst_sniff_message (const PstRecord *record, PstFormatKind *kind, gboolean *has_id);

/* Fails if the start of a file, or a message, is clearly in another format. */
gboolean pst_sniff_check (PstValue start, const PstFormatSpec *spec, GError **error);
/* For a file that is known not to be in the format. Returns FALSE. */
gboolean pst_sniff_refuse (PstValue start, const PstFormatSpec *spec, GError **error);
/* Puts what the record looks like before the error, unless that is the declared format. */
void pst_sniff_explain (const PstRecord *record, const PstFormatSpec *spec, GError **error);
