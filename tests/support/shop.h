/* SPDX-License-Identifier: MIT */

#pragma once

#include "language/language.h"
#include "support/compiling.h"

/* One job in each dialect: orders with qty above 0, and a row for each of their tags. Record 0
 * gives two rows, 1 and 2 are filtered, 3 gives one, and 4 and 5 cannot be decoded. */
#define PST_SHOP_RECORDS                                                                           \
  "{\"id\": 1, \"qty\": 2, \"name\": \"Ann\", \"tags\": [\"a\", \"b\"], \"odd \\\"key\": 7}\n"     \
  "{\"id\": 2, \"qty\": 0, \"name\": \"Bo\", \"tags\": [\"c\"]}\n"                                 \
  "{\"id\": 3, \"name\": \"Cy\", \"tags\": [\"d\"]}\n"                                             \
  "{\"id\": 4, \"qty\": 5, \"name\": \"=Di\", \"tags\": [\"e\"]}\n"                                \
  "{\"id\": 5, oops}\n"                                                                            \
  "{\"id\": 66, oops}\n"

const char *pst_shop_get_text (PstDialect dialect);
/* With the first `before` replaced. */
char *pst_shop_dup_edited (PstDialect dialect, const char *before, const char *after);
PstPreview *pst_shop_preview (PstDialect dialect);
/* The offset of the first `part` in the text. */
guint pst_shop_find (PstDialect dialect, const char *part);

/* Adds the test once for each dialect, which `test` gets by GPOINTER_TO_UINT. */
void pst_test_add_for_dialects (const char *path, GTestDataFunc test);
