/* SPDX-License-Identifier: MIT */
/* Completes the types that a record can hold: references, automatic tags, numbers and defaults. */

#include <glib/gi18n.h>

#include "format/asn1/schema.h"
#include "plan/spelling.h"
#include "value/arena-lists.h"
#include "value/number.h"
#include "value/text.h"

#define MAX_NAMED_BIT 4096
/* A copy of a member stays in memory, with a tag of its own. */
#define STEPS_PER_COPY 16

typedef struct
{
  PstDecoder *text;
  GHashTable *assignments;
} Linker;

static void link_type (Linker *linker, PstAsn1Type *type);

static const PstAsn1Assignment *
look_up (const Linker *linker, const char *module, const char *name)
{
  g_autofree char *full = g_strconcat (module, ".", name, NULL);
  const PstAsn1Assignment *own = g_hash_table_lookup (linker->assignments, full);

  return own ? own : g_hash_table_lookup (linker->assignments, name);
}

static PstAsn1Type *
find_type (Linker *linker, const char *module, const char *name, guint line)
{
  const PstAsn1Assignment *found = look_up (linker, module, name);

  if (found && !found->problem && !found->value)
    return found->type;

  g_autofree const char **names =
      (const char **) g_hash_table_get_keys_as_array (linker->assignments, NULL);
  const char *nearest = line == 0 ? pst_nearest_name (name, names) : NULL;

  if (found && found->problem)
    pst_decoder_fail (linker->text, "%s", found->problem);
  else if (line > 0)
    pst_decoder_fail (linker->text,
                      _ ("line %u: there is no type “%s”; put the modules that it imports in the "
                         "same file"),
                      line, name);
  else if (nearest)
    pst_decoder_fail (linker->text, _ ("it has no type “%s”; did you mean “%s”?"), name, nearest);
  else
    pst_decoder_fail (linker->text, _ ("it has no type “%s”"), name);
  return NULL;
}

/* What a type is, behind its names, and perhaps its tags. NULL if it is only ever itself. */
static const PstAsn1Type *
unwrap (const PstAsn1Type *type, gboolean also_tags)
{
  for (guint i = 0; type && i < PST_MAX_NESTING; i++, type = type->inner)
    if (type->kind != PST_ASN1_REFERENCE && !(also_tags && type->kind == PST_ASN1_TAGGED))
      return type;
  return NULL;
}

/* An item with no number takes the least that is free; an addition, also past the last addition. */
static void
number_items (PstAsn1Type *type)
{
  g_autoptr (GHashTable) taken = g_hash_table_new (g_int64_hash, g_int64_equal);
  gint64 next = 0;

  for (guint i = 0; i < type->members->len; i++)
    if (!pst_asn1_get_member (type, i)->optional)
      g_hash_table_add (taken, &pst_asn1_get_member (type, i)->number);
  for (guint i = 0; i < type->members->len; i++)
    {
      PstAsn1Member *item = pst_asn1_get_member (type, i);

      if (item->optional)
        for (item->number = next; g_hash_table_contains (taken, &item->number);)
          item->number++;
      if (item->optional || item->is_addition)
        next = MAX (next, item->number + 1);
      g_hash_table_add (taken, &item->number);
      item->optional = FALSE;
    }
}

/* For going through another type's members, which any number of types may ask for. */
static gboolean
take_steps (Linker *linker, gint64 n_steps)
{
  if ((linker->text->values_left -= n_steps) < 0)
    pst_decoder_fail (linker->text, _ ("resolving its DEFAULT values and COMPONENTS OF exceeds the "
                                       "limit for a schema of this size"));
  return !linker->text->fault;
}

/* Its members have been linked, and automatic tags of its own do not come along. */
static void
include_components (Linker *linker, const PstAsn1Member *member, gboolean untagged, GArray *members)
{
  const PstAsn1Type *other = unwrap (member->type, TRUE);

  if (!other || (other->kind != PST_ASN1_SEQUENCE && other->kind != PST_ASN1_SET)
      || members->len + other->members->len > PST_MAX_FIELDS)
    {
      pst_decoder_fail (linker->text, _ ("line %u: COMPONENTS OF takes a SEQUENCE or a SET"),
                        member->type->token->line);
      return;
    }
  if (!take_steps (linker, (gint64) other->members->len * STEPS_PER_COPY))
    return;
  for (guint i = 0; i < other->members->len; i++)
    {
      PstAsn1Member copy = *pst_asn1_get_member (other, i);

      if (untagged && other->tags_itself && copy.type->kind == PST_ASN1_TAGGED)
        copy.type = copy.type->inner;
      if (!copy.is_addition && copy.name.kind != PST_NULL)
        g_array_append_val (members, copy);
    }
}

static void
tag_members (Linker *linker, PstAsn1Type *type)
{
  guint32 number = 0;

  for (gboolean additions = FALSE; additions <= TRUE; additions++)
    for (guint i = 0; i < type->members->len; i++)
      if (pst_asn1_get_member (type, i)->is_addition == additions)
        {
          PstAsn1Type tagged = { PST_ASN1_TAGGED,
                                 pst_asn1_get_member (type, i)->type,
                                 { PST_ASN1_CONTEXT, number++ },
                                 .implicit = TRUE,
                                 .is_linked = TRUE };

          pst_asn1_get_member (type, i)->type =
              pst_arena_memdup (linker->text->arena, &tagged, sizeof tagged);
        }
}

static const PstAsn1Member *
find_named (Linker *linker, const PstAsn1Type *type, const PstAsn1Token *token)
{
  if (!take_steps (linker, type->members->len))
    return NULL;
  for (guint i = 0; i < type->members->len; i++)
    if (pst_text_equal (pst_asn1_get_member (type, i)->name, token->text))
      return pst_asn1_get_member (type, i);
  return NULL;
}

