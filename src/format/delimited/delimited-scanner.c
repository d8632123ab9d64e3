/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "format/delimited/delimited-private.h"

static inline gsize
match_longest (const char *const *texts, const char *at, const char *end)
{
  gsize longest = 0;

  for (; texts && *texts; texts++)
    if (**texts == *at)
      {
        gsize length = (*texts)[1] == '\0' ? 1 : strlen (*texts);

        if (length > longest && length <= (gsize) (end - at) && memcmp (at, *texts, length) == 0)
          longest = length;
      }
  return longest;
}

gsize
pst_line_end_at (const PstDelimitedSpec *spec, const char *at, const char *end)
{
  if (spec->record_delimiters)
    return match_longest (spec->record_delimiters, at, end);
  if (*at == '\r')
    return at + 1 < end && at[1] == '\n' ? 2 : 1;
  return *at == '\n';
}

/* Whether the field ends at `at`; if so, moves the scanner past its delimiter. */
static inline gboolean
ends_at (PstFieldScanner *scanner, const char *at, PstFieldEnd *how)
{
  const PstDelimitedSpec *spec = &scanner->spec->delimited;
  gsize length = 0;

  if (at == scanner->end)
    *how = PST_FIELD_ENDS_TEXT;
  else if ((length = match_longest (spec->delimiters, at, scanner->end)))
    *how = PST_FIELD_ENDS_FIELD;
  else if ((length = pst_line_end_at (spec, at, scanner->end)))
    *how = PST_FIELD_ENDS_LINE;
  else
    return FALSE;
  scanner->stop = at;
  scanner->at = at + length;
  return TRUE;
}

static PstFieldEnd
scan_quoted (PstFieldScanner *scanner, const char *start)
{
  const PstDelimitedSpec *spec = &scanner->spec->delimited;
  const char *at = start;
  PstFieldEnd how;

  for (; (at = pst_find_either_or_line_end (at, scanner->end, spec->quote,
                                            spec->escape ? spec->escape : spec->quote))
         < scanner->end;
       at++)
    if (at + 1 < scanner->end
        && (*at == spec->quote ? at[1] == spec->quote : spec->escape && *at == spec->escape))
      {
        scanner->escaped = TRUE;
        at++;
      }
    else if (*at == spec->quote)
      break;
    else
      scanner->spans_lines = TRUE;
  scanner->field = pst_string (start, (gsize) (at - start));
  scanner->at = scanner->stop = at;
  if (at == scanner->end)
    return PST_FIELD_UNCLOSED;
  for (at++; !ends_at (scanner, at, &how); at++)
    if (*at != ' ')
      return PST_FIELD_STRAY_QUOTE;
  return how;
}

PstFieldEnd
pst_field_scan (PstFieldScanner *scanner)
{
  const PstDelimitedSpec *spec = &scanner->spec->delimited;
  const char *start = scanner->at;
  const char *at = start;
  PstFieldEnd how;

  /* People type a space after a comma, also before a quote. */
  while (at < scanner->end && *at == ' ' && !match_longest (spec->delimiters, at, scanner->end))
    at++;
  scanner->escaped = FALSE;
  scanner->quoted = spec->quote && at < scanner->end && *at == spec->quote;
  if (scanner->quoted)
    return scan_quoted (scanner, at + 1);
  if (pst_delimited_is_simple (spec))
    at = pst_find_either_or_line_end (at, scanner->end, **spec->delimiters, '\n');
  for (; !ends_at (scanner, at, &how); at++)
    if (G_UNLIKELY (spec->escape && *at == spec->escape && at + 1 < scanner->end))
      {
        scanner->escaped = TRUE;
        at++;
      }
  scanner->field = pst_string (start, (gsize) (at - start));
  return how;
}

static guint
count_fields (const PstFormatSpec *spec, const char *const *delimiters, PstValue line)
{
  PstFormatSpec tried = *spec;
  PstFieldScanner scanner = { &tried, line.text, line.text + line.length };
  PstFieldEnd how;
  guint n = 1;

  tried.delimited.delimiters = delimiters;
  while ((how = pst_field_scan (&scanner)) == PST_FIELD_ENDS_FIELD)
    n++;
  return how >= PST_FIELD_UNCLOSED ? 0 : n;
}

char *
pst_delimited_find_other_delimiter (const PstFormatSpec *spec, PstValue line)
{
  static const char *const others[][2] = {
    { ";", N_ ("semicolons") }, { "\t", N_ ("tabs") }, { ",", N_ ("commas") }, { "|", N_ ("bars") }
  };
  const PstDelimitedSpec *delimited = &spec->delimited;
  guint n_found =
      delimited->delimiters ? count_fields (spec, delimited->delimiters, line) : G_MAXUINT;
  guint n_wanted = delimited->named_by_header ? 2
                   : delimited->names         ? g_strv_length ((char **) delimited->names)
                                              : delimited->n_fields_read;

  for (guint i = 0; i < G_N_ELEMENTS (others) && n_wanted > 1; i++)
    {
      guint n_other = n_found == G_MAXUINT
                          ? 0
                          : count_fields (spec, (const char *[]){ others[i][0], NULL }, line);
      /* With decimal commas, both readings may give enough fields. */
      gboolean is_likelier =
          n_found < n_wanted
          || (i < 2 && n_other == n_wanted && n_found != n_wanted && !delimited->named_by_header);

      if (n_other >= n_wanted && is_likelier)
        {
          g_autofree char *set = g_strescape (delimited->delimiters[0], NULL);

          return g_strdup_printf (
              _ ("the fields seem to be separated by %s, but the delimiter is set to “%s”"),
              _ (others[i][1]), set);
        }
    }
  return NULL;
}
