/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/diagnostic.h"
#include "source/sample/sample.h"

/* What it takes to give two plans the same records. */

/* The sample for `plan`, where its records may be marked with the streams of `other`. A stream
 * that only `plan` names gets the records of the one that it stands for: the one with the same
 * source, or else with the same table. */
PstSample *pst_sample_adapt (PstSample *sample, const PstPlan *plan, const PstPlan *other);

/* The plan's first stream that reads any of the records, or NULL. */
const PstStream *pst_sample_find_reader (const PstSample *sample, const PstPlan *plan);

/* Adds a warning, at its place in `plan`, if the two would not have made the same sample of its
 * files, as when only one skips a header. */
void pst_warn_of_other_cut (const PstSample *sample, const PstPlan *plan, const PstPlan *other,
                            PstDiagnostics *diagnostics);
