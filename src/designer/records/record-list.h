/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/session/panel.h"

/* The sample's records, each with its fate. */
#define PST_TYPE_RECORD_LIST (pst_record_list_get_type ())
G_DECLARE_FINAL_TYPE (PstRecordList, pst_record_list, PST, RECORD_LIST, PstPanel)

void pst_record_list_focus_search (PstRecordList *self);
/* Of guint: the records of the preview that the search and the filters leave. */
GArray *pst_record_list_dup_listed (PstRecordList *self);
