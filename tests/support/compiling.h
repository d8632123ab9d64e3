/* SPDX-License-Identifier: MIT */
#pragma once

#include "preview/preview.h"

/* What tests of the languages share. `records` is the text of a file in the pipeline's format. */

typedef struct
{
  const char *text;
  const char *code;
  const char *underlined;
  const char *fix; /* or NULL for none */
} PstTestFault;

/* Fails the test unless the text compiles. */
PstPlan *pst_test_compile (const char *text);
/* 2030-01-02T03:04:05Z, which is now() in the previews here. */
PstValue pst_test_now (void);
PstPreview *pst_test_preview (const char *text, const char *records);
/* The first table's rows as JSON; or, if a record fails, the reason. */
char *pst_test_dup_rows (const char *text, const char *records);
/* Fails the test unless those are the rows; or, if `expected` is no JSON array, a part of the
 * reason. */
void pst_test_check_rows (const char *text, const char *records, const char *expected);
/* The text after the fix of the preview's diagnostic with that code. */
char *pst_test_apply_hint (const char *text, const char *records, const char *code);

void pst_test_assert_fault (const PstTestFault *fault);
/* Every start of the example's text either compiles or draws an error inside it. */
void pst_test_assert_survives_cuts (const char *example);
