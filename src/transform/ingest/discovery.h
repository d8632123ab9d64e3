/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/call.h"

/* Druid makes a dimension of each field that it meets, whereas a plan's columns are fixed. So a
 * plan is compiled anew with the fields of a sample (pipeline/discovery.h), and a record that has
 * yet another fails. */
struct PstDiscovery
{
  GHashTable *settled;       /* of PstValue: the fields that have a column, or are to have none */
  gboolean takes_fields;     /* of the record itself */
  gboolean takes_nested;     /* objects, and arrays that hold objects or arrays */
  gboolean takes_nulls;      /* as of a file whose header names them */
  const char *header_prefix; /* or NULL */
};

typedef enum
{
  PST_DISCOVER_VALUES, /* the fields that have one */
  PST_DISCOVER_ALL,
  PST_DISCOVER_PASSED, /* those that Druid leaves out because they are nested */
} PstDiscoverMode;

/* An array of the record's fields that are not settled. */
PstValue pst_discovery_list (const struct PstDiscovery *discovery, PstDiscoverMode mode,
                             const PstRecord *record, PstValue decoded, PstArena *arena);

/* A filter that passes or fails the record. Its `compiled` is a PstDiscovery. */
extern const PstFunction pst_discovery_function;
