/* SPDX-License-Identifier: MIT */
#include "assist/new-column.h"

#include "assist/field-writing.h"
#include "assist/tokens.h"
#include "language/json-walk.h"
#include "language/writing.h"

/* A comma, and a line that is indented as that of `offset` is. */
static char *
write_separator (const char *text, guint32 offset)
{
  while (offset > 0 && text[offset - 1] != '\n')
    offset--;
  return g_strdup_printf (",\n%.*s", (int) strspn (text + offset, " \t"), text + offset);
}

/* The edit that puts it at `at`, after the column that starts at `last`. */
static PstEdit
write_column (const PstField *field, const PstPlan *plan, const PstRoute *route, guint32 last,
              guint32 at)
{
  PstDialect dialect = pst_plan_get_dialect (plan);
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *separator = write_separator (plan->text, last);
  g_autofree char *path = pst_field_write_path (field, NULL, dialect);
  g_autofree char *expression =
      pst_field_find_array (field) ? g_strdup (path) : pst_field_write_cast (field, path, dialect);
  g_autofree char *escaped = pst_escape_expression (dialect, expression);

  for (guint i = 0; i < route->table->columns->len; i++)
    g_hash_table_add (taken,
                      g_strdup (((const PstColumn *) route->table->columns->pdata[i])->name));

  const char *column = pst_field_name_column (field, NULL, taken);
  g_autofree char *name = dialect == PST_DIALECT_LAT ? pst_write_json_string (column)
                                                     : pst_write_name (dialect, column);

  return (PstEdit){ pst_span (at, at),
                    dialect == PST_DIALECT_LAT
                        ? g_strdup_printf ("%s%s: \"%s\"", separator, name, escaped)
                        : g_strdup_printf ("%s%s AS %s", separator, escaped, name) };
}

static PstEdit
add_member (const PstField *field, const PstPlan *plan, const PstRoute *route)
{
  const PstExpr *last = NULL;

  for (guint i = 0; i < route->columns->len; i++)
    {
      const PstExpr *expr = route->columns->pdata[i];

      if (expr && (!last || expr->span.start > last->span.start))
        last = expr;
    }
  return last ? write_column (field, plan, route, last->span.start,
                              pst_find_whole_expression (plan, last).end + 1)
              : (PstEdit){ 0 };
}

/* In `$from` and `$a.where` the word is a key. */
static gboolean
is_keyword (PstTokens *tokens, int index, const char *word)
{
  return pst_tokens_is_at (tokens, index, word) && !pst_tokens_is_at (tokens, index - 1, "$")
         && !pst_tokens_is_at (tokens, index - 1, ".");
}

/* The outermost one, which follows any named queries. */
static int
find_select (PstTokens *tokens, PstTokenRange route)
{
  int select = route.last, depth = 0, least = G_MAXINT;

  for (int i = route.first; i <= route.last; i++)
    {
      depth += pst_tokens_count_bracket (tokens, i);
      if (depth <= least && is_keyword (tokens, i, "SELECT"))
        {
          select = i;
          least = depth;
        }
    }
  return select;
}

static gboolean
ends_items (PstTokens *tokens, int index)
{
  return is_keyword (tokens, index, "WHERE")
         || (is_keyword (tokens, index, "FROM") && !is_keyword (tokens, index - 1, "DISTINCT"));
}

/* The last item after SELECT, with its alias. Sets `*has_star` if any is `*`. */
static PstTokenRange
find_last_item (PstTokens *tokens, PstTokenRange route, gboolean *has_star)
{
  int select = find_select (tokens, route), depth = 0;
  PstTokenRange item = { select + 1, select };

  for (int i = select + 1; i <= route.last && (depth > 0 || !ends_items (tokens, i)); i++)
    {
      depth += pst_tokens_count_bracket (tokens, i);
      *has_star |= depth == 0 && pst_tokens_is_at (tokens, i, "*")
                   && (pst_tokens_is_at (tokens, i + 1, ",") || ends_items (tokens, i + 1));
      item = (PstTokenRange){ depth == 0 && pst_tokens_is_at (tokens, i, ",") ? i + 1 : item.first,
                              i };
    }
  return item;
}

