/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/expr.h"

typedef struct PstConversion PstConversion;

/* From the tightest to the loosest. */
typedef enum
{
  PST_BINDS_OPERAND,
  PST_BINDS_PROJECTION, /* a step after it would apply to each item */
  PST_BINDS_SIGN,
  PST_BINDS_PRODUCT,
  PST_BINDS_SUM,
  PST_BINDS_CONCATENATION,
  PST_BINDS_COMPARISON,
  PST_BINDS_NOT,
  PST_BINDS_AND,
  PST_BINDS_OR,
  PST_BINDS_PIPE,
} PstBinding;

typedef enum
{
  PST_REMARK_REFUSAL,
  PST_REMARK_ASSUMPTION,
  PST_REMARK_SEEN, /* an assumption that the sample bears out */
  PST_REMARK_OURS,
  PST_REMARK_AS_NUMBER,
  PST_REMARK_INPUT, /* `text` names a column that Druid must read */
} PstRemarkKind;

typedef struct PstRemark
{
  PstRemarkKind kind;
  PstSpan span;
  const char *text;
  const char *input_type;
  const char *input_path; /* for a flattenSpec; or NULL */
  const struct PstRemark *next;
} PstRemark;

typedef enum
{
  PST_PHRASE_RAW = 1 << 0,      /* comes from the record, and has not been given a type */
  PST_PHRASE_SELECTOR = 1 << 1, /* Ocient: ends with a key or a position */
  PST_PHRASE_ITEM = 1 << 2,     /* a lambda's variable, or the item of a projection */
  PST_PHRASE_DOTTED = 1 << 3,   /* JMESPath: has a dot that may meet an array */
  PST_PHRASE_COMPACT = 1 << 4,  /* an array with no nulls */
  /* A phrase has these if a part of it does. */
  PST_PHRASE_MAY_FAIL = 1 << 5, /* even where all that is assumed holds */
  PST_PHRASE_REFUSED = 1 << 6,
} PstPhraseFlags;

/* An expression in the target's syntax. It lies in the conversion's arena and never changes. What
 * there is to say of it travels with it, so one that is built and not used leaves no trace. */
typedef struct PstPhrase PstPhrase;

struct PstPhrase
{
  const char *pattern; /* with no parts, plain text */
  const PstPhrase **parts;
  guint n_parts;
  PstBinding binding;
  guint64 size; /* about that of its text */
  const PstRemark *remarks;

  const PstExpr *origin; /* the node whose values it gives; or NULL */
  guint kinds;           /* PST_TAKES bits for those values, given what is assumed; 0 if unsaid */
  PstPhraseFlags flags;

  /* Plainer forms, for uses that ask less. Each may be NULL. */
  const PstPhrase *if_true;  /* true where this is truthy, and else false or null */
  const PstPhrase *if_false; /* true where this is false, and else false or null */
  const PstPhrase *loose;    /* the same array but for its nulls */

  /* For Druid. */
  PstTypeKind type;          /* PST_TYPE_ARRAY is an array of text */
  const PstPhrase *document; /* the JSON that holds this value, at `path`; or NULL */
  const char *path;
  const PstPhrase *array; /* if this is `item` for each item of `array`; or NULL */
  const PstPhrase *item;
};

/* In a pattern, `%1` is the first part. `%<1` puts it in brackets if it binds more loosely than the
 * whole, and `%>1` unless it binds more tightly. */
PstPhrase *pst_phrase_new (PstConversion *conversion, PstBinding binding, const char *pattern,
                           const PstPhrase *const *parts, guint n_parts);
#define pst_phrase(conversion, binding, pattern, ...)                                              \
  pst_phrase_new (conversion, PST_BINDS_##binding, pattern, (const PstPhrase *[]){ __VA_ARGS__ },  \
                  G_N_ELEMENTS (((const PstPhrase *[]){ __VA_ARGS__ })))

PstPhrase *pst_phrase_word (PstConversion *conversion, const char *text);
/* With commas between. */
PstPhrase *pst_phrase_list (PstConversion *conversion, const PstPhrase *const *items,
                            guint n_items);
PstPhrase *pst_phrase_copy (PstConversion *conversion, const PstPhrase *phrase);
/* Sets the kinds of one that is not shared yet. */
PstPhrase *pst_phrase_giving (PstPhrase *phrase, guint kinds);

/* A copy with one more remark. */
PstPhrase *pst_phrase_remark (PstConversion *conversion, const PstPhrase *phrase, PstRemark remark);
/* Stands for a node that cannot be converted. */
PstPhrase *pst_phrase_refusal (PstConversion *conversion, const PstExpr *expr, const char *format,
                               ...) G_GNUC_PRINTF (3, 4);
/* The same, saying that the target has nothing for `what`. */
PstPhrase *pst_phrase_lacking (PstConversion *conversion, const PstExpr *expr, const char *what);

typedef void (*PstRemarkFunc) (const PstRemark *remark, gpointer data);

/* Calls `heed`, unless it is NULL, on the remarks of all that goes into the text. */
char *pst_phrase_render (const PstPhrase *phrase, PstRemarkFunc heed, gpointer data);
