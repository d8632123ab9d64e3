/* SPDX-License-Identifier: MIT */
#pragma once

#include "language/language.h"
#include "source/sample/sample.h"

typedef struct
{
  PstDialect to;
  const PstCompileOptions *compile;
  /* Tells what the fields hold, which makes for plainer text with fewer guesses; or NULL. */
  const PstSample *sample;
  PstValue now;
  gboolean is_draft; /* gives the text despite refusals, with UNCONVERTED('…') in their places */
} PstConvertOptions;

/* A pipeline in another dialect, laid out. What cannot be expressed there is an error, and makes
 * the result NULL. What is assumed of the records, and what the vendor is not known to have, are
 * warnings. All are placed in `text`. Any thread may call it. */
char *pst_convert (const char *text, const PstConvertOptions *options, PstDiagnostics *diagnostics);