/* Widens an insertion to one edit that also inserts `text` at `at`. */
static void
insert_also (PstEdit *edit, const char *old, guint32 at, const char *text)
{
  g_autofree char *own = edit->text;
  gboolean is_before = at < edit->span.start;

  edit->span = is_before ? pst_span (at, edit->span.end) : pst_span (edit->span.start, at);
  edit->text = g_strdup_printf ("%s%.*s%s", is_before ? text : own,
                                (int) (edit->span.end - edit->span.start), old + edit->span.start,
                                is_before ? own : text);
}

static PstEdit
add_item (const PstField *field, const PstPlan *plan, const PstRoute *route)
{
  g_autoptr (PstTokens) tokens = pst_tokens_new (plan);
  const PstField *top = pst_field_find_top (field);
  PstTokenRange whole = pst_tokens_find_span (tokens, route->span);
  gboolean has_star = FALSE;
  PstTokenRange last = find_last_item (tokens, whole, &has_star);
  PstEdit edit = write_column (field, plan, route, pst_tokens_get (tokens, last.first).span.start,
                               pst_tokens_get (tokens, last.last).span.end);
  PstTokenRange declared = pst_tokens_find_declarations (tokens, whole);

  /* Druid reads only the fields that are declared. */
  if (pst_plan_get_dialect (plan) != PST_DIALECT_DRUID || declared.last < declared.first
      || pst_tokens_is_declared (tokens, declared, top->name))
    return edit;

  g_autofree char *name = pst_write_name (PST_DIALECT_DRUID, top->name);
  g_autofree char *declaration = g_strdup_printf (", %s %s", name, pst_field_get_druid_type (top));
  guint32 at = pst_tokens_get (tokens, declared.last).span.end;

  if (has_star && field == top)
    {
      g_free (edit.text);
      return (PstEdit){ pst_span (at, at), g_steal_pointer (&declaration) };
    }
  insert_also (&edit, plan->text, at, declaration);
  return edit;
}

/* NULL for text, which needs none. */
static const char *
name_dimension_type (const PstField *field)
{
  const char *sql = pst_field_get_druid_type (field);

  return g_str_equal (sql, "VARCHAR")  ? NULL
         : g_str_equal (sql, "BIGINT") ? "long"
         : g_str_equal (sql, "DOUBLE") ? "double"
                                       : "auto";
}

static gboolean
ends_dimensions (const PstJsonWalk *walk)
{
  return pst_json_walk_is_at (walk, ']') && pst_json_walk_is_under (walk, 0, "dimensions")
         && pst_json_walk_is_under (walk, 1, "dimensionsSpec");
}

/* A dimension is a whole field, so for a nested one it is all the JSON that holds it. */
static PstEdit
add_dimension (const PstField *field, const PstPlan *plan)
{
  const PstField *top = pst_field_find_top (field);
  g_autofree char *name = pst_write_json_string (top->name);
  const char *type = name_dimension_type (top);
  PstJsonWalk walk;

  pst_json_walk_init (&walk, plan->text);
  while (!ends_dimensions (&walk))
    if (!pst_json_walk_next (&walk))
      return (PstEdit){ 0 };

  char before = plan->text[walk.previous.start];
  const char *gap = before == '[' ? "" : before == ',' ? " " : ", ";

  return (PstEdit){ pst_span (walk.previous.end, walk.previous.end),
                    type ? g_strdup_printf ("%s{\"type\": \"%s\", \"name\": %s}", gap, type, name)
                         : g_strconcat (gap, name, NULL) };
}

PstEdit
pst_field_add_column (const PstField *field, const PstPlan *plan, const PstRoute *route)
{
  PstDialect dialect = pst_plan_get_dialect (plan);

  if (dialect == PST_DIALECT_DRUID_SPEC)
    return add_dimension (field, plan);
  return dialect == PST_DIALECT_LAT ? add_member (field, plan, route)
                                    : add_item (field, plan, route);
}
