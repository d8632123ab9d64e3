/* SPDX-License-Identifier: MIT */
#include "source/held-back.h"

#include <glib/gi18n.h>

#include "connect/error.h"
#include "value/text.h"

#define MAX_NAMED 100

typedef struct
{
  char *version;
  char *reason;
  gboolean was_seen;
} File;

struct PstHeldBack
{
  GHashTable *files; /* by part */
  GString *news;
  GString *faults; /* a line each */
};

static void
file_free (gpointer data)
{
  File *file = data;

  g_free (file->version);
  g_free (file->reason);
  g_free (file);
}

PstHeldBack *
pst_held_back_new (void)
{
  PstHeldBack *self = g_new (PstHeldBack, 1);

  self->files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, file_free);
  self->news = g_string_new (NULL);
  self->faults = g_string_new (NULL);
  return self;
}

void
pst_held_back_free (PstHeldBack *self)
{
  g_hash_table_unref (self->files);
  g_string_free (self->news, TRUE);
  g_string_free (self->faults, TRUE);
  g_free (self);
}

static void
add_line (GString *lines, const char *line)
{
  g_string_append_printf (lines, "%s%s", lines->len > 0 ? "\n" : "", line);
}

void
pst_held_back_add_fault (PstHeldBack *self, const char *sentence)
{
  add_line (self->news, sentence);
  add_line (self->faults, sentence);
}

void
pst_held_back_add (PstHeldBack *self, const char *part, const char *version, const char *reason)
{
  File file = { g_strdup (version), g_strdup (reason), TRUE };

  if (g_hash_table_insert (self->files, g_strdup (part), g_memdup2 (&file, sizeof file)))
    add_line (self->news, reason);
}

void
pst_held_back_remove (PstHeldBack *self, const char *part)
{
  g_hash_table_remove (self->files, part);
}

gboolean
pst_held_back_see (PstHeldBack *self, const char *part, const char *version)
{
  File *file = g_hash_table_lookup (self->files, part);

  if (file)
    file->was_seen = TRUE;
  return file && file->version && g_strcmp0 (file->version, version) == 0;
}

static gboolean
was_unseen (gpointer part, gpointer value, gpointer data)
{
  File *file = value;
  gboolean was_seen = file->was_seen;

  file->was_seen = FALSE;
  return !was_seen;
}

void
pst_held_back_forget_unseen (PstHeldBack *self)
{
  g_hash_table_foreach_remove (self->files, was_unseen, NULL);
}

char *
pst_held_back_take_news (PstHeldBack *self)
{
  char *news = self->news->len > 0 ? g_strdup (self->news->str) : NULL;

  g_string_truncate (self->news, 0);
  return news;
}

GError *
pst_held_back_explain (const PstHeldBack *self)
{
  guint n_files;
  g_autofree gpointer *parts = g_hash_table_get_keys_as_array (self->files, &n_files);
  g_autoptr (GString) text = g_string_new (NULL);

  if (n_files == 0 && self->faults->len == 0)
    return NULL;
  qsort (parts, n_files, sizeof *parts, pst_compare_names);
  if (n_files > 1)
    g_string_printf (text, ngettext ("%u file is held back:", "%u files are held back:", n_files),
                     n_files);
  for (guint i = 0; i < MIN (n_files, MAX_NAMED); i++)
    g_string_append_printf (text, "%s%s", n_files > 1 ? "\n  " : "",
                            ((const File *) g_hash_table_lookup (self->files, parts[i]))->reason);
  if (n_files > MAX_NAMED)
    g_string_append (text, "\n  …");
  if (self->faults->len > 0)
    add_line (text, self->faults->str);
  return g_error_new_literal (PST_SOURCE_ERROR, PST_SOURCE_ERROR_HELD_BACK, text->str);
}
