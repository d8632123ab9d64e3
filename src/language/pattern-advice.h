/* SPDX-License-Identifier: MIT */
#pragma once

#include "language/builder.h"

/* Warns, with a fix, of letters in a call's time pattern that are likely meant as others. */
void pst_advise_on_time_pattern (PstBuilder *builder, const PstExpr *call);
