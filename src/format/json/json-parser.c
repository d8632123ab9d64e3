/* SPDX-License-Identifier: MIT */
#include "format/json/json-parser.h"

#include <glib/gi18n.h>

#include "format/json/json-keys.h"
#include "value/bounds.h"

/* Each function takes the place to read from, and returns the place after what it read, or NULL
 * once it has set the error. The read_ functions build a value where it is to lie on the stack; the
 * skip_ ones only check.
 *
 * The text ends with a bracket, or else a copy that ends with a NUL is read. Either stops a run of
 * spaces or digits, so only strings and closing brackets need to look out for the end. */

#define FIRST_STACK_SIZE 256
#define SAFE_DIGITS 18

typedef struct
{
  const char *start;
  const char *end;
  PstArena *arena;
  PstJsonError *error;
  guint depth;

  /* The items, or keys and values, of the containers that are still open. */
  PstValue *stack;
  PstValue *top;
  PstValue *stack_end;

  PstKeyMemory *key_memory; /* or NULL */
  PstKnownKey stranger;     /* stands for the last key that was not remembered */
  PstValue name;            /* of the last key that was not guessed */
} Parser;

/* A place among the members of an object. */
typedef struct
{
  const PstKnownKey *parent;
  const PstSelection *selection; /* NULL if all of it is read, or none */
  PstKnownKey **guess;
  PstKnownKey *key;
  PstValue name;
} Member;

G_GNUC_NO_INLINE static const char *
fail (Parser *parser, const char *at, const char *message)
{
  parser->error->offset = (gsize) (at - parser->start);
  parser->error->message = at == parser->end ? _ ("the text is cut short") : message;
  return NULL;
}

static inline const char *
skip_space (const char *at)
{
  while (G_UNLIKELY ((guchar) *at <= ' ') && pst_json_is_space (*at))
    at++;
  return at;
}

G_GNUC_NO_INLINE static void
grow_stack (Parser *parser)
{
  gsize size = (gsize) (parser->stack_end - parser->stack);
  gsize length = (gsize) (parser->top - parser->stack);
  PstValue *stack = size == FIRST_STACK_SIZE ? g_memdup2 (parser->stack, size * sizeof (PstValue))
                                             : parser->stack;

  parser->stack = g_renew (PstValue, stack, 2 * size);
  parser->top = parser->stack + length;
  parser->stack_end = parser->stack + 2 * size;
}

/* For a key and a value. The room lasts while a container is read, which leaves only itself. */
static inline void
make_room (Parser *parser)
{
  if (G_UNLIKELY (parser->stack_end - parser->top < 2))
    grow_stack (parser);
}

static inline PstValue *
push (Parser *parser)
{
  return parser->top++;
}

static inline gsize
measure_stack (const Parser *parser)
{
  return (gsize) (parser->top - parser->stack);
}

static inline gpointer
pop_into_arena (Parser *parser, gsize length)
{
  PstValue *values = pst_arena_array (parser->arena, PstValue, length);
  const PstValue *first = parser->top -= length;

  for (gsize i = 0; i < length; i++)
    values[i] = pst_value_load (&first[i]);
  return values;
}

typedef struct
{
  const char *end; /* NULL after an error */
  PstValue value;
} UnusualString;

G_GNUC_NO_INLINE static UnusualString
read_unusual_string (Parser *parser, const char *at, gboolean builds)
{
  PstValue string = pst_null ();
  const char *problem =
      pst_json_read_string (&at, parser->end, parser->arena, builds ? &string : NULL);

  return (UnusualString){ problem ? fail (parser, at, problem) : at, string };
}

/* With no `string`, it only checks. */
G_ALWAYS_INLINE static inline const char *
read_string (Parser *parser, const char *at, PstValue *string)
{
  const char *stop = pst_json_skip_plain_text (at + 1, parser->end);

  if (G_UNLIKELY (stop == parser->end || *stop != '"'))
    {
      UnusualString unusual = read_unusual_string (parser, at, string != NULL);

      if (string)
        *string = unusual.value;
      return unusual.end;
    }
  if (string)
    *string = pst_plain_string (at + 1, (gsize) (stop - at - 1));
  return stop + 1;
}

