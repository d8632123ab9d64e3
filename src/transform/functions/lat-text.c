/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "transform/call.h"
#include "transform/functions/letter-case.h"
#include "value/text.h"

static PstValue
run_concat (PstCall *call)
{
  PstValue *parts = pst_arena_array (call->arena, PstValue, call->n_args);
  guint n_parts = 0;
  guint64 length = 0;
  guint8 flags = PST_VALUE_PLAIN;
  PstValue joined;
  char *out;

  for (guint i = 0; i < call->n_args; i++)
    if (call->args[i].kind != PST_NULL)
      {
        PstValue part = call->args[i];

        if (part.kind != PST_STRING)
          part = pst_value_stringify (part, call->arena);
        length += part.length;
        flags &= part.flags;
        if (!pst_call_reserve (call, length))
          return pst_null ();
        if (part.length > 0)
          parts[n_parts++] = part;
      }

  out = pst_arena_alloc (call->arena, length);
  joined = pst_string (out, length);
  joined.flags = flags;
  for (guint i = 0; i < n_parts; i++)
    out = mempcpy (out, parts[i].text, parts[i].length);
  return joined;
}

enum
{
  BEFORE,
  AFTER,
};

static PstValue
run_cut (PstCall *call)
{
  PstValue text = pst_value_stringify (call->args[0], call->arena);
  PstValue mark = pst_value_stringify (call->args[1], call->arena);
  const char *found = NULL;

  if (text.length > 0 && mark.length > 0)
    found = memmem (text.text, text.length, mark.text, mark.length);
  if (found == NULL)
    return pst_cstring ("");
  if (call->variant == BEFORE)
    return pst_string (text.text, found - text.text);
  return pst_string (found + mark.length, text.length - mark.length - (found - text.text));
}

#define DELETED ((gunichar) -1)

/* Character → character, or DELETED. */
static gpointer
compile_translation (const PstValue *args, guint n_args, GError **error)
{
  GHashTable *partners = g_hash_table_new (NULL, NULL);
  const char *to = args[2].text;

  for (const char *from = args[1].text; from < args[1].text + args[1].length;
       from = g_utf8_next_char (from))
    {
      gpointer key = GUINT_TO_POINTER (g_utf8_get_char (from));
      gunichar partner = DELETED;

      if (to < args[2].text + args[2].length)
        {
          partner = g_utf8_get_char (to);
          to = g_utf8_next_char (to);
        }
      if (!g_hash_table_contains (partners, key))
        g_hash_table_insert (partners, key, GUINT_TO_POINTER (partner));
    }
  return partners;
}

static const PstArgumentCompiler translation_compiler = { compile_translation,
                                                          (GDestroyNotify) g_hash_table_unref };

static PstValue
run_translate (PstCall *call)
{
  PstValue text = call->args[0];
  GString *out = pst_call_get_buffer (call);

  for (const char *at = text.text; at < text.text + text.length; at = g_utf8_next_char (at))
    {
      gpointer character = GUINT_TO_POINTER (g_utf8_get_char (at));

      if (g_hash_table_contains ((GHashTable *) call->compiled, character))
        character = g_hash_table_lookup ((GHashTable *) call->compiled, character);
      if (GPOINTER_TO_UINT (character) != DELETED)
        g_string_append_unichar (out, GPOINTER_TO_UINT (character));
    }
  return pst_call_finish_buffer (call);
}

static PstValue
run_normalize_space (PstCall *call)
{
  PstValue text = call->args[0];
  GString *out = pst_call_get_buffer (call);
  gboolean after_space = FALSE;

  for (guint i = 0; i < text.length; i++)
    {
      gboolean space = g_ascii_isspace (text.text[i]) || text.text[i] == '\v';

      if (!space && after_space && out->len > 0)
        g_string_append_c (out, ' ');
      if (!space)
        g_string_append_c (out, text.text[i]);
      after_space = space;
    }
  return pst_call_finish_buffer (call);
}

static PstValue
run_lower_case (PstCall *call)
{
  pst_append_lower_case (pst_call_get_buffer (call), call->args[0]);
  return pst_call_finish_buffer (call);
}

static PstValue
run_upper_case (PstCall *call)
{
  pst_append_upper_case (pst_call_get_buffer (call), call->args[0]);
  return pst_call_finish_buffer (call);
}

const PstFunction pst_lat_text_functions[] = {
  {
      .name = "concat",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "value", PST_TAKES_ANY, PST_NULLABLE },
                      { "value", PST_TAKES_ANY, PST_NULLABLE | PST_REPEATED } },
      .returns = PST_TYPE_VARCHAR,
      .run = run_concat,
      .help = N_ ("Joins values as text, skipping nulls"),
      .example = "concat('bay-', `7`, `null`)",
      .example_result = "\"bay-7\"",
  },
  {
      .name = "substring_before",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "text", PST_TAKES_ANY }, { "mark", PST_TAKES_ANY } },
      .returns = PST_TYPE_VARCHAR,
      .flags = PST_PASSES_NULL,
      .run = run_cut,
      .variant = BEFORE,
      .help = N_ ("The text before the first mark; empty if there is none"),
      .example = "substring_before('eu/north/2', '/')",
      .example_result = "\"eu\"",
  },
  {
      .name = "substring_after",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "text", PST_TAKES_ANY }, { "mark", PST_TAKES_ANY } },
      .returns = PST_TYPE_VARCHAR,
      .flags = PST_PASSES_NULL,
      .run = run_cut,
      .variant = AFTER,
      .help = N_ ("The text after the first mark; empty if there is none"),
      .example = "substring_after('eu/north/2', '/')",
      .example_result = "\"north/2\"",
  },
  {
      .name = "translate",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "text", PST_TAKES_STRING },
                      { "from", PST_TAKES_STRING, PST_COMPILED },
                      { "to", PST_TAKES_STRING, PST_COMPILED } },
      .returns = PST_TYPE_VARCHAR,
      .flags = PST_PASSES_NULL,
      .run = run_translate,
      .compiler = &translation_compiler,
      .help = N_ ("Replaces each character of “from” with the one at the same position in “to”, or "
                  "deletes it if there is none"),
      .example = "translate('1.250,75', ',.', '.')",
      .example_result = "\"1250.75\"",
  },
  {
      .name = "normalize_space",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "text", PST_TAKES_STRING } },
      .returns = PST_TYPE_VARCHAR,
      .flags = PST_PASSES_NULL,
      .run = run_normalize_space,
      .help = N_ ("Trims white space, and shrinks each run of it to one space"),
      .example = "normalize_space('  north   gate ')",
      .example_result = "\"north gate\"",
  },
  {
      .name = "lower_case",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "text", PST_TAKES_STRING } },
      .returns = PST_TYPE_VARCHAR,
      .flags = PST_PASSES_NULL,
      .run = run_lower_case,
      .help = N_ ("The text in small letters"),
      .example = "lower_case('ÅLESUND')",
      .example_result = "\"ålesund\"",
  },
  {
      .name = "upper_case",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "text", PST_TAKES_STRING } },
      .returns = PST_TYPE_VARCHAR,
      .flags = PST_PASSES_NULL,
      .run = run_upper_case,
      .help = N_ ("The text in capitals"),
      .example = "upper_case('Straße')",
      .example_result = "\"STRASSE\"",
  },
  { 0 },
};
