/* SPDX-License-Identifier: MIT */
/* The grid's pointer, keys and tooltips. */
#include <glib/gi18n.h>

#include "designer/tables/grid-private.h"
#include "designer/widgets/present.h"

#define GRIP_REACH 5
#define TOOLTIP_CHARS 600
#define RESIZE_STEP 24

static int
to_content_x (PstGrid *self, double x)
{
  return (int) x - self->gutter_width + pst_grid_get_scroll (self, GTK_ORIENTATION_HORIZONTAL);
}

static guint
column_at (PstGrid *self, double x)
{
  for (guint i = 0; x >= self->gutter_width && i < pst_grid_get_shape (self)->n_columns; i++)
    if (to_content_x (self, x) < pst_grid_get_offset (self, i + 1))
      return i;
  return PST_NONE;
}

static guint
row_at (PstGrid *self, double y)
{
  int content_y =
      (int) y - self->header_height + pst_grid_get_scroll (self, GTK_ORIENTATION_VERTICAL);
  guint row = (guint) (content_y / self->row_height);

  return y >= self->header_height && row < pst_grid_get_shape (self)->n_rows ? row : PST_NONE;
}

/* The column whose right edge can be dragged from there. */
static guint
grip_at (PstGrid *self, double x, double y)
{
  for (guint i = 0; y < self->header_height && i < pst_grid_get_shape (self)->n_columns; i++)
    if (ABS (to_content_x (self, x) - pst_grid_get_offset (self, i + 1)) <= GRIP_REACH)
      return i;
  return PST_NONE;
}

static void
pick (PstGrid *self, guint row, guint column)
{
  g_signal_emit_by_name (self, "cell-picked", row, column);
  pst_grid_scroll_to (self, row, column);
}

static void
pressed_cb (PstGrid *self, int n_presses, double x, double y, GtkGestureSingle *click)
{
  guint grip = grip_at (self, x, y);
  guint row = row_at (self, y);
  guint column = column_at (self, x);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (row != PST_NONE)
    pick (self, row, column);
  if (gtk_gesture_single_get_current_button (click) == GDK_BUTTON_SECONDARY)
    g_signal_emit_by_name (self, "menu-asked", (guint) x, (guint) y);
  else if (grip != PST_NONE && n_presses == 2)
    pst_grid_set_column_width (self, grip, pst_grid_fit_column (self, grip, NULL));
  else if (grip == PST_NONE && y < self->header_height && column != PST_NONE)
    g_signal_emit_by_name (self, "header-pressed", column);
  else if (row != PST_NONE && n_presses == 2)
    g_signal_emit_by_name (self, "cell-opened");
}

static void
drag_begin_cb (PstGrid *self, double x, double y)
{
  self->resized_column = grip_at (self, x, y);
  if (self->resized_column != PST_NONE)
    self->width_before_resize = pst_grid_get_column_width (self, self->resized_column);
}

static void
drag_update_cb (PstGrid *self, double dx, double dy)
{
  if (self->resized_column < pst_grid_get_shape (self)->n_columns)
    pst_grid_set_column_width (self, self->resized_column, self->width_before_resize + (int) dx);
}

static void
motion_cb (PstGrid *self, double x, double y)
{
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self),
                                   grip_at (self, x, y) != PST_NONE ? "col-resize" : NULL);
}

static guint
step (guint from, gint64 by, guint count)
{
  return from == PST_NONE ? 0 : (guint) CLAMP (from + by, 0, (gint64) count - 1);
}

/* Whether the key is one that moves the selection. */
static gboolean
move_selection (PstGrid *self, guint key, GdkModifierType state)
{
  const PstGridShape *shape = pst_grid_get_shape (self);
  int page = MAX (1, (int) self->lines->len - 2);
  int to_end = (state & GDK_CONTROL_MASK) != 0 ? G_MAXINT : 0;
  const struct
  {
    guint key;
    int rows, columns;
  } moves[] = {
    { GDK_KEY_Up, -1, 0 },
    { GDK_KEY_Down, 1, 0 },
    { GDK_KEY_Left, 0, -1 },
    { GDK_KEY_Right, 0, 1 },
    { GDK_KEY_Page_Up, -page, 0 },
    { GDK_KEY_Page_Down, page, 0 },
    { GDK_KEY_Home, -to_end, -G_MAXINT },
    { GDK_KEY_End, to_end, G_MAXINT },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (moves) && shape->n_rows > 0 && shape->n_columns > 0; i++)
    if (moves[i].key == key)
      {
        pick (self, step (self->selected_row, moves[i].rows, shape->n_rows),
              step (self->selected_column, moves[i].columns, shape->n_columns));
        return TRUE;
      }
  return FALSE;
}

static gboolean
key_pressed_cb (PstGrid *self, guint key, guint keycode, GdkModifierType state)
{
  if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && (state & GDK_SHIFT_MASK)))
    g_signal_emit_by_name (self, "menu-asked", (guint) self->gutter_width,
                           (guint) self->header_height);
  else if ((key == GDK_KEY_Left || key == GDK_KEY_Right) && (state & GDK_SHIFT_MASK)
           && self->selected_column < pst_grid_get_shape (self)->n_columns)
    pst_grid_set_column_width (self, self->selected_column,
                               pst_grid_get_column_width (self, self->selected_column)
                                   + (key == GDK_KEY_Left ? -RESIZE_STEP : RESIZE_STEP));
  else
    return move_selection (self, key, state);
  return GDK_EVENT_STOP;
}

static char *
describe_column (PstGrid *self, guint column)
{
  const PstGridColumn *shown = &pst_grid_get_shape (self)->columns[column];
  g_autofree char *spread =
      pst_column_profile_describe (pst_table_model_get_profile (self->model, column));

  return g_strchomp (g_strjoin ("\n", shown->name, shown->type, spread, NULL));
}

/* NULL if the cell says it all. */
static char *
describe_cell (PstGrid *self, guint row, guint column)
{
  g_autofree char *text =
      pst_present_value (pst_table_model_get_cell (self->model, row, column), TOOLTIP_CHARS);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), text);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  if (pst_table_model_is_changed (self->model, row, column))
    return g_strconcat (text, "\n", _ ("Changed by the last edit"), NULL);
  return width + 24 > pst_grid_get_column_width (self, column) ? g_steal_pointer (&text) : NULL;
}

static gboolean
query_tooltip_cb (PstGrid *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  guint row = by_keyboard ? self->selected_row : row_at (self, y);
  guint column = by_keyboard ? self->selected_column : column_at (self, x);
  const PstGridShape *shape = pst_grid_get_shape (self);
  g_autofree char *text = NULL;

  if (column >= shape->n_columns || (row >= shape->n_rows && y >= self->header_height))
    return FALSE;
  text = row >= shape->n_rows ? describe_column (self, column) : describe_cell (self, row, column);
  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

void
pst_grid_add_controllers (PstGrid *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkGesture *click = gtk_gesture_click_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (pressed_cb), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (drag_begin_cb), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self);
  g_signal_connect (self, "query-tooltip", G_CALLBACK (query_tooltip_cb), NULL);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));
  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, keys);
  gtk_widget_set_has_tooltip (widget, TRUE);
  gtk_widget_set_focusable (widget, TRUE);
}
