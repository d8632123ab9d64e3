/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib/gi18n.h>

#include "transform/call.h"

/* The tables that pst_function_groups() lists. */
extern const PstFunction pst_jmespath_operators[];
extern const PstFunction pst_jmespath_scalar_functions[];
extern const PstFunction pst_jmespath_collection_functions[];
extern const PstFunction pst_lat_text_functions[];
extern const PstFunction pst_lat_regex_functions[];
extern const PstFunction pst_lat_number_functions[];
extern const PstFunction pst_lat_time_functions[];
