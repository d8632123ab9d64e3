/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/call.h"

/* A text that is not JSON fails the call. */
PstValue pst_call_parse_json (PstCall *call, PstValue text);
