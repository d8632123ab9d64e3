/* SPDX-License-Identifier: MIT */
/* Reads JsonPath. */

#include "format/decoder.h"
#include "transform/ingest/path-private.h"

/* Steps and tests are run by recursion. */
#define MAX_PARTS (PST_MAX_NESTING / 4)

typedef struct
{
  PstQueryScanner scanner;
  gboolean reads_root;
} Parser;

static PstPath *parse_path (Parser *self, gboolean is_operand);
static const PstPathTest *parse_or (Parser *self);

static gboolean
admit_part (PstQueryScanner *scanner)
{
  return ++scanner->depth <= MAX_PARTS || pst_query_leave_to_vendor (scanner);
}

static PstValue
read_quoted (PstQueryScanner *scanner)
{
  g_autoptr (GString) text = g_string_new (NULL);
  char quote = pst_query_peek (scanner);

  if (quote != '\'' && quote != '"')
    pst_query_fail (scanner);
  for (scanner->at += *scanner->at != '\0'; *scanner->at && *scanner->at != quote;)
    if (*scanner->at++ == '\\')
      pst_query_read_escape (scanner, text);
    else
      g_string_append_c (text, scanner->at[-1]);
  pst_query_expect (scanner, quote == '"' ? "\"" : "'");
  return pst_string (pst_arena_strndup (scanner->arena, text->str, text->len), text->len);
}

static PstValue
read_index (PstQueryScanner *scanner)
{
  PstValue index = pst_query_read_number (scanner);

  if (index.kind != PST_NULL && (index.kind != PST_INTEGER || index.integer != (int) index.integer))
    pst_query_fail (scanner);
  return index;
}

static PstValue
read_literal (PstQueryScanner *scanner)
{
  PstGathering items = { 0 };
  PstValue number = pst_query_read_number (scanner);

  if (number.kind != PST_NULL || pst_query_accept (scanner, "null"))
    return number;
  if (pst_query_accept (scanner, "true"))
    return pst_boolean (TRUE);
  if (pst_query_accept (scanner, "false"))
    return pst_boolean (FALSE);
  if (*scanner->at == '{')
    pst_query_leave_to_vendor (scanner);
  if (!pst_query_accept (scanner, "[") || !admit_part (scanner))
    return read_quoted (scanner);
  while (pst_query_peek (scanner) != ']' && (items.length == 0 || pst_query_accept (scanner, ",")))
    pst_gather (&items, read_literal (scanner), scanner->arena);
  pst_query_expect (scanner, "]");
  return pst_gathering_to_array (&items);
}

static const PstRegex *
read_regex (PstQueryScanner *scanner)
{
  const char *start = scanner->at, *end = start;
  PstRegexFlags flags = 0;
  PstRegex *regex = NULL;

  while (*end && *end != '/')
    end += 1 + (*end == '\\' && end[1]);

  PstValue letters = pst_string (end + (*end != '\0'), *end ? strspn (end + 1, "ismx") : 0);

  if (*end && pst_regex_parse_flags (letters, &flags, NULL))
    regex = pst_regex_new (pst_cstring (pst_arena_printf (scanner->arena, "\\A(?:%.*s)\\z",
                                                          (int) (end - start), start)),
                           flags, NULL);
  if (!regex)
    return pst_query_fail (scanner);
  scanner->at = letters.text + letters.length;
  return pst_arena_adopt (scanner->arena, regex, (GDestroyNotify) pst_regex_free);
}

static PstPathOperand
parse_operand (Parser *self)
{
  PstQueryScanner *scanner = &self->scanner;

  if (pst_query_accept (scanner, "/"))
    return (PstPathOperand){ .regex = read_regex (scanner) };
  if (*scanner->at == '@' || *scanner->at == '$')
    return (PstPathOperand){ .path = parse_path (self, TRUE) };
  return (PstPathOperand){ .value = read_literal (scanner) };
}

static const PstPathTest *
new_test (Parser *self, PstPathTest test)
{
  admit_part (&self->scanner);
  return pst_arena_memdup (self->scanner.arena, &test, sizeof test);
}

