/* SPDX-License-Identifier: MIT */
/* Well-known text and well-known binary. */

#include <glib/gi18n.h>
#include <math.h>

#include "value/bind-private.h"
#include "value/geometry.h"
#include "value/number.h"

typedef struct
{
  const char *next;
  const char *end;
  PstArena *arena;
  PstGeometry *geometry;
  const char *problem; /* set where there is more to say than that the text is malformed */
} Wkt;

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

static gboolean
read_point (Wkt *wkt)
{
  PstPoint point;
  double third;

  if (!read_coordinate (wkt, &point.longitude) || !read_coordinate (wkt, &point.latitude))
    return FALSE;
  if (read_coordinate (wkt, &third))
    return refuse (wkt, _ ("a point has more than two coordinates"));
  pst_geometry_add_point (wkt->geometry, point);
  return TRUE;
}

static gboolean
read_path (Wkt *wkt)
{
  if (!skip_token (wkt, "("))
    return FALSE;
  pst_geometry_add_path (wkt->geometry);
  do
    if (!read_point (wkt))
      return FALSE;
  while (wkt->geometry->kind != PST_TYPE_POINT && skip_token (wkt, ","));
  return skip_token (wkt, ")");
}

static gboolean
read_rings (Wkt *wkt)
{
  if (!skip_token (wkt, "("))
    return FALSE;
  do
    if (!read_path (wkt))
      return FALSE;
  while (skip_token (wkt, ","));
  return skip_token (wkt, ")");
}

static gboolean
read_srid (Wkt *wkt)
{
  const char *start = wkt->next;
  const char *end = memchr (start, ';', (gsize) (wkt->end - start));
  PstValue number;

  if (!end || !pst_number_parse (start, (gsize) (end - start), wkt->arena, &number))
    return FALSE;
  wkt->next = end + 1;
  return wkt->geometry->has_srid = pst_number_to_integer (number, &wkt->geometry->srid);
}

static gboolean
read_text (Wkt *wkt)
{
  if (skip_token (wkt, "SRID=") && !read_srid (wkt))
    return FALSE;
  wkt->geometry->kind = skip_token (wkt, "POINT")        ? PST_TYPE_POINT
                        : skip_token (wkt, "LINESTRING") ? PST_TYPE_LINESTRING
                        : skip_token (wkt, "POLYGON")    ? PST_TYPE_POLYGON
                                                         : PST_TYPE_ANY;
  if (wkt->geometry->kind == PST_TYPE_ANY)
    return FALSE;
  if (skip_token (wkt, "Z") || skip_token (wkt, "M"))
    return refuse (wkt, _ ("a point has more than two coordinates"));
  return (skip_token (wkt, "EMPTY")
          || (wkt->geometry->kind == PST_TYPE_POLYGON ? read_rings (wkt) : read_path (wkt)))
         && wkt->next == wkt->end;
}

typedef struct
{
  PstValue rest;
  gboolean is_little_endian;
  gboolean is_broken; /* and then all reads give zero */
} Wkb;

#define WKB_HAS_SRID 0x20000000

static guint64
take_bytes (Wkb *wkb, guint size)
{
  guint64 bits = 0;

  if ((wkb->is_broken |= wkb->rest.length < size))
    return 0;
  for (guint i = 0; i < size; i++)
    bits = bits << 8 | (guchar) wkb->rest.text[wkb->is_little_endian ? size - 1 - i : i];
  wkb->rest = pst_bytes (wkb->rest.text + size, wkb->rest.length - size);
  return bits;
}

static PstPoint
take_point (Wkb *wkb)
{
  guint64 bits[2];
  PstPoint point;

  bits[0] = take_bytes (wkb, sizeof *bits);
  bits[1] = take_bytes (wkb, sizeof *bits);
  memcpy (&point, bits, sizeof point);
  return point;
}

/* An empty point is written as two NaNs. */
static void
take_path (Wkb *wkb, PstGeometry *geometry)
{
  guint64 n_points = geometry->kind == PST_TYPE_POINT ? 1 : take_bytes (wkb, 4);

  for (guint64 i = 0; i < n_points && !wkb->is_broken; i++)
    {
      PstPoint point = take_point (wkb);

      if (geometry->kind == PST_TYPE_POINT && isnan (point.longitude) && isnan (point.latitude))
        return;
      if (i == 0)
        pst_geometry_add_path (geometry);
      wkb->is_broken |= !isfinite (point.longitude) || !isfinite (point.latitude);
      pst_geometry_add_point (geometry, point);
    }
}

static const char *
read_binary (PstGeometry *geometry, PstValue bytes)
{
  Wkb wkb = { bytes };
  guint64 order = take_bytes (&wkb, 1);

  wkb.is_little_endian = order == 1;

  guint64 code = take_bytes (&wkb, 4), shape = code & ~(guint64) WKB_HAS_SRID;

  if (order <= 1 && !wkb.is_broken && (shape < 1 || shape > 3))
    return _ ("it is not a point, a line or a polygon with two coordinates");
  geometry->kind = shape == 1   ? PST_TYPE_POINT
                   : shape == 2 ? PST_TYPE_LINESTRING
                                : PST_TYPE_POLYGON;
  if (code & WKB_HAS_SRID)
    geometry->srid = (gint32) take_bytes (&wkb, 4);
  geometry->has_srid = geometry->srid != 0;
  for (guint64 n_paths = shape == 3 ? take_bytes (&wkb, 4) : 1; n_paths > 0 && !wkb.is_broken;
       n_paths--)
    take_path (&wkb, geometry);
  return order > 1 || wkb.is_broken || wkb.rest.length > 0 ? _ ("it is not well-known binary")
                                                           : NULL;
}

const char *
pst_geometry_read (PstGeometry *geometry, PstValue value, PstTypeKind kind, PstArena *arena)
{
  const char *example = kind == PST_TYPE_POLYGON      ? "POLYGON((0 0,1 0,1 1,0 0))"
                        : kind == PST_TYPE_LINESTRING ? "LINESTRING(0 0,1 1)"
                                                      : "POINT(4.9 52.4)";
  Wkt wkt = { .arena = arena, .geometry = geometry };

  if (value.kind == PST_BYTES)
    {
      const char *problem = read_binary (geometry, value);

      return problem || kind == PST_TYPE_ANY || geometry->kind == kind
                 ? problem
                 : _ ("it is a geometry of another kind");
    }
  if (value.kind == PST_STRING && value.length > 0)
    {
      PstValue text = pst_bind_trim (value);

      wkt.next = text.text;
      wkt.end = text.text + text.length;
      if (read_text (&wkt) && (kind == PST_TYPE_ANY || geometry->kind == kind))
        return NULL;
    }
  return wkt.problem
             ? wkt.problem
             : pst_arena_printf (arena, _ ("it is not well-known text such as %s"), example);
}

const char *
pst_bind_geometry (const PstType *type, PstValue *value, PstArena *arena)
{
  g_auto (PstGeometry) geometry = { 0 };
  const char *problem = pst_geometry_read (&geometry, *value, type->kind, arena);

  return problem ? problem : pst_geometry_write (&geometry, arena, value);
}
