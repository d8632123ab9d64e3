/* SPDX-License-Identifier: MIT */
#pragma once

#include "source/sample/sample.h"

/* Records that a user keeps, or has written, beside whatever is sampled. They are a sample of their
 * own, and NULL stands for an empty one. A record is known by its origin and offset. */

#define PST_NOT_PINNED G_MAXUINT

/* The place in `sample` of the same record, or PST_NOT_PINNED. */
guint pst_sample_find (const PstSample *sample, const PstRecord *record);

/* These return the pins as they then are. */

/* In place of a pin of the same record, if there is one. */
PstSample *pst_pins_add (const PstSample *pins, const PstSampled *sampled);
PstSample *pst_pins_remove (const PstSample *pins, const PstRecord *record);
/* Adds the records in `text`. They belong to the stream of `like`, and lie under its file's header;
 * `like` may be NULL. Fails if there are none. */
PstSample *pst_pins_paste (const PstSample *pins, const char *text, const PstFormatSpec *format,
                           const PstSampled *like, GError **error);

/* The sample with each pin in the place of its record, and the other pins first. NULL if both are.
 */
PstSample *pst_pins_apply (PstSample *pins, PstSample *sample);
