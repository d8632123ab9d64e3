/* SPDX-License-Identifier: MIT */
#include "convert/translation.h"

/* Reads the placeholder after a `%`. NULL if there is none. */
static const PstPhrase *
read_placeholder (const PstPhrase *phrase, const char **at, gboolean *bracketed)
{
  char side = **at == '<' || **at == '>' ? **at : '\0';
  guint number = (guint) g_ascii_digit_value ((*at)[side != '\0']);

  if (number < 1 || number > phrase->n_parts)
    return NULL;
  *at += side ? 2 : 1;

  const PstPhrase *part = phrase->parts[number - 1];

  *bracketed =
      side && part->binding != PST_BINDS_OPERAND
      && (side == '<' ? part->binding > phrase->binding : part->binding >= phrase->binding);
  return part;
}

PstPhrase *
pst_phrase_new (PstConversion *conversion, PstBinding binding, const char *pattern,
                const PstPhrase *const *parts, guint n_parts)
{
  PstPhrase *phrase = pst_arena_new0 (conversion->arena, PstPhrase, 1);
  gboolean bracketed;

  *phrase = (PstPhrase){ pattern, pst_arena_array (conversion->arena, const PstPhrase *, n_parts),
                         n_parts, binding, strlen (pattern) };
  for (guint i = 0; i < n_parts; i++)
    phrase->parts[i] = parts[i];
  for (const char *at = pattern; n_parts > 0 && *at;)
    {
      const PstPhrase *part = *at++ == '%' ? read_placeholder (phrase, &at, &bracketed) : NULL;

      if (!part)
        continue;
      phrase->size = MIN (phrase->size + part->size, G_MAXUINT);
      phrase->flags |= part->flags & (PST_PHRASE_MAY_FAIL | PST_PHRASE_REFUSED);
    }
  return phrase;
}

PstPhrase *
pst_phrase_word (PstConversion *conversion, const char *text)
{
  return pst_phrase_new (conversion, PST_BINDS_OPERAND, text, NULL, 0);
}

/* By halves, so that a long list does not nest deeply. */
PstPhrase *
pst_phrase_list (PstConversion *conversion, const PstPhrase *const *items, guint n_items)
{
  guint half = n_items / 2;

  if (n_items < 2)
    return pst_phrase_new (conversion, PST_BINDS_OPERAND, n_items ? "%1" : "", items, n_items);
  return pst_phrase (conversion, OPERAND, "%1, %2", pst_phrase_list (conversion, items, half),
                     pst_phrase_list (conversion, items + half, n_items - half));
}

PstPhrase *
pst_phrase_copy (PstConversion *conversion, const PstPhrase *phrase)
{
  return pst_arena_memdup (conversion->arena, phrase, sizeof *phrase);
}

PstPhrase *
pst_phrase_giving (PstPhrase *phrase, guint kinds)
{
  phrase->kinds = kinds;
  return phrase;
}

PstPhrase *
pst_phrase_remark (PstConversion *conversion, const PstPhrase *phrase, PstRemark remark)
{
  PstPhrase *copy = pst_phrase_copy (conversion, phrase);
  const PstPhrase **forms[] = { &copy->if_true, &copy->if_false, &copy->loose, &copy->document,
                                &copy->array };

  for (guint i = 0; i < G_N_ELEMENTS (forms); i++)
    if (*forms[i])
      *forms[i] = pst_phrase_remark (conversion, *forms[i], remark);
  copy->flags |= remark.kind == PST_REMARK_REFUSAL ? PST_PHRASE_REFUSED : 0;
  remark.next = phrase->remarks;
  copy->remarks = pst_arena_memdup (conversion->arena, &remark, sizeof remark);
  return copy;
}

PstPhrase *
pst_phrase_refusal (PstConversion *conversion, const PstExpr *expr, const char *format, ...)
{
  g_autofree char *original = pst_convert_quote_original (conversion, expr);
  va_list args;

  va_start (args, format);
  PstRemark remark = { PST_REMARK_REFUSAL, expr->span,
                       pst_arena_vprintf (conversion->arena, format, args) };
  va_end (args);

  return pst_phrase_giving (pst_phrase_remark (conversion,
                                               pst_phrase (conversion, OPERAND, "UNCONVERTED(%1)",
                                                           pst_convert_text (conversion, original)),
                                               remark),
                            PST_KIND_NULL);
}

PstPhrase *
pst_phrase_lacking (PstConversion *conversion, const PstExpr *expr, const char *what)
{
  return pst_phrase_refusal (conversion, expr, _ ("%s has no equivalent of %s"),
                             pst_conversion_name_target (conversion), what);
}

static void
append (GString *out, const PstPhrase *phrase, PstRemarkFunc heed, gpointer data)
{
  gboolean bracketed;

  for (const char *at = phrase->pattern; *at;)
    {
      char character = *at++;
      const PstPhrase *part = character == '%' ? read_placeholder (phrase, &at, &bracketed) : NULL;

      if (!part)
        g_string_append_c (out, character);
      else
        {
          append (g_string_append (out, bracketed ? "(" : ""), part, heed, data);
          g_string_append (out, bracketed ? ")" : "");
        }
    }
  for (const PstRemark *remark = phrase->remarks; remark && heed; remark = remark->next)
    heed (remark, data);
}

char *
pst_phrase_render (const PstPhrase *phrase, PstRemarkFunc heed, gpointer data)
{
  GString *out = g_string_new (NULL);

  append (out, phrase, heed, data);
  return g_string_free (out, FALSE);
}
