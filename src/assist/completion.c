/* SPDX-License-Identifier: MIT */
#include "assist/completion.h"

#include <glib/gi18n.h>

#include "language/writing.h"
#include "preview/display.h"
#include "transform/function.h"
#include "value/text.h"

#define MAX_COMPLETIONS 60
#define MAX_LOOK_BACK 300
#define MAX_LABEL_WIDTH 60

/* A name, bare or in quotes, which a pipeline.json escapes. */
#define NAME "(?:\\\\?\"[^\"\\\\]*\\\\?\"|\\w+)"

typedef struct
{
  PstDialect id;
  const PstDialectClass *dialect;
  char *around;         /* the expression or line that the cursor is in */
  char *qualifier;      /* the names before the last dot, each with a dot before it */
  char *partial;        /* the start of the last name */
  gboolean is_selector; /* it starts with `$`, or an open quote: so it can only be a field */
  gboolean is_bare;     /* a field's name stands alone in its string */
  PstSpan name;         /* what has been typed of the last name */
  PstSpan path;
  GPtrArray *found;
} Typing;

static void
completion_free (gpointer data)
{
  PstCompletion *completion = data;

  g_free (completion->label);
  g_free (completion->detail);
  g_free (completion->text);
  g_free (completion);
}

static void
offer (Typing *self, PstCompletionKind kind, const char *label, const char *detail,
       const char *text, PstSpan span)
{
  PstCompletion completion = { kind, pst_display_dup_line (label, strlen (label), MAX_LABEL_WIDTH),
                               g_strdup (detail), g_strdup (text), span };

  g_ptr_array_add (self->found, g_memdup2 (&completion, sizeof completion));
}

static gboolean
starts_like (const char *name, const char *partial)
{
  return g_ascii_strncasecmp (name, partial, strlen (partial)) == 0;
}

static char *
join_names (const PstField *field)
{
  g_autofree char *before = field->parent ? join_names (field->parent) : NULL;

  return before ? g_strconcat (before, ".", field->name, NULL) : g_strdup ("");
}

static void
offer_field (Typing *self, const PstField *field, guint n_records)
{
  const PstField *array = pst_field_find_array (field);
  /* In `lines[?q` and `map(&q, lines)`, a name is an item's. */
  const PstField *base =
      self->dialect->is_jmespath && array && strstr (self->around, array->name) ? array : NULL;
  g_autofree char *written =
      self->is_bare ? g_strdup (field->name)
                    : self->dialect->write_path (field, *self->qualifier ? field->parent : base);
  g_autofree char *text = pst_escape_expression (self->id, written);
  g_autofree char *facts = pst_field_describe (field, n_records);
  g_autofree char *example = pst_value_describe (field->example);
  g_autofree char *detail = field->example.kind == PST_NULL
                                ? g_strdup (facts)
                                : g_strconcat (facts, " · ", example, NULL);

  offer (self, PST_COMPLETE_FIELD, written, detail, text,
         *self->qualifier ? self->name : self->path);
}

static void
offer_fields (Typing *self, const PstFields *fields, gboolean top_level)
{
  for (guint i = 0; i < fields->all->len && self->found->len < MAX_COMPLETIONS; i++)
    {
      const PstField *field = fields->all->pdata[i];

      if ((field->parent == fields->root) != top_level || !starts_like (field->name, self->partial)
          || (self->is_bare && !top_level)
          || (!self->dialect->has_dotted_paths
              && (*self->qualifier || pst_field_find_array (field))))
        continue;

      g_autofree char *parent = join_names (field->parent);

      if (g_str_has_suffix (parent, self->qualifier))
        offer_field (self, field, fields->n_records);
    }
}

