/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "value/bind-private.h"
#include "value/number.h"

/* Arrays and tuples. Their text is `[1, "a"]`, `{1,a}` or `(1,'a')`. An inner list stays text
 * until it is bound to its own type, so the type bounds the recursion. */

static gboolean
is_quote (char c)
{
  return c == '"' || c == '\'';
}

static char
closer_of (char opener)
{
  return (char) (opener == '[' ? ']' : opener == '{' ? '}' : opener == '(' ? ')' : '\0');
}

/* The quote that closes the one at `start`, or NULL. */
static const char *
find_closing_quote (const char *start, const char *end)
{
  for (const char *next = start + 1; next < end; next++)
    {
      gboolean has_next = next + 1 < end;

      if (*next == *start && !(has_next && next[1] == *start))
        return next;
      if (has_next && (*next == '\\' || *next == *start))
        next++;
    }
  return NULL;
}

/* The comma after the item that starts at `next`, or `end`; NULL if something is left open. */
static const char *
find_item_end (const char *next, const char *end)
{
  gboolean starts_item = TRUE; /* elsewhere a quote is just a character, as in O'Brien */
  gssize depth = 0;

  for (; next < end && (*next != ',' || depth > 0); next++)
    {
      if (starts_item && is_quote (*next))
        next = find_closing_quote (next, end);
      else if (closer_of (*next))
        depth++;
      else if (*next == ']' || *next == '}' || *next == ')')
        depth--;

      if (!next || depth < 0)
        return NULL;
      if (!g_ascii_isspace (*next))
        starts_item = *next == ',' || closer_of (*next);
    }
  return depth == 0 ? next : NULL;
}

/* Reads `\uXXXX` at `*cursor`. */
static gboolean
read_utf16_unit (const char **cursor, const char *end, gunichar *unit)
{
  const char *escape = *cursor;

  if (end - escape < 6 || escape[0] != '\\' || escape[1] != 'u')
    return FALSE;
  *unit = 0;
  for (int i = 2; i < 6; i++)
    {
      if (!g_ascii_isxdigit (escape[i]))
        return FALSE;
      *unit = *unit << 4 | (gunichar) g_ascii_xdigit_value (escape[i]);
    }
  *cursor += 6;
  return TRUE;
}

/* JSON's escapes, and `\'`. */
static gboolean
read_escape (const char **cursor, const char *end, gunichar *character)
{
  static const char letters[] = "bfnrt\\/\"'";
  static const char meanings[] = "\b\f\n\r\t\\/\"'";
  const char *letter = memchr (letters, (*cursor)[1], sizeof letters - 1);
  gunichar low;

  if (letter)
    {
      *character = (guchar) meanings[letter - letters];
      *cursor += 2;
      return TRUE;
    }
  if (!read_utf16_unit (cursor, end, character))
    return FALSE;
  if ((*character & 0xfc00) == 0xd800 && read_utf16_unit (cursor, end, &low)
      && (low & 0xfc00) == 0xdc00)
    *character = 0x10000 + ((*character & 0x3ff) << 10 | (low & 0x3ff));
  return g_unichar_validate (*character);
}

static gboolean
unquote (PstValue quoted, PstArena *arena, PstValue *string)
{
  const char *end = quoted.text + quoted.length - 1;
  char *text = pst_arena_alloc (arena, quoted.length);
  gsize length = 0;
  gunichar character;

  if (find_closing_quote (quoted.text, end + 1) != end)
    return FALSE;
  for (const char *next = quoted.text + 1; next < end;)
    if (*next != '\\')
      {
        text[length++] = *next;
        next += *next == quoted.text[0] ? 2 : 1;
      }
    else if (read_escape (&next, end, &character))
      length += g_unichar_to_utf8 (character, text + length);
    else
      return FALSE;

  *string = pst_string (text, length);
  return TRUE;
}

/* With no type to say what an item is, it is what it would be in JSON. */
static gboolean
read_untyped_item (PstValue text, PstArena *arena, PstValue *item)
{
  gboolean is_true = pst_bind_is_word (text, "true");

  if (is_true || pst_bind_is_word (text, "false"))
    *item = pst_boolean (is_true);
  else if (!pst_number_parse (text.text, text.length, arena, item))
    *item = text;
  return !closer_of (text.text[0]);
}

static gboolean
read_item (PstValue text, const PstType *type, PstArena *arena, PstValue *item)
{
  PstTypeKind kind = pst_type_get_kind (type);

  if (text.length == 0 || pst_bind_is_word (text, "null"))
    *item = pst_null ();
  else if (is_quote (text.text[0]))
    return unquote (text, arena, item);
  else if (kind == PST_TYPE_ANY || kind == PST_TYPE_JSON)
    return read_untyped_item (text, arena, item);
  else
    *item = text;
  return TRUE;
}

static const PstType *
type_of_item (const PstType *list, guint index)
{
  if (list->kind == PST_TYPE_ARRAY)
    return list->elements[0];
  return index < list->n_elements ? list->elements[index] : NULL;
}

static gboolean
parse_items (PstValue text, const PstType *type, PstArena *arena, PstValue *list)
{
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (PstValue));
  const char *end = text.text + text.length;

  for (const char *next = text.text; next <= end;)
    {
      const char *item_end = find_item_end (next, end);
      PstValue item;

      if (!item_end
          || !read_item (pst_bind_trim (pst_string (next, item_end - next)),
                         type_of_item (type, items->len), arena, &item))
        return FALSE;
      g_array_append_val (items, item);
      next = item_end + 1;
    }

  *list =
      pst_array (pst_arena_memdup (arena, items->data, items->len * sizeof (PstValue)), items->len);
  return TRUE;
}

static gboolean
parse_list (PstValue text, const PstType *type, PstArena *arena, PstValue *list)
{
  if (text.length > 0)
    {
      char closer = closer_of (text.text[0]);

      if (!closer || text.text[text.length - 1] != closer)
        return FALSE;
      text = pst_bind_trim (pst_string (text.text + 1, text.length - 2));
    }
  *list = pst_array (NULL, 0);
  return text.length == 0 || parse_items (text, type, arena, list);
}

const char *
pst_bind_list (const PstType *type, PstValue *value, PstArena *arena)
{
  PstValue *items;

  if (value->kind == PST_STRING && !parse_list (pst_bind_trim (*value), type, arena, value))
    return _ ("it is not a list such as [1, 2]");
  if (value->kind != PST_ARRAY)
    return _ ("it is not an array");
  if (type->kind == PST_TYPE_TUPLE ? value->length != type->n_elements
                                   : type->precision > 0 && value->length != type->precision)
    return pst_arena_printf (arena, ngettext ("it has %u item", "it has %u items", value->length),
                             value->length);

  items = pst_arena_array (arena, PstValue, value->length);
  for (guint i = 0; i < value->length; i++)
    {
      const char *reason;

      if (!pst_type_bind (type_of_item (type, i), value->items[i], arena, &items[i], &reason))
        return pst_arena_printf (arena, _ ("at item %u, %s"), i + 1, reason);
    }
  *value = pst_array (items, value->length);
  return NULL;
}
