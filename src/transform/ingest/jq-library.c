/* SPDX-License-Identifier: MIT */
/* Finds a call of a function that Druid's jq lacks, also in a program that only Druid can run. */

#include "transform/ingest/jq-private.h"

/* The root scope of jackson-jq 0.0.10, each with the number of its arguments. */
static const char functions[] =
    " @base64/0 @csv/0 @html/0 @json/0 @sh/0 @text/0 @tsv/0 @uri/0 _flatten/1 _match_impl/3 "
    "_nwise/1 _nwise/2 _sub_impl/3 add/0 all/0 all/1 all/2 any/0 any/1 any/2 arrays/0 "
    "ascii_downcase/0 ascii_upcase/0 atan/0 booleans/0 break/0 capture/1 capture/2 "
    "combinations/0 combinations/1 contains/1 cos/0 debug_scope/0 del/1 empty/0 endswith/1 "
    "error/1 explode/0 first/0 first/1 flatten/0 flatten/1 floor/0 from_entries/0 fromjson/0 "
    "group/0 group/1 group_by/1 gsub/2 gsub/3 has/1 implode/0 in/1 index/1 indices/1 infinite/0 "
    "inside/1 isinfinite/0 isnan/0 iterables/0 join/1 keys/0 keys_unsorted/0 last/0 last/1 "
    "leaf_paths/0 length/0 limit/2 log2/0 ltrimstr/1 map/1 map_values/1 match/1 match/2 max/0 "
    "max/1 max_by/1 min/0 min/1 min_by/1 nan/0 not/0 nth/1 nth/2 nulls/0 numbers/0 objects/0 "
    "paths/0 paths/1 pow/2 range/1 range/2 range/3 recurse/0 recurse/1 recurse/2 recurse_down/0 "
    "reverse/0 rindex/1 rtrimstr/1 scalars/0 scan/1 scan/2 select/1 sin/0 sort/0 sort/1 "
    "sort_by/1 split/1 split/2 splits/1 splits/2 sqrt/0 startswith/1 strings/0 sub/2 sub/3 "
    "test/1 test/2 to_entries/0 tojson/0 tonumber/0 tostring/0 transpose/0 type/0 unique/0 "
    "unique/1 unique_by/1 until/2 utf8bytelength/0 values/0 walk/1 while/2 with_entries/1 ";
static const char keywords[] = " and as catch def elif else end false foreach if import include "
                               "label null or reduce then true try ";

static gboolean
is_listed (const char *list, const char *word)
{
  g_autofree char *spaced = g_strconcat (" ", word, " ", NULL);

  return strstr (list, spaced) != NULL;
}

/* The closing quote of the text at `at`; NULL if it has none, or holds a program. */
static const char *
find_end_of_text (const char *at)
{
  for (at++; *at && *at != '"'; at++)
    if (*at == '\\' && (*++at == '(' || !*at))
      return NULL;
  return *at ? at : NULL;
}

/* After a function's name. Negative if that cannot be told. */
static int
count_arguments (const char *at)
{
  int count = 1, depth = 0;

  if (*(at += strspn (at, " \t\r\n")) != '(')
    return 0;
  for (; *at && *at != '#' && (*at != '"' || (at = find_end_of_text (at))); at++)
    {
      depth += (*at == '(') - (*at == ')');
      count += *at == ';' && depth == 1;
      if (depth == 0)
        return count;
    }
  return -1;
}

static gboolean
check_call (PstQuery *query, const char *at, PstArena *arena)
{
  if (!g_ascii_isalpha (at[*at == '@']) && *at != '_')
    return FALSE;

  g_autofree char *name = g_strndup (at, 1 + strspn (at + 1, PST_JQ_NAME_CHARACTERS));
  int count = is_listed (keywords, name) ? -1 : count_arguments (at + strlen (name));
  const char *call = pst_arena_printf (arena, "%s/%d", name, count);

  if (count < 0 || is_listed (functions, call))
    return FALSE;
  *query = (PstQuery){ .fault = at, .lacking = call };
  return TRUE;
}

void
pst_jq_find_lacking (PstQuery *query, const char *text, PstArena *arena)
{
  char before = '|';

  if (g_regex_match_simple ("(?<![\\w.$])def\\s", text, G_REGEX_RAW, 0)
      || (query->is_at_call && check_call (query, query->fault, arena)))
    return;
  /* After any other sign, a word may be a key. */
  for (const char *at = text; *at && *at != '#' && (*at != '"' || (at = find_end_of_text (at)));
       at++)
    {
      if (strchr ("|([;:+-*/", before) && check_call (query, at, arena))
        return;
      before = g_ascii_isspace (*at) ? before : *at;
    }
}
