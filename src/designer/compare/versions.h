/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/compare/comparison-sheet.h"
#include "language/language.h"

/* The window's pipeline beside another version of it. One thread uses it at a time. */

typedef enum
{
  PST_SIDE_OLD,
  PST_SIDE_NEW,
  PST_N_SIDES,
} PstSide;

typedef struct
{
  char *title;
  char *text; /* NULL if there is none to show */
  PstDiagnostics *notes;
  GArray *partners; /* as pst_match_lines() gives them; NULL if the dialects differ */
} PstVersion;

typedef struct
{
  PstPreview *preview; /* the window's */
  PstSide own_side;
  PstVersion sides[PST_N_SIDES];

  char *problem;           /* why nothing was compared; or else there are: */
  PstSample *other_sample; /* the records, as the other version reads them */
  PstComparison *comparison;
  PstSheet *sheet;
} PstVersions;

PstVersions *pst_versions_new (PstPreview *preview, PstSide own_side, const char *own_title,
                               const char *other_title);
void pst_versions_free (PstVersions *self);

/* Compiles the other version, and compares the two on the preview's sample. It blocks. */
void pst_versions_compare (PstVersions *self, const char *other_text,
                           const PstCompileOptions *options, GCancellable *cancellable);
