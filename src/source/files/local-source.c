/* SPDX-License-Identifier: MIT */
/* Files on this machine, and the records file that stands in for any source. */
#include "source/files/file-source.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/sandbox.h"
#include "connect/permits.h"

typedef struct
{
  PstFileSource parent;
  /* Every file's name starts with this: an absolute path, or one from the plan's folder. */
  const char *start;
  gboolean wants_hidden;
} LocalSource;

/* A folder being walked. The chain of them tells a link that loops. */
typedef struct Folder
{
  const GStatBuf *status;
  const struct Folder *parent;
} Folder;

static gboolean
fail_with_errno (const char *path, int code, GError **error)
{
  PstSourceError kind = code == ENOENT   ? PST_SOURCE_ERROR_NOT_FOUND
                        : code == EACCES ? PST_SOURCE_ERROR_UNREADABLE
                                         : PST_SOURCE_ERROR_FAILED;

  return pst_source_fail (error, kind, _ ("Cannot read %s: %s"), path, g_strerror (code));
}

static char *
make_absolute (const LocalSource *source, const char *name)
{
  return g_canonicalize_filename (name, source->parent.parent.plan->folder);
}

static gboolean
permit (const LocalSource *source, const char *path, GError **error)
{
  return pst_permit_path (path, source->parent.parent.secrets, error)
         && pst_sandbox_check_path (path, error);
}

/* Unlike replacing the bad bytes, escaping keeps different names apart. */
static char *
make_utf8 (const char *name)
{
  return g_utf8_validate (name, -1, NULL) ? g_strdup (name) : g_strescape (name, NULL);
}

/* The way from `folder` to `path`, going up only if `may_climb`; otherwise the absolute path. */
static char *
make_relative (const char *path, const char *folder, gboolean may_climb)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFile) base = g_file_new_for_path (folder);
  g_autoptr (GString) way = g_string_new (NULL);

  while (base != NULL)
    {
      g_autofree char *below = g_file_get_relative_path (base, file);
      g_autoptr (GFile) parent = may_climb ? g_file_get_parent (base) : NULL;

      if (below != NULL)
        return g_strconcat (way->str, below, NULL);
      g_string_append (way, "../");
      g_set_object (&base, parent);
    }
  return g_strdup (path);
}

static void
set_status (PstFile *file, const GStatBuf *status)
{
  file->modified = (gint64) status->st_mtim.tv_sec * 1000 + status->st_mtim.tv_nsec / 1000000;
  g_free (file->version);
  file->version = g_strdup_printf ("size=%" G_GINT64_FORMAT " modified=%" G_GINT64_FORMAT,
                                   (gint64) status->st_size, file->modified);
}

static gboolean
offer_file (LocalSource *source, const char *name, const GStatBuf *status, GError **error)
{
  PstFile *file = g_new0 (PstFile, 1);
  g_autofree char *part = NULL;

  file->location = make_absolute (source, name);
  /* So that positions hold when the pipeline is moved together with its files. */
  part = make_relative (file->location, source->parent.parent.plan->folder,
                        !g_path_is_absolute (name));
  file->name = make_utf8 (name);
  file->origin = make_utf8 (file->location);
  file->part = make_utf8 (part);
  file->size = (guint64) status->st_size;
  set_status (file, status);
  return pst_file_source_offer (&source->parent, file, error);
}

static gboolean
is_being_walked (const GStatBuf *status, const Folder *folder)
{
  for (; folder != NULL; folder = folder->parent)
    if (folder->status->st_dev == status->st_dev && folder->status->st_ino == status->st_ino)
      return TRUE;
  return FALSE;
}

static gboolean walk (LocalSource *source, const char *name, const Folder *folder, GError **error);

