/* SPDX-License-Identifier: MIT */
#include "value/geometry.h"

#include <glib/gi18n.h>
#include <math.h>

#include "value/number.h"

#define SRID_OF_DEGREES 4326
#define RADIANS_PER_DEGREE (M_PIl / 180)
/* A centroid is rounded to this share of a degree, a ten-thousandth of a millimetre. */
#define CENTROID_STEPS 1e12L

void
pst_geometry_clear (PstGeometry *geometry)
{
  g_clear_pointer (&geometry->paths, g_ptr_array_unref);
}

guint
pst_geometry_count_paths (const PstGeometry *geometry)
{
  return geometry->paths ? geometry->paths->len : 0;
}

void
pst_geometry_add_path (PstGeometry *geometry)
{
  if (!geometry->paths)
    geometry->paths = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_ptr_array_add (geometry->paths, g_array_new (FALSE, FALSE, sizeof (PstPoint)));
}

/* The same place on the globe, within ±180 and ±90. */
static PstPoint
normalize_point (PstPoint point)
{
  double latitude = remainder (point.latitude, 360);
  double longitude = point.longitude;

  if (fabs (latitude) > 90)
    {
      latitude = copysign (180, latitude) - latitude;
      longitude += 180;
    }
  longitude = fabs (latitude) == 90 ? 0 : remainder (longitude, 360);

  /* Adding zero turns -0 into 0. */
  return (PstPoint){ longitude + 0.0, latitude + 0.0 };
}

void
pst_geometry_add_point (PstGeometry *geometry, PstPoint point)
{
  point = normalize_point (point);
  g_array_append_val (geometry->paths->pdata[geometry->paths->len - 1], point);
}

static PstPoint
get_point (const GArray *path, guint index)
{
  return g_array_index (path, PstPoint, index);
}

static void
append_coordinate (GString *out, double coordinate)
{
  char text[PST_NUMBER_TEXT_SIZE];
  gsize length = pst_double_format (coordinate, FALSE, text);

  g_string_append_len (out, text, (gssize) (g_str_has_suffix (text, ".0") ? length - 2 : length));
}

static void
append_path (GString *out, const GArray *path)
{
  for (guint i = 0; i < path->len; i++)
    {
      append_coordinate (g_string_append_c (out, i > 0 ? ',' : '('), get_point (path, i).longitude);
      append_coordinate (g_string_append_c (out, ' '), get_point (path, i).latitude);
    }
  g_string_append_c (out, ')');
}

/* A polygon may also be a single point. */
static const char *
check_ring (const GArray *ring, guint n_rings)
{
  PstPoint first = get_point (ring, 0), last = get_point (ring, ring->len - 1);

  if (first.longitude != last.longitude || first.latitude != last.latitude)
    return _ ("a ring does not end where it starts");
  return ring->len >= 4 || (ring->len == 1 && n_rings == 1)
             ? NULL
             : _ ("a ring needs at least four points");
}

const char *
pst_geometry_write (const PstGeometry *geometry, PstArena *arena, PstValue *text)
{
  g_autofree char *keyword = pst_type_to_string (pst_type_simple (geometry->kind));
  g_autoptr (GString) out = g_string_new (keyword);
  gboolean is_polygon = geometry->kind == PST_TYPE_POLYGON;
  guint n_paths = pst_geometry_count_paths (geometry);

  if (geometry->has_srid && geometry->srid != SRID_OF_DEGREES)
    return _ ("only SRID 4326, longitude and latitude, is known");
  for (guint i = 0; i < n_paths; i++)
    {
      const char *problem = is_polygon ? check_ring (geometry->paths->pdata[i], n_paths) : NULL;

      if (problem)
        return problem;
      append_path (g_string_append (out, !is_polygon ? ""
                                         : i > 0     ? ","
                                                     : "("),
                   geometry->paths->pdata[i]);
    }
  g_string_append (out, n_paths == 0 ? " EMPTY" : is_polygon ? ")" : "");
  *text = pst_string_copy (arena, out->str, out->len);
  return NULL;
}

