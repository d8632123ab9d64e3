/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/chunk.h"

/* How the files of a folder target hold their rows. */
typedef struct
{
  const char *suffix;
  PstEncoding encoding;
  /* Appends what each file starts with; NULL for nothing. */
  void (*append_header) (PstChunk *chunk);
} PstFileFormat;

extern const PstFileFormat pst_jsonl_format;
extern const PstFileFormat pst_csv_format;
extern const PstFileFormat pst_exact_csv_format;