static const PstPathTest *
parse_test (Parser *self)
{
  static const char *const symbols[] = { "===",   "!==",    "==",       "!=",   "=~",   "<=",
                                         ">=",    "<",      ">",        "in",   "nin",  "subsetof",
                                         "anyof", "noneof", "contains", "size", "empty" };
  PstQueryScanner *scanner = &self->scanner;
  const PstPathTest *inner;
  PstPathOperand left;

  if (!admit_part (scanner))
    return NULL;
  if (pst_query_accept (scanner, "("))
    {
      inner = parse_or (self);
      pst_query_expect (scanner, ")");
      return inner;
    }
  if (pst_query_accept (scanner, "!"))
    {
      gboolean is_bare = pst_query_peek (scanner) == '@' || *scanner->at == '$';

      inner = parse_test (self);
      /* Before a path, the library minds the sign only if nothing is compared. */
      return is_bare && inner && inner->kind != PST_TEST_EXISTS
                 ? inner
                 : new_test (self, (PstPathTest){ PST_TEST_NOT, .first = inner });
    }
  left = parse_operand (self);

  const char *end = scanner->at;
  g_autofree char *word = g_ascii_strdown (pst_query_peek (scanner) ? scanner->at : "", 9);

  for (guint i = 0; i < G_N_ELEMENTS (symbols); i++)
    if (g_str_has_prefix (word, symbols[i]))
      {
        scanner->at += strlen (symbols[i]);
        return new_test (self, (PstPathTest){ i, left, parse_operand (self) });
      }
  if (!left.path)
    return pst_query_fail (scanner);
  if (g_ascii_isalpha (*word))
    return pst_query_leave_to_vendor (scanner);
  scanner->query.vain_test_end = end;
  return new_test (self, (PstPathTest){ PST_TEST_EXISTS, left });
}

static const PstPathTest *
parse_and (Parser *self)
{
  const PstPathTest *test = parse_test (self);

  while (pst_query_accept (&self->scanner, "&&"))
    test = new_test (self, (PstPathTest){ PST_TEST_AND, .first = test, parse_test (self) });
  return test;
}

static const PstPathTest *
parse_or (Parser *self)
{
  const PstPathTest *test = parse_and (self);

  while (pst_query_accept (&self->scanner, "||"))
    test = new_test (self, (PstPathTest){ PST_TEST_OR, .first = test, parse_and (self) });
  return test;
}

/* After the bracket. */
static PstPathStep
parse_bracketed (Parser *self)
{
  PstQueryScanner *scanner = &self->scanner;
  PstPathStep step = { PST_PATH_ALL };
  PstGathering items = { 0 };

  if (pst_query_accept (scanner, "*"))
    return step;
  if (pst_query_accept (scanner, "?"))
    {
      pst_query_expect (scanner, "(");
      step = (PstPathStep){ PST_PATH_FILTER, .test = parse_or (self) };
      pst_query_expect (scanner, ")");
      return step;
    }
  step.kind = *scanner->at == '\'' || *scanner->at == '"' ? PST_PATH_KEYS : PST_PATH_INDEXES;
  do
    pst_gather (&items, step.kind == PST_PATH_KEYS ? read_quoted (scanner) : read_index (scanner),
                scanner->arena);
  while (items.values[items.length - 1].kind != PST_NULL && pst_query_accept (scanner, ","));
  if (step.kind == PST_PATH_INDEXES && items.length == 1 && pst_query_accept (scanner, ":"))
    {
      step.kind = PST_PATH_SLICE;
      pst_gather (&items, read_index (scanner), scanner->arena);
    }
  if (items.values[items.length - 1].kind == PST_NULL
      && (step.kind != PST_PATH_SLICE || items.values[0].kind == PST_NULL))
    pst_query_fail (scanner);
  step.arguments = pst_gathering_to_array (&items);
  return step;
}

/* The library also has `index`, but in Druid that fails on every array. */
static PstPathStep
parse_function (PstQueryScanner *scanner, PstValue name)
{
  static const char *const names[] = { "length", "keys", "first", "last", "concat",
                                       "sum",    "avg",  "min",   "max",  "stddev" };
  PstPathStep step = { PST_PATH_LENGTH };

  while (step.kind <= PST_PATH_STDDEV && !pst_text_equal (name, pst_cstring ("size"))
         && !pst_text_equal (name, pst_cstring (names[step.kind - PST_PATH_LENGTH])))
    step.kind++;
  if (step.kind > PST_PATH_STDDEV && !pst_text_equal (name, pst_cstring ("append")))
    {
      scanner->at = name.text;
      pst_query_fail (scanner);
    }
  if (step.kind > PST_PATH_STDDEV || !pst_query_accept (scanner, ")") || *scanner->at == '.'
      || *scanner->at == '[')
    pst_query_leave_to_vendor (scanner);
  return step;
}

