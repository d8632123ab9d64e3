/* SPDX-License-Identifier: MIT */
#include "designer/deploy/deployment-view-private.h"

#include "designer/widgets/present.h"
#include "designer/widgets/prompts.h"
#include "designer/widgets/widgets.h"
#include "runner/failure-sample.h"
#include "source/sample/sample-file.h"

static const char *const actions[] = { "deployment.start", "deployment.stop", "deployment.remove",
                                       "deployment.debug", "deployment.replay" };

void
pst_deployment_view_update_actions (PstDeploymentView *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), actions[i], !self->is_asking);
}

static void
ask (PstDeploymentView *self, const char *method, const char *action,
     void (*done) (gpointer, JsonObject *, const char *))
{
  self->is_asking = TRUE;
  pst_deployment_view_update_actions (self);
  pst_destination_ask (self, &(PstHostQuestion){ PST_ASK_WORKER, self->destination, method,
                                                 pst_json_show_text (self->status, "name"), action,
                                                 .done = done });
}

static void
done_cb (gpointer owner, JsonObject *answer, const char *problem)
{
  PstDeploymentView *self = owner;

  self->is_asking = FALSE;
  pst_deployment_view_update_actions (self);
  if (problem)
    pst_tell (self, _ ("The Runner Could Not Do That"), problem);
  g_signal_emit_by_name (self, "changed");
}

static void
start_or_stop_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ask (PST_DEPLOYMENT_VIEW (widget), "POST", g_str_has_suffix (action, "start") ? "start" : "stop",
       done_cb);
}

static void
removal_answered_cb (PstDeploymentView *self, const char *response)
{
  if (g_str_equal (response, "remove"))
    ask (self, "DELETE", NULL, done_cb);
}

static void
remove_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *heading = g_strdup_printf (
      _ ("Remove “%s”?"), pst_json_show_text (PST_DEPLOYMENT_VIEW (widget)->status, "name"));

  pst_offer (
      pst_ask (
          widget, heading,
          _ ("It stops, and the runner forgets it. Its rows and its position stay in the target."),
          G_CALLBACK (removal_answered_cb)),
      "remove", _ ("_Remove"), ADW_RESPONSE_DESTRUCTIVE);
}

static void
replayed_cb (gpointer owner, JsonObject *gains, const char *problem)
{
  JsonArray *tables = pst_json_get_array (gains, "tables");
  gint64 n_tried = pst_json_get_integer (gains, "records", 0), n_failed = 0;

  done_cb (owner, gains, problem);
  for (guint i = 0; i < pst_json_count (tables); i++)
    n_failed += pst_json_get_integer (pst_json_object_at (tables, i), "failed", 0);

  g_autofree char *replayed = pst_present_counted (
      ngettext ("%s failure was replayed", "%s failures were replayed", n_tried),
      (guint64) n_tried);
  g_autofree char *mended =
      pst_present_counted (ngettext ("%s succeeded.", "%s succeeded.", n_tried - n_failed),
                           (guint64) (n_tried - n_failed));
  g_autofree char *left =
      pst_present_counted (ngettext ("%s failed again with the deployed pipeline, and stays set "
                                     "aside. Debug Failures shows why.",
                                     "%s failed again with the deployed pipeline, and stay set "
                                     "aside. Debug Failures shows why.",
                                     n_failed),
                           (guint64) n_failed);
  g_autofree char *outcome = g_strjoin (" ", mended, left, NULL);

  if (n_failed > 0)
    pst_tell (owner, replayed, n_failed < n_tried ? outcome : left);
  else if (gains)
    pst_toast (PST_DEPLOYMENT_VIEW (owner)->toasts,
               n_tried > 0 ? replayed : _ ("No record is set aside"));
}

static void
replay_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ask (PST_DEPLOYMENT_VIEW (widget), "POST", "replay", replayed_cb);
}

/* So that the Deploy dialog offers to put the mended pipeline in this one's place. */
static JsonObject *
describe_destination (PstDeploymentView *self, JsonObject *options)
{
  JsonObject *destination = pst_json_clone (self->destination);

  pst_json_set_text (destination, "name", pst_json_show_text (self->status, "name"));
  json_object_set_object_member (destination, "spec",
                                 options ? json_object_ref (options) : json_object_new ());
  return destination;
}

static void
failures_arrived_cb (gpointer owner, JsonObject *answer, const char *problem)
{
  PstDeploymentView *self = owner;
  const char *text = pst_json_show_text (answer, "sample");
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));
  g_autoptr (GError) error = NULL;
  g_autoptr (PstSample) sample =
      answer ? pst_sample_parse (bytes, _ ("the failures"), &error) : NULL;
  g_autoptr (JsonObject) destination =
      describe_destination (self, pst_json_get_object (answer, "spec"));
  JsonObject *spec = pst_json_get_object (destination, "spec");

  if (!pst_json_get_text (spec, "target"))
    pst_json_set_text (spec, "target", pst_json_get_text (self->status, "target"));
  pst_json_set_text (destination, "schemas", pst_json_get_text (answer, "schemas"));
  if (sample)
    pst_sample_read_past_failures (sample, pst_json_get_array (answer, "failures"));
  done_cb (self, answer, error ? error->message : problem);
  if (sample && pst_sample_get_length (sample) == 0)
    pst_toast (self->toasts, _ ("No record is set aside"));
  else if (sample)
    g_signal_emit_by_name (g_application_get_default (), "debug-failures", destination, sample);
}

static void
debug_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ask (PST_DEPLOYMENT_VIEW (widget), "GET", "sample", failures_arrived_cb);
}

void
pst_deployment_view_install_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "deployment.start", NULL, start_or_stop_cb);
  gtk_widget_class_install_action (widget_class, "deployment.stop", NULL, start_or_stop_cb);
  gtk_widget_class_install_action (widget_class, "deployment.remove", NULL, remove_cb);
  gtk_widget_class_install_action (widget_class, "deployment.debug", NULL, debug_cb);
  gtk_widget_class_install_action (widget_class, "deployment.replay", NULL, replay_cb);
}
