/* SPDX-License-Identifier: MIT */
#include "deploy/host/host-private.h"

#include <glib/gi18n.h>

#include "deploy/host/metrics.h"
#include "deploy/spec.h"

#define DEPLOYMENTS "/v1/deployments"
#define MAX_WAITING 16
#define TASK_SECONDS 120
#define LOOK_INTERVAL_MS 20

/* A request, while it is being answered. */
typedef struct Call
{
  PstHost *host;
  SoupServerMessage *message;
  char *name;
  JsonObject *body;
  char **environment; /* the client's; or NULL */
  gboolean waits;
  gboolean is_abandoned;
  /* Answers, given the result of its task. */
  void (*conclude) (struct Call *call, JsonObject *result);
} Call;

static void
end_call (Call *call)
{
  if (call->waits && !call->is_abandoned)
    soup_server_message_unpause (call->message);
  call->host->n_waiting -= (guint) call->waits;
  g_signal_handlers_disconnect_by_data (call->message, call);
  g_object_unref (call->message);
  json_object_unref (call->body);
  g_strfreev (call->environment);
  g_free (call->name);
  g_free (call);
}

static void
abandoned_cb (Call *call)
{
  call->is_abandoned = TRUE;
}

static void
wait_with (Call *call)
{
  call->waits = TRUE;
  call->host->n_waiting++;
  g_signal_connect_swapped (call->message, "finished", G_CALLBACK (abandoned_cb), call);
  soup_server_message_pause (call->message);
}

/* Asked anew after a wait, in which it may have been removed. */
static PstDeployment *
find (const Call *call)
{
  return g_tree_lookup (call->host->deployments, call->name);
}

static void
answer (Call *call, JsonObject *result)
{
  pst_respond (call->message, SOUP_STATUS_OK, json_object_ref (result));
}

static void
show (Call *call)
{
  pst_respond (call->message, SOUP_STATUS_OK, pst_deployment_dup_status (find (call)));
}

static void
count_replay (Call *call, JsonObject *gains)
{
  if (find (call))
    pst_deployment_count_replay (find (call), gains);
  answer (call, gains);
}

static void
worker_message_cb (JsonObject *message, gpointer call)
{
  if (find (call) && pst_json_get_text (message, "log"))
    pst_deployment_log (find (call), pst_json_get_text (message, "log"));
}

static void
worker_ended_cb (JsonObject *result, const char *problem, gboolean crashed, gpointer data)
{
  Call *call = data;

  if (result)
    call->conclude (call, result);
  else
    pst_respond_error (
        call->message,
        crashed ? SOUP_STATUS_INTERNAL_SERVER_ERROR : SOUP_STATUS_UNPROCESSABLE_ENTITY, problem);
  end_call (call);
}

static void
start_task (Call *call, const char *name, JsonObject *spec, void (*conclude) (Call *, JsonObject *))
{
  g_autoptr (JsonObject) arguments = pst_json_copy (call->body);
  PstDeployment *deployment = find (call);
  PstWorkerRequest order = {
    .name = name,
    .spec = spec ? spec : pst_deployment_get_spec (deployment),
    .arguments = arguments,
    .environment = call->environment ? call->environment
                   : deployment      ? pst_deployment_get_environment (deployment)
                                     : NULL,
    .max_seconds = conclude == count_replay ? 0 : TASK_SECONDS,
    .on_message = worker_message_cb,
    .end = worker_ended_cb,
    .data = call,
  };

  pst_json_set_text (arguments, "spec", NULL);
  pst_json_set_text (arguments, "running", NULL);
  if (spec && deployment)
    json_object_set_object_member (arguments, "running",
                                   json_object_ref (pst_deployment_get_spec (deployment)));
  call->conclude = conclude;
  wait_with (call);
  pst_worker_process_start (&call->host->worker_env, &order);
}