G_ALWAYS_INLINE static inline gboolean
has_word (const Parser *parser, const char *at, const char *word)
{
  return (gsize) (parser->end - at) >= strlen (word) && memcmp (at, word, strlen (word)) == 0;
}

/* As Python, JavaScript, Go and C write them. */
static gboolean
is_non_finite (const Parser *parser, const char *at)
{
  at += *at == '-' || *at == '+';
  return parser->end - at >= 3
         && (g_ascii_strncasecmp (at, "nan", 3) == 0 || g_ascii_strncasecmp (at, "inf", 3) == 0)
         && (parser->end - at == 3 || !g_ascii_isalpha (at[3])
             || has_word (parser, at + 3, "inity"));
}

G_GNUC_NO_INLINE static const char *
fail_for_value (Parser *parser, const char *at)
{
  if (is_non_finite (parser, at))
    return fail (parser, at, _ ("JSON has no NaN or Infinity"));
  return fail (parser, at,
               *at == '\'' ? _ ("a string needs double quotes") : _ ("expected a value"));
}

G_GNUC_NO_INLINE static const char *
read_unusual_number (Parser *parser, const char *at, PstValue *number)
{
  const char *start = at;
  const char *problem = pst_json_read_number (&at, parser->end, number ? number : &(PstValue){ 0 });

  if (problem && is_non_finite (parser, start))
    return fail_for_value (parser, start);
  return problem ? fail (parser, at, problem) : at;
}

/* The usual one has no sign or exponent, and its digits before the point fit an integer. */
G_ALWAYS_INLINE static inline const char *
read_number (Parser *parser, const char *at, PstValue *number)
{
  const char *point = at;
  guint64 integer = 0;

  for (guint digit; (digit = (guchar) *point - (guint) '0') <= 9; point++)
    integer = integer * 10 + digit;

  const char *end = point;

  if (*point == '.')
    for (end++; *end >= '0' && *end <= '9';)
      end++;
  if (G_UNLIKELY (point - at > SAFE_DIGITS || (*at == '0' && point > at + 1) || end == point + 1
                  || (*end | ('e' - 'E')) == 'e'))
    return read_unusual_number (parser, at, number);
  if (number)
    *number = end == point ? pst_integer ((gint64) integer) : pst_decimal (at, (gsize) (end - at));
  return end;
}

/* With no `value`, it only checks. */
G_ALWAYS_INLINE static inline const char *
read_scalar (Parser *parser, const char *at, PstValue *value)
{
  char first = *at;

  if (first == '"')
    return read_string (parser, at, value);
  if (first >= '0' && first <= '9')
    return read_number (parser, at, value);
  if (first == '-')
    return read_unusual_number (parser, at, value);
  if (value)
    *value = first == 'n' ? pst_null () : pst_boolean (first == 't');
  if (has_word (parser, at, "true") || has_word (parser, at, "null"))
    return at + 4;
  return has_word (parser, at, "false") ? at + 5 : fail_for_value (parser, at);
}

static inline gboolean
is_opening (char byte)
{
  return (byte | ('{' - '[')) == '{';
}

static inline const char *
close_container (Parser *parser, const char *at, gboolean *more)
{
  *more = FALSE;
  return G_LIKELY (--parser->depth == 0 || at + 1 < parser->end) ? at + 1
                                                                 : fail (parser, at + 1, NULL);
}

/* Steps over the opening bracket, and over the closing one if the container is empty. */
static inline const char *
open_container (Parser *parser, const char *at, char closer, gboolean *more)
{
  if (G_UNLIKELY (parser->depth++ == PST_MAX_NESTING))
    return fail (parser, at, _ ("nested deeper than the limit of 512 levels"));
  at = skip_space (at + 1);
  *more = TRUE;
  return *at == closer ? close_container (parser, at, more) : at;
}

/* Steps over the comma or the closing bracket after a value. */
G_ALWAYS_INLINE static inline const char *
end_item (Parser *parser, const char *at, char closer, gboolean *more)
{
  if (G_UNLIKELY (!at))
    return NULL;
  if (*at == ',' || (*at != closer && *(at = skip_space (at)) == ','))
    return skip_space (at + 1);
  if (G_UNLIKELY (*at != closer))
    return fail (parser, at, closer == '}' ? _ ("expected “,” or “}”") : _ ("expected “,” or “]”"));
  return close_container (parser, at, more);
}

