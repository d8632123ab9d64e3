/* SPDX-License-Identifier: MIT */
#include "source/kafka/kafka-record.h"

#include "value/datetime.h"

static PstValue
read_headers (const rd_kafka_message_t *message, PstArena *arena)
{
  rd_kafka_headers_t *headers;

  if (rd_kafka_message_headers (message, &headers) != RD_KAFKA_RESP_ERR_NO_ERROR)
    return pst_null ();

  gsize n_headers = rd_kafka_header_cnt (headers);
  PstValue *pairs = pst_arena_array (arena, PstValue, n_headers);

  for (gsize i = 0; i < n_headers; i++)
    {
      PstValue *pair = pst_arena_array (arena, PstValue, 2);
      const char *name;
      const void *bytes;
      gsize length;

      rd_kafka_header_get_all (headers, i, &name, &bytes, &length);
      pair[0] = pst_cstring (pst_arena_adopt (arena, g_utf8_make_valid (name, -1), g_free));
      pair[1] = bytes ? pst_bytes (bytes, length) : pst_null ();
      pairs[i] = pst_array (pair, 2);
    }
  return pst_array (pairs, n_headers);
}

static PstValue
read_timestamp (const rd_kafka_message_t *message)
{
  gint64 millis = rd_kafka_message_timestamp (message, NULL);

  return millis >= 0 && millis / 1000 <= PST_MAX_SECONDS ? pst_timestamp_from_millis (millis)
                                                         : pst_null ();
}

PstRecord
pst_kafka_read_record (const rd_kafka_message_t *message, PstOrigin *origin, PstArena *arena)
{
  return (PstRecord){
    .bytes = message->payload,
    .length = message->len,
    .origin = origin,
    .offset = message->offset,
    .timestamp = read_timestamp (message),
    .key = message->key ? pst_bytes (message->key, message->key_len) : pst_null (),
    .headers = read_headers (message, arena),
  };
}