/* NULL after refusing the call. A client's folders mean nothing on another computer. */
static JsonObject *
accept_spec (Call *call)
{
  JsonObject *spec = pst_json_get_object (call->body, "spec");
  g_autoptr (GError) error = NULL;

  if (!pst_check_deployment_name (call->name, &error) || !pst_spec_check (spec, &error))
    {
      pst_respond_error (call->message, SOUP_STATUS_BAD_REQUEST, error->message);
      return NULL;
    }

  const char *file = pst_json_get_text (spec, "file");
  g_autofree char *bare = g_path_get_basename (file ? file : call->name);

  if (!file || !call->host->is_personal)
    pst_json_set_text (spec, "file", bare);
  return spec;
}

static void
install (Call *call, JsonObject *facts)
{
  PstHost *host = call->host;
  gboolean is_new = !find (call);
  PstDeployment *deployment =
      is_new ? pst_deployment_new (&host->worker_env, host->deployments_folder, call->name)
             : find (call);
  g_autoptr (GError) error = NULL;

  if (is_new)
    g_tree_insert (host->deployments, g_strdup (call->name), deployment);
  if (host->is_closing)
    pst_deployment_suspend (deployment);
  pst_deployment_set_environment (deployment, call->environment);
  if (pst_deployment_update (deployment, pst_json_get_object (call->body, "spec"), facts, &error))
    show (call);
  else
    pst_respond_error (call->message, SOUP_STATUS_INTERNAL_SERVER_ERROR, error->message);
  if (error && is_new)
    g_tree_remove (host->deployments, call->name);
}

static void
deploy (Call *call)
{
  JsonObject *spec = accept_spec (call);

  if (spec)
    start_task (call, "prepare", spec, install);
}

static void
preflight (Call *call)
{
  JsonObject *spec = accept_spec (call);

  if (spec)
    start_task (call, "preflight", spec, answer);
}

static void
start (Call *call)
{
  if (call->environment)
    pst_deployment_set_environment (find (call), call->environment);
  pst_deployment_start (find (call));
  show (call);
}

static void
erase (Call *call)
{
  g_autoptr (GError) error = NULL;

  if (!pst_deployment_erase (find (call), &error))
    pst_respond_error (call->message, SOUP_STATUS_INTERNAL_SERVER_ERROR, error->message);
  else if (g_tree_remove (call->host->deployments, call->name))
    pst_respond (call->message, SOUP_STATUS_OK,
                 pst_json_new ("name", call->name, "state", "removed", NULL));
}

static gboolean
await_stop_cb (gpointer data)
{
  Call *call = data;
  g_autoptr (JsonObject) status = find (call) ? pst_deployment_dup_status (find (call)) : NULL;
  gboolean removes = g_str_equal (soup_server_message_get_method (call->message), "DELETE");

  if (g_str_equal (pst_json_show_text (status, "state"), "stopping"))
    return G_SOURCE_CONTINUE;
  if (!status || (removes && pst_deployment_is_busy (find (call))))
    pst_respond_error (call->message, SOUP_STATUS_CONFLICT,
                       _ ("Someone else has started or removed it meanwhile"));
  else
    (removes ? erase : show) (call);
  end_call (call);
  return G_SOURCE_REMOVE;
}

static void
stop (Call *call)
{
  pst_deployment_stop (find (call));
  wait_with (call);
  g_timeout_add (LOOK_INTERVAL_MS, await_stop_cb, call);
}

static void
read_log (Call *call)
{
  JsonObject *body = json_object_new ();

  json_object_set_array_member (body, "log", json_array_ref (pst_deployment_get_log (find (call))));
  pst_respond (call->message, SOUP_STATUS_OK, body);
}

static void
replay (Call *call)
{
  start_task (call, "replay", NULL, count_replay);
}

