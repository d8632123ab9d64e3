/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/type.h"

/* A point, a line or a polygon on the globe. As a value it is its well-known text, in one spelling.
 * A function that returns text returns NULL, or why it failed: a clause, as a PstBinder gives. */

typedef struct
{
  double longitude;
  double latitude;
} PstPoint;

typedef struct
{
  PstTypeKind kind;
  GPtrArray *paths; /* of GArray of PstPoint: a polygon's rings, or else one. None if it is empty */
  gboolean has_srid;
  gint64 srid;
} PstGeometry;

void pst_geometry_clear (PstGeometry *geometry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PstGeometry, pst_geometry_clear)

/* For a geometry that is all zeroes at first. A point goes into the last path, within ±180 and ±90.
 */
void pst_geometry_add_path (PstGeometry *geometry);
void pst_geometry_add_point (PstGeometry *geometry, PstPoint point);
guint pst_geometry_count_paths (const PstGeometry *geometry);

/* From well-known text, or from well-known binary if it is bytes. Both may name an SRID. `kind` is
 * PST_TYPE_ANY if any will do. */
const char *pst_geometry_read (PstGeometry *geometry, PstValue value, PstTypeKind kind,
                               PstArena *arena);
/* Fails on an open ring, and on an SRID that is not of longitudes and latitudes. */
const char *pst_geometry_write (const PstGeometry *geometry, PstArena *arena, PstValue *text);

/* A polygon's outer ring counter-clockwise, and its holes clockwise. */
void pst_geometry_force_ccw (PstGeometry *polygon);
/* The centre of mass on a sphere. FALSE if there is none. */
gboolean pst_geometry_find_centroid (const PstGeometry *geometry, PstPoint *centroid);
