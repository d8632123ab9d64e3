/* SPDX-License-Identifier: MIT */
#pragma once

#include <gio/gio.h>

#include "format/record.h"
#include "plan/format-spec.h"

/* Fetches the schemas that lie in a registry or at an address, and gives each record an origin
 * whose header is its own. Samples and failures so keep their schemas, and decoding needs no
 * network. */
typedef struct PstSchemaFinder PstSchemaFinder;

gboolean pst_schema_is_remote (const PstFormatSpec *format);
/* Calls pst_contacts_add(). */
void pst_schema_list_contacts (const PstFormatSpec *format, GPtrArray *contacts);

/* NULL unless the schema is remote. Both arguments must outlast it. */
PstSchemaFinder *pst_schema_finder_new (const PstFormatSpec *format, const char *folder,
                                        gboolean may_connect);
void pst_schema_finder_free (PstSchemaFinder *self);

/* The record's new origin lasts until the next call. A schema that does not exist is no error: the
 * record fails when it is decoded. Errors are PST_SOURCE_ERROR. */
gboolean pst_schema_finder_apply (PstSchemaFinder *self, PstRecord *record,
                                  GCancellable *cancellable, GError **error);
/* Has it ask again for the schemas that did not exist. */
void pst_schema_finder_forget_failures (PstSchemaFinder *self);
/* NULL unless it was cancelled while it waited for a server. */
GError *pst_schema_finder_explain_delay (const PstSchemaFinder *self);
