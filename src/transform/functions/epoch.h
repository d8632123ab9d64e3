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
