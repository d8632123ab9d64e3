/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/druid/calls.h"
#include "transform/functions/catalog.h"

/* What Druid's tables of functions are written with. */

#define SQL(sql) .name = sql, .vocabularies = PST_IN_DRUID
#define BOTH(sql, native) .twin = native, SQL (sql)
#define NATIVE(native) .name = native, .vocabularies = PST_IN_NATIVE
#define ALSO(names) .aliases = names
#define GIVES(rule) .gives = PST_GIVES_##rule
#define TAKES(...)                                                                                 \
  {                                                                                                \
    __VA_ARGS__                                                                                    \
  }

#define OF(kind) (1U << PST_TYPE_##kind)
#define NUMBERS (OF (BIGINT) | OF (FLOAT) | OF (DOUBLE))
#define USUAL_KINDS (PST_TAKES (PST_INTEGER) | PST_TAKES_STRING | PST_TAKES (PST_DOUBLE))

/* A parameter that is given an adopted value, with the types that SQL takes for it. */
#define VALUE(name, sql_takes, ...)                                                                \
  {                                                                                                \
    name, USUAL_KINDS, __VA_OPT__ ((__VA_ARGS__) |) PST_AS_DRUID, PST_TYPE_ANY, sql_takes          \
  }
#define ANY(name, ...) VALUE (name, 0, __VA_ARGS__)
#define NUMBER(name, ...) VALUE (name, NUMBERS, __VA_ARGS__)
#define WHOLE(name, ...) VALUE (name, OF (BIGINT), __VA_ARGS__)
#define TRUTH(name, ...) VALUE (name, OF (BOOLEAN), __VA_ARGS__)
#define LIST(name, ...)                                                                            \
  VALUE (name, OF (ARRAY) | OF (VARCHAR), __VA_OPT__ ((__VA_ARGS__) |) PST_SEVERAL)
/* These may also be given a timestamp. */
#define TIMELY(name, sql_takes, ...)                                                               \
  {                                                                                                \
    name, USUAL_KINDS | PST_TAKES (PST_TIMESTAMP), __VA_OPT__ ((__VA_ARGS__) |) PST_AS_DRUID,      \
        PST_TYPE_ANY, sql_takes                                                                    \
  }
#define MOMENT(name, ...) TIMELY (name, OF (TIMESTAMP), __VA_ARGS__)
#define DAY_OR_TIME(name) TIMELY (name, OF (TIMESTAMP) | OF (DATE))
/* It is given text. */
#define TEXT(name, ...)                                                                            \
  {                                                                                                \
    name, USUAL_KINDS, __VA_OPT__ ((__VA_ARGS__) |) PST_AS_DRUID, PST_TYPE_VARCHAR, OF (VARCHAR)   \
  }

#define NULLS PST_PASSES_NULL
#define COERCES PST_COERCES
#define STRICT PST_REFUSES_NULL
#define WITH_ANY PST_NULL_WITH_ANY
