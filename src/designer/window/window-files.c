/* SPDX-License-Identifier: MIT */
/* New, open, save and close. */

#include "designer/widgets/present.h"
#include "designer/widgets/settings.h"
#include "designer/window/new-dialog.h"
#include "designer/window/window-private.h"
#include "language/language.h"
#include "preview/source-summary.h"

static PstWindow *
find_window (GtkApplication *application, GFile *file)
{
  PstWindow *unused = NULL;

  for (const GList *link = gtk_application_get_windows (application); link; link = link->next)
    {
      PstWindow *window = PST_IS_WINDOW (link->data) ? link->data : NULL;
      GFile *shown = window ? pst_session_get_file (window->session) : NULL;

      if (file && shown && g_file_equal (shown, file))
        return window;
      if (window && !window->has_document && !unused)
        unused = window;
    }
  return unused ? unused : pst_window_new (application);
}

static void
take_setup (PstWindow *self, const PstSetup *given)
{
  const PstSetup *kept = pst_session_get_setup (self->session);
  PstSetup both = { given->target ? given->target : kept->target,
                    given->schema_path ? given->schema_path : kept->schema_path, NULL,
                    given->vendor_functions ? given->vendor_functions : kept->vendor_functions };

  if (given->target || given->schema_path || given->vendor_functions)
    pst_session_set_setup (self->session, &both, TRUE);
}

static void
open_stand_ins (PstWindow *self)
{
  g_autoptr (GFile) records = g_steal_pointer (&self->records_to_open);
  g_autoptr (GFile) sample = g_steal_pointer (&self->sample_to_open);
  g_autoptr (PstSetup) setup = g_steal_pointer (&self->setup_to_open);

  if (setup)
    take_setup (self, setup);
  if (records)
    pst_session_set_records_file (self->session, records);
  if (sample)
    pst_sampler_open (self->sampler, sample);
  pst_window_show_failures (self);
}

static void
read_cb (GObject *file, GAsyncResult *result, gpointer data)
{
  g_autoptr (PstWindow) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (PstDocument) document = pst_document_read_finish (result, &error);
  g_autofree char *name = pst_present_basename (G_FILE (file));
  g_autofree char *heading = g_strdup_printf (_ ("Cannot Open “%s”"), name);

  if (self->may_close)
    return;
  pst_settings_set_recent (G_FILE (file), document != NULL);
  if (document)
    {
      pst_window_show_document (self, document);
      open_stand_ins (self);
      return;
    }
  self->has_document = FALSE;
  pst_tell (self, heading, error->message);
}

PstWindow *
pst_window_open (GtkApplication *application, const PstOpening *opening)
{
  PstWindow *self = find_window (application, opening->pipeline);

  g_set_object (&self->records_to_open, opening->records);
  g_set_object (&self->sample_to_open, opening->sample);
  g_clear_pointer (&self->setup_to_open, pst_setup_unref);
  self->setup_to_open = opening->setup ? pst_setup_ref (opening->setup) : NULL;
  if (self->has_document)
    open_stand_ins (self);
  else
    pst_document_read_async (opening->pipeline, read_cb, g_object_ref (self));
  self->has_document = TRUE;
  gtk_window_present (GTK_WINDOW (self));
  return self;
}

static void
open_chosen (gpointer self, GFile *file)
{
  pst_window_open (gtk_window_get_application (self), &(PstOpening){ file });
}

static void
open_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  pst_choose_file (widget, _ ("Open a Pipeline"), GTK_FILE_CHOOSER_ACTION_OPEN,
                   pst_session_get_file (PST_WINDOW (widget)->session), NULL, open_chosen);
}

static void
open_uri_cb (GtkWidget *widget, const char *action, GVariant *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (uri, NULL));

  open_chosen (widget, file);
}

PstWindow *
pst_window_present_document (GtkApplication *application, const PstDocument *document)
{
  PstWindow *self = find_window (application, NULL);

  pst_window_show_document (self, document);
  gtk_window_present (GTK_WINDOW (self));
  return self;
}

