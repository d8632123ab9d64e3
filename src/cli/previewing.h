/* SPDX-License-Identifier: MIT */
#pragma once

#include "cli/command.h"
#include "cli/pipeline-file.h"
#include "preview/preview.h"

/* --records, --sample, --stream, --limit and --now, which the functions below heed. */
extern const GOptionEntry pst_previewing_entries[];

typedef struct
{
  char *records; /* or NULL */
  char *stream;  /* or NULL */
  PstValue now;
} PstPreviewing;

/* What they have been given. */
extern PstPreviewing pst_previewing;

/* Call it first. On failure it has already refused the command. */
gboolean pst_previewing_check_options (const PstCommand *command);
/* Whether --records or --sample stands in for the source. */
gboolean pst_previewing_has_records (void);

/* These print nothing, and add what they find to the files' diagnostics. The files have plans. */

/* Both give NULL if there is nothing to show. */
PstSample *pst_previewing_sample (PstPipelineFile *file, const char *stream_or_null);
PstPreview *pst_previewing_preview (PstPipelineFile *file);
PstPreview *pst_previewing_preview_sample (PstPipelineFile *file, PstSample *sample,
                                           PstTrial *trial_or_null);

/* Says so if the last of those left records unread. */
void pst_previewing_append_limit_note (GString *out);
