/* SPDX-License-Identifier: MIT */
/* Picks the files of a sample that is to stand for them all. */

#include "source/files/file-source.h"

#define MAX_FILES 32

/* Of GPtrArray of the queue's links, by folder, in the order of first sight. */
static GPtrArray *
group_by_folder (GQueue *waiting)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *folders = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);

  for (GList *link = waiting->head; link; link = link->next)
    {
      g_autofree char *name = g_path_get_dirname (((const PstFile *) link->data)->name);
      GPtrArray *folder = g_hash_table_lookup (by_name, name);

      if (!folder)
        {
          g_ptr_array_add (folders, folder = g_ptr_array_new ());
          g_hash_table_insert (by_name, g_steal_pointer (&name), folder);
        }
      g_ptr_array_add (folder, link);
    }
  return folders;
}

/* Item `index` of `count` that lie evenly apart, from the first to the last. */
static gpointer
pick (const GPtrArray *items, guint index, guint count)
{
  return items->pdata[count > 1 ? (guint64) index * (items->len - 1) / (count - 1) : 0];
}

static int
compare_largest_first (gconstpointer first, gconstpointer second)
{
  const PstFile *a = (*(GList *const *) first)->data;
  const PstFile *b = (*(GList *const *) second)->data;

  return (a->status.size < b->status.size) - (a->status.size > b->status.size);
}

guint
pst_files_spread (GQueue *waiting)
{
  g_autoptr (GPtrArray) folders = group_by_folder (waiting);
  g_autoptr (GPtrArray) picked = g_ptr_array_new ();
  guint n_folders = MIN (folders->len, MAX_FILES);

  for (guint i = 0; i < n_folders; i++)
    {
      const GPtrArray *folder = pick (folders, i, n_folders);
      guint n_files = MIN (folder->len, MAX_FILES / n_folders);

      for (guint k = 0; k < n_files; k++)
        g_ptr_array_add (picked, pick (folder, k, n_files));
    }
  /* The smallest is read first, so that the larger ones make up for what it lacks. */
  g_ptr_array_sort (picked, compare_largest_first);
  for (guint i = 0; i < picked->len; i++)
    {
      g_queue_unlink (waiting, picked->pdata[i]);
      g_queue_push_head_link (waiting, picked->pdata[i]);
    }
  return picked->len;
}