static inline guint64
key_bit (PstValue name, const PstSelection *field)
{
  return field ? field->bit
               : G_GUINT64_CONSTANT (1) << (pst_text_print (name.text, name.length).hash >> 58);
}

typedef struct
{
  const char *end; /* NULL after an error */
  PstKnownKey *key;
} MetKey;

G_GNUC_NO_INLINE static MetKey
meet_key (Parser *parser, const char *start, const PstKnownKey *parent,
          const PstSelection *selection, PstKnownKey **guess)
{
  PstKnownKey *key = NULL;
  PstValue name = pst_null ();
  const char *at = *start == '"' ? read_string (parser, start, &name)
                                 : fail (parser, start, _ ("expected a key in double quotes"));

  if (G_UNLIKELY (!at))
    return (MetKey){ NULL };
  if (G_UNLIKELY (*at != ':' && *(at = skip_space (at)) != ':'))
    return (MetKey){ fail (parser, at, _ ("expected “:”")) };

  /* A name with escapes does not lie in the text. */
  if (parent != &parser->stranger && name.text == start + 1)
    key = pst_key_memory_ensure (parser->key_memory, parent, start, (gsize) (at + 1 - start));
  if (key)
    *guess = key;
  else
    key = &parser->stranger;
  if (key == &parser->stranger || key->bit == 0)
    {
      key->name_length = name.length;
      key->field = selection ? pst_selection_find (selection, name) : NULL;
      key->bit = key_bit (name, key->field);
    }
  parser->name = name;
  return (MetKey){ at + 1, key };
}

/* Reads up to the member's value. */
G_ALWAYS_INLINE static inline const char *
read_key (Parser *parser, const char *at, Member *member)
{
  PstKnownKey *key = member->key = *member->guess;

  if (G_LIKELY (key && pst_known_key_is_at (key, at, parser->end)))
    {
      member->name = pst_plain_string (at + 1, key->name_length);
      member->guess = &key->next;
      return skip_space (at + key->length);
    }

  MetKey met = meet_key (parser, at, member->parent, member->selection, member->guess);

  if (G_UNLIKELY (!met.key))
    return NULL;
  member->key = met.key;
  member->name = pst_value_load (&parser->name);
  if (met.key != &parser->stranger)
    member->guess = &met.key->next;
  return skip_space (met.end);
}

/* `key` is the nearest that the value lies under, in these and the read_ functions. */
static const char *skip_array (Parser *parser, const char *at, PstKnownKey *key);
static const char *skip_object (Parser *parser, const char *at, PstKnownKey *key);

G_ALWAYS_INLINE static inline const char *
skip_value (Parser *parser, const char *at, PstKnownKey *key)
{
  if (!is_opening (*at))
    return read_scalar (parser, at, NULL);
  return *at == '{' ? skip_object (parser, at, key) : skip_array (parser, at, key);
}

static const char *
skip_array (Parser *parser, const char *at, PstKnownKey *key)
{
  gboolean more = FALSE;

  for (at = open_container (parser, at, ']', &more); at && more;)
    at = end_item (parser, skip_value (parser, at, key), ']', &more);
  return at;
}

static const char *
skip_object (Parser *parser, const char *at, PstKnownKey *key)
{
  Member member = { key, NULL, &key->inner };
  gboolean more = FALSE;

  for (at = open_container (parser, at, '}', &more); at && more;)
    if ((at = read_key (parser, at, &member)))
      at = end_item (parser, skip_value (parser, at, member.key), '}', &more);
  return at;
}

static const char *read_array (Parser *parser, const char *at, PstKnownKey *key,
                               const PstSelection *selection);
static const char *read_whole_object (Parser *parser, const char *at, PstKnownKey *key);
static const char *read_part_of_object (Parser *parser, const char *at, PstKnownKey *key,
                                        const PstSelection *selection);

G_ALWAYS_INLINE static inline const char *
read_value (Parser *parser, const char *at, PstKnownKey *key, const PstSelection *selection)
{
  if (!is_opening (*at))
    return read_scalar (parser, at, push (parser));
  if (*at == '[')
    return read_array (parser, at, key, selection);
  return selection && !selection->whole ? read_part_of_object (parser, at, key, selection)
                                        : read_whole_object (parser, at, key);
}

