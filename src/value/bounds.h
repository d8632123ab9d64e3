/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* Input past one of these is refused with a message that names it (docs/limits.md). */

#define PST_MIB ((gsize) 1024 * 1024)

#define PST_MAX_RECORD_SIZE (64 * PST_MIB)
/* Of an Avro block, a Parquet page or footer, or a snappy chunk, before and after decompression. */
#define PST_MAX_BLOCK_SIZE (256 * PST_MIB)
/* Of those that fail with one such block. Only its own word says how many there are. */
#define PST_MAX_REFUSED_RECORDS 1048576
/* In one record of a binary format, where a value may take no bytes at all. */
#define PST_MAX_VALUES_PER_RECORD 8388608
#define PST_MAX_SCHEMA_SIZE (8 * PST_MIB)
#define PST_MAX_PIPELINE_SIZE (8 * PST_MIB)
#define PST_MAX_NESTING 512
#define PST_MAX_ROWS_PER_RECORD 65536
#define PST_MAX_FIELDS 65536
#define PST_MAX_HEADER_LINES 1048576
/* Of nodes in an expression, counting a named one each time that it is used. */
#define PST_MAX_EXPR_SIZE 100000
#define PST_MAX_ROLLUP_SIZE (512 * PST_MIB)
/* What the expressions of one table may build from one record. */
#define PST_MAX_COMPUTED_SIZE (256 * PST_MIB)
/* How long they may take over it. A step is a call, an argument, an item or 8 bytes of text. */
#define PST_MAX_STEPS 50000000
#define PST_MAX_STEPS_PER_BYTE 32
