/* SPDX-License-Identifier: MIT */
#pragma once

#include "language/sql/parser.h"

/* The first words of statements that change no row. */
#define PST_OCIENT_IDLE_STATEMENTS "ALTER CONNECT DROP EXPORT GRANT QUIT SHOW STOP TRUNCATE"

/* The context of Ocient's parser. Outside a pipeline, all is NULL. */
typedef struct
{
  PstStream *stream;
  PstRoute *route;
  const char *const *headers; /* the names of delimited fields */
  gboolean defaults_for_nulls;
  gboolean is_continuous;
  gboolean is_preview;
  guint n_projections; /* around the steps that are being read, which start from an item */
  gboolean in_function;
  gboolean in_schema;  /* a schema file, which no vendor reads */
  const char *schema;  /* from SET SCHEMA */
  GPtrArray *defaults; /* collects the nodes that stand for DEFAULT in a column */
} PstOcient;

extern const PstSqlDialect pst_ocient_dialect;

/* A name and perhaps a type, which join the scope with a new slot. */
gboolean pst_ocient_parse_parameter (PstSqlParser *parser);

/* ocient-operators.c */
/* The operator of Ocient's own that follows `*left`, if one does. Returns whether one did. */
gboolean pst_ocient_parse_comparison (PstSqlParser *parser, PstExpr **left);
/* The function that these arguments call for, of several with one name. It may change them. */
const PstFunction *pst_ocient_choose_function (PstSqlParser *parser, const PstFunction *function,
                                               GPtrArray *args);
/* Says more of a call's type: a decimal's digits, an array's items, or that it is an interval. */
void pst_ocient_refine_type (PstSqlParser *parser, PstExpr *call);
/* Reports an interval that is added to no time. `expr` may be NULL, and is returned. */
PstExpr *pst_ocient_deny_interval (PstSqlParser *parser, PstExpr *expr);

/* ocient-vendor.c: what the vendor's system would refuse or read otherwise, or may lack. */
gboolean pst_ocient_is_reserved (const char *name);
/* A name's token, which is in lower case there unless it `keeps_case`. */
void pst_ocient_check_name (PstSqlParser *parser, const PstSqlToken *token, gboolean keeps_case);
void pst_ocient_check_type (PstSqlParser *parser, const PstType *type, PstSpan span);
void pst_ocient_check_call (PstSqlParser *parser, PstExpr *call);
void pst_ocient_check_options (PstSqlParser *parser, const PstSetting *options);
void pst_ocient_note_unconfirmed (PstSqlParser *parser, const char *construct, PstSpan span);

/* ocient-selector.c */
/* Whether it is a field's own node, in a selector. */
gboolean pst_ocient_selects (const PstExpr *expr, gpointer unused);
/* After the dollar. */
PstExpr *pst_ocient_parse_selector (PstSqlParser *parser, PstSpan first);
/* Tells a delimited format which column each of its fields fills, after the last INTO. */
void pst_ocient_note_column_names (PstSqlParser *parser);
PstExpr *pst_ocient_parse_steps (PstSqlParser *parser, PstExpr *left);

/* ocient-source.c */
/* Options up to one of the keywords in `until`. */
PstSetting *pst_ocient_parse_options (PstSqlParser *parser, const PstSqlToken *owner,
                                      const char *until);
gboolean pst_ocient_add_options (PstSqlParser *parser, PstSetting *options, const char *until);
/* Each starts after its keyword. */
const PstKafkaSpec *pst_ocient_parse_bad_data_target (PstSqlParser *parser);
gboolean pst_ocient_parse_source (PstSqlParser *parser, PstSourceSpec *source);
extern const PstKeySet *const pst_ocient_key_sets[];

/* ocient-extract.c */
gboolean pst_ocient_parse_extract (PstSqlParser *parser, PstStream *stream);
extern const PstKeySet pst_ocient_json_keys;
extern const PstKeySet pst_ocient_delimited_keys;
extern const PstKeySet pst_ocient_binary_keys;
extern const PstKeySet pst_ocient_xml_keys;
extern const PstKeySet pst_ocient_schema_keys;

/* declarations.c */
/* Its parts, starting with the schema that SET SCHEMA gave if it names none. */
const char *const *pst_ocient_parse_table_name (PstSqlParser *parser);
/* Each starts after its keywords. */
gboolean pst_ocient_parse_table (PstSqlParser *parser);
/* After ALTER TABLE. Leaves the parser where it was unless the statement adds a column. */
gboolean pst_ocient_parse_added_column (PstSqlParser *parser);
gboolean pst_ocient_parse_function (PstSqlParser *parser);
/* Has `node` become the default of that column, once it is known. */
void pst_ocient_await_default (PstBuilder *builder, const PstTable *table, const char *column,
                               PstExpr *node);
const PstKeySet *const *pst_ocient_get_key_sets (void);
