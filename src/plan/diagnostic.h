/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/span.h"

typedef enum
{
  PST_SEVERITY_WARNING,
  PST_SEVERITY_ERROR,
} PstSeverity;

/* Something to say about a place in a pipeline's text. */
typedef struct
{
  PstSeverity severity;
  const char *code; /* static and stable, such as "unknown-key" */
  char *message;
  PstSpan span;
  char *fix; /* text to put in place of `fix_span`, already escaped for the file; or NULL */
  PstSpan fix_span;
  /* The fix repeats other parts of the file, which may hold a secret: apply it, but never show it.
   */
  gboolean fix_is_private;
} PstDiagnostic;

#define PST_NOWHERE ((PstSpan){ G_MAXUINT32, G_MAXUINT32 })

static inline gboolean
pst_diagnostic_has_place (const PstDiagnostic *diagnostic)
{
  return diagnostic->span.start != G_MAXUINT32;
}

/* An array of PstDiagnostic, which owns them. */
typedef GPtrArray PstDiagnostics;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstDiagnostics, g_ptr_array_unref)

PstDiagnostics *pst_diagnostics_new (void);

PstDiagnostic *pst_diagnose_error (PstDiagnostics *diagnostics, PstSpan span, const char *code,
                                   const char *format, ...) G_GNUC_PRINTF (4, 5);
PstDiagnostic *pst_diagnose_warning (PstDiagnostics *diagnostics, PstSpan span, const char *code,
                                     const char *format, ...) G_GNUC_PRINTF (4, 5);

void pst_diagnostic_set_fix (PstDiagnostic *diagnostic, PstSpan span, const char *replacement);
/* Adds "did you mean `name`?". */
void pst_diagnostic_name_nearest (PstDiagnostic *diagnostic, const char *name);
/* The same, with the fix that goes with it. Does nothing if `name` is NULL. */
void pst_diagnostic_suggest (PstDiagnostic *diagnostic, PstSpan span, const char *name);

/* "Line 3, column 7: …", where `text` is what its span refers to. */
char *pst_diagnostic_describe (const PstDiagnostic *diagnostic, const char *text);

/* Appends copies. */
void pst_diagnostics_extend (PstDiagnostics *diagnostics, const PstDiagnostics *more);
/* By place in the text. */
void pst_diagnostics_sort (PstDiagnostics *diagnostics);
/* Sorts them, drops repeats, and keeps the first hundred errors and the first hundred warnings. */
void pst_diagnostics_tidy (PstDiagnostics *diagnostics);
gboolean pst_diagnostics_have_errors (const PstDiagnostics *diagnostics);

/* "warning" or "error", never translated. */
const char *pst_severity_name (PstSeverity severity);
