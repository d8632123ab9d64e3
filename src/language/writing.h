/* SPDX-License-Identifier: MIT */
#pragma once

#include "language/language.h"

/* The pieces of a pipeline's text, spelled so that any name or text stays what it is. */

/* A key of a record, or in SQL any name; quoted where it must be. */
char *pst_write_name (PstDialect dialect, const char *name);
char *pst_write_quoted_name (const char *name);
char *pst_write_sql_string (const char *text);
char *pst_write_json_string (const char *text);
/* The comment that, before all else, gives a pipeline of any dialect its id. */
char *pst_write_id_comment (PstDialect dialect, const char *id);
/* Converts `expression`, which gives the field's value, to the type that the sample suggests. */
char *pst_write_cast (const PstDialectClass *dialect, const PstField *field,
                      const char *expression);

/* An expression as the file must hold it, and the reverse: in a pipeline.json it is inside a
 * string. The second is NULL if the escapes are wrong. */
char *pst_escape_expression (PstDialect dialect, const char *expression);
char *pst_unescape_expression (PstDialect dialect, const char *text, gsize length);
/* All of a column's or a filter's text, which in JSON is all of its string. */
PstSpan pst_find_whole_expression (const PstPlan *plan, const PstExpr *expr);

/* A sentence on what the plan uses that its vendor is believed, and not known, to have; or NULL. */
char *pst_describe_unconfirmed (const PstPlan *plan);
