/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/protobuf/wire.h"

/* As descriptor.proto numbers them. */
typedef enum
{
  PST_PROTO_DOUBLE = 1,
  PST_PROTO_FLOAT,
  PST_PROTO_INT64,
  PST_PROTO_UINT64,
  PST_PROTO_INT32,
  PST_PROTO_FIXED64,
  PST_PROTO_FIXED32,
  PST_PROTO_BOOL,
  PST_PROTO_STRING,
  PST_PROTO_GROUP,
  PST_PROTO_MESSAGE,
  PST_PROTO_BYTES,
  PST_PROTO_UINT32,
  PST_PROTO_ENUM,
  PST_PROTO_SFIXED32,
  PST_PROTO_SFIXED64,
  PST_PROTO_SINT32,
  PST_PROTO_SINT64,
} PstProtoKind;

typedef struct PstProtoType PstProtoType;

/* Also a value of an enum, which has only a name and a number. */
typedef struct
{
  PstValue name;
  gint32 number;
  PstProtoKind kind;
  const char *type_name; /* of a message or an enum, as it is written */
  gboolean repeated;
  gboolean has_presence; /* so it is null when absent, and not its type's zero */
  gboolean required;
  guint oneof; /* from 1 to no more than its message has fields; or 0 */
  PstValue json_name;
  const PstProtoType *type;
} PstProtoField;

typedef struct
{
  GHashTable *types;        /* full name to PstProtoType */
  GPtrArray *messages;      /* the outermost of the last file, which a registry's indexes count */
  const PstProtoType *root; /* the one that the pipeline names; or NULL */
} PstProtoPool;

/* A message or an enum. */
struct PstProtoType
{
  const char *name;
  gboolean is_enum;
  gboolean is_map_entry;
  gboolean is_built_in; /* and not in the descriptors */
  PstProtoField *fields;
  guint n_fields;
  const PstProtoField *json_twin; /* one whose JSON name another has, as proto2 allows; or NULL */
  const PstProtoField **by_number;
  GPtrArray *messages; /* those declared within it */
  /* Of a well-known type: the value that its fields, all in their order, stand for. */
  PstValue (*convert) (PstDecoder *decoder, const PstMember *fields, const PstProtoPool *pool);
};

/* Takes a FileDescriptorSet, and gives a PstProtoPool. */
gconstpointer pst_proto_compile (PstDecoder *text, const char *message);
const PstProtoField *pst_proto_find_field (const PstProtoType *type, gint64 number);
PstValue pst_proto_to_camel_case (PstValue name, PstArena *arena);

/* well-known.c: adds them, in place of any of the same name. A registry leaves them out. */
void pst_proto_add_well_known (PstProtoPool *pool, PstArena *arena);
/* Whether it lies in a package whose files a registry leaves out. */
gboolean pst_proto_is_standard (const char *type_name);

/* message.c */
PstValue pst_proto_read (PstDecoder *decoder, PstValue bytes, const PstProtoType *type,
                         const PstSelection *selection, const PstProtoPool *pool,
                         gboolean json_mapping);
