/* SPDX-License-Identifier: MIT */
#pragma once

#include "connect/json.h"
#include "format/schema.h"

/* A client of a schema registry with Confluent's API. Errors are PST_SOURCE_ERROR, and hold no
 * secret. One thread at a time may use it. */
typedef struct PstRegistry PstRegistry;

/* Contacts nothing yet. Relative paths start at `folder`. */
PstRegistry *pst_registry_new (const PstRegistrySpec *spec, const char *folder,
                               GCancellable *cancellable, GError **error);
void pst_registry_free (PstRegistry *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstRegistry, pst_registry_free)

const char *pst_registry_get_host (const PstRegistry *self);
/* Tries each of its addresses. What the registry says that it does not have is
 * PST_SOURCE_ERROR_EMPTY. */
JsonObject *pst_registry_get (PstRegistry *self, const char *path, GCancellable *cancellable,
                              GError **error);

/* Which schema is wanted. */
typedef struct
{
  PstSchemaKey key;    /* with none, the subject's latest */
  const char *subject; /* as the pipeline gives it; or NULL */
  const char *topic;   /* whose subject is taken if there is none; or NULL */
} PstSchemaQuery;

/* registry-schema.c: a schema and all that it refers to, as its format compiles it. One that is
 * missing or of no use is PST_SOURCE_ERROR_EMPTY. */
GBytes *pst_registry_fetch_schema (PstRegistry *self, PstFormatKind kind,
                                   const PstSchemaQuery *query, GCancellable *cancellable,
                                   GError **error);

/* The value of a property, which is named without `schema.registry.`; or NULL. */
const char *pst_registry_spec_get (const PstRegistrySpec *spec, const char *name);
