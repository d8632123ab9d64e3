/* SPDX-License-Identifier: MIT */
#pragma once

#include "source/sample/sample.h"

/* Numbers records by where they lie in the input, whichever sample or stream holds them. */
typedef struct PstPlaces PstPlaces;

PstPlaces *pst_places_new (void);
void pst_places_free (PstPlaces *places);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstPlaces, pst_places_free)

/* Returns the number of each record; free the array. New places count on from the last. */
guint *pst_places_add (PstPlaces *places, const PstSample *sample);
guint pst_places_count (const PstPlaces *places);
