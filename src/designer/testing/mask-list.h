/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

#include "preview/preview.h"

/* A sample's fields, each with a box to tick if it is to be masked. Signal "changed". */
#define PST_TYPE_MASK_LIST (pst_mask_list_get_type ())
G_DECLARE_FINAL_TYPE (PstMaskList, pst_mask_list, PST, MASK_LIST, AdwBin)

void pst_mask_list_show (PstMaskList *self, PstPreview *preview);
char **pst_mask_list_dup_paths (PstMaskList *self);
