/* SPDX-License-Identifier: MIT */
/* Uses every type and every field of the header beside it. */

#include <stdio.h>

#include "penstock-plugin.h"

static const char *
run_describe (PenstockCall *call)
{
  const PenstockValue *a = call->arguments;
  size_t size = 128 + a[3].length + a[5].length;
  char *text = call->allocate (call, size);

  if (!text)
    return "no room";

  int length =
      snprintf (text, size, "%d%d%d%d%d%d %lld %lld %g %.*s %zu:%02x %.*s", a[0].type, a[1].type,
                a[2].type, a[3].type, a[4].type, a[5].type, (long long) a[0].integer,
                (long long) a[1].integer, a[2].real, (int) a[3].length, a[3].bytes, a[4].length,
                (unsigned char) a[4].bytes[0], (int) a[5].length, a[5].bytes);

  call->result = (PenstockValue){ PENSTOCK_TEXT, .bytes = text, .length = (size_t) length };
  return NULL;
}

static const char *
run_value_of_type (PenstockCall *call)
{
  int64_t type = call->arguments[0].integer;

  if (type > PENSTOCK_BYTES)
    return "there is no such type";
  if (type != PENSTOCK_NULL)
    call->result = (PenstockValue){ (PenstockType) type, INT64_MIN, 0.25, "né!", 3 };
  return NULL;
}

static const PenstockFunction functions[] = {
  { "describe_arguments",
    "The types and values that arrived",
    { { "flag", PENSTOCK_BOOLEAN },
      { "count", PENSTOCK_INTEGER },
      { "share", PENSTOCK_DOUBLE },
      { "name", PENSTOCK_TEXT },
      { "data", PENSTOCK_BYTES },
      { "note", PENSTOCK_TEXT } },
    run_describe },
  { "value_of_type", NULL, { { "type", PENSTOCK_INTEGER } }, run_value_of_type },
  { NULL },
};

const PenstockPlugin penstock_plugin = { PENSTOCK_PLUGIN_VERSION, functions };
