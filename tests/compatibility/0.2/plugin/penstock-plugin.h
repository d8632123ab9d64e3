/* SPDX-License-Identifier: MIT */
#pragma once

/* The interface of Penstock's plug-ins, which add functions to every dialect
 * (docs/own-functions.md). It needs no other header of ours, and later versions keep it working. */

#include <stddef.h>
#include <stdint.h>

#define PENSTOCK_PLUGIN_VERSION 1

typedef enum
{
  PENSTOCK_NULL,
  PENSTOCK_BOOLEAN, /* in `integer` */
  PENSTOCK_INTEGER,
  PENSTOCK_DOUBLE,
  PENSTOCK_TEXT, /* UTF-8, with no NUL at its end */
  PENSTOCK_BYTES,
} PenstockType;

typedef struct
{
  PenstockType type;
  int64_t integer;
  double real;
  const char *bytes;
  size_t length;
} PenstockValue;

typedef struct PenstockCall
{
  const PenstockValue *arguments; /* of the declared types, and never null */
  PenstockValue result;           /* null at first */
  /* Memory for the result, which Penstock frees. NULL if that would pass its limit. */
  void *(*allocate) (struct PenstockCall *call, size_t size);
} PenstockCall;

#define PENSTOCK_MAX_PARAMETERS 6

typedef struct
{
  const char *name;
  const char *help;
  struct
  {
    const char *name;
    PenstockType type;
  } parameters[PENSTOCK_MAX_PARAMETERS];
  /* Called from several threads at once. Returns NULL, or why the record fails. */
  const char *(*run) (PenstockCall *call);
} PenstockFunction;

typedef struct
{
  int version;                       /* PENSTOCK_PLUGIN_VERSION */
  const PenstockFunction *functions; /* ends with an entry that has no name */
} PenstockPlugin;

/* What a plug-in defines. */
extern const PenstockPlugin penstock_plugin;
