/* SPDX-License-Identifier: MIT */
#include "designer/table-view.h"

#include <glib/gi18n.h>

#include "designer/grid.h"
#include "designer/present.h"
#include "designer/source-summary.h"
#include "designer/table-model.h"
#include "designer/table-tabs.h"

struct _PstTableView
{
  PstPanel parent_instance;
  PstGrid *grid;
  GtkStack *stack;
  GtkWidget *stale;
  GtkLabel *reason_title;
  GtkLabel *reason;
  GtkWidget *sample_button;
};

G_DEFINE_FINAL_TYPE (PstTableView, pst_table_view, PST_TYPE_PANEL)

static const PstPreviewTable *
get_table (PstSession *session)
{
  return pst_session_peek_table (session, pst_session_get_selected_table (session));
}

static void
show_reason (PstTableView *self, const char *title, const char *reason, gboolean can_sample)
{
  pst_label_update (self->reason_title, title);
  pst_label_update (self->reason, reason);
  gtk_widget_set_visible (self->sample_button, can_sample);
  gtk_stack_set_visible_child_name (self->stack, "reason");
}

static void
explain_no_rows (PstTableView *self, PstPreview *preview, const PstPreviewTable *table)
{
  for (guint i = 0; i < pst_preview_get_n_failures (preview); i++)
    if (pst_preview_get_failure (preview, i)->route->table == table->table
        && table->n_failed >= table->n_filtered)
      {
        g_autofree char *reason =
            pst_present_sentence (pst_preview_get_failure (preview, i)->fate.failure->message);

        show_reason (self, _ ("The Records Fail"), reason, FALSE);
        return;
      }
  show_reason (self, _ ("No Rows"),
               table->n_filtered > 0 ? _ ("No record of the sample passes the filters.")
                                     : _ ("The sample has no records for this table."),
               table->n_filtered == 0);
}

static void
update_state (PstTableView *self)
{
  PstSession *session = pst_panel_get_session (self);
  PstPreview *preview = pst_session_get_preview (session);
  const PstPreviewTable *table = get_table (session);
  gboolean stale = pst_session_get_stale (session);
  const char *notice = pst_session_get_sample_notice (session);

  gtk_widget_set_visible (self->stale, stale && table);
  pst_widget_set_css_class (self->stack, "stale", stale && table);
  if (table && table->n_rows > 0)
    gtk_stack_set_visible_child_name (self->stack, "grid");
  else if (!table)
    show_reason (self, stale ? _ ("No Preview Yet") : "",
                 stale ? _ ("Rows appear here once the pipeline has no errors.") : "", FALSE);
  else if (pst_preview_get_n_records (preview) > 0)
    explain_no_rows (self, preview, table);
  else if (pst_session_get_sampling (session) || pst_session_get_sample (session))
    show_reason (self, _ ("Sampling…"), _ ("Rows appear here when the records have arrived."),
                 FALSE);
  else if (notice)
    show_reason (self, _ ("No Records"), notice, TRUE);
  else
    show_reason (self, _ ("No Sample Yet"),
                 pst_sources_are_given (pst_session_get_plan (session))
                     ? _ ("Read some records from the source to see the rows that they give.")
                     : _ ("The pipeline has no source. Choose a file of records to see the rows "
                          "that they give."),
                 TRUE);
}

static void
update_model (PstTableView *self)
{
  PstSession *session = pst_panel_get_session (self);
  g_autoptr (PstGridModel) model =
      get_table (session) ? pst_table_model_new (pst_session_get_preview (session),
                                                 pst_session_get_selected_table (session))
                          : NULL;

  pst_grid_set_model (self->grid, model);
}

static void
update_selection (PstTableView *self)
{
  PstSession *session = pst_panel_get_session (self);

  pst_grid_set_selection (self->grid, pst_session_get_selected_record (session),
                          pst_session_get_selected_row (session),
                          pst_session_get_selected_column (session));
}

static void
reveal_record (PstTableView *self)
{
  PstSession *session = pst_panel_get_session (self);

  if (pst_session_get_selected_row (session) == PST_NONE)
    pst_grid_scroll_to (self->grid,
                        pst_session_find_row (session, pst_session_get_selected_record (session)),
                        PST_NONE);
}

static void
cell_picked_cb (PstTableView *self, guint row, guint column)
{
  pst_session_select_cell (pst_panel_get_session (self), row, column);
}

static void
pst_table_view_attach (PstPanel *panel, PstSession *session)
{
  pst_panel_watch (panel, G_CALLBACK (update_model), "preview", "selected-table", NULL);
  pst_panel_watch (panel, G_CALLBACK (update_state), "preview", "selected-table", "stale",
                   "sampling", "sample-notice", NULL);
  pst_panel_watch (panel, G_CALLBACK (update_selection), "selected-record", "selected-row",
                   "selected-column", NULL);
  pst_panel_watch (panel, G_CALLBACK (reveal_record), "selected-record", "selected-table", NULL);
}

static void
pst_table_view_class_init (PstTableViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PST_PANEL_CLASS (klass)->attach = pst_table_view_attach;
  g_type_ensure (PST_TYPE_GRID);
  g_type_ensure (PST_TYPE_TABLE_TABS);
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/table-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstTableView, grid);
  gtk_widget_class_bind_template_child (widget_class, PstTableView, stack);
  gtk_widget_class_bind_template_child (widget_class, PstTableView, stale);
  gtk_widget_class_bind_template_child (widget_class, PstTableView, reason_title);
  gtk_widget_class_bind_template_child (widget_class, PstTableView, reason);
  gtk_widget_class_bind_template_child (widget_class, PstTableView, sample_button);
  gtk_widget_class_bind_template_callback (widget_class, cell_picked_cb);
}

static void
pst_table_view_init (PstTableView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
