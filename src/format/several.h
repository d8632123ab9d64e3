/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/format.h"

/* Decodes the text of a message that holds several JSON values or lines, as an array that is marked
 * PST_VALUE_SEVERAL. FALSE if it holds only one; or with `error` replaced, if one of them is bad.
 */
gboolean pst_message_decode_several (const PstRecord *text, const PstFormatSpec *spec,
                                     const PstSelection *selection, PstArena *arena,
                                     PstValue *value, GError **error);
