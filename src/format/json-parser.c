/* SPDX-License-Identifier: MIT */
#include "format/json-parser.h"

#include <glib/gi18n.h>

#include "format/json-scan-private.h"
#include "value/bounds.h"

/* Each function takes the place to read from, and returns the place after what it read, or NULL
 * once it has set the error. The read_ functions build values; the skip_ ones only check. */

#define FIRST_STACK_SIZE 256

typedef struct
{
  const char *start;
  const char *end;
  PstArena *arena;
  PstJsonError *error;
  guint depth;

  /* The items, or keys and values, of the containers that are still open. */
  PstValue *stack;
  gsize stack_length;
  gsize stack_size;
} Parser;

G_GNUC_NO_INLINE static const char *
fail (Parser *parser, const char *at, const char *message)
{
  parser->error->offset = (gsize) (at - parser->start);
  parser->error->message = at == parser->end ? _ ("the text is cut short") : message;
  return NULL;
}

static inline const char *
skip_space (const Parser *parser, const char *at)
{
  while (at < parser->end && (guchar) *at <= ' ' && pst_json_is_space (*at))
    at++;
  return at;
}

static inline char
peek (const Parser *parser, const char *at)
{
  return at < parser->end ? *at : '\0';
}

static inline void
push (Parser *parser, PstValue value)
{
  if (G_UNLIKELY (parser->stack_length == parser->stack_size))
    {
      gboolean is_first = parser->stack_size == FIRST_STACK_SIZE;
      PstValue *stack = is_first ? g_memdup2 (parser->stack, FIRST_STACK_SIZE * sizeof (PstValue))
                                 : parser->stack;

      parser->stack_size *= 2;
      parser->stack = g_renew (PstValue, stack, parser->stack_size);
    }
  parser->stack[parser->stack_length++] = value;
}

static gpointer
pop_into_arena (Parser *parser, gsize base)
{
  gsize length = parser->stack_length - base;

  parser->stack_length = base;
  return pst_arena_memdup (parser->arena, parser->stack + base, length * sizeof (PstValue));
}

G_GNUC_NO_INLINE static const char *
read_unusual_string (Parser *parser, const char *at, PstValue *string)
{
  const char *problem = pst_json_read_string (&at, parser->end, parser->arena, string);

  return problem ? fail (parser, at, problem) : at;
}

/* With no `string`, it only checks. */
static inline const char *
read_string (Parser *parser, const char *at, PstValue *string)
{
  const char *stop = pst_json_skip_plain_text (at + 1, parser->end);

  if (G_UNLIKELY (peek (parser, stop) != '"'))
    return read_unusual_string (parser, at, string);
  if (string)
    {
      *string = pst_string (at + 1, (gsize) (stop - at - 1));
      string->flags = PST_VALUE_PLAIN;
    }
  return stop + 1;
}

static inline gboolean
has_word (const Parser *parser, const char *at, const char *word)
{
  return (gsize) (parser->end - at) >= strlen (word) && memcmp (at, word, strlen (word)) == 0;
}

static const char *
read_number_or_word (Parser *parser, const char *at, PstValue *value)
{
  char first = peek (parser, at);

  if (first == '-' || (first >= '0' && first <= '9'))
    {
      const char *problem = pst_json_read_number (&at, parser->end, value);

      return problem ? fail (parser, at, problem) : at;
    }

  *value = first == 'n' ? pst_null () : pst_boolean (first == 't');
  if (has_word (parser, at, "true") || has_word (parser, at, "null"))
    return at + 4;
  if (has_word (parser, at, "false"))
    return at + 5;
  if (has_word (parser, at, "NaN") || has_word (parser, at, "Infinity"))
    return fail (parser, at, _ ("JSON has no NaN or Infinity"));
  return fail (parser, at,
               first == '\'' ? _ ("a string needs double quotes") : _ ("expected a value"));
}

/* Steps over the opening bracket, and over the closing one if the container is empty. */
static inline const char *
open_container (Parser *parser, const char *at, char closer, gboolean *more)
{
  if (G_UNLIKELY (parser->depth == PST_MAX_NESTING))
    return fail (parser, at, _ ("nested deeper than the limit of 512 levels"));
  at = skip_space (parser, at + 1);
  *more = peek (parser, at) != closer;
  parser->depth += (guint) *more;
  return at + !*more;
}

/* Steps over the comma or the closing bracket after a value. */
static inline const char *
end_item (Parser *parser, const char *at, char closer, gboolean *more)
{
  if (G_UNLIKELY (!at))
    return NULL;
  at = skip_space (parser, at);
  if (peek (parser, at) == ',')
    return skip_space (parser, at + 1);
  if (G_UNLIKELY (peek (parser, at) != closer))
    return fail (parser, at, closer == '}' ? _ ("expected “,” or “}”") : _ ("expected “,” or “]”"));
  parser->depth--;
  *more = FALSE;
  return at + 1;
}

