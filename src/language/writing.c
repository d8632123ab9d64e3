/* SPDX-License-Identifier: MIT */
#include "language/writing.h"

#include "format/json/json-parser.h"
#include "language/druid-spec/druid-spec.h"
#include "language/lat/lat-private.h"
#include "language/snippet.h"
#include "language/sql/ocient.h"
#include "value/text.h"

#define SQL_WORDS                                                                                  \
  "AND AS BETWEEN CASE CAST ELSE END FALSE FROM IN INSERT INTO IS LIKE NOT NULL OR SELECT THEN "   \
  "TRUE WHEN WHERE "

/* Words that Ocient is said to reserve, and common ones of standard SQL. */
static const char reserved[] =
    " all and any array as between by case cast class column comment count create data date "
    "default desc distinct else end error extract false first from group in index insert interval "
    "into is join key last left like limit load node not null offset on option or order partition "
    "range right role row rows sample segment select service source start stop table tag task then "
    "time timestamp to true type user values when where with ";

PstDialect
pst_plan_get_dialect (const PstPlan *plan)
{
  PstDialect dialect;

  return pst_dialect_from_name (plan->dialect ? plan->dialect : "", &dialect) ? dialect
                                                                              : PST_DIALECT_LAT;
}

static char *
enclose (const char *text, const char *quote)
{
  g_auto (GStrv) parts = g_strsplit (text, quote, -1);
  g_autofree char *doubled = g_strconcat (quote, quote, NULL);
  g_autofree char *inside = g_strjoinv (doubled, parts);

  return g_strconcat (quote, inside, quote, NULL);
}

char *
pst_write_name (PstDialect dialect, const char *name)
{
  g_autofree char *word = g_strconcat (" ", name, " ", NULL);

  if (dialect == PST_DIALECT_DRUID)
    return enclose (name, "\"");
  if (dialect == PST_DIALECT_OCIENT)
    return g_regex_match_simple ("\\A[a-z][a-z0-9_]*\\z", name, 0, 0) && !strstr (reserved, word)
               ? g_strdup (name)
               : enclose (name, "\"");
  return g_regex_match_simple ("\\A(?!(?:true|false|null)\\z)[A-Za-z_][A-Za-z0-9_]*\\z", name, 0, 0)
             ? g_strdup (name)
             : pst_write_json_string (name);
}

char *
pst_write_sql_string (const char *text)
{
  return enclose (text, "'");
}

char *
pst_write_json_string (const char *text)
{
  return pst_value_to_json (pst_cstring (text));
}

char *
pst_escape_expression (PstDialect dialect, const char *expression)
{
  return pst_dialect_is_json (dialect) ? pst_escape_for_json (expression) : g_strdup (expression);
}

char *
pst_unescape_expression (PstDialect dialect, const char *text, gsize length)
{
  if (!pst_dialect_is_json (dialect))
    return g_strndup (text, length);

  g_autofree char *quoted = g_strdup_printf ("\"%.*s\"", (int) length, text);
  g_autoptr (PstArena) arena = pst_arena_new ();
  const char *cursor = quoted, *end = quoted + strlen (quoted);
  PstValue string;

  return !pst_json_read_string (&cursor, end, arena, &string) && cursor == end
             ? pst_value_to_text (string)
             : NULL;
}

static gboolean
is_bare_quote (const char *text, guint32 at)
{
  guint32 start = at;

  while (start > 0 && text[start - 1] == '\\')
    start--;
  return text[at] == '"' && (at - start) % 2 == 0;
}

PstSpan
pst_find_whole_expression (const PstPlan *plan, const PstExpr *expr)
{
  PstSpan span = expr->span;

  if (!pst_dialect_is_json (pst_plan_get_dialect (plan)))
    return span;
  /* A part of a native spec, such as a filter, may be an object. */
  if (pst_plan_get_dialect (plan) == PST_DIALECT_DRUID_SPEC
      && (plan->text[span.start] == '{' || is_bare_quote (plan->text, span.start)))
    return span;
  while (span.start > 0 && !is_bare_quote (plan->text, span.start - 1))
    span.start--;
  while (plan->text[span.end] && !is_bare_quote (plan->text, span.end))
    span.end++;
  return span;
}

static void
add_word (GPtrArray *words, const char *word)
{
  if (!g_ptr_array_find_with_equal_func (words, word, g_str_equal, NULL))
    g_ptr_array_add (words, (gpointer) g_intern_string (word));
}

static void
add_keys (GPtrArray *words, const PstKeySet *const *sets)
{
  for (; *sets; sets++)
    for (const PstKey *key = (*sets)->keys; key->name; key++)
      if (!(key->flags & PST_KEY_UNSUPPORTED))
        add_word (words, key->name);
}

const char **
pst_dialect_list_words (PstDialect dialect)
{
  GPtrArray *words = g_ptr_array_new ();
  g_auto (GStrv) keywords =
      g_strsplit (dialect == PST_DIALECT_OCIENT ? SQL_WORDS
                      "CREATE EXTRACT FILESYSTEM KAFKA PIPELINE SOURCE TABLE"
                  : dialect == PST_DIALECT_DRUID ? SQL_WORDS
                      "BIGINT CLUSTERED CROSS DOUBLE EXTEND GROUP HAVING JOIN "
                      "OVERWRITE PARTITIONED REPLACE RETURNING UNNEST VARCHAR WITH"
                                                 : "",
                  " ", -1);

  for (char **keyword = keywords; *keyword; keyword++)
    add_word (words, *keyword);
  if (dialect == PST_DIALECT_DRUID_SPEC)
    add_keys (words, pst_druid_spec_key_sets);
  else if (dialect != PST_DIALECT_DRUID)
    add_keys (words, dialect == PST_DIALECT_OCIENT ? pst_ocient_get_key_sets ()
                                                   : pst_lat_root_keys.relatives);
  g_ptr_array_add (words, NULL);
  return (const char **) g_ptr_array_free (words, FALSE);
}
