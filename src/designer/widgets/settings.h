/* SPDX-License-Identifier: MIT */

#pragma once

#include <gio/gio.h>

/* The preferences and the remembered layout. Lent. */
GSettings *pst_settings_get (void);

/* Puts it first among the recent files, or takes it off the list. */
void pst_settings_set_recent (GFile *file, gboolean recent);