/* Reads up to the member's value. */
static inline const char *
read_key (Parser *parser, const char *at, PstValue *key)
{
  if (G_UNLIKELY (peek (parser, at) != '"'))
    return fail (parser, at, _ ("expected a key in double quotes"));
  if (G_UNLIKELY (!(at = read_string (parser, at, key))))
    return NULL;
  at = skip_space (parser, at);
  if (G_UNLIKELY (peek (parser, at) != ':'))
    return fail (parser, at, _ ("expected “:”"));
  return skip_space (parser, at + 1);
}

static const char *skip_container (Parser *parser, const char *at);

static inline const char *
skip_value (Parser *parser, const char *at)
{
  char first = peek (parser, at);
  PstValue unused;

  if (first == '"')
    return read_string (parser, at, NULL);
  if (first == '{' || first == '[')
    return skip_container (parser, at);
  return read_number_or_word (parser, at, &unused);
}

static const char *
skip_container (Parser *parser, const char *at)
{
  char closer = *at == '{' ? '}' : ']';
  gboolean more = FALSE;

  for (at = open_container (parser, at, closer, &more); at && more;)
    {
      if (closer == '}' && !(at = read_key (parser, at, NULL)))
        return NULL;
      at = end_item (parser, skip_value (parser, at), closer, &more);
    }
  return at;
}

static const char *read_value (Parser *parser, const char *at, const PstSelection *selection,
                               PstValue *value);

static const char *
read_array (Parser *parser, const char *at, const PstSelection *selection, PstValue *array)
{
  gsize base = parser->stack_length;
  gboolean more = FALSE;

  for (at = open_container (parser, at, ']', &more); at && more;)
    {
      PstValue item = pst_null ();

      at = end_item (parser, read_value (parser, at, selection, &item), ']', &more);
      push (parser, item);
    }

  gsize length = parser->stack_length - base;

  *array = pst_array (pop_into_arena (parser, base), length);
  return at;
}

/* One bit of 64. Keys whose bits differ are different, which settles most objects. */
static inline guint64
key_bit (PstValue key)
{
  guint last = key.length > 0 ? (guchar) key.text[key.length - 1] + 5U * (guchar) key.text[0] : 0;

  return G_GUINT64_CONSTANT (1) << ((key.length * 11 + last) % 64);
}

static const char *
read_object (Parser *parser, const char *at, const PstSelection *selection, PstValue *object)
{
  gsize base = parser->stack_length;
  gboolean more = FALSE;
  guint64 key_bits = 0;
  guint64 repeated_bits = 0;

  for (at = open_container (parser, at, '}', &more); at && more;)
    {
      PstValue key = pst_null ();
      PstValue value = pst_null ();

      if (!(at = read_key (parser, at, &key)))
        return NULL;

      const PstSelection *field = selection ? pst_selection_find (selection, key) : NULL;

      if (selection && !field)
        at = skip_value (parser, at);
      else
        {
          at = read_value (parser, at, field, &value);
          push (parser, key);
          push (parser, value);
          repeated_bits |= key_bits & key_bit (key);
          key_bits |= key_bit (key);
        }
      at = end_item (parser, at, '}', &more);
    }

  gsize length = (parser->stack_length - base) / 2;
  PstMember *members = pop_into_arena (parser, base);

  *object = repeated_bits ? pst_object_from_repeated_keys (members, length)
                          : pst_object (members, length);
  return at;
}

static const char *
read_value (Parser *parser, const char *at, const PstSelection *selection, PstValue *value)
{
  if (selection && selection->whole)
    selection = NULL;

  switch (peek (parser, at))
    {
    case '"':
      return read_string (parser, at, value);
    case '{':
      return read_object (parser, at, selection, value);
    case '[':
      return read_array (parser, at, selection, value);
    default:
      return read_number_or_word (parser, at, value);
    }
}

gboolean
pst_json_parse (const char *text, gsize length, const PstSelection *selection, PstArena *arena,
                PstValue *value, PstJsonError *error)
{
  PstValue first_stack[FIRST_STACK_SIZE];
  Parser parser = {
    .start = text,
    .end = text + length,
    .arena = arena,
    .error = error,
    .stack = first_stack,
    .stack_size = FIRST_STACK_SIZE,
  };
  const char *at = read_value (&parser, skip_space (&parser, text), selection, value);

  if (at && (at = skip_space (&parser, at)) != parser.end)
    at = fail (&parser, at, _ ("there is more text after the end of the value"));
  if (parser.stack != first_stack)
    g_free (parser.stack);
  return at != NULL;
}
