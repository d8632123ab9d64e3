/* SPDX-License-Identifier: MIT */
#include "language/dialects/options.h"

static const char *
write_text (PstEmitter *self, const char *text)
{
  return (self->dialect->has_sql_options ? pst_emitter_quote_text : pst_emitter_quote_json) (self,
                                                                                             text);
}

void
pst_options_put (PstOptions *list, PstSpellings name, const char *value)
{
  PstEmitter *self = list->emitter;
  const char *key = pst_dialect_spell (self->dialect, name);
  const char *original = self->original ? pst_dialect_spell (self->original, name) : NULL;
  gboolean is_sql = self->dialect->has_sql_options;

  if (value && !key)
    pst_emitter_refuse (self, list->span, _ ("%s has no option for “%s” as it is here"),
                        self->dialect->title,
                        original   ? original
                        : name.lat ? name.lat
                                   : name.ocient);
  else if (value)
    list->text = pst_arena_printf (self->arena, is_sql ? "%s%s%s %s" : "%s%s%s: %s",
                                   list->text ? list->text : "",
                                   !list->text ? ""
                                   : is_sql    ? " "
                                               : ", ",
                                   is_sql ? key : pst_emitter_quote_json (self, key), value);
}

void
pst_options_put_text (PstOptions *list, PstSpellings name, const char *text)
{
  pst_options_put (list, name, text ? write_text (list->emitter, text) : NULL);
}

void
pst_options_put_texts (PstOptions *list, PstSpellings name, const char *const *texts)
{
  g_autoptr (GString) items = g_string_new ("[");

  for (guint i = 0; texts && texts[i]; i++)
    g_string_append (g_string_append (items, i > 0 ? ", " : ""),
                     write_text (list->emitter, texts[i]));
  pst_options_put (list, name, texts ? g_string_append_c (items, ']')->str : NULL);
}

void
pst_options_put_flag (PstOptions *list, PstSpellings name, gboolean flag, gboolean unsaid)
{
  pst_options_put (list, name, !flag == !unsaid ? NULL : flag ? "true" : "false");
}

void
pst_options_put_character (PstOptions *list, PstSpellings name, char character, char unsaid)
{
  pst_options_put_text (list, name, character == unsaid ? NULL : (char[]){ character, '\0' });
}

void
pst_options_put_count (PstOptions *list, PstSpellings name, guint count)
{
  pst_options_put (list, name,
                   count > 0 ? pst_arena_printf (list->emitter->arena, "%u", count) : NULL);
}

void
pst_options_put_properties (PstOptions *list, PstSpellings name, const PstProperty *properties,
                            guint n_properties, gboolean (*omits) (const PstProperty *))
{
  PstEmitter *self = list->emitter;
  g_autoptr (GString) object = g_string_new (NULL);

  for (guint i = 0; i < n_properties; i++)
    if (!omits || !omits (&properties[i]))
      g_string_append_printf (object, "%s%s: %s", object->len > 0 ? ", " : "{",
                              pst_emitter_quote_json (self, properties[i].name),
                              pst_emitter_quote_json (self, properties[i].value));
  if (object->len > 0)
    (self->dialect->has_sql_options ? pst_options_put_text : pst_options_put) (
        list, name, g_string_append_c (object, '}')->str);
}

const char *
pst_options_close (const PstOptions *list)
{
  return list->text ? pst_arena_printf (list->emitter->arena, "{%s}", list->text) : NULL;
}
