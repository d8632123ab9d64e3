/* SPDX-License-Identifier: MIT */
#include "designer/compare/druid-dialog.h"

#include <glib/gi18n.h>

#include "deploy/vendor/druid-sampler.h"
#include "designer/compare/comparison-sheet.h"
#include "designer/deploy/destination.h"
#include "designer/widgets/latest-task.h"
#include "designer/widgets/present.h"
#include "designer/widgets/widgets.h"
#include "preview/compare/comparison-words.h"

#define LAST_LOGIN "druid-login"

/* The names of the rows, as in a destination. */
static const char *const fields[] = { "address", "user", "secret", "authorities" };

struct _PstDruidDialog
{
  AdwWindow parent_instance;
  GtkLabel *announcement;
  GtkWidget *outcome;
  GtkSpinner *spinner;
  GtkImage *icon;
  GtkLabel *verdict;
  GtkLabel *notes;
  GtkWidget *differences;
  GtkTextBuffer *sheet;
  PstSession *session;
  PstSamplerRequest *request;
};

G_DEFINE_FINAL_TYPE (PstDruidDialog, pst_druid_dialog, ADW_TYPE_WINDOW)

typedef struct
{
  PstSamplerRequest *request;
  JsonObject *login;
  char *verdict;
  gboolean agrees;
  PstSheet *sheet; /* NULL if nothing was compared */
} Work;

static void
work_free (gpointer data)
{
  Work *work = data;

  pst_sampler_request_unref (work->request);
  json_object_unref (work->login);
  g_clear_pointer (&work->sheet, pst_sheet_free);
  g_free (work->verdict);
  g_free (work);
}

static GtkEditable *
get_field (PstDruidDialog *self, const char *name)
{
  return GTK_EDITABLE (
      gtk_widget_get_template_child (GTK_WIDGET (self), PST_TYPE_DRUID_DIALOG, name));
}

static JsonObject *
read_login (PstDruidDialog *self)
{
  JsonObject *login = json_object_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    {
      g_autofree char *text = g_strdup (gtk_editable_get_text (get_field (self, fields[i])));

      if (!g_str_equal (fields[i], "secret"))
        g_strstrip (text);
      pst_json_set_text (login, fields[i], *text ? text : NULL);
    }
  return login;
}

static void
compare (gpointer data, GCancellable *cancellable)
{
  Work *work = data;
  PstVendorLogin login = pst_destination_get_vendor (work->login);
  g_autoptr (GError) error = NULL;
  g_autoptr (PstComparison) comparison =
      pst_druid_sampler_compare (work->request, &login, cancellable, &error);

  work->verdict =
      comparison ? pst_comparison_summarize (comparison) : pst_present_sentence (error->message);
  work->agrees = comparison && pst_comparison_has_same_rows (comparison);
  work->sheet = comparison ? pst_comparison_sheet_new (comparison) : NULL;
}

/* With no `icon`, it is waiting. */
static void
show_verdict (PstDruidDialog *self, const char *icon, const char *style, const char *text)
{
  gtk_widget_show (self->outcome);
  gtk_widget_hide (self->differences);
  gtk_spinner_set_spinning (self->spinner, !icon);
  gtk_widget_set_visible (GTK_WIDGET (self->spinner), !icon);
  gtk_widget_set_visible (GTK_WIDGET (self->icon), icon != NULL);
  gtk_image_set_from_icon_name (self->icon, icon);
  gtk_widget_set_css_classes (GTK_WIDGET (self->icon), (const char *[]){ style, NULL });
  gtk_label_set_text (self->verdict, text);
}

static void
compared (gpointer owner, gpointer data)
{
  PstDruidDialog *self = owner;
  Work *work = data;

  if (!work->sheet)
    {
      show_verdict (self, "dialog-error-symbolic", "error", work->verdict);
      return;
    }
  show_verdict (self, work->agrees ? "object-select-symbolic" : "dialog-warning-symbolic",
                work->agrees ? "success" : "warning", work->verdict);
  pst_sheet_show (work->sheet, self->sheet);
  gtk_widget_show (self->differences);
}

static const PstLatestTask task = { "druid-sampler", compare, compared, work_free };

