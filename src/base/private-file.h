/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* For a file of raw records. Only its owner can read a new one, and an old one keeps its mode. */
gboolean pst_file_save_privately (const char *path, const char *text, gssize length,
                                  GError **error);
