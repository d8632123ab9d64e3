/* SPDX-License-Identifier: MIT */
#include "designer/testing/mask-list.h"

#include "designer/widgets/latest-task.h"
#include "designer/widgets/present.h"
#include "designer/widgets/widgets.h"
#include "testing/mask.h"

/* The search finds the others. */
#define MAX_ROWS 100
#define EXAMPLE_CHARS 40

typedef struct
{
  char *path;
  char *example;
  gboolean is_masked;
} Item;

struct _PstMaskList
{
  AdwBin parent_instance;
  GtkEditable *search;
  GtkListBox *list;
  GtkWidget *more;
  GArray *items; /* of Item; NULL at first */
};

typedef struct
{
  PstPreview *preview;
  GArray *items;
} Survey;

G_DEFINE_FINAL_TYPE (PstMaskList, pst_mask_list, ADW_TYPE_BIN)

static void
item_clear (gpointer data)
{
  g_free (((Item *) data)->path);
  g_free (((Item *) data)->example);
}

/* Takes `path`. */
static void
add_item (GArray *items, char *path, PstValue example)
{
  g_array_append_vals (items, &(Item){ path, pst_present_value (example, EXAMPLE_CHARS) }, 1);
}

static PstValue
as_text (PstValue bytes)
{
  return bytes.kind == PST_BYTES && g_utf8_validate_len (bytes.text, bytes.length, NULL)
             ? pst_string (bytes.text, bytes.length)
             : bytes;
}

static void
add_metadata (GArray *items, const PstPreview *preview)
{
  PstValue key = pst_null (), headers = pst_null ();

  for (guint i = pst_preview_get_n_records (preview); i-- > 0;)
    {
      const PstRecord *record = pst_preview_get_record (preview, i)->record;

      key = record->key.kind != PST_NULL ? record->key : key;
      headers = record->headers.length > 0 ? record->headers : headers;
    }
  if (key.kind != PST_NULL)
    add_item (items, g_strdup (PST_MASK_KEY), as_text (key));
  if (headers.kind != PST_NULL)
    add_item (items, g_strdup (PST_MASK_HEADERS), as_text (headers.items[0].items[1]));
}

static void
survey_run (gpointer data, GCancellable *cancellable)
{
  Survey *survey = data;
  g_autoptr (PstFields) fields = pst_fields_new_unread (survey->preview);

  for (guint i = 0; i < fields->all->len; i++)
    {
      const PstField *field = fields->all->pdata[i];

      if (field->example.kind != PST_NULL && field->example.kind != PST_BOOLEAN)
        add_item (survey->items, pst_field_dup_mask_path (field), field->example);
    }
  add_metadata (survey->items, survey->preview);
}

static void
toggled_cb (PstMaskList *self, GtkCheckButton *check)
{
  Item *item = g_object_get_data (G_OBJECT (check), "item");

  item->is_masked = gtk_check_button_get_active (check);
  g_signal_emit_by_name (self, "changed");
}

static void
row_activated_cb (PstMaskList *self, GtkWidget *row)
{
  gtk_widget_activate (g_object_get_data (G_OBJECT (row), "check"));
}

static void
add_row (PstMaskList *self, Item *item)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (PST_RESOURCE ("ui/mask-row.ui"));
  GtkCheckButton *check = pst_builder_get (builder, "check");

  gtk_inscription_set_text (pst_builder_get (builder, "path"), item->path);
  gtk_inscription_set_text (pst_builder_get (builder, "example"), item->example);
  pst_widget_set_accessible_name (check, item->path);
  gtk_check_button_set_active (check, item->is_masked);
  g_object_set_data (G_OBJECT (check), "item", item);
  g_object_set_data (pst_builder_get (builder, "row"), "check", check);
  g_signal_connect_swapped (check, "toggled", G_CALLBACK (toggled_cb), self);
  gtk_list_box_append (self->list, pst_builder_get (builder, "row"));
}

static void
fill (PstMaskList *self)
{
  g_autofree char *sought = g_utf8_casefold (gtk_editable_get_text (self->search), -1);
  guint n_found = 0;

  pst_list_box_clear (self->list);
  for (guint i = 0; self->items && i < self->items->len; i++)
    {
      Item *item = &g_array_index (self->items, Item, i);
      g_autofree char *path = g_utf8_casefold (item->path, -1);

      if (strstr (path, sought) && n_found++ < MAX_ROWS)
        add_row (self, item);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->list), n_found > 0);
  gtk_widget_set_visible (self->more, n_found > MAX_ROWS);
}

static void
survey_done (gpointer owner, gpointer data)
{
  PST_MASK_LIST (owner)->items = g_array_ref (((Survey *) data)->items);
  fill (owner);
}

static void
survey_free (gpointer data)
{
  Survey *survey = data;

  pst_preview_unref (survey->preview);
  g_array_unref (survey->items);
  g_free (survey);
}

static const PstLatestTask surveying = { "surveying", survey_run, survey_done, survey_free };

void
pst_mask_list_show (PstMaskList *self, PstPreview *preview)
{
  Survey survey = { pst_preview_ref (preview), g_array_new (FALSE, FALSE, sizeof (Item)) };

  g_array_set_clear_func (survey.items, item_clear);
  pst_latest_task_start (self, &surveying, g_memdup2 (&survey, sizeof survey), 0);
}

char **
pst_mask_list_dup_paths (PstMaskList *self)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (guint i = 0; self->items && i < self->items->len; i++)
    if (g_array_index (self->items, Item, i).is_masked)
      g_strv_builder_add (paths, g_array_index (self->items, Item, i).path);
  return g_strv_builder_end (paths);
}

static void
pst_mask_list_dispose (GObject *object)
{
  pst_latest_task_cancel (object, &surveying);
  g_clear_pointer (&PST_MASK_LIST (object)->items, g_array_unref);
  G_OBJECT_CLASS (pst_mask_list_parent_class)->dispose (object);
}

static void
pst_mask_list_class_init (PstMaskListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pst_mask_list_dispose;
  pst_signal_new (PST_TYPE_MASK_LIST, "changed");
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/mask-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstMaskList, search);
  gtk_widget_class_bind_template_child (widget_class, PstMaskList, list);
  gtk_widget_class_bind_template_child (widget_class, PstMaskList, more);
  gtk_widget_class_bind_template_callback (widget_class, fill);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
}

static void
pst_mask_list_init (PstMaskList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