static PstPathStep
parse_step (Parser *self, gboolean is_operand)
{
  PstQueryScanner *scanner = &self->scanner;
  PstValue name =
      pst_string (scanner->at, strcspn (scanner->at, is_operand ? ".[( )<>=~!" : ".[( "));
  PstPathStep step = { PST_PATH_ALL };

  if (*scanner->at == '[' || *scanner->at == '*')
    {
      if (*scanner->at++ == '*')
        return step;
      step = parse_bracketed (self);
      pst_query_expect (scanner, "]");
      return step;
    }
  scanner->at += name.length;
  if (name.length == 0)
    pst_query_fail (scanner);
  if (*scanner->at == '(' && scanner->at++)
    return parse_function (scanner, name);
  name.text = pst_arena_strndup (scanner->arena, name.text, name.length);
  return (PstPathStep){ PST_PATH_KEYS,
                        pst_array (pst_arena_memdup (scanner->arena, &name, sizeof name), 1) };
}

/* Several keys at the end give one object. */
static gboolean
gives_one (const PstPathStep *step)
{
  if (step->kind <= PST_PATH_INDEXES)
    return step->arguments.length == 1 || (step->kind == PST_PATH_KEYS && !step->next);
  return step->kind >= PST_PATH_LENGTH;
}

static void
settle_path (PstQueryScanner *scanner, PstPath *path)
{
  path->is_definite = TRUE;
  for (PstPathStep *step = path->first; step; step = step->next)
    {
      PstPathStep *next = step->next;

      step->follows_one = path->is_definite;
      path->is_definite &= gives_one (step);
      /* There, what the library gives for one record depends on those before it. */
      if (step->kind == PST_PATH_SCAN && next && next->kind != PST_PATH_KEYS
          && (next->kind >= PST_PATH_LENGTH || (next->kind != PST_PATH_FILTER && next->next)))
        pst_query_leave_to_vendor (scanner);
      if (next && next->kind >= PST_PATH_LENGTH && path->first->kind == PST_PATH_SCAN)
        {
          if (next->kind != PST_PATH_LENGTH && next->kind < PST_PATH_CONCAT)
            pst_query_leave_to_vendor (scanner);
          path->summary = next;
          step->next =
              next->kind != PST_PATH_LENGTH
                  ? NULL
                  : pst_arena_memdup (scanner->arena, &(PstPathStep){ PST_PATH_ALL }, sizeof *step);
        }
    }
}

static PstPath *
parse_path (Parser *self, gboolean is_operand)
{
  PstQueryScanner *scanner = &self->scanner;
  PstPath *path = pst_arena_new0 (scanner->arena, PstPath, 1);
  PstPathStep **link = &path->first;
  /* The `$.` may be left out. */
  gboolean is_due = pst_query_peek (scanner) != '$' && *scanner->at != '@';

  path->starts_at_root = is_operand && *scanner->at == '$';
  self->reads_root |= path->starts_at_root;
  scanner->at += !is_due;
  while ((is_due || *scanner->at == '.' || *scanner->at == '[') && admit_part (scanner))
    {
      gboolean scans =
          g_str_has_prefix (scanner->at, is_due ? "." : "..") && !(is_due && path->first);
      PstPathStep step = { PST_PATH_SCAN };

      scanner->at += (!is_due && *scanner->at == '.') + scans;
      if (!scans)
        step = parse_step (self, is_operand);
      is_due = scans;
      *link = pst_arena_memdup (scanner->arena, &step, sizeof step);
      link = &(*link)->next;
    }
  settle_path (scanner, path);
  return path;
}

static PstValue
list_steps (const PstPath *path, PstArena *arena)
{
  PstGathering steps = { 0 };

  for (const PstPathStep *step = path->first; step; step = step->next)
    if (step->kind == PST_PATH_ALL)
      pst_gather (&steps, pst_null (), arena);
    else if (step->kind <= PST_PATH_INDEXES && step->arguments.length == 1)
      pst_gather (&steps, step->arguments.items[0], arena);
    else
      return pst_null ();
  return pst_gathering_to_array (&steps);
}

PstQuery
pst_json_path_compile (const char *text, PstArena *arena)
{
  Parser self = { { text, arena } };
  PstPath *path = parse_path (&self, FALSE);
  PstQuery *query = &self.scanner.query;

  if (pst_query_peek (&self.scanner))
    pst_query_fail (&self.scanner);
  if (query->fault)
    return *query;
  query->function = &pst_path_function;
  query->compiled = path;
  query->steps = list_steps (path, arena);
  if (!self.reads_root && path->first && path->first->kind == PST_PATH_KEYS
      && path->first->arguments.length == 1)
    {
      query->key = path->first->arguments.items[0];
      path->first = path->first->next;
    }
  return *query;
}
