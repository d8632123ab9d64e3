/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>
#include <math.h>

#include "value/bind-private.h"
#include "value/number.h"

/* Reads well-known text and writes it again in one spelling. */
typedef struct
{
  const char *next;
  const char *end;
  PstArena *arena;
  GString *out;
  const char *problem; /* set where there is more to say than that the text is malformed */
} Wkt;

typedef struct
{
  double longitude;
  double latitude;
} Point;

static void
skip_space (Wkt *wkt)
{
  while (wkt->next < wkt->end && g_ascii_isspace (*wkt->next))
    wkt->next++;
}

static gboolean
skip_token (Wkt *wkt, const char *token)
{
  gsize length = strlen (token);

  skip_space (wkt);
  if (!wkt->next || (gsize) (wkt->end - wkt->next) < length
      || g_ascii_strncasecmp (wkt->next, token, length) != 0)
    return FALSE;
  wkt->next += length;
  return TRUE;
}

static gboolean
copy_token (Wkt *wkt, const char *token)
{
  if (!skip_token (wkt, token))
    return FALSE;
  g_string_append (wkt->out, token);
  return TRUE;
}

static gboolean
refuse (Wkt *wkt, const char *problem)
{
  wkt->problem = problem;
  return FALSE;
}

static gboolean
read_coordinate (Wkt *wkt, double *coordinate)
{
  const char *start;
  PstValue number;

  skip_space (wkt);
  start = wkt->next;
  while (wkt->next < wkt->end && !g_ascii_isspace (*wkt->next) && *wkt->next != ','
         && *wkt->next != ')')
    wkt->next++;
  if (wkt->next == start || !pst_number_parse (start, wkt->next - start, wkt->arena, &number))
    {
      wkt->next = start;
      return FALSE;
    }
  *coordinate = pst_number_to_double (number);
  return isfinite (*coordinate);
}

/* The same place on the globe, within ±180 and ±90. */
static Point
normalize_point (Point point)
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
  return (Point){ longitude + 0.0, latitude + 0.0 };
}

static void
append_coordinate (GString *out, double coordinate)
{
  char text[PST_NUMBER_TEXT_SIZE];
  gsize length = pst_double_format (coordinate, FALSE, text);

  g_string_append_len (out, text, (gssize) (g_str_has_suffix (text, ".0") ? length - 2 : length));
}

static gboolean
copy_point (Wkt *wkt, Point *point)
{
  double third;

  if (!read_coordinate (wkt, &point->longitude) || !read_coordinate (wkt, &point->latitude))
    return FALSE;
  if (read_coordinate (wkt, &third))
    return refuse (wkt, _ ("a point has more than two coordinates"));

  *point = normalize_point (*point);
  append_coordinate (wkt->out, point->longitude);
  g_string_append_c (wkt->out, ' ');
  append_coordinate (wkt->out, point->latitude);
  return TRUE;
}

/* A line's points, or those of a polygon's ring. */
static gboolean
copy_path (Wkt *wkt, gboolean is_ring)
{
  Point first, last;
  gsize n_points = 1;

  if (!copy_token (wkt, "(") || !copy_point (wkt, &first))
    return FALSE;
  for (last = first; copy_token (wkt, ","); n_points++)
    if (!copy_point (wkt, &last))
      return FALSE;
  if (!copy_token (wkt, ")"))
    return FALSE;

  if (!is_ring)
    return n_points >= 2 || refuse (wkt, _ ("a line needs at least two points"));
  if (first.longitude != last.longitude || first.latitude != last.latitude)
    return refuse (wkt, _ ("a ring does not end where it starts"));
  return n_points >= 4 || refuse (wkt, _ ("a ring needs at least four points"));
}

static gboolean
copy_rings (Wkt *wkt)
{
  if (!copy_token (wkt, "("))
    return FALSE;
  do
    if (!copy_path (wkt, TRUE))
      return FALSE;
  while (copy_token (wkt, ","));
  return copy_token (wkt, ")");
}

