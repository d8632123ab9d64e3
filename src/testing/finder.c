/* SPDX-License-Identifier: MIT */
/* Finds test files. */

#include "base/file-name.h"
#include "testing/test-file.h"
#include "value/text.h"

/* The paths of what is not hidden, sorted. */
static GPtrArray *
list_folder (const char *folder, GError **error)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, error);
  GPtrArray *paths = dir ? g_ptr_array_new_with_free_func (g_free) : NULL;

  for (const char *name; dir && (name = g_dir_read_name (dir));)
    if (*name != '.')
      g_ptr_array_add (paths, g_str_equal (folder, ".") ? g_strdup (name)
                                                        : g_build_filename (folder, name, NULL));
  if (paths)
    g_ptr_array_sort (paths, pst_compare_names);
  return paths;
}

gboolean
pst_test_files_find_below (const char *folder, GPtrArray *tests, GError **error)
{
  g_autoptr (GPtrArray) paths = list_folder (folder, error);

  for (guint i = 0; paths && i < paths->len; i++)
    {
      const char *path = paths->pdata[i];

      if (pst_name_has_extension (path, PST_TEST_FILE_SUFFIX))
        g_ptr_array_add (tests, pst_test_file_open (path));
      else if (g_file_test (path, G_FILE_TEST_IS_DIR) && !g_file_test (path, G_FILE_TEST_IS_SYMLINK)
               && !pst_test_files_find_below (path, tests, error))
        return FALSE;
    }
  return paths != NULL;
}

static gboolean
is_same_file (const char *path, const char *other)
{
  g_autofree char *real = realpath (path, NULL);
  g_autofree char *other_real = realpath (other, NULL);

  return real && g_strcmp0 (real, other_real) == 0;
}

gboolean
pst_test_files_find_beside (const char *pipeline, GPtrArray *tests, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (pipeline);
  g_autoptr (GPtrArray) paths = list_folder (folder, error);

  for (guint i = 0; paths && i < paths->len; i++)
    {
      g_autoptr (PstTestFile) test = pst_name_has_extension (paths->pdata[i], PST_TEST_FILE_SUFFIX)
                                         ? pst_test_file_open (paths->pdata[i])
                                         : NULL;

      if (test && (!test->pipeline || is_same_file (test->pipeline, pipeline)))
        g_ptr_array_add (tests, g_steal_pointer (&test));
    }
  return paths != NULL;
}
