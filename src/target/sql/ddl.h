/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/target.h"

/* Names and types as each system's DDL spells them. */

char *pst_ddl_write_name (PstSqlSystem system, const char *name);
char *pst_ddl_write_table_name (PstSqlSystem system, const PstPlan *plan, const PstTable *table);
/* The nearest type that loses nothing. For SQLite that may be none, which is "". */
char *pst_ddl_write_type (PstSqlSystem system, const PstType *type);
