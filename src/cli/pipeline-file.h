/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib/gi18n.h>

#include "plan/diagnostic.h"
#include "plan/plan.h"

/* The option of every command that compiles a pipeline. `names` points to a static `char **`. */
#define PST_VENDOR_FUNCTION_OPTION(names)                                                          \
  {                                                                                                \
    "vendor-function", 0, 0, G_OPTION_ARG_STRING_ARRAY, (names),                                   \
        N_ ("Declare a function that only the vendor’s system has; may be repeated"), N_ ("NAME")  \
  }

typedef struct
{
  char *path;
  char *text;    /* NULL if it cannot be read */
  PstPlan *plan; /* NULL if there are errors */
  PstDiagnostics *diagnostics;
} PstPipelineFile;

typedef enum
{
  PST_CHECK_SOURCES,
  PST_SKIP_SOURCES, /* records are given in their place */
} PstSourceCheck;

/* Reads, compiles and checks it, and prints nothing. Never NULL: all that is wrong is among the
 * diagnostics. `vendor_functions` may be NULL. */
PstPipelineFile *pst_pipeline_file_open (const char *path, char **vendor_functions,
                                         PstSourceCheck check);
void pst_pipeline_file_free (PstPipelineFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstPipelineFile, pst_pipeline_file_free)

void pst_pipeline_file_print_diagnostics (const PstPipelineFile *file);
