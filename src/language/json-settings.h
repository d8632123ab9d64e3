/* SPDX-License-Identifier: MIT */
#pragma once

#include "language/settings.h"

/* Reads JSON as people write it: comments, trailing commas and a BOM are accepted. After a fault it
 * reads on, so `*sound` tells whether the result is what the text says. NULL if there is no value.
 */
PstSetting *pst_json_settings_read (PstBuilder *builder, const PstSnippet *snippet,
                                    gboolean *sound);
/* The object in a snippet, or NULL after reporting why there is none. */
PstSetting *pst_json_settings_read_object (PstBuilder *builder, const PstSnippet *snippet);
