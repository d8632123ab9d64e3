/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/call.h"

/* The tables that pst_function_groups() lists. */
