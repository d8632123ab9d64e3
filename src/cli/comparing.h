/* SPDX-License-Identifier: MIT */
#pragma once

#include "cli/previewing.h"
#include "preview/compare/comparison.h"

/* Previews both on the same records, with the same now(). With no records given, they come from
 * the source of `new`. NULL, with an error among the diagnostics, if no table reads a record.
 * `old_sample` is NULL, or has been taken for `old` already. */
PstComparison *pst_compare_pipelines (PstPipelineFile *old, PstSample *old_sample,
                                      PstPipelineFile *new);
