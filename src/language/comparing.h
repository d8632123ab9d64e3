/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/difference.h"
#include "transform/transformer.h"

/* One record of a sample, to compare with what a vendor would read. */
typedef struct PstComparing
{
  const PstPlan *plan;
  const PstStream *stream;
  const PstRecord *record;
  PstValue value; /* null if it cannot be decoded */
  gboolean is_first_of_origin;

  PstEvaluator *evaluator;     /* to tell; it is at the record */
  const PstExpr *format;       /* to tell it at: a node with the place of the stream's format */
  PstTransformer *transformer; /* to try other values with */
  PstArena *arena;
} PstComparing;

void pst_druid_compare_reading (const PstComparing *self);
void pst_ocient_compare_reading (const PstComparing *self);
