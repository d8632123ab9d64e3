/* SPDX-License-Identifier: MIT */
/* Matches a value's elements with the types of its schema. DER is a stricter BER. */

#include <glib/gi18n.h>

#include "format/asn1/schema.h"

static PstValue read_value (PstDecoder *decoder, const PstAsn1Type *type,
                            const PstAsn1Element *element, const PstSelection *selection);

static gboolean matches (PstDecoder *decoder, const PstAsn1Type *type, PstAsn1Tag tag);

static const PstAsn1Member *
find_member (PstDecoder *decoder, const PstAsn1Type *type, PstAsn1Tag tag)
{
  for (guint i = 0; i < type->members->len; i++)
    if (matches (decoder, pst_asn1_get_member (type, i)->type, tag))
      return pst_asn1_get_member (type, i);
  return NULL;
}

static gboolean
matches (PstDecoder *decoder, const PstAsn1Type *type, PstAsn1Tag tag)
{
  gboolean found;

  if (type->kind == PST_ASN1_TAGGED)
    return tag.class == type->tag.class && tag.number == type->tag.number;
  if (type->kind != PST_ASN1_REFERENCE && type->kind != PST_ASN1_CHOICE)
    return type->kind == PST_ASN1_ANY
           || (tag.class == PST_ASN1_UNIVERSAL && tag.number == type->kind);
  if (!pst_decoder_enter (decoder))
    return FALSE;
  found = type->kind == PST_ASN1_CHOICE ? find_member (decoder, type, tag) != NULL
                                        : matches (decoder, type->inner, tag);
  pst_decoder_leave (decoder, pst_null ());
  return found;
}

static PstValue
fail_for_tag (PstDecoder *decoder, PstAsn1Tag tag)
{
  static const char *const classes[] = { "UNIVERSAL ", "APPLICATION ", "", "PRIVATE " };

  return pst_decoder_fail (decoder, _ ("the schema has no place here for the tag [%s%u]"),
                           classes[tag.class], tag.number);
}

/* Takes the first element of `*rest`, and leaves there what follows it. FALSE if there is none. */
static gboolean
take_from (PstDecoder *decoder, PstValue *rest, PstAsn1Element *element)
{
  if (rest->length == 0 || decoder->fault)
    return FALSE;
  decoder->at = rest->text;
  decoder->end = rest->text + rest->length;
  *element = pst_asn1_take_element (decoder);
  *rest = pst_bytes (decoder->at, pst_decoder_count_left (decoder));
  decoder->at = decoder->end;
  return !decoder->fault;
}

static PstValue
read_matching (PstDecoder *decoder, const PstAsn1Type *type, const PstAsn1Element *element,
               const PstSelection *selection)
{
  return matches (decoder, type, element->tag) ? read_value (decoder, type, element, selection)
                                               : fail_for_tag (decoder, element->tag);
}

static void
read_member (PstDecoder *decoder, const PstAsn1Member *member, const PstAsn1Element *element,
             const PstSelection *selection, PstGathering *members)
{
  gboolean is_present = element->whole.length > 0;
  const PstSelection *part;

  if (!is_present && !member->optional && !member->is_addition)
    pst_decoder_fail (decoder, _ ("it is required, and absent"));
  else if (!pst_selection_reads (selection, member->name, &part))
    return;
  else if (!is_present && member->default_token && member->default_value.kind == PST_NULL)
    pst_decoder_fail (decoder,
                      _ ("it is absent, and its DEFAULT is of a kind that is not supported"));
  else if (is_present || member->default_token)
    pst_gather_member (members, member->name,
                       is_present ? read_value (decoder, member->type, element, part)
                                  : member->default_value,
                       decoder->arena);
  if (G_UNLIKELY (decoder->fault))
    pst_decoder_blame (decoder, member->name);
}

/* In a SEQUENCE, the next from `*next` on that it can be without passing a required one. */
static const PstAsn1Member *
find_next (PstDecoder *decoder, const PstAsn1Type *type, PstAsn1Tag tag, guint *next)
{
  for (guint i = *next; i < type->members->len; i++)
    {
      const PstAsn1Member *member = pst_asn1_get_member (type, i);

      if (matches (decoder, member->type, tag))
        {
          *next = i + 1;
          return member;
        }
      if (!member->optional && !member->is_addition)
        break;
    }
  return NULL;
}

