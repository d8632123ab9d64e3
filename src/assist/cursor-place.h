/* SPDX-License-Identifier: MIT */
#pragma once

#include "language/language.h"

/* What may be written at a place in a pipeline's text, which need not compile. */
typedef enum
{
  PST_PLACE_OTHER,      /* a comment, a quoted text, a name of the user's own */
  PST_PLACE_KEY,        /* inside the quotes of a setting's name in a pipeline.json */
  PST_PLACE_FIELD,      /* inside the quotes of a field's name in a native spec */
  PST_PLACE_EXPRESSION, /* in SQL, anywhere else */
} PstPlaceKind;

typedef struct
{
  PstPlaceKind kind;
  guint start; /* of the JSON string's content, or of the line of SQL */
} PstCursorPlace;

PstCursorPlace pst_find_cursor_place (PstDialect dialect, const char *text, guint offset);