static gboolean
copy_geometry (Wkt *wkt, PstTypeKind kind, const char *keyword)
{
  Point point;

  if (!skip_token (wkt, "SRID=4326;") && skip_token (wkt, "SRID="))
    return refuse (wkt, _ ("only SRID 4326, longitude and latitude, is known"));
  if (!copy_token (wkt, keyword))
    return FALSE;
  if (skip_token (wkt, "Z") || skip_token (wkt, "M"))
    return refuse (wkt, _ ("a point has more than two coordinates"));
  if (skip_token (wkt, "EMPTY"))
    {
      g_string_append (wkt->out, " EMPTY");
      return TRUE;
    }

  if (kind == PST_TYPE_POINT)
    return copy_token (wkt, "(") && copy_point (wkt, &point) && copy_token (wkt, ")");
  return kind == PST_TYPE_LINESTRING ? copy_path (wkt, FALSE) : copy_rings (wkt);
}

const char *
pst_bind_geometry (const PstType *type, PstValue *value, PstArena *arena)
{
  static const struct
  {
    const char *keyword;
    const char *example;
  } shapes[] = {
    [PST_TYPE_POINT] = { "POINT", "(4.9 52.4)" },
    [PST_TYPE_LINESTRING] = { "LINESTRING", "(0 0,1 1)" },
    [PST_TYPE_POLYGON] = { "POLYGON", "((0 0,1 0,1 1,0 0))" },
  };
  g_assert (type->kind < G_N_ELEMENTS (shapes) && shapes[type->kind].keyword);

  const char *keyword = shapes[type->kind].keyword;
  g_autoptr (GString) out = g_string_new (NULL);
  Wkt wkt = { .arena = arena, .out = out };

  if (value->kind == PST_STRING && value->length > 0)
    {
      PstValue text = pst_bind_trim (*value);

      wkt.next = text.text;
      wkt.end = text.text + text.length;
      if (copy_geometry (&wkt, type->kind, keyword) && wkt.next == wkt.end)
        {
          *value = pst_string_copy (arena, out->str, out->len);
          return NULL;
        }
    }
  if (wkt.problem)
    return wkt.problem;
  return pst_arena_printf (arena, _ ("it is not well-known text such as %s%s"), keyword,
                           shapes[type->kind].example);
}

/* Twice its area, which is positive if it runs counter-clockwise. */
static double
measure_ring (char **points)
{
  double area = 0;

  for (char **point = points; point[0] && point[1]; point++)
    {
      char *y0, *y1;
      double x0 = g_ascii_strtod (point[0], &y0);
      double x1 = g_ascii_strtod (point[1], &y1);

      area += x0 * g_ascii_strtod (y1, NULL) - x1 * g_ascii_strtod (y0, NULL);
    }
  return area;
}

PstValue
pst_polygon_force_ccw (PstValue polygon, PstArena *arena)
{
  gsize start = strlen ("POLYGON((");

  if (polygon.text[polygon.length - 1] != ')')
    return polygon;

  g_autofree char *inside = g_strndup (polygon.text + start, polygon.length - start - 2);
  g_auto (GStrv) rings = g_strsplit (inside, "),(", -1);
  g_autoptr (GString) out = g_string_new_len (polygon.text, (gssize) start);

  for (char **ring = rings; *ring; ring++)
    {
      g_auto (GStrv) points = g_strsplit (*ring, ",", -1);
      guint n_points = g_strv_length (points);
      gboolean turn = measure_ring (points) * (ring == rings ? 1 : -1) < 0;

      for (guint i = 0; i < n_points; i++)
        g_string_append_printf (out, "%s%s", i > 0 ? "," : "", points[turn ? n_points - 1 - i : i]);
      g_string_append (out, ring[1] ? "),(" : "))");
    }
  return pst_string_copy (arena, out->str, out->len);
}
