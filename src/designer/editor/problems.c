/* SPDX-License-Identifier: MIT */
#include "designer/editor/problems.h"

#include "designer/editor/problem-row.h"
#include "designer/widgets/widgets.h"

#define MAX_ROWS 30

struct _PstProblems
{
  PstPanel parent_instance;
  GtkListBox *list;
  GPtrArray
      *rows; /* of PstProblemRow; kept from one keystroke to the next, and hidden when not needed */
};

G_DEFINE_FINAL_TYPE (PstProblems, pst_problems, PST_TYPE_PANEL)

/* NULL while the text is ahead of the diagnostics, whose spans then mean nothing. */
static const PstDiagnostic *
find_diagnostic (PstProblems *self, GtkWidget *row)
{
  PstSession *session = pst_panel_get_session (self);
  const PstDiagnostics *diagnostics = pst_session_get_diagnostics (session);
  guint index = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (row), "diagnostic"));

  return !pst_session_get_busy (session) && index < diagnostics->len ? diagnostics->pdata[index]
                                                                     : NULL;
}

static void
row_activated_cb (PstProblems *self, GtkWidget *row)
{
  const PstDiagnostic *diagnostic = find_diagnostic (self, row);

  if (diagnostic)
    pst_session_reveal (pst_panel_get_session (self), diagnostic->span);
}

static void
fix_clicked_cb (PstProblems *self, GtkWidget *button)
{
  const PstDiagnostic *diagnostic =
      find_diagnostic (self, gtk_widget_get_ancestor (button, GTK_TYPE_LIST_BOX_ROW));

  if (diagnostic && diagnostic->fix)
    pst_session_replace (pst_panel_get_session (self), diagnostic->fix_span, diagnostic->fix);
}

static PstProblemRow *
ensure_row (PstProblems *self, guint index)
{
  if (index < self->rows->len)
    return self->rows->pdata[index];

  PstProblemRow row = pst_problem_row_append (self->list);

  g_signal_connect_swapped (row.fix, "clicked", G_CALLBACK (fix_clicked_cb), self);
  g_ptr_array_add (self->rows, g_memdup2 (&row, sizeof row));
  return self->rows->pdata[index];
}

static void
update (PstProblems *self)
{
  PstSession *session = pst_panel_get_session (self);
  const PstDiagnostics *diagnostics = pst_session_get_diagnostics (session);
  guint n_shown = 0;

  for (int severity = PST_SEVERITY_ERROR; severity >= PST_SEVERITY_WARNING; severity--)
    for (guint i = 0; i < diagnostics->len && n_shown < MAX_ROWS; i++)
      if ((int) ((const PstDiagnostic *) diagnostics->pdata[i])->severity == severity)
        {
          const PstProblemRow *row = ensure_row (self, n_shown++);

          g_object_set_data (G_OBJECT (row->row), "diagnostic", GUINT_TO_POINTER (i));
          pst_problem_row_fill (row, diagnostics->pdata[i], pst_session_get_text (session));
        }
  for (guint i = n_shown; i < self->rows->len; i++)
    gtk_widget_hide (ensure_row (self, i)->row);
  gtk_widget_set_visible (GTK_WIDGET (self), n_shown > 0);
}

static void
pst_problems_attach (PstPanel *panel, PstSession *session)
{
  pst_panel_watch (panel, G_CALLBACK (update), "diagnostics", NULL);
}

static void
pst_problems_finalize (GObject *object)
{
  g_ptr_array_unref (PST_PROBLEMS (object)->rows);
  G_OBJECT_CLASS (pst_problems_parent_class)->finalize (object);
}

static void
pst_problems_class_init (PstProblemsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = pst_problems_finalize;
  PST_PANEL_CLASS (klass)->attach = pst_problems_attach;
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/problems.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstProblems, list);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
}

static void
pst_problems_init (PstProblems *self)
{
  self->rows = g_ptr_array_new_with_free_func (g_free);
  gtk_widget_init_template (GTK_WIDGET (self));
}
