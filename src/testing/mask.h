/* SPDX-License-Identifier: MIT */
#pragma once

#include "assist/fields.h"

/* Masking puts random values of the same shape in place of some fields' values, in the records' own
 * bytes and whatever their format. A field's path is its keys with dots between, and passes through
 * arrays; a delimited field with no name has its position. These two are paths as well: */
#define PST_MASK_KEY "kafka:key"
#define PST_MASK_HEADERS "kafka:headers"

char *pst_field_dup_mask_path (const PstField *field);

/* Whether all of the record's fields are known, which a mask needs. */
gboolean pst_can_mask (const PstPreview *preview, guint record);

/* Those records, of which pst_can_mask() holds, masked. NULL rather than leave an original in. */
PstSample *pst_mask (const PstPreview *preview, const GArray *records, char **paths,
                     GCancellable *cancellable, GError **error);
