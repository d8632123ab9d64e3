/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/call.h"
#include "value/period.h"

/* What Ocient's time functions and Druid's share. Each may fail the call. */

/* Says that `value` is not what is `wanted`. */
PstValue pst_call_fail_for (PstCall *call, PstValue value, const char *wanted);
PstValue pst_call_fail_for_years (PstCall *call, PstValue value);
gboolean pst_call_read_unit (PstCall *call, PstValue name, PstPeriod *period);
PstValue pst_call_extract (PstCall *call, PstValue time, PstValue unit, const PstZone *zone);