static const char *
read_array (Parser *parser, const char *at, PstKnownKey *key, const PstSelection *selection)
{
  gsize base = measure_stack (parser);
  gboolean more = FALSE;

  for (at = open_container (parser, at, ']', &more); at && more;)
    {
      make_room (parser);
      at = end_item (parser, read_value (parser, at, key, selection), ']', &more);
    }
  if (!at)
    return NULL;

  gsize length = measure_stack (parser) - base;
  const PstValue *items = pop_into_arena (parser, length);

  *push (parser) = pst_array (items, length);
  return at;
}

G_ALWAYS_INLINE static inline const char *
read_object (Parser *parser, const char *at, PstKnownKey *key, const PstSelection *selection)
{
  Member member = { key, selection, &key->inner };
  gsize base = measure_stack (parser);
  gboolean more = FALSE;
  guint64 key_bits = 0;
  gboolean may_repeat = FALSE;

  for (at = open_container (parser, at, '}', &more); at && more;)
    {
      if (!(at = read_key (parser, at, &member)))
        return NULL;

      const PstSelection *field = selection ? member.key->field : NULL;

      if (selection && !field)
        at = skip_value (parser, at, member.key);
      else
        {
          make_room (parser);
          *push (parser) = selection ? field->key : member.name;
          if (G_UNLIKELY (key_bits & member.key->bit))
            may_repeat = TRUE;
          key_bits |= member.key->bit;
          at = read_value (parser, at, member.key, field);
        }
      at = end_item (parser, at, '}', &more);
    }
  if (!at)
    return NULL;

  gsize length = (measure_stack (parser) - base) / 2;
  PstMember *members = pop_into_arena (parser, 2 * length);

  *push (parser) = may_repeat
                       ? pst_object_from_disputed_keys (members, length, &parser->error->disputed)
                       : pst_object (members, length);
  return at;
}

static const char *
read_whole_object (Parser *parser, const char *at, PstKnownKey *key)
{
  return read_object (parser, at, key, NULL);
}

__attribute__ ((nonnull)) static const char *
read_part_of_object (Parser *parser, const char *at, PstKnownKey *key,
                     const PstSelection *selection)
{
  return read_object (parser, at, key, selection);
}

static gboolean
ends_with_bracket (const char *text, gsize *length)
{
  gsize trimmed = *length;

  while (trimmed > 0 && pst_json_is_space (text[trimmed - 1]))
    trimmed--;
  if (trimmed == 0 || (text[trimmed - 1] != '}' && text[trimmed - 1] != ']'))
    return FALSE;
  *length = trimmed;
  return TRUE;
}

gboolean
pst_json_parse (const char *text, gsize length, const PstSelection *selection, PstArena *arena,
                PstValue *value, PstJsonError *error)
{
  const char *start =
      ends_with_bracket (text, &length) ? text : pst_arena_strndup (arena, text, length);
  PstValue first_stack[FIRST_STACK_SIZE];
  Parser parser; /* not cleared: that would cost as much as reading a few members */

  parser.start = start;
  parser.end = start + length;
  parser.arena = arena;
  parser.error = error;
  parser.depth = 0;
  error->disputed = pst_null ();
  parser.stack = parser.top = first_stack;
  parser.stack_end = first_stack + FIRST_STACK_SIZE;
  parser.key_memory = selection ? selection->key_memory : NULL;
  parser.stranger.inner = NULL;

  PstKnownKey *root =
      parser.key_memory ? pst_key_memory_begin (parser.key_memory) : &parser.stranger;
  const char *at = read_value (&parser, skip_space (start), root, selection);

  *value = at ? pst_value_load (parser.stack) : pst_null ();
  if (at && at != parser.end && (at = skip_space (at)) != parser.end)
    at = fail (&parser, at, _ ("there is more text after the end of the value"));
  /* Callers find a value's place by where its text lies. */
  if (start != text && (value->kind == PST_STRING || value->kind == PST_DECIMAL)
      && value->text >= start && value->text < parser.end)
    value->text = text + (value->text - start);
  if (parser.stack != first_stack)
    g_free (parser.stack);
  return at != NULL;
}
