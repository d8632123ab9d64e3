/* SPDX-License-Identifier: MIT */
#include <math.h>

#include "format/json/json-parser.h"
#include "transform/functions/sql.h"
#include "value/geometry.h"
#include "value/number.h"
#include "value/text.h"

/* The geometry's text, unless there is a `problem` with the argument that it was made of. */
static PstValue
finish (PstCall *call, const PstGeometry *geometry, const char *problem)
{
  PstValue text = pst_null ();

  if (!problem && !(problem = pst_geometry_write (geometry, call->arena, &text)))
    return text;

  g_autofree char *given = pst_value_describe (call->args[0]);

  return pst_call_fail (call, call->args[0], _ ("%s cannot be used: %s"), given, problem);
}

/* `variant` is the kind. */
static PstValue
run_read (PstCall *call)
{
  g_auto (PstGeometry) geometry = { 0 };

  return finish (call, &geometry,
                 pst_geometry_read (&geometry, call->args[0], call->variant, call->arena));
}

static PstValue
run_line_from_ewkt (PstCall *call)
{
  g_auto (PstGeometry) line = { 0 };
  const char *problem = pst_geometry_read (&line, call->args[0], PST_TYPE_LINESTRING, call->arena);

  if (!problem && !line.has_srid)
    problem = _ ("it does not start with SRID=n; for such a text there is ST_LINEFROMTEXT");
  line.has_srid = FALSE;
  return finish (call, &line, problem);
}

static const char *
add_coordinates (PstGeometry *geometry, PstValue longitude, PstValue latitude, PstArena *arena)
{
  const PstType *type = pst_type_simple (PST_TYPE_DOUBLE);

  if (longitude.kind == PST_NULL || latitude.kind == PST_NULL
      || !pst_type_try_bind (type, &longitude, arena) || !pst_type_try_bind (type, &latitude, arena)
      || !isfinite (longitude.real) || !isfinite (latitude.real))
    return _ ("a point needs a longitude and a latitude, as numbers");
  if (pst_geometry_count_paths (geometry) == 0)
    pst_geometry_add_path (geometry);
  pst_geometry_add_point (geometry, (PstPoint){ longitude.real, latitude.real });
  return NULL;
}

static PstValue
run_point (PstCall *call)
{
  g_auto (PstGeometry) point = { call->variant };

  return call->n_args == 1
             ? run_read (call)
             : finish (call, &point,
                       add_coordinates (&point, call->args[0], call->args[1], call->arena));
}

/* Adds a path of the points in an array. */
static const char *
add_points (PstGeometry *geometry, PstValue points, PstArena *arena)
{
  for (guint i = 0; i < points.length; i++)
    {
      g_auto (PstGeometry) point = { 0 };
      const char *problem = pst_geometry_read (&point, points.items[i], PST_TYPE_POINT, arena);

      if (problem || pst_geometry_count_paths (&point) == 0)
        return pst_arena_printf (arena, _ ("at item %u, %s"), i + 1,
                                 problem ? problem : _ ("the point is empty"));
      if (i == 0)
        pst_geometry_add_path (geometry);
      pst_geometry_add_point (geometry,
                              g_array_index ((GArray *) point.paths->pdata[0], PstPoint, 0));
      if (point.has_srid)
        problem = pst_geometry_write (&point, arena, &(PstValue){ 0 });
      if (problem)
        return problem;
    }
  return NULL;
}

static PstValue
run_line (PstCall *call)
{
  g_auto (PstGeometry) line = { PST_TYPE_LINESTRING };

  return call->args[0].kind == PST_ARRAY
             ? finish (call, &line, add_points (&line, call->args[0], call->arena))
             : run_read (call);
}

/* The paths of any geometry, or of an array of points, as rings. */
static const char *
add_rings (PstGeometry *polygon, PstValue value, PstArena *arena)
{
  if (value.kind == PST_ARRAY)
    return add_points (polygon, value, arena);

  g_auto (PstGeometry) part = { 0 };
  const char *problem = pst_geometry_read (&part, value, PST_TYPE_ANY, arena);

  if (problem || (part.has_srid && (problem = pst_geometry_write (&part, arena, &value))))
    return problem;
  for (guint i = 0; i < pst_geometry_count_paths (&part); i++)
    {
      const GArray *path = part.paths->pdata[i];

      pst_geometry_add_path (polygon);
      g_array_append_vals (polygon->paths->pdata[polygon->paths->len - 1], path->data, path->len);
    }
  return NULL;
}

