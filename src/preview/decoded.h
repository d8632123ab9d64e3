/* SPDX-License-Identifier: MIT */
#pragma once

#include "source/sample/sample.h"

/* A sample's records, decoded whole in the formats of a plan's streams. It never changes, and
 * serves every later plan whose streams read the sample in the same way. */
typedef struct PstDecoded PstDecoded;

/* Both are null for a tombstone. */
typedef struct
{
  PstValue value;
  const char *problem; /* why it could not be decoded, or NULL */
} PstDecodedRecord;

/* NULL if cancelled. `plan` may be NULL. */
PstDecoded *pst_decoded_new (PstPlan *plan, PstSample *sample, GCancellable *cancellable);
PstDecoded *pst_decoded_ref (PstDecoded *decoded);
void pst_decoded_unref (PstDecoded *decoded);

gboolean pst_decoded_suits (const PstDecoded *decoded, const PstPlan *plan,
                            const PstSample *sample);

/* As `stream`, which must take the record, reads it. With NULL: as the first stream that takes it
 * does, or as JSON if none does. */
const PstDecodedRecord *pst_decoded_get (const PstDecoded *decoded, const PstStream *stream,
                                         guint record);
