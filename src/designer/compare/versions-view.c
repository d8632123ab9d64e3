/* SPDX-License-Identifier: MIT */
#include "designer/compare/versions-view.h"

#include <glib/gi18n.h>

#include "designer/compare/text-pane.h"
#include "designer/editor/problem-row.h"
#include "designer/widgets/widgets.h"
#include "preview/compare/comparison-words.h"
#include "preview/display.h"

#define MAX_NOTES 100
#define MAX_NOTE_WIDTH 10000
#define NOTES_HEIGHT 96
#define NOTES_HEIGHT_ALONE 240
/* What the texts gain at first when there are no rows to list. */
#define SPARE_HEIGHT 90

struct _PstVersionsView
{
  AdwBin parent_instance;
  GtkPaned *paned;
  GtkWidget *texts;
  PstTextPane *old;
  PstTextPane *new;
  GtkSpinner *spinner;
  GtkImage *icon;
  GtkLabel *verdict;
  GtkWidget *results;
  GtkWidget *notes_box;
  GtkScrolledWindow *notes_scroller;
  GtkListBox *notes;
  GtkWidget *sheet_scroller;
  GtkTextBuffer *sheet;
  PstPreview *preview;
  PstVersions *versions;
  gboolean is_waiting;
};

G_DEFINE_FINAL_TYPE (PstVersionsView, pst_versions_view, ADW_TYPE_BIN)

static void
set_waiting (PstVersionsView *self, gboolean is_waiting)
{
  self->is_waiting = is_waiting;
  gtk_spinner_set_spinning (self->spinner, is_waiting);
  gtk_widget_set_visible (GTK_WIDGET (self->spinner), is_waiting);
  gtk_widget_set_visible (GTK_WIDGET (self->icon), !is_waiting);
  pst_widget_set_css_class (self->texts, "stale", is_waiting);
  pst_widget_set_css_class (self->results, "stale", is_waiting);
}

PstPreview *
pst_versions_view_wait (PstVersionsView *self, const char *message)
{
  set_waiting (self, TRUE);
  gtk_label_set_text (self->verdict, message);
  return self->preview;
}

static void
note_activated_cb (PstVersionsView *self, GObject *row)
{
  const PstDiagnostic *note = g_object_get_data (row, "note");
  PstSide side = GPOINTER_TO_UINT (g_object_get_data (row, "side"));

  pst_text_pane_reveal (side == PST_SIDE_OLD ? self->old : self->new,
                        self->versions->sides[side].text, note->span);
}

/* A list of assumptions is long, and each of them matters. */
static void
show_whole (GtkLabel *label, const char *message)
{
  g_autofree char *whole = pst_display_dup_line (message, strlen (message), MAX_NOTE_WIDTH);

  if (*whole)
    whole[0] = gtk_label_get_text (label)[0];
  gtk_label_set_text (label, whole);
  gtk_label_set_ellipsize (label, PANGO_ELLIPSIZE_NONE);
}

static guint
add_notes (PstVersionsView *self, PstSide side, PstSeverity severity)
{
  const PstVersion *version = &self->versions->sides[side];
  guint n_added = 0;

  for (guint i = 0; i < version->notes->len && n_added < MAX_NOTES; i++)
    {
      PstDiagnostic *note = version->notes->pdata[i];

      if (note->severity != severity)
        continue;

      PstProblemRow row = pst_problem_row_append (self->notes);

      pst_problem_row_fill (&row, note, version->text);
      show_whole (row.message, note->message);
      gtk_widget_hide (row.fix);
      g_object_set_data (G_OBJECT (row.row), "note", note);
      g_object_set_data (G_OBJECT (row.row), "side", GUINT_TO_POINTER (side));
      n_added++;
    }
  return n_added;
}

static void
show_notes (PstVersionsView *self)
{
  guint n_notes = 0;

  pst_list_box_clear (self->notes);
  for (int severity = PST_SEVERITY_ERROR; severity >= PST_SEVERITY_WARNING; severity--)
    for (PstSide side = 0; side < PST_N_SIDES; side++)
      n_notes += add_notes (self, side, severity);
  gtk_widget_set_visible (self->notes_box, n_notes > 0);
  gtk_scrolled_window_set_max_content_height (
      self->notes_scroller, self->versions->sheet ? NOTES_HEIGHT : NOTES_HEIGHT_ALONE);
}

static void
set_verdict (PstVersionsView *self, const char *icon, const char *style, const char *text)
{
  gtk_image_set_from_icon_name (self->icon, icon);
  gtk_widget_set_css_classes (GTK_WIDGET (self->icon), (const char *[]){ style, NULL });
  gtk_label_set_text (self->verdict, text);
}

