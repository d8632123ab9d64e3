/* SPDX-License-Identifier: MIT */

#include "designer/editor/completer.h"

#include "assist/completion.h"
#include "designer/widgets/present.h"
#include "designer/widgets/settings.h"

#define LABEL_CHARS 60
#define DETAIL_CHARS 64

#define PST_TYPE_PROPOSAL (pst_proposal_get_type ())
G_DECLARE_FINAL_TYPE (PstProposal, pst_proposal, PST, PROPOSAL, GObject)

struct _PstProposal
{
  GObject parent_instance;
  GPtrArray *all; /* owns the completion */
  const PstCompletion *completion;
};

struct _PstCompleter
{
  GObject parent_instance;
  PstSession *session;
};

static void provider_init (GtkSourceCompletionProviderInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (PstProposal, pst_proposal, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (GTK_SOURCE_TYPE_COMPLETION_PROPOSAL, NULL))
G_DEFINE_FINAL_TYPE_WITH_CODE (PstCompleter, pst_completer, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (GTK_SOURCE_TYPE_COMPLETION_PROVIDER,
                                                      provider_init))

static void
pst_proposal_finalize (GObject *object)
{
  g_ptr_array_unref (PST_PROPOSAL (object)->all);
  G_OBJECT_CLASS (pst_proposal_parent_class)->finalize (object);
}

static void
pst_proposal_class_init (PstProposalClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pst_proposal_finalize;
}

static void
pst_proposal_init (PstProposal *self)
{
}

static GPtrArray *
complete (PstSession *session)
{
  return pst_complete (pst_session_get_text (session), pst_session_get_cursor (session),
                       pst_session_get_fields (session));
}

/* GTK cannot place a popover at a point that is off the screen. */
static gboolean
is_cursor_in_view (GtkSourceCompletionContext *context)
{
  GtkTextView *view = GTK_TEXT_VIEW (gtk_source_completion_context_get_view (context));
  GdkRectangle visible, cursor;

  gtk_text_view_get_visible_rect (view, &visible);
  gtk_text_view_get_cursor_locations (view, NULL, &cursor, NULL);
  cursor.width = 1;
  return gdk_rectangle_intersect (&visible, &cursor, NULL);
}

static void
refilter (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
          GListModel *model)
{
  gboolean wanted = gtk_source_completion_context_get_activation (context)
                        == GTK_SOURCE_COMPLETION_ACTIVATION_USER_REQUESTED
                    || g_settings_get_boolean (pst_settings_get (), "complete-while-typing");
  g_autoptr (GPtrArray) all =
      wanted && is_cursor_in_view (context) ? complete (PST_COMPLETER (provider)->session) : NULL;
  g_autoptr (GPtrArray) proposals = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; all && i < all->len; i++)
    {
      PstProposal *proposal = g_object_new (PST_TYPE_PROPOSAL, NULL);

      proposal->all = g_ptr_array_ref (all);
      proposal->completion = all->pdata[i];
      g_ptr_array_add (proposals, proposal);
    }
  g_list_store_splice (G_LIST_STORE (model), 0, g_list_model_get_n_items (model), proposals->pdata,
                       proposals->len);
}

static GListModel *
populate (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
          GError **error)
{
  GListModel *model = G_LIST_MODEL (g_list_store_new (PST_TYPE_PROPOSAL));

  refilter (provider, context, model);
  return model;
}

static gboolean
is_trigger (GtkSourceCompletionProvider *provider, const GtkTextIter *iter, gunichar typed)
{
  return typed == '.' || typed == '$';
}

static void
display (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
         GtkSourceCompletionProposal *proposal, GtkSourceCompletionCell *cell)
{
  const PstCompletion *completion = PST_PROPOSAL (proposal)->completion;
  GtkSourceCompletionColumn column = gtk_source_completion_cell_get_column (cell);
  g_autofree char *text = NULL;

  if (column == GTK_SOURCE_COMPLETION_COLUMN_TYPED_TEXT)
    text = pst_present_value (pst_cstring (completion->label), LABEL_CHARS);
  else if (column == GTK_SOURCE_COMPLETION_COLUMN_AFTER && completion->detail
           && *completion->detail)
    text = pst_present_value (pst_cstring (completion->detail), DETAIL_CHARS);
  gtk_source_completion_cell_set_text (cell, text);
}

static void
activate (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
          GtkSourceCompletionProposal *proposal)
{
  PstSession *session = PST_COMPLETER (provider)->session;
  g_autoptr (GPtrArray) now = complete (session);

  /* Keys may have been typed since it was proposed, so its span is found afresh. */
  for (guint i = 0; i < now->len; i++)
    {
      const PstCompletion *completion = now->pdata[i];

      if (g_str_equal (completion->label, PST_PROPOSAL (proposal)->completion->label))
        {
          pst_session_replace (session, completion->span, completion->text);
          return;
        }
    }
}

static void
provider_init (GtkSourceCompletionProviderInterface *iface)
{
  iface->populate = populate;
  iface->refilter = refilter;
  iface->is_trigger = is_trigger;
  iface->display = display;
  iface->activate = activate;
}

GtkSourceCompletionProvider *
pst_completer_new (PstSession *session)
{
  PstCompleter *self = g_object_new (PST_TYPE_COMPLETER, NULL);

  self->session = g_object_ref (session);
  return GTK_SOURCE_COMPLETION_PROVIDER (self);
}

static void
pst_completer_finalize (GObject *object)
{
  g_object_unref (PST_COMPLETER (object)->session);
  G_OBJECT_CLASS (pst_completer_parent_class)->finalize (object);
}

static void
pst_completer_class_init (PstCompleterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pst_completer_finalize;
}

static void
pst_completer_init (PstCompleter *self)
{
}
