/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/diagnostic.h"
#include "plan/source-spec.h"

/* What can be told of a Kafka source without connecting to it. */

void pst_kafka_spec_check (const PstSourceSpec *spec, PstDiagnostics *diagnostics);
void pst_kafka_spec_list_contacts (const PstSourceSpec *spec, GPtrArray *contacts);
