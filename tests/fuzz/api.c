/* SPDX-License-Identifier: MIT */
/* An input is requests to a runner host: each a byte of options, a line of method and path, and a
 * body. They go through memory to a host that listens nowhere, and whose workers are stand-ins. */

#include <glib/gstdio.h>

#include "deploy/host/host-private.h"
#include "deploy/spec.h"
#include "fuzz/targets.h"

#define MAX_REQUESTS 20
#define TOKEN "0123456789abcdef"

/* In place of deploy/host/worker-process.c, which the linker then leaves out. A run lasts until it
 * is stopped. */

struct PstWorkerProcess
{
  PstWorkerRequest request;
  gboolean fails;
  gboolean is_ending;
};

static void
end_task_cb (gpointer data)
{
  g_autofree PstWorkerProcess *worker = data;
  g_autoptr (JsonObject) result = pst_json_new ("target", "sqlite:t.db", NULL);

  worker->request.end (worker->fails ? NULL : result, "It failed", FALSE, worker->request.data);
}

void
pst_worker_process_stop (PstWorkerProcess *worker)
{
  if (!worker->is_ending)
    g_idle_add_once (end_task_cb, worker);
  worker->is_ending = TRUE;
}

PstWorkerProcess *
pst_worker_process_start (const PstWorkerEnv *worker_env, const PstWorkerRequest *order)
{
  g_autoptr (JsonObject) as_received = pst_json_clone (order->spec);
  PstWorkerProcess *worker = g_new0 (PstWorkerProcess, 1);

  g_assert_true (pst_spec_check (as_received, NULL));
  g_assert_cmpstr (pst_json_get_text (as_received, "pipeline"), ==,
                   pst_json_get_text (order->spec, "pipeline"));
  worker->request = *order;
  worker->fails = pst_json_get_text (order->arguments, "ddl") != NULL;
  if (!g_str_equal (order->name, "run"))
    pst_worker_process_stop (worker);
  return worker;
}

static int
compare_names (gconstpointer a, gconstpointer b, gpointer data)
{
  return strcmp (a, b);
}

static PstHost *
make_host (gboolean is_personal)
{
  PstHost *host = g_new (PstHost, 1);

  *host = (PstHost){
    .is_personal = is_personal,
    .deployments_folder = g_dir_make_tmp ("penstock-fuzz-XXXXXX", NULL),
    .token = g_strdup (TOKEN),
    .lock_fd = -1,
    .address_fd = -1,
    .deployments =
        g_tree_new_full (compare_names, NULL, g_free, (GDestroyNotify) pst_deployment_free),
    .server = soup_server_new (NULL, NULL),
  };
  pst_host_add_api (host);
  return host;
}

/* Returns the stream that the answer goes to. Letters and marks alone make the first line, for the
 * syntax of HTTP is libsoup's to read. */
static GMemoryOutputStream *
send_request (PstHost *host, PstValue request, gboolean bears_token)
{
  g_autofree char *line = g_strndup (request.text, request.length);
  gsize line_length = strcspn (line, "\n");
  gsize method_length = strspn (line, G_CSET_A_2_Z);
  GString *text = g_string_new (method_length > 0 ? "" : "GET");
  g_autoptr (GSocketAddress) address = g_inet_socket_address_new_from_string ("127.0.0.1", 1);

  g_string_append (g_string_append_len (text, line, (gssize) method_length), " /");
  for (gsize i = method_length + strlen (" /"); i < line_length; i++)
    g_string_append_c (text, g_ascii_isgraph (line[i]) ? line[i] : '-');
  g_string_append_printf (text,
                          " HTTP/1.1\r\nHost: h\r\nConnection: close\r\nContent-Length: %zu\r\n"
                          "Authorization: Bearer %s\r\n\r\n",
                          request.length - line_length, bears_token ? TOKEN : "wrong");
  g_string_append_len (text, request.text + line_length, (gssize) (request.length - line_length));

  g_autoptr (GBytes) bytes = g_string_free_to_bytes (text);
  g_autoptr (GInputStream) input = g_memory_input_stream_new_from_bytes (bytes);
  GOutputStream *output = g_memory_output_stream_new_resizable ();
  g_autoptr (GIOStream) connection = g_simple_io_stream_new (input, output);

  g_assert_true (soup_server_accept_iostream (host->server, connection, address, address, NULL));
  return G_MEMORY_OUTPUT_STREAM (output);
}

static void
check_answer (GMemoryOutputStream *output, gboolean bears_token)
{
  while (!g_output_stream_is_closed (G_OUTPUT_STREAM (output)))
    g_main_context_iteration (NULL, TRUE);

  g_autofree char *answer = g_strndup (g_memory_output_stream_get_data (output),
                                       g_memory_output_stream_get_data_size (output));
  const char *status = answer + strlen ("HTTP/1.1 ");
  const char *body = strstr (answer, "\r\n\r\n") + strlen ("\r\n\r\n");
  g_autoptr (JsonObject) json = pst_json_read (body, strlen (body), NULL);

  if (*body && strstr (answer, "Content-Type: application/json"))
    {
      g_assert_nonnull (json);
      g_assert_cmpint (pst_json_get_text (json, "error") == NULL, ==, *status == '2');
    }
  g_assert_false (g_str_has_prefix (status, "500"));
  if (!bears_token && *body)
    g_assert_true (g_str_has_prefix (status, "401") || pst_json_get_text (json, "status"));
}

/* All that it has stored would be read by the next host, and nothing else is in its folder. */
static void
check_and_remove_state (PstHost *host)
{
  for (GTreeNode *node = g_tree_node_first (host->deployments); node;
       node = g_tree_node_next (node))
    {
      g_autoptr (GError) error = NULL;
      PstDeployment *stored = pst_deployment_open (&host->worker_env, host->deployments_folder,
                                                   g_tree_node_key (node), &error);

      g_assert_no_error (error);
      pst_deployment_free (stored);
      g_assert_true (pst_deployment_erase (g_tree_node_value (node), NULL));
    }
  g_assert_cmpint (g_rmdir (host->deployments_folder), ==, 0);
}

void
pst_fuzz_api (PstValue input, PstArena *arena)
{
  g_autoptr (PstHost) host = make_host (BIT (pst_fuzz_take_options (&input), 0));
  g_autoptr (GCancellable) closing = g_cancellable_new ();
  GMemoryOutputStream *answers[MAX_REQUESTS];
  gboolean bears_token[MAX_REQUESTS];
  guint n_sent = 0, n_answered = 0;

  while (input.length > 0 && n_sent < MAX_REQUESTS)
    {
      guint8 options = pst_fuzz_take_options (&input);

      bears_token[n_sent] = !BIT (options, 0);
      answers[n_sent] =
          send_request (host, pst_fuzz_take_part (&input, arena), bears_token[n_sent]);
      n_sent++;
      /* Unless the next request is to overlap it. */
      for (; n_answered < n_sent
             && (!BIT (options, 1) || input.length == 0 || n_sent == MAX_REQUESTS);
           n_answered++)
        {
          check_answer (answers[n_answered], bears_token[n_answered]);
          g_object_unref (answers[n_answered]);
        }
    }
  g_cancellable_cancel (closing);
  pst_host_serve (host, closing);
  while (g_main_context_pending (NULL))
    g_main_context_iteration (NULL, FALSE);
  check_and_remove_state (host);
}
