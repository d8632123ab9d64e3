/* SPDX-License-Identifier: MIT */

#include "designer/session/draft.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define FORMAT_VERSION 1
#define GROUP "Draft"
#define DELAY_MS 500

struct _PstDraft
{
  GObject parent_instance;
  PstSession *session;
  PstDocument *document;
  guint timer;
  GThreadPool *writer; /* one thread, so that a removal never overtakes a write */

  /* The writer's, once attached. */
  char *folder;
  char *path;
  int lock;
};

G_DEFINE_FINAL_TYPE (PstDraft, pst_draft, G_TYPE_OBJECT)

static char *
dup_home (void)
{
  return g_build_filename (g_get_user_state_dir (), "penstock", "drafts", NULL);
}

static gboolean
lock_folder (PstDraft *self)
{
  self->lock = open (self->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return self->lock >= 0 && flock (self->lock, LOCK_EX | LOCK_NB) == 0;
}

static void
unlock_folder (PstDraft *self)
{
  if (self->lock >= 0)
    g_close (self->lock, NULL);
  self->lock = -1;
}

/* Empty contents remove the copy. */
static void
write_in_thread (gpointer work, gpointer data)
{
  PstDraft *self = data;
  g_autofree char *contents = work;
  g_autoptr (GError) error = NULL;

  if (*contents == '\0')
    {
      (void) g_remove (self->path);
      (void) g_rmdir (self->folder);
      unlock_folder (self);
      return;
    }
  /* The text may hold a secret. */
  if (self->lock < 0 && g_mkdir_with_parents (self->folder, 0700) == 0)
    lock_folder (self);
  if (!g_file_set_contents_full (self->path, contents, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600,
                                 &error))
    g_printerr (_ ("Unsaved text cannot be kept safe from a crash: %s\n"), error->message);
}

static char *
encode (PstSession *session)
{
  g_autoptr (GKeyFile) keys = g_key_file_new ();
  const PstFileTraits *traits = pst_session_get_traits (session);
  GFile *file = pst_session_get_file (session);
  g_autofree char *uri = file ? g_file_get_uri (file) : NULL;

  g_key_file_set_integer (keys, GROUP, "Version", FORMAT_VERSION);
  if (uri)
    g_key_file_set_string (keys, GROUP, "File", uri);
  if (traits->etag)
    g_key_file_set_string (keys, GROUP, "ETag", traits->etag);
  g_key_file_set_boolean (keys, GROUP, "BOM", traits->has_bom);
  g_key_file_set_boolean (keys, GROUP, "CRLF", traits->all_crlf);
  g_key_file_set_string (keys, GROUP, "Text", pst_session_get_text (session));
  return g_key_file_to_data (keys, NULL, NULL);
}

static PstDocument *
decode (GKeyFile *keys)
{
  g_autofree char *uri = g_key_file_get_string (keys, GROUP, "File", NULL);
  g_autoptr (PstDocument) document = g_new0 (PstDocument, 1);

  *document = (PstDocument){ uri ? g_file_new_for_uri (uri) : NULL,
                             g_key_file_get_string (keys, GROUP, "Text", NULL),
                             { g_key_file_get_boolean (keys, GROUP, "BOM", NULL),
                               g_key_file_get_boolean (keys, GROUP, "CRLF", NULL),
                               g_key_file_get_string (keys, GROUP, "ETag", NULL) },
                             .unsaved = TRUE };
  return document->text ? g_steal_pointer (&document) : NULL;
}

static PstDocument *
read_document (const char *path, GString *problems)
{
  g_autoptr (GKeyFile) keys = g_key_file_new ();
  g_autoptr (GError) error = NULL;
  g_autofree char *name = g_filename_display_name (path);
  gboolean is_read = g_key_file_load_from_file (keys, path, G_KEY_FILE_NONE, &error);
  int version = is_read ? g_key_file_get_integer (keys, GROUP, "Version", NULL) : 0;
  PstDocument *document = version == FORMAT_VERSION ? decode (keys) : NULL;

  /* A crash may come between making the folder and writing the file. */
  if (document || g_error_matches (error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    return document;
  if (version > FORMAT_VERSION)
    g_string_append_printf (problems, _ ("%s was written by a newer Penstock, which can open it."),
                            name);
  else if (error && error->domain == G_FILE_ERROR)
    g_string_append_printf (problems, _ ("Cannot read %s: %s"), name, error->message);
  else
    g_string_append_printf (problems, _ ("%s is damaged."), name);
  g_string_append (problems, "\n\n");
  return NULL;
}

static PstDraft *
new_named (const char *name)
{
  PstDraft *self = g_object_new (PST_TYPE_DRAFT, NULL);
  g_autofree char *home = dup_home ();

  self->folder = g_build_filename (home, name, NULL);
  self->path = g_build_filename (self->folder, "draft", NULL);
  return self;
}

PstDraft *
pst_draft_new (void)
{
  g_autofree char *name = g_uuid_string_random ();

  return new_named (name);
}

GPtrArray *
pst_draft_find_abandoned (GString *problems)
{
  GPtrArray *drafts = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *home = dup_home ();
  g_autoptr (GDir) folders = g_dir_open (home, 0, NULL);
  const char *name;

  while (folders && (name = g_dir_read_name (folders)))
    {
      g_autoptr (PstDraft) draft = new_named (name);

      draft->document = lock_folder (draft) ? read_document (draft->path, problems) : NULL;
      if (draft->document)
        g_ptr_array_add (drafts, g_steal_pointer (&draft));
    }
  return drafts;
}

const PstDocument *
pst_draft_get_document (PstDraft *self)
{
  return self->document;
}

static void
discard (PstDraft *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  g_thread_pool_push (self->writer, g_strdup (""), NULL);
}

static void
due_cb (gpointer data)
{
  PstDraft *self = data;

  self->timer = 0;
  g_thread_pool_push (self->writer, encode (self->session), NULL);
}

static void
changed_cb (PstDraft *self)
{
  if (!pst_session_get_modified (self->session))
    discard (self);
  else if (self->timer == 0)
    self->timer = g_timeout_add_once (DELAY_MS, due_cb, self);
}

void
pst_draft_attach (PstDraft *self, PstSession *session)
{
  self->session = g_object_ref (session);
  g_signal_connect_object (session, "notify::text", G_CALLBACK (changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "notify::modified", G_CALLBACK (changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "closed", G_CALLBACK (discard), self, G_CONNECT_SWAPPED);
  changed_cb (self);
}

static void
pst_draft_finalize (GObject *object)
{
  PstDraft *self = PST_DRAFT (object);

  g_clear_handle_id (&self->timer, g_source_remove);
  g_thread_pool_free (self->writer, FALSE, TRUE);
  unlock_folder (self);
  g_clear_object (&self->session);
  g_clear_pointer (&self->document, pst_document_free);
  g_free (self->folder);
  g_free (self->path);
  G_OBJECT_CLASS (pst_draft_parent_class)->finalize (object);
}

static void
pst_draft_class_init (PstDraftClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pst_draft_finalize;
}

static void
pst_draft_init (PstDraft *self)
{
  self->lock = -1;
  self->writer = g_thread_pool_new (write_in_thread, self, 1, FALSE, NULL);
}
