/* SPDX-License-Identifier: MIT */

#include "designer/session/session-private.h"
#include "source/sample/pins.h"

void
pst_session_apply_pins (PstSession *self)
{
  g_autoptr (PstSample) before = self->sample;

  self->sample = pst_pins_apply (self->pins, self->taken);
  self->record_to_select = PST_NONE;
  g_object_notify (G_OBJECT (self), "sample");
}

/* Takes `pins`. */
static void
set_pins (PstSession *self, PstSample *pins)
{
  g_autoptr (PstSample) before = self->pins;

  self->pins = pins;
  pst_session_apply_pins (self);
}

static const PstSampled *
get_selected (PstSession *self)
{
  if (!pst_session_peek_record (self, self->selection.record))
    return NULL;
  return pst_sample_get (pst_preview_get_sample (self->preview), self->selection.record);
}

gboolean
pst_session_is_pinned (PstSession *self, const PstRecord *record)
{
  return pst_sample_find (self->pins, record) != PST_NOT_PINNED;
}

gboolean
pst_session_is_edited (PstSession *self, const PstRecord *record)
{
  return pst_sample_find (self->edits, record) != PST_NOT_PINNED;
}

void
pst_session_toggle_pin (PstSession *self)
{
  const PstSampled *selected = get_selected (self);

  g_return_if_fail (selected != NULL);
  if (!pst_session_is_pinned (self, &selected->record))
    {
      set_pins (self, pst_pins_add (self->pins, selected));
      return;
    }

  g_autoptr (PstSample) edits = self->edits;

  self->edits = pst_pins_remove (edits, &selected->record);
  set_pins (self, pst_pins_remove (self->pins, &selected->record));
}

void
pst_session_edit_record (PstSession *self, const PstSampled *sampled, const char *text)
{
  g_autoptr (PstSample) edits = self->edits;
  PstSampled edited = *sampled;

  edited.record.bytes = text;
  edited.record.length = strlen (text);
  edited.record.problem = NULL;
  self->edits = pst_pins_add (edits, &edited);
  set_pins (self, pst_pins_add (self->pins, &edited));
}

gboolean
pst_session_paste_records (PstSession *self, const char *text, GError **error)
{
  const PstPlan *plan = pst_session_get_plan (self);
  const PstSampled *like = get_selected (self);
  PstFormatSpec format = { PST_FORMAT_JSON };
  guint first = self->pins ? pst_sample_get_length (self->pins) : 0;

  for (guint i = plan ? plan->streams->len : 0; i-- > 0;)
    if (!like || pst_sampled_belongs_to (like, plan->streams->pdata[i]))
      format = ((const PstStream *) plan->streams->pdata[i])->format;

  PstSample *pins = pst_pins_paste (self->pins, text, &format, like, error);

  if (!pins)
    return FALSE;
  set_pins (self, pins);
  self->record_to_select = pst_sample_find (self->sample, &pst_sample_get (pins, first)->record);
  return TRUE;
}
