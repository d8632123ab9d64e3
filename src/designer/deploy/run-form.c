/* SPDX-License-Identifier: MIT */
#include "designer/deploy/run-form.h"

#include "base/sandbox.h"
#include "connect/kafka-properties.h"
#include "designer/deploy/target-row.h"
#include "designer/widgets/present.h"
#include "designer/widgets/widgets.h"

struct _PstRunForm
{
  AdwPreferencesGroup parent_instance;
  PstTargetRow *target;
  GtkSwitch *follows;
  GtkSwitch *watches;
  GtkSwitch *uses_group;
  GtkSwitch *uses_error_topic;
  PstPlan *plan;
  GFile *file;
  GFile *records;
  char *deployed_file; /* which gives an unsaved text the id that it was deployed with */
};

G_DEFINE_FINAL_TYPE (PstRunForm, pst_run_form, ADW_TYPE_PREFERENCES_GROUP)

static void
changed_cb (PstRunForm *self)
{
  g_signal_emit_by_name (self, "changed");
}

static GtkWidget *
get_row (GtkSwitch *option)
{
  return gtk_widget_get_ancestor (GTK_WIDGET (option), ADW_TYPE_ACTION_ROW);
}

static void
offer (GtkSwitch *option, gboolean applies, gboolean active)
{
  gtk_widget_set_visible (get_row (option), applies);
  gtk_switch_set_active (option, applies && active);
}

static void
offer_options (PstRunForm *self, JsonObject *earlier)
{
  gboolean has_topic = FALSE, has_files = FALSE, has_group = FALSE, has_error_topic = FALSE;

  for (guint i = 0; i < self->plan->streams->len && !self->records; i++)
    {
      const PstStream *stream = self->plan->streams->pdata[i];

      has_topic |= stream->source.kind == PST_SOURCE_KAFKA;
      has_files |= stream->source.kind == PST_SOURCE_S3 || stream->source.kind == PST_SOURCE_FILES;
      has_group |= pst_kafka_find_property (&stream->source.kafka, "group.id") != NULL;
      has_error_topic |= stream->error_topic != NULL;
    }
  offer (self->follows, has_topic, !pst_json_get_flag (earlier, "until_end"));
  offer (self->watches, has_files, pst_json_get_integer (earlier, "watch_every", 0) > 0);
  offer (self->uses_group, has_group, pst_json_get_flag (earlier, "use_group_id"));
  offer (self->uses_error_topic, has_error_topic, pst_json_get_flag (earlier, "use_error_topic"));
}

void
pst_run_form_set_up (PstRunForm *self, PstSession *session, JsonObject *earlier, gboolean here)
{
  g_autofree char *id = pst_escape_file_name (pst_session_get_plan (session)->id);
  g_autofree char *name = g_strconcat (id, ".db", NULL);
  g_autofree char *usual = g_strconcat ("sqlite:", name, NULL);
  const char *chosen = pst_session_get_setup (session)->target;
  const char *target = here && chosen ? chosen : pst_json_get_text (earlier, "target");

  self->plan = pst_plan_ref (pst_session_get_plan (session));
  self->deployed_file = g_strdup (pst_json_get_text (earlier, "file"));
  g_set_object (&self->file, pst_session_get_file (session));
  g_set_object (&self->records, pst_session_get_records_file (session));
  pst_target_row_set_up (self->target, target ? target : usual, self->file, name);
  offer_options (self, earlier);
}

/* An unsaved text has no folder, so it takes the home folder. */
static char *
read_target (PstRunForm *self, gboolean here)
{
  g_autofree char *folder =
      here ? pst_sandbox_dup_lockable (self->file ? self->plan->folder : g_get_home_dir ()) : NULL;

  return pst_target_row_dup_target (self->target, folder);
}

JsonObject *
pst_run_form_make_spec (PstRunForm *self, gboolean here)
{
  g_autofree char *target = read_target (self, here);
  g_autofree char *unsaved = g_build_filename (self->plan->folder, "pipeline", NULL);
  PstCompileOptions compiling = { self->file            ? g_file_peek_path (self->file)
                                  : self->deployed_file ? self->deployed_file
                                  : here                ? unsaved
                                                        : NULL,
                                  self->plan->options.vendor_functions,
                                  self->plan->options.schema };
  PstRunOptions running = {
    .target = target,
    .records = here && self->records ? g_file_peek_path (self->records) : NULL,
    .until_end =
        gtk_widget_get_visible (get_row (self->follows)) && !gtk_switch_get_active (self->follows),
    .watch_seconds = gtk_switch_get_active (self->watches) ? PST_DEFAULT_WATCH_SECONDS : 0,
    .uses_group_id = gtk_switch_get_active (self->uses_group),
    .uses_error_topic = gtk_switch_get_active (self->uses_error_topic),
  };

  return pst_spec_new (self->plan->text, &compiling, &running);
}

static void
pst_run_form_finalize (GObject *object)
{
  PstRunForm *self = PST_RUN_FORM (object);

  g_clear_pointer (&self->plan, pst_plan_unref);
  g_clear_object (&self->file);
  g_clear_object (&self->records);
  g_free (self->deployed_file);
  G_OBJECT_CLASS (pst_run_form_parent_class)->finalize (object);
}

static void
pst_run_form_class_init (PstRunFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = pst_run_form_finalize;
  g_type_ensure (PST_TYPE_TARGET_ROW);
  pst_signal_new (PST_TYPE_RUN_FORM, "changed");
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/run-form.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstRunForm, target);
  gtk_widget_class_bind_template_child (widget_class, PstRunForm, follows);
  gtk_widget_class_bind_template_child (widget_class, PstRunForm, watches);
  gtk_widget_class_bind_template_child (widget_class, PstRunForm, uses_group);
  gtk_widget_class_bind_template_child (widget_class, PstRunForm, uses_error_topic);
  gtk_widget_class_bind_template_callback (widget_class, changed_cb);
}

static void
pst_run_form_init (PstRunForm *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
