/* SPDX-License-Identifier: MIT */
#pragma once

#include "testing/test-file.h"

/* A pipeline's saved tests under one plan, and what to say of those that fail. */
typedef struct
{
  GPtrArray *tests; /* of PstTestFile */
  PstPlan *plan;

  GPtrArray *failed; /* of PstVerdict */
  guint n_broken;
  char *first_fault;
  GString *details;
} PstTestRun;

PstTestRun *pst_test_run_new (GPtrArray *tests, PstPlan *plan);
PstTestRun *pst_test_run_ref (PstTestRun *run);
void pst_test_run_unref (gpointer run);

/* Once, on any thread. */
void pst_test_run_all (gpointer data, GCancellable *cancellable);
