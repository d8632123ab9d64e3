/* SPDX-License-Identifier: MIT */
#include "deploy/host/listener.h"

#include <sys/socket.h>

#define SOCKET_KEY "pst-socket"
#define CERTIFICATE_KEY "pst-certificate"
#define BACKLOG 128

static gboolean
incoming_cb (GSocketService *service, GSocketConnection *connection, GObject *unused,
             gpointer server)
{
  GTlsCertificate *certificate = g_object_get_data (G_OBJECT (service), CERTIFICATE_KEY);
  g_autoptr (GSocketAddress) local = g_socket_connection_get_local_address (connection, NULL);
  g_autoptr (GSocketAddress) known = g_socket_connection_get_remote_address (connection, NULL);
  g_autoptr (GIOStream) stream =
      certificate ? g_tls_server_connection_new (G_IO_STREAM (connection), certificate, NULL)
                  : g_object_ref (G_IO_STREAM (connection));

  if (!local || !known || !stream)
    return TRUE;

  /* A message leads only to its address. This is a copy, for the socket holds the original. */
  g_autoptr (GSocketAddress) remote =
      g_inet_socket_address_new (g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (known)),
                                 g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (known)));

  g_object_set_data_full (G_OBJECT (remote), SOCKET_KEY,
                          g_object_ref (g_socket_connection_get_socket (connection)),
                          g_object_unref);
  soup_server_accept_iostream (server, stream, local, remote, NULL);
  return TRUE;
}

GSocketService *
pst_listener_new (SoupServer *server, GSocketAddress *address, GTlsCertificate *certificate,
                  char **uri, GError **error)
{
  g_autoptr (GSocketService) service = g_socket_service_new ();
  g_autoptr (GSocketAddress) bound = NULL;

  g_socket_listener_set_backlog (G_SOCKET_LISTENER (service), BACKLOG);
  if (!g_socket_listener_add_address (G_SOCKET_LISTENER (service), address, G_SOCKET_TYPE_STREAM,
                                      G_SOCKET_PROTOCOL_TCP, NULL, &bound, error))
    return NULL;
  if (certificate)
    g_object_set_data_full (G_OBJECT (service), CERTIFICATE_KEY, g_object_ref (certificate),
                            g_object_unref);
  g_signal_connect_object (service, "incoming", G_CALLBACK (incoming_cb), server, 0);

  g_autofree char *host =
      g_inet_address_to_string (g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (bound)));

  *uri =
      g_uri_join (G_URI_FLAGS_NONE, certificate ? "https" : "http", NULL, host,
                  g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound)), "/", NULL, NULL);
  return g_steal_pointer (&service);
}

void
pst_listener_cut_off (SoupServerMessage *message)
{
  GSocket *socket =
      g_object_get_data (G_OBJECT (soup_server_message_get_remote_address (message)), SOCKET_KEY);
  struct linger at_once = { .l_onoff = 1 };

  setsockopt (g_socket_get_fd (socket), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
  g_socket_shutdown (socket, TRUE, TRUE, NULL);
}
