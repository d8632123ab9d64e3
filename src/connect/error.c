/* SPDX-License-Identifier: MIT */
#include "connect/error.h"

G_DEFINE_QUARK (PstSourceError, pst_source_error)

gboolean
pst_source_fail (GError **error, PstSourceError code, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_propagate_error (error, g_error_new_valist (PST_SOURCE_ERROR, code, format, args));
  va_end (args);
  return FALSE;
}
