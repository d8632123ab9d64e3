/* SPDX-License-Identifier: MIT */
#include "source/kafka/kafka-spec.h"

#include <glib/gi18n.h>

#include "connect/contacts.h"
#include "connect/kafka-properties.h"
#include "connect/secrets.h"

void
pst_kafka_spec_check (const PstSourceSpec *spec, PstDiagnostics *diagnostics)
{
  g_ptr_array_unref (
      pst_kafka_translate (spec->kafka.properties, spec->kafka.n_properties, diagnostics));
  if (!pst_kafka_find_property (&spec->kafka, "bootstrap.servers"))
    pst_diagnose_error (diagnostics, spec->span, "missing-key",
                        _ ("a Kafka source needs “bootstrap.servers”"));
}

void
pst_kafka_spec_list_contacts (const PstSourceSpec *spec, GPtrArray *contacts)
{
  g_autoptr (GPtrArray) secrets = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (PstDiagnostics) ignored = pst_diagnostics_new ();
  g_autoptr (GPtrArray) settings =
      pst_kafka_translate (spec->kafka.properties, spec->kafka.n_properties, ignored);
  const char *servers = pst_kafka_settings_get (settings, "bootstrap.servers");
  const char *token_server =
      pst_kafka_settings_get (settings, "sasl.oauthbearer.token.endpoint.url");

  if (pst_kafka_settings_get (settings, PST_MSK_SETTING))
    g_ptr_array_add (secrets, g_strdup (_ ("a signature made with your AWS keys")));
  pst_text_list_references (spec->kafka.topic, secrets);
  for (guint i = 0; i < spec->kafka.n_properties; i++)
    {
      const PstProperty *property = &spec->kafka.properties[i];

      if (pst_kafka_property_is_registry (property->name))
        continue;
      if (pst_text_has_reference (property->value))
        pst_text_list_references (property->value, secrets);
      else if (pst_kafka_property_is_secret (property->name)
               || g_str_has_suffix (property->name, "key.location")
               || g_str_has_suffix (property->name, "keystore.location"))
        g_ptr_array_add (secrets, g_strdup (property->name));
    }
  if (servers)
    pst_contacts_add (contacts, servers, secrets);
  if (token_server)
    pst_contacts_add_address (contacts, token_server, secrets);
}