static PstValue
run_polygon (PstCall *call)
{
  g_auto (PstGeometry) polygon = { PST_TYPE_POLYGON };
  const char *problem = add_rings (&polygon, call->args[0], call->arena);

  for (guint i = 0; !problem && call->n_args > 1 && i < call->args[1].length; i++)
    problem = pst_geometry_count_paths (&polygon) == 0
                  ? _ ("a hole needs an outer ring")
                  : add_rings (&polygon, call->args[1].items[i], call->arena);
  return finish (call, &polygon, problem);
}

static const char *
read_geojson (PstGeometry *line, PstValue json, PstArena *arena)
{
  PstJsonError error;

  if (json.kind == PST_STRING
      && !pst_json_parse (json.text, json.length, NULL, arena, &json, &error))
    return error.message;

  PstValue type = pst_value_get (json, "type"), coordinates = pst_value_get (json, "coordinates");
  gboolean is_point = pst_value_equal (type, pst_cstring ("Point"));
  PstValue points = is_point && coordinates.length > 0 ? pst_array (&coordinates, 1) : coordinates;
  const char *problem = NULL;

  if (coordinates.kind != PST_ARRAY
      || !(is_point || pst_value_equal (type, pst_cstring ("LineString"))))
    return _ ("it is not a GeoJSON Point or LineString");
  for (guint i = 0; i < points.length && !problem; i++)
    problem = pst_value_get_item (points.items[i], 2).kind != PST_NULL
                  ? _ ("a point has more than two coordinates")
                  : add_coordinates (line, pst_value_get_item (points.items[i], 0),
                                     pst_value_get_item (points.items[i], 1), arena);
  return problem;
}

static PstValue
run_line_from_geojson (PstCall *call)
{
  g_auto (PstGeometry) line = { PST_TYPE_LINESTRING };

  return finish (call, &line, read_geojson (&line, call->args[0], call->arena));
}

static PstValue
run_force_ccw (PstCall *call)
{
  g_auto (PstGeometry) polygon = { 0 };
  const char *problem = pst_geometry_read (&polygon, call->args[0], PST_TYPE_POLYGON, call->arena);

  if (!problem)
    pst_geometry_force_ccw (&polygon);
  return finish (call, &polygon, problem);
}

static PstValue
run_centroid (PstCall *call)
{
  g_auto (PstGeometry) geometry = { 0 };
  g_auto (PstGeometry) centre = { PST_TYPE_POINT };
  const char *problem = pst_geometry_read (&geometry, call->args[0], PST_TYPE_ANY, call->arena);
  PstPoint point;

  if (!problem && !(problem = pst_geometry_write (&geometry, call->arena, &(PstValue){ 0 }))
      && pst_geometry_find_centroid (&geometry, &point))
    {
      pst_geometry_add_path (&centre);
      pst_geometry_add_point (&centre, point);
    }
  return finish (call, &centre, problem);
}

#define MAKING(name, aliases, kind, run, ...)                                                      \
  name, aliases, PST_IN_OCIENT, { __VA_ARGS__ }, PST_TYPE_##kind, NULLS, run, NULL, PST_TYPE_##kind
#define FROM_TEXT(name, aliases, kind) MAKING (name, aliases, kind, run_read, TEXT ("text"))
#define BYTES                                                                                      \
  {                                                                                                \
    "bytes", .converts_to = PST_TYPE_VARBINARY                                                     \
  }
#define FROM_BINARY(name, kind, hex, result)                                                       \
  {                                                                                                \
    MAKING (name, NULL, kind, run_read, BYTES), N_ ("Reads well-known binary"),                    \
        name "(BINARY('" hex "'))", "\"" result "\""                                               \
  }
#define POINT_HEX "0101000000000000000000f03f0000000000000040"

