/* SPDX-License-Identifier: MIT */

#pragma once

#include <gio/gio.h>

#include "connect/json.h"

/* The preferences and the remembered layout. Lent. */
GSettings *pst_settings_get (void);

/* Puts it first among the recent files, or takes it off the list. */
void pst_settings_set_recent (GFile *file, gboolean recent);

/* For a key that holds some JSON for each of the latest files. `file` may be NULL, for which
 * nothing is kept. */
JsonObject *pst_settings_recall (const char *key, GFile *file);
void pst_settings_remember (const char *key, GFile *file, JsonObject *object);
