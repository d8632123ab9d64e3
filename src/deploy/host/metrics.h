/* SPDX-License-Identifier: MIT */
#pragma once

#include "connect/json.h"

/* Prometheus's text, for an array of statuses. */
char *pst_write_metrics (JsonArray *statuses);
