/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/call.h"

/* What Ocient's text functions and Druid's share. They heed these bits of the call's variant. */
enum
{
  PST_IN_UNITS = 1 << 0, /* of UTF-16, as Druid counts, and not in characters */
  PST_AT_START = 1 << 1,
  PST_AT_END = 1 << 2,
};

gint64 pst_call_measure (const PstCall *call, PstValue text);
/* From 0. Half a character becomes a question mark, as it does when Java writes it. */
PstValue pst_call_cut (PstCall *call, PstValue text, gint64 start, gint64 end);
/* Both positions count from 1, and the result is 0 if there is none. */
PstValue pst_call_find (PstCall *call, PstValue text, PstValue sought, gint64 from);
/* The first argument, with the third or with spaces. */
PstValue pst_call_pad (PstCall *call, gint64 length);
/* Of the characters in the second argument, or of spaces. */
PstValue pst_call_trim (PstCall *call, PstValue text);

PstValue pst_run_length (PstCall *call);
PstValue pst_run_concat (PstCall *call);
/* Its variant is whether to give upper case. */
PstValue pst_run_letter_case (PstCall *call);
PstValue pst_run_reverse (PstCall *call);
PstValue pst_run_replace (PstCall *call);
