/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/record.h"

/* A record as it arrived. Each text is fit to display, and ends in an ellipsis if it is cut. */

char *pst_record_dup_raw (const PstRecord *record);
/* Eight bytes a line. */
char *pst_record_dup_hex (const PstRecord *record);
/* "orders.jsonl:12", or "orders p0 @1041". */
char *pst_record_dup_short_place (const PstRecord *record);
/* A Kafka message's key, time and headers, a line each. Empty for a file's record. */
char *pst_record_describe_envelope (const PstRecord *record);
