/* SPDX-License-Identifier: MIT */
#include "deploy/host/worker-process.h"

#include <glib/gi18n.h>
#include <signal.h>

/* Still this program after an upgrade has replaced its file. */
#define OWN_PROGRAM "/proc/self/exe"
#define SECONDS_TO_STOP 45

struct PstWorkerProcess
{
  PstWorkerRequest request;
  GSubprocess *process;
  GDataInputStream *output;
  guint killer;
  JsonObject *last; /* its result or its error */
  char *problem;
};

static void
finish (gpointer data)
{
  PstWorkerProcess *worker = data;
  JsonObject *result = pst_json_get_object (worker->last, "result");
  const char *named = pst_json_get_text (worker->last, "error");

  g_clear_handle_id (&worker->killer, g_source_remove);
  worker->request.end (result, named ? named : worker->problem, !result && !named,
                       worker->request.data);
  g_clear_pointer (&worker->last, json_object_unref);
  g_clear_object (&worker->output);
  g_clear_object (&worker->process);
  g_free (worker->problem);
  g_free (worker);
}

static void
exited_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  PstWorkerProcess *worker = data;
  g_autoptr (GError) error = NULL;

  g_subprocess_wait_check_finish (worker->process, result, &error);
  if (!worker->problem)
    worker->problem = g_strdup_printf (_ ("The worker process ended without an answer: %s"),
                                       error ? error->message : g_strerror (0));
  finish (worker);
}

static void
line_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  PstWorkerProcess *worker = data;
  gsize length;
  g_autofree char *line =
      g_data_input_stream_read_line_finish (worker->output, result, &length, NULL);
  g_autoptr (JsonObject) message = line ? pst_json_read (line, length, NULL) : NULL;

  if (!line)
    {
      g_subprocess_wait_check_async (worker->process, NULL, exited_cb, worker);
      return;
    }
  if (!worker->last
      && (pst_json_get_object (message, "result") || pst_json_get_text (message, "error")))
    worker->last = g_steal_pointer (&message);
  else if (message && worker->request.on_message)
    worker->request.on_message (message, worker->request.data);
  g_data_input_stream_read_line_async (worker->output, G_PRIORITY_DEFAULT, NULL, line_cb, worker);
}

static void
kill_cb (gpointer data)
{
  PstWorkerProcess *worker = data;

  worker->killer = 0;
  worker->problem = g_strdup (_ ("The worker took too long, and was killed"));
  g_subprocess_force_exit (worker->process);
}

static void
send_request (PstWorkerProcess *worker, const PstWorkerEnv *worker_env)
{
  const PstWorkerRequest *order = &worker->request;
  g_autoptr (JsonObject) request = pst_json_new ("task", order->name, NULL);
  g_autoptr (GInputStream) text = NULL;

  json_object_set_object_member (request, "spec", json_object_ref (order->spec));
  if (order->arguments)
    json_object_set_object_member (request, "arguments", json_object_ref (order->arguments));
  if (worker_env->permits)
    json_object_set_object_member (request, "permits", json_object_ref (worker_env->permits));
  text = g_memory_input_stream_new_from_data (pst_json_write (request), -1, g_free);
  g_output_stream_splice_async (g_subprocess_get_stdin_pipe (worker->process), text,
                                G_OUTPUT_STREAM_SPLICE_CLOSE_TARGET, G_PRIORITY_DEFAULT, NULL, NULL,
                                NULL);
}

PstWorkerProcess *
pst_worker_process_start (const PstWorkerEnv *worker_env, const PstWorkerRequest *order)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  PstWorkerProcess *worker = g_new0 (PstWorkerProcess, 1);
  g_autoptr (GError) error = NULL;

  worker->request = *order;
  g_subprocess_launcher_set_cwd (launcher, worker_env->folder);
  g_subprocess_launcher_set_environ (launcher, order->environment ? order->environment
                                                                  : worker_env->environment);
  worker->process = g_subprocess_launcher_spawn (launcher, &error, OWN_PROGRAM, "work", NULL);
  if (!worker->process)
    {
      worker->problem = g_strdup (error->message);
      g_idle_add_once (finish, worker);
      return worker;
    }

  send_request (worker, worker_env);
  worker->output = g_data_input_stream_new (g_subprocess_get_stdout_pipe (worker->process));
  g_data_input_stream_read_line_async (worker->output, G_PRIORITY_DEFAULT, NULL, line_cb, worker);
  if (order->max_seconds > 0)
    worker->killer = g_timeout_add_once (order->max_seconds * 1000, kill_cb, worker);
  return worker;
}

void
pst_worker_process_stop (PstWorkerProcess *worker)
{
  /* A second signal would end it at once. */
  if (!worker->process || worker->killer || worker->problem)
    return;
  g_subprocess_send_signal (worker->process, SIGTERM);
  worker->killer = g_timeout_add_once (SECONDS_TO_STOP * 1000, kill_cb, worker);
}