const PstFunction pst_ocient_geometry_functions[] = {
  { MAKING ("ST_POINT", "ST_MAKEPOINT", POINT, run_point, ANY ("longitude"),
            ANY ("latitude", PST_OPTIONAL)),
    N_ ("A point from its coordinates, or from one well-known text or binary"),
    "ST_POINT(10.75, 59.9)", "\"POINT(10.75 59.9)\"" },
  { FROM_TEXT ("ST_POINTFROMTEXT", "ST_POINTFROMEWKT", POINT),
    N_ ("Reads a point in well-known text"), "ST_POINTFROMTEXT('point (190 10)')",
    "\"POINT(-170 10)\"" },
  FROM_BINARY ("ST_POINTFROMWKB", POINT, POINT_HEX, "POINT(1 2)"),
  { MAKING ("ST_LINESTRING", NULL, LINESTRING, run_line, ANY ("points")),
    N_ ("A line from an array of points, or from well-known text or binary"),
    "ST_LINESTRING(ARRAY[ST_POINT(0, 0), ST_POINT(1, 1)])", "\"LINESTRING(0 0,1 1)\"" },
  { FROM_TEXT ("ST_LINEFROMTEXT", NULL, LINESTRING), N_ ("Reads a line in well-known text"),
    "ST_LINEFROMTEXT('LINESTRING(0 0,1 1)')", "\"LINESTRING(0 0,1 1)\"" },
  { MAKING ("ST_LINEFROMEWKT", NULL, LINESTRING, run_line_from_ewkt, TEXT ("text")),
    N_ ("Reads a line in well-known text after an SRID, which is disregarded"),
    "ST_LINEFROMEWKT('SRID=4258;LINESTRING(0 0,1 1)')", "\"LINESTRING(0 0,1 1)\"" },
  FROM_BINARY ("ST_LINEFROMWKB", LINESTRING, "010200000000000000", "LINESTRING EMPTY"),
  { MAKING ("ST_LINEFROMGEOJSON", NULL, LINESTRING, run_line_from_geojson, ANY ("json")),
    N_ ("A line from a GeoJSON Point or LineString"),
    "ST_LINEFROMGEOJSON('{\"type\": \"Point\", \"coordinates\": [1, 2]}')", "\"LINESTRING(1 2)\"" },
  { MAKING ("ST_POLYGON", "ST_MAKEPOLYGON", POLYGON, run_polygon, ANY ("ring"),
            LIST ("holes", PST_OPTIONAL)),
    N_ ("A polygon from any geometry, its text or binary, or an array of points; and an array of "
        "inner rings"),
    "ST_POLYGON('LINESTRING(0 0,1 0,0 1,0 0)')", "\"POLYGON((0 0,1 0,0 1,0 0))\"" },
  { FROM_TEXT ("ST_POLYGONFROMTEXT", "ST_POLYGONFROMEWKT", POLYGON),
    N_ ("Reads a polygon in well-known text"), "ST_POLYGONFROMTEXT('POLYGON((0 0,1 0,0 1,0 0))')",
    "\"POLYGON((0 0,1 0,0 1,0 0))\"" },
  FROM_BINARY ("ST_POLYGONFROMWKB", POLYGON, "010300000000000000", "POLYGON EMPTY"),
  { MAKING ("ST_GEOGPOINT", NULL, POLYGON, run_point, ANY ("longitude"), ANY ("latitude")),
    N_ ("A polygon of one point"), "ST_GEOGPOINT(1, 2)", "\"POLYGON((1 2))\"" },
  { MAKING ("ST_FORCECCW", NULL, POLYGON, run_force_ccw, ANY ("polygon")),
    N_ ("Turns the outer ring counter-clockwise, and holes clockwise"),
    "ST_FORCECCW('POLYGON((0 0, 0 1, 1 0, 0 0))')", "\"POLYGON((0 0,1 0,0 1,0 0))\"" },
  { MAKING ("ST_CENTROID", NULL, POINT, run_centroid, ANY ("geometry"),
            TRUTH ("spheroid", PST_OPTIONAL)),
    N_ ("The centre of mass on a sphere; only the vendor’s system computes it on the spheroid"),
    "ST_CENTROID('LINESTRING(170 0,-160 0)')", "\"POINT(-175 0)\"" },
  { "st_geomfromewkb",
    NULL,
    PST_IN_LAT,
    { BYTES },
    PST_TYPE_VARCHAR,
    NULLS,
    run_read,
    NULL,
    PST_TYPE_ANY,
    N_ ("The well-known text of a point, a line or a polygon in extended well-known binary, or in "
        "its hex digits"),
    "st_geomfromewkb('" POINT_HEX "')",
    "\"POINT(1 2)\"" },
  { 0 },
};