static gboolean
visit (LocalSource *source, const char *name, const Folder *parent, GError **error)
{
  const PstNamePattern *pattern = source->parent.pattern;
  g_autofree char *path = make_absolute (source, name);
  g_autofree char *as_folder = g_strconcat (name, "/", NULL);
  GStatBuf status;
  Folder folder = { &status, parent };

  /* A link to nowhere is an error only if it is chosen, when opening it fails. */
  if (g_stat (path, &status) != 0 && g_lstat (path, &status) != 0)
    return errno == ENOENT || fail_with_errno (path, errno, error);
  if (S_ISREG (status.st_mode) || S_ISLNK (status.st_mode))
    return offer_file (source, name, &status, error);
  if (!S_ISDIR (status.st_mode) || is_being_walked (&status, parent)
      || (pattern != NULL && !pst_name_pattern_may_match_below (pattern, as_folder)))
    return TRUE;
  return walk (source, as_folder, &folder, error);
}

/* `name` is empty or ends with a slash. */
static gboolean
walk (LocalSource *source, const char *name, const Folder *folder, GError **error)
{
  g_autofree char *path = make_absolute (source, name);
  g_autoptr (GError) failure = NULL;
  g_autoptr (GDir) dir = NULL;
  const char *child;

  if (!permit (source, path, error))
    return FALSE;
  if ((dir = g_dir_open (path, 0, &failure)) == NULL)
    return pst_source_fail (error, PST_SOURCE_ERROR_FAILED, "%s", failure->message);
  while ((child = g_dir_read_name (dir)) != NULL)
    {
      g_autofree char *child_name = g_strconcat (name, child, NULL);
      gboolean hidden =
          child[0] == '.' && !source->wants_hidden && strlen (name) >= strlen (source->start);

      if (g_cancellable_set_error_if_cancelled (source->parent.parent.stop, error))
        return FALSE;
      if (!hidden && g_str_has_prefix (child_name, source->start)
          && !visit (source, child_name, folder, error))
        return FALSE;
    }
  return TRUE;
}

/* Up to and with the last slash. */
static char *
dup_folder_of (const char *name)
{
  const char *slash = strrchr (name, '/');

  return g_strndup (name, slash != NULL ? (gsize) (slash + 1 - name) : 0);
}

static gboolean
list_files (PstFileSource *base, GError **error)
{
  LocalSource *source = (LocalSource *) base;
  g_autofree char *start_path = make_absolute (source, source->start);
  g_autofree char *name = dup_folder_of (source->start);
  g_autofree char *path = make_absolute (source, name);
  GStatBuf status;
  Folder folder = { &status, NULL };

  if (!permit (source, start_path, error))
    return FALSE;
  if (g_stat (start_path, &status) == 0 && S_ISREG (status.st_mode))
    base->listed_all = offer_file (source, source->start, &status, error);
  else if (g_stat (path, &status) == 0)
    base->listed_all = walk (source, name, &folder, error);
  else
    base->listed_all = errno == ENOENT || fail_with_errno (path, errno, error);
  return base->listed_all;
}

static gboolean
offer_named_file (LocalSource *source, const char *name, GError **error)
{
  g_autofree char *path = make_absolute (source, name);
  GStatBuf status;

  if (!permit (source, path, error))
    return FALSE;
  if (g_stat (path, &status) != 0)
    return fail_with_errno (path, errno, error);
  if (S_ISDIR (status.st_mode))
    return fail_with_errno (path, EISDIR, error);
  return offer_file (source, name, &status, error);
}

static gboolean
list_records_file (PstFileSource *base, GError **error)
{
  base->listed_all = TRUE;
  return offer_named_file ((LocalSource *) base, ((LocalSource *) base)->start, error);
}

/* The pattern chooses only among the files below the prefix. */
static gboolean
list_named_files (PstFileSource *base, GError **error)
{
  if (base->filter.prefix && !list_files (base, error))
    return FALSE;
  g_clear_pointer (&base->pattern, pst_name_pattern_free);
  for (const char *const *listed = base->filter.names; *listed; listed++)
    {
      const char *name = *listed;

      if (!pst_source_resolve (&base->parent, &name, error)
          || !offer_named_file ((LocalSource *) base, name, error))
        return FALSE;
    }
  base->listed_all = TRUE;
  return TRUE;
}

static void
restore_pattern (PstFileSource *source)
{
  pst_file_source_compile_pattern (source, NULL);
}

