/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/chunk.h"

/* Rows in the text format of COPY. */
extern const PstEncoding pst_postgres_encoding;
