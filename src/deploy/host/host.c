/* SPDX-License-Identifier: MIT */
#include "deploy/host/host-private.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/file.h>
#include <sys/random.h>
#include <unistd.h>

#include "deploy/failure.h"
#include "runner/run.h"

#define SPEC_SUFFIX ".spec.json"
#define SHORTEST_TOKEN 16
#define IDLE_TIME (60 * G_TIME_SPAN_SECOND)
#define LOOK_INTERVAL_MS 100

static gboolean
fail_with_errno (const char *path, GError **error)
{
  return pst_run_refuse (error, "%s: %s", path, g_strerror (errno));
}

/* The lock lasts as long as the descriptor. */
static int
hold (const char *folder, const char *name, int how)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  int fd = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);

  if (fd < 0 || flock (fd, LOCK_EX | how) == 0)
    return fd;
  close (fd);
  errno = EWOULDBLOCK;
  return -1;
}

static gboolean
claim_state (PstHost *host, const char *folder, GError **error)
{
  if (g_mkdir_with_parents (host->deployments_folder, 0700) != 0)
    return fail_with_errno (host->deployments_folder, error);
  if ((host->lock_fd = hold (folder, "lock", LOCK_NB)) >= 0)
    return TRUE;
  return errno == EWOULDBLOCK
             ? pst_run_refuse (error, _ ("Another runner host is using %s"), folder)
             : fail_with_errno (folder, error);
}

static gboolean
write_private (const char *path, const char *text, GError **error)
{
  return g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

static gboolean
make_token (const char *path, GError **error)
{
  guchar random[32];

  if (getrandom (random, sizeof random, 0) != sizeof random)
    return fail_with_errno (path, error);

  g_autofree char *token = g_compute_checksum_for_data (G_CHECKSUM_SHA256, random, sizeof random);

  return write_private (path, token, error);
}

static gboolean
find_token (PstHost *host, const PstHostOptions *options, GError **error)
{
  g_autofree char *path = g_build_filename (options->state_folder, "token", NULL);

  host->token = g_strdup (options->token);
  if (!host->token
      && ((!g_file_test (path, G_FILE_TEST_EXISTS) && !make_token (path, error))
          || !g_file_get_contents (path, &host->token, NULL, error)))
    return FALSE;
  return strlen (g_strstrip (host->token)) >= SHORTEST_TOKEN
         || pst_run_refuse (error, _ ("The token must have at least %d characters"),
                            SHORTEST_TOKEN);
}

static GSocketAddress *
parse_listen (const char *text, GError **error)
{
  g_autoptr (GSocketConnectable) parsed = g_network_address_parse (text, 0, NULL);
  const char *name = parsed ? g_network_address_get_hostname (G_NETWORK_ADDRESS (parsed)) : "";
  GSocketAddress *address = g_inet_socket_address_new_from_string (
      g_str_equal (name, "localhost") ? "127.0.0.1" : name,
      parsed ? g_network_address_get_port (G_NETWORK_ADDRESS (parsed)) : 0);

  return address ? address
                 : pst_deploy_fail (
                     error, _ ("“%s” is not an address and a port, such as 127.0.0.1:7878"), text);
}

static gboolean
start_listening (PstHost *host, const PstHostOptions *options, GError **error)
{
  g_autoptr (GSocketAddress) address = parse_listen (options->listen, error);
  g_autoptr (GTlsCertificate) certificate = NULL;

  if (!address)
    return FALSE;
  if (options->certificate
      && !(certificate = g_tls_certificate_new_from_files (
               options->certificate, options->key ? options->key : options->certificate, error)))
    return FALSE;
  if (!certificate
      && !g_inet_address_get_is_loopback (
          g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (address))))
    return pst_run_refuse (error, _ ("Without TLS a runner host listens only on loopback; give "
                                     "--tls-certificate and --tls-key"));

  host->server = soup_server_new ("server-header", "penstock", NULL);
  pst_host_add_api (host);
  host->listener = pst_listener_new (host->server, address, certificate, &host->address, error);
  return host->listener != NULL;
}

