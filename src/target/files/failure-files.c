/* SPDX-License-Identifier: MIT */
#include "target/files/failure-files.h"

#include <glib/gi18n.h>

#include "value/text.h"

GPtrArray *
pst_list_parts (const char *folder, const char *suffix, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GDir) dir = NULL;
  const char *name;

  if (g_file_test (folder, G_FILE_TEST_EXISTS) && !(dir = g_dir_open (folder, 0, error)))
    return NULL;
  while (dir && (name = g_dir_read_name (dir)))
    if (g_str_has_suffix (name, suffix)
        && g_regex_match_simple ("^\\d{10}-[0-9a-f]{8}\\.\\w+$", name, G_REGEX_RAW, 0))
      g_ptr_array_add (names, g_strdup (name));
  g_ptr_array_sort (names, pst_compare_names);
  return g_steal_pointer (&names);
}

gboolean
pst_failure_file_read (const char *path, PstFailureLineFunc func, gpointer data, gboolean *stopped,
                       GError **error)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, error);
  g_autoptr (PstArena) arena = pst_arena_new ();
  const char *text = file ? g_mapped_file_get_contents (file) : NULL;
  gsize length = file ? g_mapped_file_get_length (file) : 0;

  for (gsize start = 0, number = 1; start < length && !*stopped; number++)
    {
      const char *end = memchr (text + start, '\n', length - start);
      PstValue line = pst_string (text + start, (end ? (gsize) (end - text) : length) - start);
      PstValue cells[PST_N_FAILURE_COLUMNS];

      if (!pst_failure_row_parse (line, arena, cells))
        return pst_target_fail (error, PST_TARGET_ERROR_FAILED, _ ("Line %zu of %s is damaged"),
                                number, path);
      *stopped = !func (line, cells, data);
      start += line.length + 1;
      pst_arena_reset (arena);
    }
  return file != NULL;
}
