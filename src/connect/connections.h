/* SPDX-License-Identifier: MIT */
#pragma once

#include <gio/gio.h>

#include "plan/diagnostic.h"
#include "plan/plan.h"

/* A connection says where a cluster, a registry or a store is, and how to log in. It is a file of
 * Java properties (docs/connections.md). Errors are PST_SOURCE_ERROR. */

#define PST_CONNECTION_VERSION_KEY "penstock.version"
#define PST_CONNECTION_VERSION "1"
#define PST_CONNECTION_SUFFIX ".properties"

typedef struct
{
  const char *folder; /* absolute; its relative paths start here */
  PstValue text;
  const PstProperty *properties; /* each name once, and without the version */
  guint n_properties;
} PstConnection;

/* The user's own, which every pipeline can name. */
char *pst_connections_dup_folder (void);
/* The names of those and, unless `folder` is NULL, of the ones beside a pipeline; in order. */
GStrv pst_connections_list (const char *folder);
/* The file that a name stands for in a pipeline in `folder`, which may be NULL. It need not exist.
 */
char *pst_connection_find_file (const char *name, const char *folder);
gboolean pst_connection_check_name (const char *name, GError **error);

/* What these fill in lies in `arena`. */
gboolean pst_connection_parse (const char *text, const char *folder, PstArena *arena,
                               PstConnection *connection, GError **error);
gboolean pst_connection_open (const char *name, const char *folder, PstArena *arena,
                              PstConnection *connection, GError **error);

/* NULL if it is unsaid or empty. */
const char *pst_connection_get (const PstConnection *connection, const char *name);
gboolean pst_connection_has_kafka (const PstConnection *connection);
gboolean pst_connection_has_s3 (const PstConnection *connection);
/* With only what the connection says. */
PstS3Spec pst_connection_get_s3 (const PstConnection *connection);

/* connection-store.c: the user's own. Both block. */

/* Each secret that `text` spells out goes into the keyring, and a reference takes its place. */
gboolean pst_connection_save (const char *name, const char *text, GCancellable *cancellable,
                              GError **error);
/* With the secrets that were stored for it. */
gboolean pst_connection_remove (const char *name, GError **error);
