/* SPDX-License-Identifier: MIT */
#pragma once

#include "language/sql/parser.h"

/* The context of Ocient's parser. Outside a pipeline, all is NULL. */
typedef struct
{
  PstStream *stream;
  PstRoute *route;
  const char *const *headers; /* the names of delimited fields */
  gboolean defaults_for_nulls;
  gboolean in_function;
  GPtrArray *defaults; /* collects the nodes that stand for DEFAULT in a column */
} PstOcient;

extern const PstSqlDialect pst_ocient_dialect;

/* A name and perhaps a type, which join the scope with a new slot. */
gboolean pst_ocient_parse_parameter (PstSqlParser *parser);

/* ocient-selector.c */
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
/* Each starts after its keywords. */
gboolean pst_ocient_parse_table (PstSqlParser *parser);
gboolean pst_ocient_parse_function (PstSqlParser *parser);
/* Has `node` become the default of that column, once it is known. */
void pst_ocient_await_default (PstBuilder *builder, const PstTable *table, const char *column,
                               PstExpr *node);
const PstKeySet *const *pst_ocient_get_key_sets (void);
