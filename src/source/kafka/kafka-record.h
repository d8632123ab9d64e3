/* SPDX-License-Identifier: MIT */
#pragma once

#include <librdkafka/rdkafka.h>

#include "format/record.h"

/* It borrows from the message and from `arena`. */
PstRecord pst_kafka_read_record (const rd_kafka_message_t *message, PstOrigin *origin,
                                 PstArena *arena);