static void
show_verdict (PstVersionsView *self)
{
  const PstComparison *comparison = self->versions->comparison;
  g_autofree char *summary = comparison ? pst_comparison_summarize (comparison) : NULL;

  if (!comparison)
    set_verdict (self, "dialog-error-symbolic", "error", self->versions->problem);
  else if (pst_preview_get_n_records (self->versions->preview) == 0)
    set_verdict (self, "dialog-information-symbolic", "dim-label",
                 _ ("There is no sample, so no rows were compared. Take one first."));
  else if (pst_comparison_has_same_rows (comparison)
           && pst_comparison_count_records_read (comparison) > 0)
    set_verdict (self, "object-select-symbolic", "success", summary);
  else
    set_verdict (self, "dialog-warning-symbolic", "warning", summary);
}

void
pst_versions_view_show (PstVersionsView *self, PstVersions *versions, const char *absence)
{
  if (!self->versions && (!versions->comparison || pst_comparison_is_same (versions->comparison)))
    gtk_paned_set_position (self->paned, gtk_paned_get_position (self->paned) + SPARE_HEIGHT);
  g_clear_pointer (&self->versions, pst_versions_free);
  self->versions = versions;
  set_waiting (self, FALSE);
  pst_text_pane_show (self->old, &versions->sides[PST_SIDE_OLD], PST_SIDE_OLD, absence);
  pst_text_pane_show (self->new, &versions->sides[PST_SIDE_NEW], PST_SIDE_NEW, absence);
  show_notes (self);
  show_verdict (self);
  if (versions->sheet)
    pst_sheet_show (versions->sheet, self->sheet);
  gtk_widget_set_visible (self->sheet_scroller, versions->sheet != NULL);
}

const PstVersions *
pst_versions_view_get_versions (PstVersionsView *self)
{
  return self->is_waiting ? NULL : self->versions;
}

static void
preview_changed_cb (PstVersionsView *self, GParamSpec *property, PstSession *session)
{
  PstPreview *preview = pst_session_get_preview (session);

  if (pst_preview_get_n_records (self->preview) > 0 || !pst_session_is_current (session)
      || pst_preview_get_n_records (preview) == 0)
    return;
  pst_preview_unref (self->preview);
  self->preview = pst_preview_ref (preview);
  g_signal_emit_by_name (self, "outdated");
}

void
pst_versions_view_attach (PstVersionsView *self, PstSession *session)
{
  self->preview = pst_preview_ref (pst_session_get_preview (session));
  g_signal_connect_object (session, "notify::preview", G_CALLBACK (preview_changed_cb), self,
                           G_CONNECT_SWAPPED);
}

static void
pst_versions_view_finalize (GObject *object)
{
  g_clear_pointer (&PST_VERSIONS_VIEW (object)->versions, pst_versions_free);
  g_clear_pointer (&PST_VERSIONS_VIEW (object)->preview, pst_preview_unref);
  G_OBJECT_CLASS (pst_versions_view_parent_class)->finalize (object);
}

static void
pst_versions_view_class_init (PstVersionsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = pst_versions_view_finalize;
  pst_signal_new (PST_TYPE_VERSIONS_VIEW, "outdated");
  g_type_ensure (PST_TYPE_TEXT_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/versions-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstVersionsView, paned);
  gtk_widget_class_bind_template_child (widget_class, PstVersionsView, texts);
  gtk_widget_class_bind_template_child (widget_class, PstVersionsView, old);
  gtk_widget_class_bind_template_child (widget_class, PstVersionsView, new);
  gtk_widget_class_bind_template_child (widget_class, PstVersionsView, spinner);
  gtk_widget_class_bind_template_child (widget_class, PstVersionsView, icon);
  gtk_widget_class_bind_template_child (widget_class, PstVersionsView, verdict);
  gtk_widget_class_bind_template_child (widget_class, PstVersionsView, results);
  gtk_widget_class_bind_template_child (widget_class, PstVersionsView, notes_box);
  gtk_widget_class_bind_template_child (widget_class, PstVersionsView, notes_scroller);
  gtk_widget_class_bind_template_child (widget_class, PstVersionsView, notes);
  gtk_widget_class_bind_template_child (widget_class, PstVersionsView, sheet_scroller);
  gtk_widget_class_bind_template_child (widget_class, PstVersionsView, sheet);
  gtk_widget_class_bind_template_callback (widget_class, note_activated_cb);
}

static void
pst_versions_view_init (PstVersionsView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  pst_text_pane_link (self->old, self->new);
}
