/* SPDX-License-Identifier: MIT */
#pragma once

#include "language/language.h"
#include "preview/preview.h"

/* How many of a sample's records are looked at. */
#define PST_FIELDS_MAX_RECORDS 1000

typedef enum
{
  PST_TIME_NONE,
  PST_TIME_ISO,
  PST_TIME_MILLIS,
} PstTimeForm;

/* A place in the records. The members of an array's items are the array's children. */
typedef struct PstField
{
  const char *name; /* NULL for the record itself */
  guint position;   /* of an unnamed delimited field, from 1; otherwise 0 */
  const struct PstField *parent;
  GPtrArray *children; /* of PstField, in the order first seen */

  const PstType *type; /* of its values, or of its items; NULL if all are null */
  gboolean is_array;
  PstTimeForm time_form; /* that all its values have */
  PstValue example;
  guint n_records;  /* in which it is not null */
  gboolean is_read; /* by a column or a filter */
} PstField;

/* The shape of a preview's records. It borrows nothing. */
typedef struct
{
  PstArena *arena;
  PstField *root;
  GPtrArray *all; /* of PstField, without the root; each just before its children */
  guint n_records;
} PstFields;

/* Of the records that `stream` takes; with NULL, of all. */
PstFields *pst_fields_new (PstPreview *preview, const PstStream *stream);
/* Quicker, because it does not find out what is read. */
PstFields *pst_fields_new_unread (PstPreview *preview);
void pst_fields_free (PstFields *fields);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstFields, pst_fields_free)

/* The outermost array that it lies in, or NULL. */
const PstField *pst_field_find_array (const PstField *field);
/* The record's own field that it is, or lies in. */
const PstField *pst_field_find_top (const PstField *field);
/* "VARCHAR · 75%" */
char *pst_field_describe (const PstField *field, guint n_records);
