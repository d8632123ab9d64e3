/* SPDX-License-Identifier: MIT */
#pragma once

#include <libsoup/soup.h>

/* Accepts connections for a server. libsoup 3.2's own listener never frees their sockets. */

/* Listens until it is given to g_socket_listener_close(). `certificate` may be NULL. */
GSocketService *pst_listener_new (SoupServer *server, GSocketAddress *address,
                                  GTlsCertificate *certificate, char **uri, GError **error);
/* Resets the connection that the message came by, so that its sender stops at once. */
void pst_listener_cut_off (SoupServerMessage *message);