static const struct
{
  const char *method;
  const char *action;          /* what follows the deployment's name */
  void (*handle) (Call *call); /* or NULL for the task of that name */
  gboolean takes_new_name;
} routes[] = {
  { "PUT", NULL, deploy, TRUE }, { "POST", "preflight", preflight, TRUE },
  { "GET", NULL, show },         { "DELETE", NULL, stop },
  { "POST", "start", start },    { "POST", "stop", stop },
  { "GET", "log", read_log },    { "GET", "errors" },
  { "GET", "sample" },           { "POST", "replay", replay },
  { "POST", "query" },           { "GET", "spec" },
};

static void
dispatch (Call *call, const char *action)
{
  const char *method = soup_server_message_get_method (call->message);
  gsize i = 0;

  while (i < G_N_ELEMENTS (routes)
         && (!g_str_equal (method, routes[i].method) || g_strcmp0 (action, routes[i].action) != 0))
    i++;

  g_autofree char *unknown = g_strdup_printf (_ ("There is no deployment “%s”"), call->name);

  if (i == G_N_ELEMENTS (routes))
    pst_respond_error (call->message, SOUP_STATUS_NOT_FOUND, _ ("There is no such route"));
  else if (!routes[i].takes_new_name && !find (call))
    pst_respond_error (call->message, SOUP_STATUS_NOT_FOUND, unknown);
  else if (call->host->n_waiting >= MAX_WAITING && routes[i].handle != show)
    pst_respond_error (call->message, SOUP_STATUS_SERVICE_UNAVAILABLE,
                       _ ("The runner host is busy with too many requests"));
  else if (routes[i].handle)
    routes[i].handle (call);
  else
    start_task (call, action, NULL, answer);
}

static void
route_to_deployment (PstHost *host, SoupServerMessage *message, const char *rest, JsonObject *body)
{
  const char *slash = strchr (rest, '/');
  g_autofree const char **environment = pst_json_list_texts (body, "environment");
  Call *call = g_new (Call, 1);

  *call = (Call){
    .host = host,
    .message = g_object_ref (message),
    .name = g_strndup (rest, strcspn (rest, "/")),
    .body = body ? json_object_ref (body) : json_object_new (),
    .environment = host->is_personal && *environment ? g_strdupv ((char **) environment) : NULL,
  };
  dispatch (call, slash ? slash + 1 : NULL);
  if (!call->waits)
    end_call (call);
}

static JsonObject *
list_deployments (PstHost *host)
{
  JsonObject *body = json_object_new ();
  JsonArray *list = pst_json_ensure_array (body, "deployments");

  for (GTreeNode *node = g_tree_node_first (host->deployments); node;
       node = g_tree_node_next (node))
    json_array_add_object_element (list, pst_deployment_dup_status (g_tree_node_value (node)));
  return body;
}

static void
show_metrics (PstHost *host, SoupServerMessage *message)
{
  g_autoptr (JsonObject) all = list_deployments (host);
  char *text = pst_write_metrics (pst_json_get_array (all, "deployments"));

  soup_server_message_set_status (message, SOUP_STATUS_OK, NULL);
  soup_server_message_set_response (message, "text/plain; version=0.0.4; charset=utf-8",
                                    SOUP_MEMORY_TAKE, text, strlen (text));
}

void
pst_host_route (PstHost *host, SoupServerMessage *message, const char *path, JsonObject *body)
{
  gboolean only_reads = g_str_equal (soup_server_message_get_method (message), "GET");

  if (only_reads && g_str_equal (path, "/metrics"))
    show_metrics (host, message);
  else if (only_reads && g_str_equal (path, DEPLOYMENTS))
    pst_respond (message, SOUP_STATUS_OK, list_deployments (host));
  else if (g_str_has_prefix (path, DEPLOYMENTS "/"))
    route_to_deployment (host, message, path + strlen (DEPLOYMENTS "/"), body);
  else
    pst_respond_error (message, SOUP_STATUS_NOT_FOUND, _ ("There is no such route"));
}
