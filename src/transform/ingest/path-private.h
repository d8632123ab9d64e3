/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/functions/regex.h"
#include "transform/ingest/query.h"

typedef struct PstPathStep PstPathStep;
typedef struct PstPathTest PstPathTest;

typedef enum
{
  PST_PATH_KEYS,
  PST_PATH_INDEXES,
  PST_PATH_SLICE, /* from and to, each of which may be null */
  PST_PATH_ALL,
  PST_PATH_SCAN,
  PST_PATH_FILTER,
  /* Functions, in the order of their names in path-parser.c. */
  PST_PATH_LENGTH,
  PST_PATH_KEY_LIST,
  PST_PATH_FIRST,
  PST_PATH_LAST,
  PST_PATH_CONCAT,
  PST_PATH_SUM,
  PST_PATH_AVG,
  PST_PATH_MIN,
  PST_PATH_MAX,
  PST_PATH_STDDEV,
} PstPathStepKind;

struct PstPathStep
{
  PstPathStepKind kind;
  PstValue arguments; /* an array */
  const PstPathTest *test;
  gboolean follows_one; /* each step before it gives one value at most */
  PstPathStep *next;
};

typedef struct
{
  PstPathStep *first;
  gboolean is_definite; /* it gives a value, and not a list of all that it finds */
  gboolean starts_at_root;
  const PstPathStep *summary; /* a function of all that a leading `..` finds; or NULL */
} PstPath;

typedef struct
{
  const PstPath *path; /* or else one of the others */
  const PstRegex *regex;
  PstValue value;
} PstPathOperand;

/* The comparisons are in the order of their symbols in path-parser.c. */
typedef enum
{
  PST_TEST_SAME,
  PST_TEST_NOT_SAME,
  PST_TEST_EQUAL,
  PST_TEST_NOT_EQUAL,
  PST_TEST_MATCHES,
  PST_TEST_AT_MOST,
  PST_TEST_AT_LEAST,
  PST_TEST_LESS,
  PST_TEST_GREATER,
  PST_TEST_IN,
  PST_TEST_NOT_IN,
  PST_TEST_SUBSET,
  PST_TEST_ANY_OF,
  PST_TEST_NONE_OF,
  PST_TEST_CONTAINS,
  PST_TEST_SIZE,
  PST_TEST_EMPTY,
  PST_TEST_EXISTS,
  PST_TEST_NOT,
  PST_TEST_AND,
  PST_TEST_OR,
} PstPathTestKind;

struct PstPathTest
{
  PstPathTestKind kind;
  PstPathOperand left, right;
  const PstPathTest *first, *second;
};
