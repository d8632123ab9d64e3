/* SPDX-License-Identifier: MIT */
#include "designer/widgets/popover-layout.h"

#define STATE_KEY "pst-popover-layout"

typedef struct
{
  gboolean was_laid_out; /* the window, in this frame */
  gboolean is_follow_up; /* this frame */
} State;

static State *
get_state (GtkWidget *widget)
{
  return g_object_get_data (G_OBJECT (widget), STATE_KEY);
}

static gboolean
shows_popover (GtkWidget *widget)
{
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child;
       child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_POPOVER (child) && gtk_widget_get_visible (child))
      return TRUE;
  return FALSE;
}

static void
layout_cb (GtkWidget *widget)
{
  get_state (widget)->was_laid_out = TRUE;
}

static void
after_paint_cb (GtkWidget *widget)
{
  State *state = get_state (widget);

  *state = (State){ .is_follow_up =
                        state->was_laid_out && !state->is_follow_up && shows_popover (widget) };
  if (state->is_follow_up)
    gtk_widget_queue_resize (widget);
}

static void
realize_cb (GtkWidget *widget)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (widget);

  g_signal_connect_object (clock, "layout", G_CALLBACK (layout_cb), widget, G_CONNECT_SWAPPED);
  g_signal_connect_object (clock, "after-paint", G_CALLBACK (after_paint_cb), widget,
                           G_CONNECT_SWAPPED);
}

void
pst_widget_keep_laid_out (GtkWidget *widget)
{
  g_object_set_data_full (G_OBJECT (widget), STATE_KEY, g_new0 (State, 1), g_free);
  g_signal_connect (widget, "realize", G_CALLBACK (realize_cb), NULL);
}
