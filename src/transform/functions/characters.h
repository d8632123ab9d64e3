/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/call.h"

/* Strings by the character, for the text functions of every dialect. */

guint pst_text_count_characters (PstValue text);
/* The byte at which `sought` first stands, from byte `from` on; or -1. */
gssize pst_text_find (PstValue text, PstValue sought, gsize from);
PstValue pst_text_reverse (PstValue text, PstArena *arena);

/* Empty pieces stay, and an empty delimiter splits nothing. Null if that fails the call. */
PstValue pst_text_split (PstValue text, PstValue delimiter, PstCall *call);

/* As pst_value_stringify(), within the limit on what a record may compute. Null gives "null". */
PstValue pst_call_stringify (PstCall *call, PstValue value);

PstValue pst_run_starts_with (PstCall *call);
PstValue pst_run_ends_with (PstCall *call);
