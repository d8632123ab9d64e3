/* SPDX-License-Identifier: MIT */

#pragma once

#include "designer/session/panel.h"

/* The fields that the sample's records have, as a tree. Activating one adds it to the selected
 * table, and dragging one offers its PstField as a G_TYPE_POINTER. */
#define PST_TYPE_FIELD_LIST (pst_field_list_get_type ())
G_DECLARE_FINAL_TYPE (PstFieldList, pst_field_list, PST, FIELD_LIST, PstPanel)