void
pst_window_open_new (GtkApplication *application, const char *text, const PstPlan *probe,
                     PstSample *sample, const char *notes)
{
  PstWindow *self = pst_window_present_document (
      application, &(PstDocument){ .text = (char *) text, .unsaved = TRUE });
  g_autofree char *name = pst_sources_dup_summary (probe);

  self->allowed_contacts = pst_sources_describe_contacts (probe);
  pst_sampler_adopt (self->sampler, sample, name);
  if (*notes)
    pst_tell (self, _ ("Check the First Pipeline"), notes);
}

static void
tell_draft_problems_cb (gpointer data)
{
  g_autoptr (GString) problems = data;

  g_string_append (problems, _ ("Nothing has been changed. If you do not need the text, delete its "
                                "file, and this message will not come again."));
  pst_tell (gtk_application_get_active_window (GTK_APPLICATION (g_application_get_default ())),
            _ ("Cannot Recover Unsaved Text"), problems->str);
}

gboolean
pst_window_recover_drafts (GtkApplication *application)
{
  g_autoptr (GString) problems = g_string_new (NULL);
  g_autoptr (GPtrArray) drafts = pst_draft_find_abandoned (problems);

  /* After the caller has opened its own windows, which would cover the message. */
  if (problems->len > 0)
    g_timeout_add_once (0, tell_draft_problems_cb, g_steal_pointer (&problems));
  for (guint i = 0; i < drafts->len; i++)
    {
      PstWindow *self =
          pst_window_present_document (application, pst_draft_get_document (drafts->pdata[i]));

      g_set_object (&self->draft, drafts->pdata[i]);
      pst_draft_attach (self->draft, self->session);
      pst_session_announce (self->session, _ ("Unsaved changes were recovered"));
    }
  return drafts->len > 0;
}

static void
new_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  pst_new_dialog_present (GTK_WINDOW (widget), NULL);
}

static void
new_blank_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  pst_window_present_document (gtk_window_get_application (GTK_WINDOW (widget)),
                               &(PstDocument){ .text = "" });
}

static void write_file (PstWindow *self, GFile *file, gboolean overwrite);

static void
overwrite_answered_cb (PstWindow *self, const char *response)
{
  if (g_str_equal (response, "overwrite"))
    write_file (self, self->saving_to, TRUE);
}

static void
saved_cb (GObject *session, GAsyncResult *result, gpointer data)
{
  g_autoptr (PstWindow) self = data;
  g_autoptr (GError) error = NULL;
  gboolean saved = pst_session_save_finish (PST_SESSION (session), result, &error);

  g_application_release (g_application_get_default ());
  if (self->may_close)
    return;
  if (saved)
    pst_settings_set_recent (pst_session_get_file (self->session), TRUE);
  if (saved && self->close_after_save)
    gtk_window_close (GTK_WINDOW (self));
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG))
    pst_offer (pst_ask (self, _ ("Overwrite the File?"),
                        _ ("Another program has changed it since it was opened."),
                        G_CALLBACK (overwrite_answered_cb)),
               "overwrite", _ ("_Overwrite"), ADW_RESPONSE_DESTRUCTIVE);
  else if (error)
    pst_tell (self, _ ("Cannot Save the Pipeline"), error->message);
}

static void
write_file (PstWindow *self, GFile *file, gboolean overwrite)
{
  g_set_object (&self->saving_to, file);
  g_application_hold (g_application_get_default ());
  pst_session_save_async (self->session, file, overwrite, saved_cb, g_object_ref (self));
}

void
pst_window_open_converted (PstSession *original, const char *text, PstSample *sample, GFile *file)
{
  PstWindow *self =
      pst_window_present_document (GTK_APPLICATION (g_application_get_default ()),
                                   &(PstDocument){ .text = (char *) text, .unsaved = TRUE });

  pst_session_set_setup (self->session, pst_session_get_setup (original), TRUE);
  sample = sample ? sample : pst_session_get_sample (original);
  if (sample && pst_sample_get_length (sample) > 0)
    pst_sampler_keep (self->sampler, sample, pst_session_get_sample_name (original));
  if (file)
    write_file (self, file, TRUE);
}

