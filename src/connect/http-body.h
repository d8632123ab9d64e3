/* SPDX-License-Identifier: MIT */
#pragma once

#include <libsoup/soup.h>

/* The body of an answer. Reading fails if it ends before its headers or its chunks say, and closing
 * does not read the rest. Takes `stream`, which libsoup gave for `message`. */
GInputStream *pst_http_body_new (SoupMessage *message, GInputStream *stream);

/* The length that the answer's headers give, or -1. */
gint64 pst_http_get_length (SoupMessage *message);