static GInputStream *
open_file (PstFileSource *source, PstFile *file, GError **error)
{
  GStatBuf status;
  int fd;

  if (!permit ((LocalSource *) source, file->location, error))
    return NULL;
  if ((fd = g_open (file->location, O_RDONLY | O_CLOEXEC, 0)) < 0)
    {
      fail_with_errno (file->origin, errno, error);
      return NULL;
    }
  if (fstat (fd, &status) == 0)
    set_status (file, &status);
  return g_unix_input_stream_new (fd, TRUE);
}

static const char *
skip_dot_slash (const char *name)
{
  while (name != NULL && g_str_has_prefix (name, "./"))
    name += 2;
  return name;
}

/* The prefix, spelt as the pattern spells its paths, and with a slash if it is a folder. */
static const char *
find_start (LocalSource *source)
{
  PstArena *arena = source->parent.parent.arena;
  const PstNamePattern *pattern = source->parent.pattern;
  const char *fixed = pattern != NULL ? pst_name_pattern_get_fixed_start (pattern) : "";
  const char *prefix = source->parent.filter.prefix;
  g_autofree char *path = NULL;

  if (prefix == NULL || *prefix == '\0' || g_str_equal (prefix, "."))
    return pst_arena_adopt (arena, dup_folder_of (fixed), g_free);
  path = make_absolute (source, prefix);
  if (g_path_is_absolute (fixed))
    prefix = path;
  if (g_file_test (path, G_FILE_TEST_IS_DIR) && !g_str_has_suffix (prefix, "/"))
    return pst_arena_printf (arena, "%s/", prefix);
  return pst_arena_strdup (arena, prefix);
}

static gboolean
open_records_file (LocalSource *source, GError **error)
{
  static const PstFileStore store = { .list = list_records_file, .open = open_file };
  PstSource *base = &source->parent.parent;

  source->start = pst_arena_adopt (
      base->arena, g_canonicalize_filename (base->options.records_path, NULL), g_free);
  source->parent.place = source->start;
  return pst_file_source_start (&source->parent, &store, error);
}

static gboolean
local_open (PstSource *base, GError **error)
{
  static const PstFileStore walking = { .shows_unfinished = TRUE,
                                        .list = list_files,
                                        .open = open_file };
  static const PstFileStore naming = {
    .shows_unfinished = TRUE, .list = list_named_files, .rewind = restore_pattern, .open = open_file
  };
  LocalSource *source = (LocalSource *) base;
  PstFileFilter *filter = &source->parent.filter;

  if (base->options.records_path != NULL)
    return open_records_file (source, error);
  if (!pst_file_source_resolve_filter (&source->parent, error))
    return FALSE;
  filter->prefix = skip_dot_slash (filter->prefix);
  filter->first_name = skip_dot_slash (filter->first_name);
  filter->last_name = skip_dot_slash (filter->last_name);
  if (filter->syntax == PST_PATTERN_GLOB)
    filter->pattern = skip_dot_slash (filter->pattern);
  if (!pst_file_source_compile_pattern (&source->parent, error))
    return FALSE;

  /* As in a shell, hidden files are read only by a pattern that spells out the dot. */
  source->wants_hidden =
      filter->pattern != NULL
      && g_regex_match_simple (filter->syntax == PST_PATTERN_GLOB ? "(^|/)\\.[^./]"
                                                                  : "(^|/)\\\\\\.[^\\\\/]",
                               filter->pattern, 0, 0);
  source->start = find_start (source);
  source->parent.place =
      pst_arena_adopt (base->arena, make_absolute (source, source->start), g_free);
  return pst_file_source_start (&source->parent, filter->names ? &naming : &walking, error);
}

const PstSourceType pst_local_source_type = {
  .name = "files",
  .size = sizeof (LocalSource),
  .can_watch = TRUE,
  .open = local_open,
  .read = pst_file_source_read,
  .close = pst_file_source_close,
  .explain_delay = pst_file_source_explain_delay,
  .explain_emptiness = pst_file_source_explain_emptiness,
  .check = pst_file_source_check,
};
