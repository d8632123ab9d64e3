/* SPDX-License-Identifier: MIT */
#pragma once

#include "connect/json.h"
#include "source/sample/sample.h"
#include "target/target.h"

/* The first `limit` records that are set aside, each once, with its past failure in each table. */
PstSample *pst_sample_failures (PstTarget *target, guint limit, GError **error);

/* Those past failures, which a sample's text lacks, for the host's API (docs/serve.md). */
JsonArray *pst_sample_write_past_failures (const PstSample *sample);
/* The sample must not be shared yet. */
void pst_sample_read_past_failures (PstSample *sample, JsonArray *failures);
