/* SPDX-License-Identifier: MIT */
#include "transform/functions/json-path.h"

/* Nothing is escaped, so a key may hold a quote wherever no `]` follows it. */
static gboolean
read_quoted (char **at, PstValue *step)
{
  char *closing = strstr (*at + 1, "']");

  if (!closing)
    return FALSE;
  *step = pst_string (*at + 1, (gsize) (closing - *at - 1));
  *at = closing + 1;
  return TRUE;
}

static gboolean
read_bracketed (char **at, PstValue *step)
{
  if (g_ascii_isdigit ((*at)[**at == '-']))
    {
      gint64 index = g_ascii_strtoll (*at, at, 10);

      *step = pst_integer (CLAMP (index, -G_MAXINT, G_MAXINT));
    }
  else if (**at != '\'' || !read_quoted (at, step))
    return FALSE;
  return *(*at)++ == ']';
}

static gboolean
read_step (char **at, PstValue *step)
{
  char opener = *(*at)++;

  if (opener == '[')
    return read_bracketed (at, step);
  if (opener != '.')
    return FALSE;
  *step = pst_string (*at, strcspn (*at, PST_JSON_PATH_MARKS "*"));
  *at += step->length;
  return step->length > 0;
}

gboolean
pst_json_path_parse (PstValue text, PstArena *arena, PstValue *steps)
{
  char *at = pst_arena_strndup (arena, text.text, text.length);
  const char *end = at + text.length;
  PstValue *items = pst_arena_array (arena, PstValue, text.length / 2 + 1);
  gsize length = 0;

  if (*at++ != '$')
    return FALSE;
  while (at < end && !g_str_equal (at, "."))
    if (!read_step (&at, &items[length++]))
      return FALSE;
  *steps = pst_array (items, length);
  return TRUE;
}
