/* SPDX-License-Identifier: MIT */
#include "designer/session/session-private.h"

PstSetup *
pst_session_get_setup (PstSession *self)
{
  return self->setup;
}

PstSchemas *
pst_session_get_schemas (PstSession *self)
{
  return self->schemas;
}

PstTrial *
pst_session_get_trial (PstSession *self)
{
  return self->trial;
}

static void
remember_setup (PstSession *self)
{
  if (self->keeps_setup)
    pst_setup_remember (self->setup, self->file);
}

void
pst_session_set_setup (PstSession *self, const PstSetup *choices, gboolean remembers)
{
  g_autoptr (PstSetup) before = self->setup;

  self->setup = pst_setup_new (choices);
  self->keeps_setup = remembers;
  remember_setup (self);
  if (g_strcmp0 (before->target, self->setup->target) != 0)
    {
      g_autoptr (PstSchemas) last =
          pst_setup_read_last_schemas (self->setup, pst_session_get_path (self));

      pst_session_set_trial (self, NULL);
      pst_session_set_schemas (self, last);
    }
  g_object_notify (G_OBJECT (self), "setup");
}

void
pst_session_set_schemas (PstSession *self, PstSchemas *schemas)
{
  g_autoptr (PstSchemas) before = self->schemas;

  self->schemas = schemas ? pst_schemas_ref (schemas) : NULL;
  if (schemas != before)
    g_object_notify (G_OBJECT (self), "schemas");
}

void
pst_session_set_trial (PstSession *self, PstTrial *trial)
{
  g_autoptr (PstTrial) before = self->trial;

  self->trial = trial ? pst_trial_ref (trial) : NULL;
  if (trial != before)
    g_object_notify (G_OBJECT (self), "trial");
}

void
pst_session_init_target (PstSession *self)
{
  self->setup = pst_setup_new (&(PstSetup){ 0 });
  g_signal_connect (self, "notify::file", G_CALLBACK (remember_setup), NULL);
}