static void
offer_functions (Typing *self)
{
  PstVocabulary vocabulary = self->dialect->is_native ? PST_IN_NATIVE : self->dialect->vocabulary;
  g_autofree const char **names = pst_function_list_names (vocabulary);

  for (const char **name = names; *name && self->found->len < MAX_COMPLETIONS; name++)
    if (starts_like (*name, self->partial))
      {
        const PstFunction *function = pst_function_find (vocabulary, *name);
        g_autofree char *signature = pst_function_dup_signature (function);
        g_autofree char *label = g_strconcat (*name, strchr (signature, '('), NULL);
        g_autofree char *text = g_strconcat (*name, "(", NULL);

        offer (self, PST_COMPLETE_FUNCTION, label, function->help ? _ (function->help) : "", text,
               self->name);
      }
}

static void
offer_words (Typing *self)
{
  g_autofree const char **words = pst_dialect_list_words (self->dialect);

  for (const char **word = words; *word && self->found->len < MAX_COMPLETIONS; word++)
    if (starts_like (*word, self->partial))
      offer (self, PST_COMPLETE_WORD, *word, "", *word, self->name);
}

static char *
list_names (const char *path)
{
  g_autoptr (GRegex) decoration = g_regex_new ("\\[[^\\]]*\\]|[\"\\\\]|\\.$", 0, 0, NULL);
  g_autofree char *names = g_regex_replace_literal (decoration, path, -1, 0, "", 0, NULL);

  return g_strconcat (*names ? "." : "", names, NULL);
}

static void
read_typing (Typing *self, const char *text, guint start, guint offset)
{
  g_autoptr (GRegex) path = g_regex_new (
      "(\\$?)((?:" NAME "(?:\\[[^\\]]*\\])*\\.)*)((?:(?<![\\w\"])\\\\?\")?)(\\w*)\\z", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  int path_start, name_start;

  if (offset - start > MAX_LOOK_BACK)
    start = (guint) (g_utf8_find_prev_char (text, text + offset - MAX_LOOK_BACK) - text);
  g_regex_match_full (path, text + start, offset - start, 0, 0, &match, NULL);
  g_match_info_fetch_pos (match, 0, &path_start, NULL);
  g_match_info_fetch_pos (match, 3, &name_start, NULL);

  g_autofree char *qualifier = g_match_info_fetch (match, 2),
                  *quote = g_match_info_fetch (match, 3);
  guint end =
      offset
      + (*quote && strncmp (text + offset, quote, strlen (quote)) == 0 ? (guint) strlen (quote)
                                                                       : 0);

  self->around = g_strndup (text + start, offset - start + strcspn (text + offset, "\"\n"));
  self->qualifier = list_names (qualifier);
  self->partial = g_match_info_fetch (match, 4);
  self->is_selector = *quote || text[start + path_start] == '$';
  self->name = pst_span (start + name_start, end);
  self->path = pst_span (start + path_start, end);
}

GPtrArray *
pst_complete (const char *text, guint offset, const PstFields *fields)
{
  PstDialect id = pst_dialect_detect (text, strlen (text));
  Typing self = { id, pst_dialect_get (id),
                  .found = g_ptr_array_new_with_free_func (completion_free) };
  PstCursorPlace place = self.dialect->find_place (text, offset);
  gboolean is_sql = !self.dialect->is_json;

  if (place.kind == PST_PLACE_OTHER)
    return self.found;
  read_typing (&self, text, place.start, offset);
  self.is_bare = place.kind == PST_PLACE_FIELD;
  if (place.kind != PST_PLACE_KEY && fields)
    {
      offer_fields (&self, fields, TRUE);
      offer_fields (&self, fields, FALSE);
    }
  if (!self.is_selector && !*self.qualifier && (is_sql || place.kind == PST_PLACE_KEY))
    offer_words (&self);
  if (!self.is_selector && place.kind == PST_PLACE_EXPRESSION
      && (!*self.qualifier || (!is_sql && *self.partial)))
    offer_functions (&self);
  g_free (self.around);
  g_free (self.qualifier);
  g_free (self.partial);
  return self.found;
}