static void
save_chosen (gpointer self, GFile *file)
{
  write_file (self, file, TRUE);
}

static void
save (PstWindow *self, gboolean choose, gboolean then_close)
{
  GFile *file = pst_session_get_file (self->session);
  const char *text = pst_session_get_text (self->session);
  const PstDialectClass *dialect = pst_dialect_get (pst_dialect_detect (text, strlen (text)));
  g_autofree char *name = file ? pst_present_basename (file) : g_strdup (dialect->file_name);

  self->close_after_save = then_close;
  if (file && !choose)
    write_file (self, file, FALSE);
  else
    pst_choose_file (self, _ ("Save the Pipeline"), GTK_FILE_CHOOSER_ACTION_SAVE, file, name,
                     save_chosen);
}

static void
save_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  save (PST_WINDOW (widget), g_str_equal (action, "win.save-as"), FALSE);
}

static void
deploying_answered_cb (PstWindow *self, const char *response)
{
  if (g_str_equal (response, "leave"))
    pst_session_set_deploying (self->session, NULL);
  self->may_close = g_str_equal (response, "stop") || g_str_equal (response, "leave");
  if (self->may_close)
    gtk_window_close (GTK_WINDOW (self));
}

/* Whether there is a deployment to ask about. */
static gboolean
ask_about_deploying (PstWindow *self)
{
  if (!pst_session_get_deploying (self->session))
    return FALSE;

  AdwMessageDialog *dialog = pst_ask (self, _ ("Stop Deploying?"),
                                      _ ("The vendor’s system can go on without this window."),
                                      G_CALLBACK (deploying_answered_cb));

  pst_offer (dialog, "stop", _ ("_Stop and Close"), ADW_RESPONSE_DESTRUCTIVE);
  pst_offer (dialog, "leave", _ ("_Keep It Running"), ADW_RESPONSE_SUGGESTED);
  return TRUE;
}

static void
changes_answered_cb (PstWindow *self, const char *response)
{
  if (g_str_equal (response, "save"))
    save (self, FALSE, TRUE);
  self->may_close = g_str_equal (response, "discard") && !ask_about_deploying (self);
  if (self->may_close)
    gtk_window_close (GTK_WINDOW (self));
}

/* Whether there are any. */
static gboolean
ask_about_changes (PstWindow *self)
{
  if (!pst_session_get_modified (self->session))
    return FALSE;

  AdwMessageDialog *dialog =
      pst_ask (self, _ ("Save Changes?"), _ ("Changes that are not saved will be lost."),
               G_CALLBACK (changes_answered_cb));

  pst_offer (dialog, "discard", _ ("_Discard"), ADW_RESPONSE_DESTRUCTIVE);
  pst_offer (dialog, "save", _ ("_Save"), ADW_RESPONSE_SUGGESTED);
  return TRUE;
}

gboolean
pst_window_close_request (GtkWindow *window)
{
  PstWindow *self = PST_WINDOW (window);

  if (!self->may_close && (ask_about_changes (self) || ask_about_deploying (self)))
    return GDK_EVENT_STOP;
  self->may_close = TRUE;
  pst_window_remember_layout (self);
  return GDK_EVENT_PROPAGATE;
}

void
pst_window_install_file_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "win.new", NULL, new_cb);
  gtk_widget_class_install_action (widget_class, "win.new-blank", NULL, new_blank_cb);
  gtk_widget_class_install_action (widget_class, "win.open", NULL, open_cb);
  gtk_widget_class_install_action (widget_class, "win.open-uri", "s", open_uri_cb);
  gtk_widget_class_install_action (widget_class, "win.save", NULL, save_cb);
  gtk_widget_class_install_action (widget_class, "win.save-as", NULL, save_cb);
}
