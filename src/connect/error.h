/* SPDX-License-Identifier: MIT */
#pragma once

#include <gio/gio.h>

/* Messages are whole sentences that name the place, and hold no secret. A cancelled call fails with
 * G_IO_ERROR_CANCELLED. */
#define PST_SOURCE_ERROR (pst_source_error_quark ())
GQuark pst_source_error_quark (void);

typedef enum
{
  PST_SOURCE_ERROR_FAILED,
  PST_SOURCE_ERROR_SETTINGS,    /* the pipeline, or a variable that it names, is wrong */
  PST_SOURCE_ERROR_UNREACHABLE, /* trying again may help */
  PST_SOURCE_ERROR_REFUSED,     /* a login, a key, a certificate, or a lack of rights */
  PST_SOURCE_ERROR_NOT_FOUND,   /* a topic, a bucket or a file */
  PST_SOURCE_ERROR_NO_MATCH,    /* no file matches */
  PST_SOURCE_ERROR_EMPTY,       /* a sample found no record; reading alone never says this */
  PST_SOURCE_ERROR_CHANGED,     /* a stored position no longer holds */
  PST_SOURCE_ERROR_DEADLINE,    /* the source answered, but time ran out */
  PST_SOURCE_ERROR_FORBIDDEN,   /* by the operator of a runner host */
  PST_SOURCE_ERROR_GROWN,       /* a topic has new partitions, so open it again */
  PST_SOURCE_ERROR_UNREADABLE,  /* one file, for a reason of its own, such as being archived */
  PST_SOURCE_ERROR_HELD_BACK,   /* the source has given all but the files that this names */
} PstSourceError;

/* Sets a PST_SOURCE_ERROR and returns FALSE. */
gboolean pst_source_fail (GError **error, PstSourceError code, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
