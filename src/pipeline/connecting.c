/* SPDX-License-Identifier: MIT */
#include "pipeline/connecting.h"

#include <glib/gi18n.h>

#include "base/file-name.h"
#include "connect/connections.h"
#include "connect/kafka-properties.h"
#include "connect/properties.h"
#include "connect/written-secrets.h"
#include "plan/companion.h"

typedef struct
{
  PstPlan *plan;
  PstConnection connection;
  gboolean replaces; /* so that production's logins never go to another cluster */
  PstSpan span;
} Connecting;

/* These say what to read, and not where or as whom. */
static gboolean
outlives_connection (const char *name)
{
  return g_strv_contains (
      (const char *[]){ "auto.offset.reset", "isolation.level", "group.id", NULL }, name);
}

static void
connect_kafka (const Connecting *self, PstKafkaSpec *spec)
{
  const PstConnection *connection = &self->connection;
  PstProperty *merged = pst_arena_array (self->plan->arena, PstProperty,
                                         spec->n_properties + connection->n_properties);
  guint n_merged = 0;

  for (guint i = 0; i < spec->n_properties; i++)
    if (outlives_connection (spec->properties[i].name)
        || (!self->replaces
            && !pst_properties_find (connection->properties, connection->n_properties,
                                     spec->properties[i].name)))
      merged[n_merged++] = spec->properties[i];
  for (guint i = 0; i < connection->n_properties; i++)
    {
      const PstProperty *property = &connection->properties[i];

      if (!g_str_has_prefix (property->name, "s3.")
          && !pst_properties_find (merged, n_merged, property->name))
        merged[n_merged++] =
            (PstProperty){ property->name, property->value, self->span, self->span, TRUE };
    }
  spec->properties = merged;
  spec->n_properties = n_merged;
}

static void
connect_topic (const Connecting *self, PstStream *stream)
{
  PstKafkaSpec *spec = &stream->source.kafka;
  gboolean shares_cluster =
      stream->error_topic
      && (stream->error_topic->properties == spec->properties || self->replaces);

  connect_kafka (self, spec);
  if (shares_cluster)
    stream->error_topic = pst_arena_memdup (
        self->plan->arena,
        &(PstKafkaSpec){ stream->error_topic->topic, spec->properties, spec->n_properties },
        sizeof *spec);
  /* Another cluster's ids are other schemas. */
  if (self->replaces || pst_connection_get (&self->connection, PST_REGISTRY_PROPERTY))
    stream->format.schema.registry.url = NULL;
}

static const char *
choose (const char *preferred, const char *other)
{
  return preferred ? preferred : other;
}

static void
connect_s3 (const Connecting *self, PstS3Spec *spec)
{
  PstS3Spec given = pst_connection_get_s3 (&self->connection);
  PstS3Spec own = self->replaces ? (PstS3Spec){ .bucket = spec->bucket } : *spec;
  gboolean has_keys = given.login.access_key_id || given.login.profile || given.login.asks_metadata;

  *spec = (PstS3Spec){ choose (given.endpoint, own.endpoint),
                       self->replaces ? choose (given.bucket, own.bucket) : own.bucket,
                       choose (given.region, own.region),
                       given.ca_location,
                       has_keys ? given.login : own.login,
                       given.addressing ? given.addressing : own.addressing };
  spec->login.role_arn = choose (given.login.role_arn, own.login.role_arn);
  spec->login.external_id = given.login.role_arn ? given.login.external_id : own.login.external_id;
  spec->login.from_connection = has_keys;
}

static void
add_companion (const Connecting *self, const char *name)
{
  PstPlan *plan = self->plan;
  PstCompanion companion = {
    pst_name_has_extension (name, PST_CONNECTION_SUFFIX)
        ? name
        : pst_arena_printf (plan->arena, "connections/%s" PST_CONNECTION_SUFFIX, name),
    self->connection.text,
  };

  for (guint i = 0; i < self->connection.n_properties; i++)
    companion.holds_secret |= pst_property_holds_secret (&self->connection.properties[i]);
  pst_plan_add_companion (plan, &companion);
}

static void
connect_stream (PstPlan *plan, PstStream *stream, const char *other, PstDiagnostics *diagnostics)
{
  PstSourceSpec *source = &stream->source;
  Connecting self = { plan, .replaces = other != NULL,
                      .span = other ? source->span : source->connection_span };
  const char *name = choose (other, source->connection);
  gboolean is_kafka = source->kind == PST_SOURCE_KAFKA;
  g_autoptr (GError) error = NULL;

  if (!pst_connection_open (name, plan->folder, plan->arena, &self.connection, &error))
    pst_diagnose_error (diagnostics, self.span, "connection", "%s", error->message);
  else if (!is_kafka && !pst_connection_has_s3 (&self.connection))
    pst_diagnose_error (diagnostics, self.span, "connection",
                        _ ("the connection “%s” says nothing of S3"), name);
  else if (is_kafka && other && !pst_connection_has_kafka (&self.connection))
    pst_diagnose_error (diagnostics, self.span, "connection",
                        _ ("the connection “%s” has no bootstrap.servers"), name);
  else
    {
      if (is_kafka)
        connect_topic (&self, stream);
      else
        connect_s3 (&self, &source->s3);
      add_companion (&self, name);
      source->is_connected = TRUE;
    }
  source->connection = pst_arena_strdup (plan->arena, name);
}

/* A file of properties for Confluent's client names the registry among the rest. */
static void
adopt_registry (PstStream *stream)
{
  const PstKafkaSpec *spec = &stream->source.kafka;
  const PstProperty *url =
      pst_properties_find (spec->properties, spec->n_properties, PST_REGISTRY_PROPERTY);
  PstRegistrySpec *registry = &stream->format.schema.registry;

  if (url && !registry->url)
    *registry =
        (PstRegistrySpec){ url->value, registry->subject, spec->properties, spec->n_properties };
}

PstPlan *
pst_plan_connect (PstPlan *plan, const char *other, PstDiagnostics *diagnostics)
{
  g_autoptr (PstDiagnostics) found = pst_diagnostics_new ();
  PstPlan *connected = NULL;

  for (guint i = 0; i < plan->streams->len; i++)
    {
      const PstSourceSpec *source = &((const PstStream *) plan->streams->pdata[i])->source;

      if (source->kind != PST_SOURCE_KAFKA && source->kind != PST_SOURCE_S3)
        continue;
      if (!connected)
        connected = pst_plan_derive (plan);
      if (other || source->connection)
        connect_stream (connected, connected->streams->pdata[i], other, found);
      adopt_registry (connected->streams->pdata[i]);
    }
  if (other && !connected)
    pst_diagnose_error (
        found, pst_span (0, 0), "connection",
        _ ("the pipeline reads neither Kafka nor S3, so it has no use for a connection"));
  pst_diagnostics_tidy (found);
  pst_diagnostics_extend (diagnostics, found);
  return connected ? connected : pst_plan_ref (plan);
}