static PstValue
read_components (PstDecoder *decoder, const PstAsn1Type *type, PstValue rest,
                 const PstSelection *selection)
{
  PstAsn1Element *found = pst_arena_new0 (decoder->arena, PstAsn1Element, type->members->len);
  PstGathering members = { 0 };
  PstAsn1Element element;
  guint next = 0;

  decoder->values_left -= type->members->len;
  while (take_from (decoder, &rest, &element))
    {
      const PstAsn1Member *member = type->kind == PST_ASN1_SET
                                        ? find_member (decoder, type, element.tag)
                                        : find_next (decoder, type, element.tag, &next);

      if (member && found[member - pst_asn1_get_member (type, 0)].whole.length == 0)
        found[member - pst_asn1_get_member (type, 0)] = element;
      /* Only what a later version of the schema may have added is passed over. */
      else if (!type->extensible || find_member (decoder, type, element.tag))
        return fail_for_tag (decoder, element.tag);
    }
  for (guint i = 0; i < type->members->len && !decoder->fault; i++)
    read_member (decoder, pst_asn1_get_member (type, i), &found[i], selection, &members);
  return pst_gathering_to_object (&members);
}

static PstValue
read_items (PstDecoder *decoder, const PstAsn1Type *type, PstValue rest,
            const PstSelection *selection)
{
  PstGathering items = { 0 };
  PstAsn1Element element;

  while (take_from (decoder, &rest, &element))
    pst_gather (&items, read_matching (decoder, type, &element, selection), decoder->arena);
  return pst_gathering_to_array (&items);
}

/* A CHOICE and an ANY have no tag of their own for another to replace. */
static gboolean
is_explicit (const PstAsn1Type *tagged)
{
  const PstAsn1Type *inner = tagged->inner;

  for (guint i = 0; i < PST_MAX_NESTING && inner->kind == PST_ASN1_REFERENCE; i++)
    inner = inner->inner;
  return !tagged->implicit || inner->kind == PST_ASN1_CHOICE || inner->kind == PST_ASN1_ANY;
}

static PstValue
read_wrapped (PstDecoder *decoder, const PstAsn1Type *type, PstValue rest,
              const PstSelection *selection)
{
  PstAsn1Element inner;

  return take_from (decoder, &rest, &inner) && rest.length == 0
             ? read_matching (decoder, type, &inner, selection)
             : pst_decoder_fail (decoder, _ ("an explicit tag does not hold one value; is the "
                                             "schema’s tagging right?"));
}

static PstValue
read_choice (PstDecoder *decoder, const PstAsn1Type *type, const PstAsn1Element *element,
             const PstSelection *selection)
{
  const PstAsn1Member *member = find_member (decoder, type, element->tag);
  PstGathering members = { 0 };

  if (member)
    read_member (decoder, member, element, selection, &members);
  return pst_gathering_to_object (&members);
}

static PstValue
read_within (PstDecoder *decoder, const PstAsn1Type *type, const PstAsn1Element *element,
             const PstSelection *selection)
{
  if (type->kind == PST_ASN1_REFERENCE || (type->kind == PST_ASN1_TAGGED && !is_explicit (type)))
    return read_value (decoder, type->inner, element, selection);
  if (type->kind == PST_ASN1_ANY)
    return element->whole;
  if (type->kind == PST_ASN1_CHOICE)
    return read_choice (decoder, type, element, selection);
  if (type->kind != PST_ASN1_TAGGED && type->kind != PST_ASN1_SEQUENCE
      && type->kind != PST_ASN1_SET)
    return pst_asn1_read_scalar (decoder, type, element);
  if (!element->constructed)
    return pst_decoder_fail (decoder, _ ("a plain value stands for a constructed one; is the "
                                         "schema’s tagging right?"));
  if (type->kind == PST_ASN1_TAGGED)
    return read_wrapped (decoder, type->inner, element->content, selection);
  return type->inner ? read_items (decoder, type->inner, element->content, selection)
                     : read_components (decoder, type, element->content, selection);
}

/* The element's tag has been matched. */
static PstValue
read_value (PstDecoder *decoder, const PstAsn1Type *type, const PstAsn1Element *element,
            const PstSelection *selection)
{
  return pst_decoder_enter (decoder)
             ? pst_decoder_leave (decoder, read_within (decoder, type, element, selection))
             : pst_null ();
}

PstValue
pst_asn1_read (PstDecoder *decoder, const PstAsn1Type *type, const PstSelection *selection)
{
  PstAsn1Element element = pst_asn1_take_element (decoder);

  return decoder->fault || decoder->at < decoder->end
             ? pst_null ()
             : read_matching (decoder, type, &element, selection);
}
