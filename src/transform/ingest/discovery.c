/* SPDX-License-Identifier: MIT */
#include "transform/ingest/discovery.h"

#include "format/decoder.h"
#include "transform/functions/sql.h"
#include "value/text.h"

static gboolean
is_nested (PstValue value)
{
  for (guint i = 0; value.kind == PST_ARRAY && i < value.length; i++)
    if (value.items[i].kind >= PST_ARRAY)
      return TRUE;
  return value.kind == PST_OBJECT;
}

static void
consider (const struct PstDiscovery *self, PstDiscoverMode mode, PstMember field,
          PstGathering *names, PstArena *arena)
{
  if ((field.value.kind != PST_NULL || (mode == PST_DISCOVER_ALL && self->takes_nulls))
      && (!self->takes_nested && is_nested (field.value)) == (mode == PST_DISCOVER_PASSED)
      && !g_hash_table_contains (self->settled, &field.key))
    pst_gather (names, field.key, arena);
}

PstValue
pst_discovery_list (const struct PstDiscovery *self, PstDiscoverMode mode, const PstRecord *record,
                    PstValue decoded, PstArena *arena)
{
  PstValue objects = pst_value_list_records (&decoded);
  PstGathering names = { 0 };

  for (guint i = 0; self->takes_fields && i < objects.length; i++)
    for (guint j = 0; objects.items[i].kind == PST_OBJECT && j < objects.items[i].length; j++)
      consider (self, mode, objects.items[i].members[j], &names, arena);
  for (guint i = 0; self->header_prefix && record && i < record->headers.length; i++)
    {
      const PstValue *pair = record->headers.items[i].items;
      const char *name = pst_arena_printf (arena, "%s%.*s", self->header_prefix,
                                           (int) pair[0].length, pair[0].text);

      if (g_utf8_validate (name, -1, NULL))
        consider (self, mode, (PstMember){ pst_cstring (name), pair[1] }, &names, arena);
    }
  return pst_gathering_to_array (&names);
}

static PstValue
run_discovery (PstCall *call)
{
  PstValue names = pst_discovery_list (call->compiled, PST_DISCOVER_VALUES,
                                       pst_call_get_record (call), call->args[0], call->arena);

  if (names.length == 0)
    return pst_boolean (TRUE);
  return pst_call_fail (
      call, names.items[0],
      _ ("no column was discovered for the field “%.*s”; add one to the table and replay, or "
         "list the field in “dimensions” or “dimensionExclusions”"),
      (int) names.items[0].length, names.items[0].text);
}

const PstFunction pst_discovery_function = { .name = "dimensionsSpec",
                                             .parameters = { ANY ("record") },
                                             .returns = PST_TYPE_BOOLEAN,
                                             .flags = PST_SETTING | PST_CONSTANT_TIME,
                                             .run = run_discovery };
