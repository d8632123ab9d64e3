/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/plan.h"

/* The keys of Ocient's METADATA(). */

typedef struct PstCall PstCall;

typedef struct
{
  const char *name;
  PstTypeKind type;
  gboolean of_files;
  gboolean of_kafka;
  guint n_arguments; /* after the key */
  PstValue (*get) (PstCall *call, const PstRoute *route);
} PstMetadataKey;

/* Ends with an entry that has no name. */
extern const PstMetadataKey pst_metadata_keys[];

/* What a call of METADATA has as `compiled`. */
typedef struct
{
  const PstMetadataKey *key;
  const PstRoute *route;
} PstMetadataUse;