/* Twice its area on the map, which is positive if it runs counter-clockwise. */
static double
measure_ring (const GArray *ring)
{
  double area = 0;

  for (guint i = 1; i < ring->len; i++)
    {
      PstPoint a = get_point (ring, i - 1), b = get_point (ring, i);

      area += a.longitude * b.latitude - b.longitude * a.latitude;
    }
  return area;
}

void
pst_geometry_force_ccw (PstGeometry *polygon)
{
  for (guint i = 0; i < pst_geometry_count_paths (polygon); i++)
    {
      const GArray *ring = polygon->paths->pdata[i];
      PstPoint *points = &g_array_index (ring, PstPoint, 0);
      gboolean turns = measure_ring (ring) * (i == 0 ? 1 : -1) < 0;

      for (guint k = 0; turns && k < ring->len / 2; k++)
        {
          PstPoint point = points[k];

          points[k] = points[ring->len - 1 - k];
          points[ring->len - 1 - k] = point;
        }
    }
}

/* From the centre of the globe. The edges of a small polygon nearly cancel, so it has all digits.
 */
typedef struct
{
  long double x, y, z;
} Vector;

static Vector
point_to (PstPoint point)
{
  long double longitude = point.longitude * RADIANS_PER_DEGREE;
  long double latitude = point.latitude * RADIANS_PER_DEGREE;

  return (Vector){ cosl (latitude) * cosl (longitude), cosl (latitude) * sinl (longitude),
                   sinl (latitude) };
}

static Vector
add (Vector a, long double times, Vector b)
{
  return (Vector){ a.x + times * b.x, a.y + times * b.y, a.z + times * b.z };
}

static long double
dot (Vector a, Vector b)
{
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* The sum of the places along a path's arcs, or of those within it. Of the two sides of a ring, the
 * inside is the one nearer to its points. */
static Vector
sum_places (const GArray *path, gboolean within)
{
  Vector along = { 0 }, inside = { 0 };

  for (guint i = 1; i < path->len; i++)
    {
      Vector a = point_to (get_point (path, i - 1)), b = point_to (get_point (path, i));
      Vector step = add (b, -1, a), middle = add (a, 1, b);
      Vector normal = { a.y * step.z - a.z * step.y, a.z * step.x - a.x * step.z,
                        a.x * step.y - a.y * step.x };
      long double sine = sqrtl (dot (normal, normal));

      if (sine == 0 || dot (middle, middle) == 0)
        continue;
      along = add (along, sqrtl (dot (step, step) / dot (middle, middle)), middle);
      inside = add (inside, atan2l (sine, dot (a, b)) / sine, normal);
    }
  return within ? add ((Vector){ 0 }, dot (inside, along) < 0 ? -1 : 1, inside) : along;
}

static double
to_degrees (long double radians)
{
  return (double) roundl (radians / RADIANS_PER_DEGREE * CENTROID_STEPS) / (double) CENTROID_STEPS;
}

gboolean
pst_geometry_find_centroid (const PstGeometry *geometry, PstPoint *centroid)
{
  guint n_paths = pst_geometry_count_paths (geometry);
  Vector sum = { 0 };

  if (n_paths == 0)
    return FALSE;

  Vector along = sum_places (geometry->paths->pdata[0], FALSE);

  for (guint i = 0; i < n_paths && geometry->kind == PST_TYPE_POLYGON; i++)
    sum = add (sum, i == 0 ? 1 : -1, sum_places (geometry->paths->pdata[i], TRUE));
  /* With no area it is a line, and with no length a point. */
  if (dot (sum, sum) <= 1e-28L * dot (along, along))
    sum = along;
  *centroid = dot (sum, sum) == 0
                  ? get_point (geometry->paths->pdata[0], 0)
                  : (PstPoint){ to_degrees (atan2l (sum.y, sum.x)),
                                to_degrees (atan2l (sum.z, hypotl (sum.x, sum.y))) };
  return TRUE;
}
