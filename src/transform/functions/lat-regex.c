/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "transform/functions/regex.h"

static PstRegex *
compile_pattern (PstValue pattern, const PstValue *letters, GError **error)
{
  g_autoptr (PstRegex) regex = NULL;
  PstRegexFlags flags = 0;

  if (letters != NULL && !pst_regex_parse_flags (*letters, &flags, error))
    return NULL;
  regex = pst_regex_new (pattern, flags, error);
  if (regex != NULL && pst_regex_matches_empty (regex))
    {
      g_set_error_literal (error, PST_REGEX_ERROR, PST_REGEX_ERROR_PATTERN,
                           _ ("The regular expression matches empty text, which is not allowed; "
                              "“+” in place of “*” often helps"));
      return NULL;
    }
  return g_steal_pointer (&regex);
}

static gpointer
compile_search (const PstValue *args, guint n_args, GError **error)
{
  return compile_pattern (n_args > 1 ? args[1] : pst_cstring ("\\S+"), n_args > 2 ? &args[2] : NULL,
                          error);
}

static gpointer
compile_replace (const PstValue *args, guint n_args, GError **error)
{
  g_autoptr (PstRegex) regex = compile_pattern (args[1], n_args > 3 ? &args[3] : NULL, error);

  if (regex == NULL || !pst_regex_set_replacement (regex, args[2], error))
    return NULL;
  return g_steal_pointer (&regex);
}

static const PstArgumentCompiler search_compiler = { compile_search,
                                                     (GDestroyNotify) pst_regex_free };
static const PstArgumentCompiler replace_compiler = { compile_replace,
                                                      (GDestroyNotify) pst_regex_free };

static gboolean
is_space (char c)
{
  return g_ascii_isspace (c) || c == '\v';
}

static PstValue
split_words (PstCall *call, PstValue text)
{
  PstValue *words;
  gsize n_words = 0;

  for (guint i = 0; i < text.length; i++)
    n_words += !is_space (text.text[i]) && (i == 0 || is_space (text.text[i - 1]));
  if (!pst_call_reserve (call, n_words * sizeof (PstValue)))
    return pst_null ();

  words = pst_arena_array (call->arena, PstValue, n_words);
  for (gsize word = 0, end = 0; word < n_words; word++)
    {
      gsize start = end;

      while (is_space (text.text[start]))
        start++;
      for (end = start; end < text.length && !is_space (text.text[end]);)
        end++;
      words[word] = pst_string (text.text + start, end - start);
    }
  return pst_array (words, n_words);
}

static PstValue
run_tokenize (PstCall *call)
{
  if (call->n_args == 1)
    return split_words (call, call->args[0]);
  return pst_regex_split (call->compiled, call->args[0], call);
}

static PstValue
run_matches (PstCall *call)
{
  PstRegexScan scan = { .regex = call->compiled, .text = call->args[0] };

  return pst_boolean (pst_regex_next (&scan, call));
}

static PstValue
run_replace (PstCall *call)
{
  return pst_regex_replace (call->compiled, call->args[0], call);
}

const PstFunction pst_lat_regex_functions[] = {
  {
      .name = "tokenize",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "text", PST_TAKES_STRING },
                      { "pattern", PST_TAKES_STRING, PST_COMPILED | PST_OPTIONAL },
                      { "flags", PST_TAKES_STRING, PST_COMPILED | PST_OPTIONAL } },
      .flags = PST_PASSES_NULL,
      .run = run_tokenize,
      .compiler = &search_compiler,
      .help = N_ ("Splits text at a regular expression, or into words"),
      .example = "tokenize('red, green,blue', ', ?')",
      .example_result = "[\"red\",\"green\",\"blue\"]",
  },
  {
      .name = "matches",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "text", PST_TAKES_STRING },
                      { "pattern", PST_TAKES_STRING, PST_COMPILED },
                      { "flags", PST_TAKES_STRING, PST_COMPILED | PST_OPTIONAL } },
      .returns = PST_TYPE_BOOLEAN,
      .flags = PST_PASSES_NULL,
      .run = run_matches,
      .compiler = &search_compiler,
      .help = N_ ("Whether a regular expression matches anywhere in the text"),
      .example = "matches('Pump-12', '^pump-[0-9]+$', 'i')",
      .example_result = "true",
  },
  {
      .name = "replace",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "text", PST_TAKES_STRING },
                      { "pattern", PST_TAKES_STRING, PST_COMPILED },
                      { "replacement", PST_TAKES_STRING, PST_COMPILED },
                      { "flags", PST_TAKES_STRING, PST_COMPILED | PST_OPTIONAL } },
      .returns = PST_TYPE_VARCHAR,
      .flags = PST_PASSES_NULL,
      .run = run_replace,
      .compiler = &replace_compiler,
      .help = N_ ("Replaces every match of a regular expression; $1 is its first group"),
      .example = "replace('12kg', '([0-9]+)kg', '$1 kg')",
      .example_result = "\"12 kg\"",
  },
  { 0 },
};