static void
check_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PstDruidDialog *self = PST_DRUID_DIALOG (widget);
  Work *work = g_new0 (Work, 1);

  work->request = pst_sampler_request_ref (self->request);
  work->login = read_login (self);
  g_object_set_data_full (G_OBJECT (self->session), LAST_LOGIN, read_login (self),
                          (GDestroyNotify) json_object_unref);
  show_verdict (self, NULL, NULL, _ ("Checking…"));
  pst_latest_task_start (self, &task, work, 0);
}

/* Nothing can be sent until the dialog names the host. */
static void
address_changed_cb (PstDruidDialog *self)
{
  g_autofree char *address = pst_editable_dup_stripped (get_field (self, "address"));
  g_autofree char *announcement = pst_druid_sampler_announce (self->request, address, NULL);

  gtk_label_set_text (
      self->announcement,
      announcement ? announcement
                   : _ ("Give the address of Druid’s Router, such as http://localhost:8888."));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "druid.check", announcement != NULL);
}

static void
fill (PstDruidDialog *self)
{
  g_autoptr (JsonObject) deployed = pst_destination_recall (self->session);
  JsonObject *last = g_object_get_data (G_OBJECT (self->session), LAST_LOGIN);
  g_autoptr (GString) notes = g_string_new (NULL);

  if (!last && pst_destination_get_place (deployed) == PST_PLACE_DRUID)
    last = deployed;
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    gtk_editable_set_text (get_field (self, fields[i]), pst_json_show_text (last, fields[i]));
  for (guint i = 0; i < self->request->notes->len; i++)
    g_string_append_printf (notes, "%s%s", i > 0 ? "\n" : "",
                            (const char *) self->request->notes->pdata[i]);
  gtk_label_set_text (self->notes, notes->str);
  gtk_widget_set_visible (GTK_WIDGET (self->notes), notes->len > 0);
  address_changed_cb (self);
}

void
pst_druid_dialog_present (GtkWindow *parent, PstSession *session)
{
  g_autoptr (GError) error = NULL;
  PstSamplerRequest *request = pst_sampler_request_new (pst_session_get_preview (session), &error);
  PstDruidDialog *self;

  if (!request)
    {
      pst_session_announce (session, error->message);
      return;
    }
  self = g_object_new (PST_TYPE_DRUID_DIALOG, "transient-for", parent, NULL);
  self->session = g_object_ref (session);
  self->request = request;
  fill (self);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (get_field (self, "address")));
}

static void
pst_druid_dialog_dispose (GObject *object)
{
  pst_latest_task_cancel (object, &task);
  g_clear_object (&PST_DRUID_DIALOG (object)->session);
  G_OBJECT_CLASS (pst_druid_dialog_parent_class)->dispose (object);
}

static void
pst_druid_dialog_finalize (GObject *object)
{
  pst_sampler_request_unref (PST_DRUID_DIALOG (object)->request);
  G_OBJECT_CLASS (pst_druid_dialog_parent_class)->finalize (object);
}

static void
pst_druid_dialog_class_init (PstDruidDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pst_druid_dialog_dispose;
  G_OBJECT_CLASS (klass)->finalize = pst_druid_dialog_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/druid-dialog.ui"));
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    gtk_widget_class_bind_template_child_full (widget_class, fields[i], FALSE, 0);
  gtk_widget_class_bind_template_child (widget_class, PstDruidDialog, announcement);
  gtk_widget_class_bind_template_child (widget_class, PstDruidDialog, outcome);
  gtk_widget_class_bind_template_child (widget_class, PstDruidDialog, spinner);
  gtk_widget_class_bind_template_child (widget_class, PstDruidDialog, icon);
  gtk_widget_class_bind_template_child (widget_class, PstDruidDialog, verdict);
  gtk_widget_class_bind_template_child (widget_class, PstDruidDialog, notes);
  gtk_widget_class_bind_template_child (widget_class, PstDruidDialog, differences);
  gtk_widget_class_bind_template_child (widget_class, PstDruidDialog, sheet);
  gtk_widget_class_bind_template_callback (widget_class, address_changed_cb);
  gtk_widget_class_install_action (widget_class, "druid.check", NULL, check_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
pst_druid_dialog_init (PstDruidDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
