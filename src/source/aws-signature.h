/* SPDX-License-Identifier: MIT */
#pragma once

#include <libsoup/soup.h>

/* AWS Signature Version 4. */

typedef struct
{
  const char *access_key_id; /* NULL for anonymous access */
  const char *secret_access_key;
  const char *session_token; /* or NULL */
} PstAwsKeys;

/* Adds the headers that sign a message with no body. Its path and query must be in canonical form:
 * escaped by pst_aws_escape(), with the parameters in order. */
void pst_aws_sign (SoupMessage *message, const PstAwsKeys *keys, const char *region,
                   const char *service, GDateTime *now);

/* `kept` is "/" for a path, and NULL for a parameter. */
char *pst_aws_escape (const char *text, const char *kept);
