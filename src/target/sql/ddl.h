/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/schemas.h"

/* Proposing the tables and columns that a database lacks, and writing their DDL. */

typedef enum
{
  PST_PROPOSE_FOR_REVIEW, /* the narrowest types that the rows suggest */
  PST_PROPOSE_FOR_RUN,    /* no one reviews it, so any number fits a number's column */
  PST_PROPOSE_FROM_ROWS,  /* the same, but no table that has neither its types nor a row */
} PstProposalKind;

/* Adds the table to `schemas` as the target has it, if it does, and with each column that is still
 * missing. That has its declared type, or else the one in `seen`, which may be NULL. */
const PstTableSchema *pst_schemas_propose (PstSchemas *schemas, const PstPlan *plan,
                                           const PstTable *table, const PstType *const *seen,
                                           PstProposalKind kind);

/* What the column's expression is known to give, or NULL. */
const PstType *pst_find_written_type (const PstPlan *plan, const PstTable *table, guint column);

/* Starts the comment on a column whose type a run has guessed. The type's name follows. */
#define PST_GUESSED_TYPE "Penstock guessed the type "

char *pst_ddl_write_table_name (const PstSqlSystem *system, const PstPlan *plan,
                                const PstTable *table);
/* Appends CREATE TABLE for a proposed table, or ALTER TABLE for each proposed column, or nothing.
 * `name` is quoted already. */
void pst_ddl_append_table (GString *out, const PstSqlSystem *system, const PstTableSchema *table,
                           const char *name);
/* The same for the plan's tables, with the schemas that they lie in. */
char *pst_ddl_write (const PstPlan *plan, const PstSchemas *proposed);
