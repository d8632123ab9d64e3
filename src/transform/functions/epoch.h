/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/call.h"

/* How many of each make a second. */
typedef enum
{
  PST_EPOCH_SECONDS = 1,
  PST_EPOCH_MILLIS = 1000,
  PST_EPOCH_MICROS = 1000000,
  PST_EPOCH_NANOS = 1000000000,
} PstEpochUnit;

/* `count` is a number or its text. Fails the call unless a timestamp can hold it exactly. */
PstValue pst_timestamp_from_epoch (PstCall *call, PstValue count, PstEpochUnit unit);
/* Rounds down. A count too large for an integer is a decimal. */
PstValue pst_timestamp_to_epoch (PstValue timestamp, PstEpochUnit unit, PstArena *arena);

PstValue pst_run_truncate_time (PstCall *call);

/* Its entry, which two dialects spell in their own ways. */
#define PST_TRUNCATE_TIME(its_name, vocabulary, its_example)                                       \
  {                                                                                                \
    .name = its_name, .vocabularies = vocabulary,                                                  \
    .parameters = { { "time" }, { "digits", .converts_to = PST_TYPE_BIGINT } },                    \
    .flags = PST_PASSES_NULL | PST_OURS, .run = pst_run_truncate_time,                             \
    .help = N_ ("Cuts a timestamp or a time of day to that many digits of a second: 6 for "        \
                "microseconds, 3 for milliseconds"),                                               \
    .example = its_example, .example_result = "\"03:04:05.678901\"",                               \
  }
