/* SPDX-License-Identifier: MIT */
#include "source/files/file-mark.h"

#include <string.h>

guint
pst_file_id_hash (gconstpointer id)
{
  return (guint) ((const PstFileId *) id)->inode;
}

gboolean
pst_file_id_equal (gconstpointer first, gconstpointer second)
{
  const PstFileId *a = first;
  const PstFileId *b = second;

  return a->inode == b->inode && a->birth == b->birth;
}

gboolean
pst_file_status_holds (const PstFileStatus *before, const PstFileStatus *now)
{
  if (now->tag)
    return *now->tag && g_strcmp0 (before->tag, now->tag) == 0
           && (before->size == 0 || now->size == 0 || before->size == now->size);
  return before->size == now->size && before->modified == now->modified
         && (before->id.inode == 0
             || (pst_file_id_equal (&before->id, &now->id) && before->changed == now->changed));
}

static void
write_digest (GString *text, const char *name, PstDigest digest)
{
  if (digest.length > 0)
    g_string_append_printf (text, " %s=%" G_GUINT64_FORMAT ":%" G_GINT64_MODIFIER "x", name,
                            digest.length, digest.sum);
}

char *
pst_file_mark_write (const PstFileMark *mark)
{
  const PstFileStatus *status = &mark->status;
  GString *text = g_string_new (NULL);

  g_string_printf (text, "size=%" G_GUINT64_FORMAT " modified=%" G_GINT64_FORMAT, status->size,
                   status->modified);
  if (status->id.inode != 0)
    g_string_append_printf (
        text, " changed=%" G_GINT64_FORMAT " id=%" G_GUINT64_FORMAT ":%" G_GINT64_FORMAT,
        status->changed, status->id.inode, status->id.birth);
  write_digest (text, "read", mark->content);
  write_digest (text, "last", mark->last);
  if (mark->is_gone)
    g_string_append (text, " gone=1");
  if (mark->is_doubted)
    g_string_append (text, " doubted=1");
  if (status->tag)
    g_string_append_uri_escaped (g_string_append (text, " tag="), status->tag, "\"/:,+=", TRUE);
  g_string_append (g_string_append (text, " path="), mark->path);
  return g_string_free (text, FALSE);
}

static void
read_field (PstFileMark *mark, const char *name, char *value)
{
  char *end;
  guint64 first = g_ascii_strtoull (value, &end, 10);
  const char *second = *end == ':' ? end + 1 : "";

  if (g_str_equal (name, "size"))
    mark->status.size = first;
  else if (g_str_equal (name, "modified"))
    mark->status.modified = (gint64) first;
  else if (g_str_equal (name, "changed"))
    mark->status.changed = (gint64) first;
  else if (g_str_equal (name, "id"))
    mark->status.id = (PstFileId){ first, g_ascii_strtoll (second, NULL, 10) };
  else if (g_str_equal (name, "read"))
    mark->content = (PstDigest){ first, g_ascii_strtoull (second, NULL, 16) };
  else if (g_str_equal (name, "last"))
    mark->last = (PstDigest){ first, g_ascii_strtoull (second, NULL, 16) };
  else if (g_str_equal (name, "gone"))
    mark->is_gone = TRUE;
  else if (g_str_equal (name, "doubted"))
    mark->is_doubted = TRUE;
  else if (g_str_equal (name, "tag"))
    {
      g_autofree char *tag = g_uri_unescape_string (value, NULL);

      if (tag)
        g_strlcpy (value, tag, strlen (value) + 1);
      mark->status.tag = value;
    }
}

PstFileMark
pst_file_mark_read (char *version, const char *part)
{
  PstFileMark mark = { part };

  /* In format version 1, that of a remote file is its tag alone. */
  if (!version || !g_str_has_prefix (version, "size="))
    return (PstFileMark){ part, .status.tag = version };
  while (version && !g_str_has_prefix (version, "path="))
    {
      char *value = strsep (&version, " ");
      const char *name = strsep (&value, "=");

      if (value)
        read_field (&mark, name, value);
    }
  if (version)
    mark.path = version + strlen ("path=");
  return mark;
}

const char *const pst_packed_extensions[] = { ".gz", ".gzip", ".zst", ".zstd",   ".bz2",
                                              ".xz", ".lz4",  ".sz",  ".snappy", NULL };

gsize
pst_file_name_measure_plain (const char *name)
{
  const char *dot = strrchr (name, '.');

  for (gsize i = 0; dot && pst_packed_extensions[i]; i++)
    if (g_ascii_strcasecmp (dot, pst_packed_extensions[i]) == 0)
      return (gsize) (dot - name);
  return strlen (name);
}