/* Locked only once it is true, so that no client takes a dead host's address for ours. */
static gboolean
publish_address (PstHost *host, const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename (folder, "address", NULL);
  g_autofree char *text = g_strdup_printf ("%s\n%d\n", host->address, getpid ());

  return write_private (path, text, error)
         && ((host->address_fd = hold (folder, "address", 0)) >= 0
             || fail_with_errno (path, error));
}

static gboolean
open_deployments (PstHost *host, GError **error)
{
  g_autoptr (GDir) dir = g_dir_open (host->deployments_folder, 0, error);
  const char *file;

  while (dir && (file = g_dir_read_name (dir)))
    if (g_str_has_suffix (file, SPEC_SUFFIX))
      {
        g_autofree char *name = g_strndup (file, strlen (file) - strlen (SPEC_SUFFIX));
        PstDeployment *deployment =
            pst_deployment_open (&host->worker_env, host->deployments_folder, name, error);

        if (!deployment)
          return FALSE;
        g_tree_insert (host->deployments, g_steal_pointer (&name), deployment);
      }
  return dir != NULL;
}

static int
compare_names (gconstpointer a, gconstpointer b, gpointer data)
{
  return strcmp (a, b);
}

static void
for_each_deployment (PstHost *host, void (*func) (PstDeployment *))
{
  for (GTreeNode *node = g_tree_node_first (host->deployments); node;
       node = g_tree_node_next (node))
    func (g_tree_node_value (node));
}

PstHost *
pst_host_new (const PstHostOptions *options, GError **error)
{
  g_autoptr (PstHost) host = g_new0 (PstHost, 1);

  host->is_personal = options->is_personal;
  host->deployments_folder = g_build_filename (options->state_folder, "deployments", NULL);
  host->lock_fd = host->address_fd = -1;
  host->worker_env = (PstWorkerEnv){ "/", g_environ_unsetenv (g_get_environ (), "PENSTOCK_TOKEN") };
  host->deployments =
      g_tree_new_full (compare_names, NULL, g_free, (GDestroyNotify) pst_deployment_free);
  host->last_request = g_get_monotonic_time ();
  if ((!options->is_personal && !pst_worker_env_confine (&host->worker_env, options, error))
      || !claim_state (host, options->state_folder, error) || !find_token (host, options, error)
      || !open_deployments (host, error) || !start_listening (host, options, error)
      || !publish_address (host, options->state_folder, error))
    return NULL;
  for_each_deployment (host, pst_deployment_resume);
  return g_steal_pointer (&host);
}

void
pst_host_free (PstHost *host)
{
  if (host->address_fd >= 0)
    close (host->address_fd);
  if (host->listener)
    g_socket_listener_close (G_SOCKET_LISTENER (host->listener));
  g_clear_object (&host->listener);
  if (host->server)
    soup_server_disconnect (host->server);
  g_clear_object (&host->server);
  g_tree_unref (host->deployments);
  if (host->lock_fd >= 0)
    close (host->lock_fd);
  g_clear_pointer (&host->worker_env.permits, json_object_unref);
  g_strfreev (host->worker_env.environment);
  g_free (host->deployments_folder);
  g_free (host->token);
  g_free (host->address);
  g_free (host);
}

const char *
pst_host_get_address (const PstHost *host)
{
  return host->address;
}

static gboolean
is_busy (const PstHost *host)
{
  for (GTreeNode *node = g_tree_node_first (host->deployments); node;
       node = g_tree_node_next (node))
    if (pst_deployment_is_busy (g_tree_node_value (node)))
      return TRUE;
  return host->n_waiting > 0;
}

static gboolean
has_idled (const PstHost *host)
{
  return host->is_personal && !is_busy (host)
         && g_get_monotonic_time () - host->last_request > IDLE_TIME;
}

static gboolean
wake_cb (gpointer data)
{
  return G_SOURCE_CONTINUE;
}

void
pst_host_serve (PstHost *host, GCancellable *cancellable)
{
  guint waker = g_timeout_add (LOOK_INTERVAL_MS, wake_cb, NULL);

  while (!g_cancellable_is_cancelled (cancellable) && !has_idled (host))
    g_main_context_iteration (NULL, TRUE);
  host->is_closing = TRUE;
  for_each_deployment (host, pst_deployment_suspend);
  while (is_busy (host))
    g_main_context_iteration (NULL, TRUE);
  g_source_remove (waker);
}
