/* SPDX-License-Identifier: MIT */
#include "source/files/name-pattern.h"

#include <glib/gi18n.h>

#include "source/source-private.h"

struct PstNamePattern
{
  GRegex *regex;
  char *fixed_start;
  guint max_slashes;
};

static guint
count_slashes (const char *text)
{
  guint n = 0;

  for (; *text != '\0'; text++)
    n += *text == '/';
  return n;
}

static void
append_literal (GString *regex, char byte)
{
  if (g_ascii_ispunct (byte))
    g_string_append_c (regex, '\\');
  g_string_append_c (regex, byte);
}

/* From just after `[`. Returns its `]`, or NULL if it has none or is empty. */
static const char *
translate_class (const char *glob, GString *regex)
{
  gboolean negated = *glob == '!';
  const char *first = negated ? glob + 1 : glob;
  const char *end = strchr (first, ']');

  if (end == NULL || end == first)
    return NULL;
  g_string_append (regex, negated ? "(?!/)[^" : "(?!/)[");
  for (const char *c = first; c < end; c++)
    if (*c == '-')
      g_string_append_c (regex, '-');
    else
      append_literal (regex, *c);
  g_string_append_c (regex, ']');
  return end;
}

/* Returns the last character that it took. */
static const char *
translate_stars (const char *stars, gboolean starts_segment, GString *regex)
{
  gsize n = strspn (stars, "*");

  if (n > 1 && starts_segment && stars[n] == '/')
    {
      g_string_append (regex, "(?:.*/)?");
      return stars + n;
    }
  g_string_append (regex, n > 1 ? ".*" : "[^/]*");
  return stars + n - 1;
}

/* Returns NULL, or what is wrong. */
static const char *
translate_glob (const char *glob, GString *regex)
{
  guint depth = 0;

  for (const char *c = glob; *c != '\0'; c++)
    if (*c == '*')
      c = translate_stars (c, c == glob || c[-1] == '/', regex);
    else if (*c == '?')
      g_string_append (regex, "[^/]");
    else if (*c == '[')
      {
        c = translate_class (c + 1, regex);
        if (c == NULL)
          return _ ("a “[” needs some characters and then a “]”");
      }
    else if (*c == '{')
      {
        depth++;
        g_string_append (regex, "(?:");
      }
    else if (*c == ',' && depth > 0)
      g_string_append_c (regex, '|');
    else if (*c == '}' && depth > 0)
      {
        depth--;
        g_string_append_c (regex, ')');
      }
    else if (*c == '\\' && *++c == '\0')
      return _ ("it ends with a “\\” that escapes nothing");
    else
      append_literal (regex, *c);
  return depth > 0 ? _ ("a “{” has no “}”") : NULL;
}

static char *
find_fixed_start_of_glob (const char *glob)
{
  GString *start = g_string_new (NULL);

  for (const char *c = glob; *c != '\0' && strchr ("*?[{", *c) == NULL; c++)
    {
      if (*c == '\\')
        c++;
      g_string_append_c (start, *c);
    }
  return g_string_free (start, FALSE);
}

static char *
find_fixed_start_of_regex (const char *regex)
{
  const char *start = *regex == '^' ? regex + 1 : regex;
  const char *end = start + strcspn (start, "\\.[(){}*+?^$");

  if (strchr (regex, '|') != NULL)
    return g_strdup ("");
  /* A quantifier may take away the character before it. */
  if (end > start && *end != '\0' && strchr ("*?{", *end) != NULL)
    end = g_utf8_prev_char (end);
  return g_strndup (start, (gsize) (end - start));
}

static GRegex *
compile_whole (const char *regex, GError **error)
{
  /* Alone first, so that an error quotes it as written and a stray “)” cannot close our group. */
  g_autoptr (GRegex) alone = g_regex_new (regex, 0, 0, error);
  g_autofree char *whole = g_strdup_printf ("\\A(?:%s\\E)\\z", regex);

  return alone != NULL ? g_regex_new (whole, G_REGEX_DOTALL, 0, error) : NULL;
}

static GRegex *
compile_glob (const char *glob, GError **error)
{
  g_autoptr (GString) regex = g_string_new (NULL);
  const char *fault = translate_glob (glob, regex);
  GRegex *compiled = fault == NULL ? compile_whole (regex->str, NULL) : NULL;

  if (compiled == NULL)
    pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS, _ ("“%s” is not a valid glob: %s"), glob,
                     fault != NULL ? fault : _ ("a range runs backwards, or it is too large"));
  return compiled;
}

static GRegex *
compile_regex (const char *regex, GError **error)
{
  g_autoptr (GError) failure = NULL;
  GRegex *compiled = compile_whole (regex, &failure);

  if (compiled == NULL)
    pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS, "%s", failure->message);
  return compiled;
}

PstNamePattern *
pst_name_pattern_new (const char *text, PstPatternSyntax syntax, GError **error)
{
  gboolean is_glob = syntax == PST_PATTERN_GLOB;
  GRegex *regex = is_glob ? compile_glob (text, error) : compile_regex (text, error);
  PstNamePattern *pattern;

  if (regex == NULL)
    return NULL;
  pattern = g_new0 (PstNamePattern, 1);
  pattern->regex = regex;
  pattern->fixed_start =
      is_glob ? find_fixed_start_of_glob (text) : find_fixed_start_of_regex (text);
  pattern->max_slashes = is_glob && strstr (text, "**") == NULL ? count_slashes (text) : G_MAXUINT;
  return pattern;
}

void
pst_name_pattern_free (PstNamePattern *pattern)
{
  g_regex_unref (pattern->regex);
  g_free (pattern->fixed_start);
  g_free (pattern);
}

gboolean
pst_name_pattern_matches (const PstNamePattern *pattern, const char *name, GError **error)
{
  g_autoptr (GError) failure = NULL;
  gboolean matches = g_regex_match_full (pattern->regex, name, -1, 0, 0, NULL, &failure);

  if (failure != NULL)
    return pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS,
                            _ ("Matching the file pattern against “%s” exceeds the limit on steps"),
                            name);
  return matches;
}

const char *
pst_name_pattern_get_fixed_start (const PstNamePattern *pattern)
{
  return pattern->fixed_start;
}

gboolean
pst_name_pattern_may_match_below (const PstNamePattern *pattern, const char *folder)
{
  return count_slashes (folder) <= pattern->max_slashes
         && (g_str_has_prefix (folder, pattern->fixed_start)
             || g_str_has_prefix (pattern->fixed_start, folder));
}
