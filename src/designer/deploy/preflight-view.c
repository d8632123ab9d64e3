/* SPDX-License-Identifier: MIT */
#include "designer/deploy/preflight-view.h"

#include <glib/gi18n.h>

#include "designer/widgets/highlighting.h"
#include "designer/widgets/widgets.h"

#define MAX_LINES 100

struct _PstPreflightView
{
  AdwBin parent_instance;
  GtkBox *findings;
  GtkBox *changes;
  GtkWidget *changes_group;
  GtkWidget *ddl_group;
  GtkTextView *view;
  GtkSourceBuffer *ddl;
};

G_DEFINE_FINAL_TYPE (PstPreflightView, pst_preflight_view, ADW_TYPE_BIN)

typedef struct
{
  const char *icon;
  const char *style;
  const char *name;
} Mark;

static const Mark marks[] = {
  [PST_FINDING_OK] = { "object-select-symbolic", "success", N_ ("Passed") },
  [PST_FINDING_WARNING] = { "dialog-warning-symbolic", "warning", N_ ("Warning") },
  [PST_FINDING_ERROR] = { "dialog-error-symbolic", "error", N_ ("Error") },
};
static const Mark change_mark = { "document-edit-symbolic", "dim-label", N_ ("Change") };

static void
add_line (GtkBox *list, const Mark *mark, const char *text)
{
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 9);
  GtkWidget *image = g_object_new (GTK_TYPE_IMAGE, "icon-name", mark->icon, "valign",
                                   GTK_ALIGN_START, "margin-top", 2, NULL);

  gtk_widget_add_css_class (image, mark->style);
  pst_widget_set_accessible_name (image, _ (mark->name));
  gtk_box_append (GTK_BOX (line), image);
  gtk_box_append (GTK_BOX (line),
                  g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL));
  gtk_box_append (list, line);
}

void
pst_preflight_view_show (PstPreflightView *self, JsonObject *report)
{
  JsonArray *findings = pst_json_get_array (report, "findings");
  JsonArray *changes = pst_json_get_array (report, "changes");
  const char *ddl = pst_json_show_text (report, "ddl");

  pst_widget_unparent_children (self->findings);
  pst_widget_unparent_children (self->changes);
  for (guint i = 0; i < pst_json_count (findings); i++)
    {
      JsonObject *finding = pst_json_object_at (findings, i);
      PstFinding severity = pst_finding_get_severity (finding);

      if (i < MAX_LINES || severity == PST_FINDING_ERROR)
        add_line (self->findings, &marks[severity], pst_json_show_text (finding, "message"));
    }
  for (guint i = 0; i < pst_json_count (changes); i++)
    add_line (self->changes, &change_mark, pst_json_text_at (changes, i));
  if (pst_json_count (changes) == 0)
    add_line (self->changes, &marks[PST_FINDING_OK], _ ("Nothing changes."));
  gtk_widget_set_visible (self->changes_group,
                          pst_json_count (changes) > 0 || pst_json_get_flag (report, "replaces"));
  gtk_widget_set_visible (self->ddl_group, *ddl != '\0');
  gtk_text_buffer_set_text (GTK_TEXT_BUFFER (self->ddl), ddl, MAX ((int) strlen (ddl) - 1, 0));
}

void
pst_preflight_view_show_failure (PstPreflightView *self, const char *problem)
{
  pst_widget_unparent_children (self->findings);
  add_line (self->findings, &marks[PST_FINDING_ERROR], problem);
}

char *
pst_preflight_view_dup_ddl (PstPreflightView *self)
{
  char *text;

  g_object_get (self->ddl, "text", &text, NULL);
  return text;
}

static void
pst_preflight_view_class_init (PstPreflightViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/preflight-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstPreflightView, findings);
  gtk_widget_class_bind_template_child (widget_class, PstPreflightView, changes);
  gtk_widget_class_bind_template_child (widget_class, PstPreflightView, changes_group);
  gtk_widget_class_bind_template_child (widget_class, PstPreflightView, ddl_group);
  gtk_widget_class_bind_template_child (widget_class, PstPreflightView, view);
  gtk_widget_class_bind_template_child (widget_class, PstPreflightView, ddl);
}

static void
pst_preflight_view_init (PstPreflightView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  pst_highlighting_attach (self->view);
  pst_highlighting_set_language (self->ddl, "sql");
}