/* `'0101'B`, `'5'H` or `{ name, … }`, as zeroes and ones. FALSE if it is none of them. */
static gboolean
read_bits (Linker *linker, const PstAsn1Type *type, const PstAsn1Token *token, GString *bits)
{
  PstValue text = token->text;
  const PstAsn1Member *bit;

  for (guint i = 1; *text.text == '\'' && i + 2 < text.length; i++)
    for (int shift = text.text[text.length - 1] == 'H' ? 3 : 0;
         shift >= 0 && g_ascii_isxdigit (text.text[i]); shift--)
      g_string_append_c (bits, g_ascii_xdigit_value (text.text[i]) >> shift & 1 ? '1' : '0');
  if (!pst_asn1_token_is (token, "{"))
    return *text.text == '\'';
  for (token++; (bit = find_named (linker, type, token)) && (guint64) bit->number < MAX_NAMED_BIT;
       token += 1 + pst_asn1_token_is (token + 1, ","))
    {
      while (bits->len <= (gsize) bit->number)
        g_string_append_c (bits, '0');
      bits->str[bit->number] = '1';
    }
  return pst_asn1_token_is (token, "}");
}

static PstValue
read_string_default (Linker *linker, const PstAsn1Type *type, const PstAsn1Token *token)
{
  g_autoptr (GString) bits = g_string_new (NULL);

  if (!read_bits (linker, type, token, bits))
    return pst_null ();
  if (type->kind == PST_ASN1_BIT_STRING)
    return pst_string_copy (linker->text->arena, bits->str, bits->len);

  gsize length = (bits->len + 7) / 8;
  guint8 *bytes = pst_arena_alloc0 (linker->text->arena, length);

  for (gsize i = 0; i < bits->len; i++)
    bytes[i / 8] |= (bits->str[i] == '1') << (7 - i % 8);
  return pst_bytes ((const char *) bytes, length);
}

/* Null if it cannot be read, and then a record that leaves the component out fails. */
static PstValue
read_default (Linker *linker, const PstAsn1Type *type, const PstAsn1Token *token)
{
  const PstAsn1Member *named = find_named (linker, type, token);
  const PstAsn1Assignment *assigned = look_up (linker, type->module, token->text.text);
  PstValue text = (token = !named && assigned && assigned->value ? assigned->value : token)->text;
  PstValue number;

  if ((named || (named = find_named (linker, type, token))) && !named->type)
    return type->kind == PST_ASN1_ENUMERATED ? named->name : pst_integer (named->number);
  if (type->kind == PST_ASN1_BOOLEAN)
    return pst_boolean (pst_asn1_token_is (token, "TRUE"));
  if ((type->kind == PST_ASN1_INTEGER || type->kind == PST_ASN1_REAL)
      && pst_number_parse (text.text, text.length, linker->text->arena, &number))
    return type->kind == PST_ASN1_REAL ? pst_double (pst_number_to_double (number)) : number;
  if (type->kind == PST_ASN1_BIT_STRING || type->kind == PST_ASN1_OCTET_STRING)
    return read_string_default (linker, type, token);
  if (*text.text == '"' && text.length > 1 && pst_text_is_utf8 (text.text, text.length))
    return pst_string (text.text + 1, text.length - 2);
  if (type->inner && pst_asn1_token_is (token, "{") && pst_asn1_token_is (token + 1, "}"))
    return pst_array (NULL, 0);
  return pst_null ();
}

static void
link_members (Linker *linker, PstAsn1Type *type)
{
  GArray *members = pst_arena_new_array (linker->text->arena, sizeof (PstAsn1Member));
  g_autoptr (GHashTable) names = pst_value_set_new ();

  for (guint i = 0; i < type->members->len && !linker->text->fault; i++)
    {
      PstAsn1Member *member = pst_asn1_get_member (type, i);

      link_type (linker, member->type);
      if (member->default_token && unwrap (member->type, TRUE))
        member->default_value =
            read_default (linker, unwrap (member->type, TRUE), member->default_token);
      if (member->name.kind == PST_NULL)
        include_components (linker, member, type->tags_itself, members);
      else
        g_array_append_val (members, *member);
    }
  type->members = members;
  for (guint i = 0; i < members->len; i++)
    if (!g_hash_table_add (names, &pst_asn1_get_member (type, i)->name))
      pst_decoder_fail (linker->text, _ ("line %u: “%s” is there twice"), type->token->line,
                        pst_asn1_get_member (type, i)->name.text);
  if (type->tags_itself)
    tag_members (linker, type);
}

static void
link_type (Linker *linker, PstAsn1Type *type)
{
  if (!type || type->is_linked || !pst_decoder_enter (linker->text))
    return;
  type->is_linked = TRUE;
  if (type->kind == PST_ASN1_REFERENCE)
    type->inner = find_type (linker, type->module, type->token->text.text, type->token->line);
  link_type (linker, type->inner);
  if (type->kind == PST_ASN1_ENUMERATED)
    number_items (type);
  else if (type->kind == PST_ASN1_SEQUENCE || type->kind == PST_ASN1_SET
           || type->kind == PST_ASN1_CHOICE)
    link_members (linker, type);
  pst_decoder_leave (linker->text, pst_null ());
}

gconstpointer
pst_asn1_compile (PstDecoder *text, const char *name)
{
  g_autoptr (GHashTable) assignments = pst_asn1_parse (text);
  Linker linker = { text, assignments };
  PstAsn1Type *type = text->fault ? NULL : find_type (&linker, "", name ? name : "", 0);

  link_type (&linker, type);
  return type;
}
