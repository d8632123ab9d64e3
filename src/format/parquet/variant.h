/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/decoder.h"

/* The value that a VARIANT's columns hold, shredded or not. `columns` is an object of them. */
PstValue pst_variant_read (PstDecoder *decoder, PstValue columns);
