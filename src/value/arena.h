/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* Memory that is handed out by moving a pointer and given back all at once. Not thread-safe. */
typedef struct
{
  char *next;
  char *end;
  struct PstArenaBlock *blocks;
  struct PstArenaBlock *spare;
  struct PstArenaCleanup *cleanups;
  gsize size;
} PstArena;

PstArena *pst_arena_new (void);
void pst_arena_free (PstArena *arena);

/* Invalidates every allocation, and keeps a block to serve the next ones. */
void pst_arena_reset (PstArena *arena);

/* The bytes of the blocks in use. */
static inline gsize
pst_arena_get_size (const PstArena *arena)
{
  return arena->size;
}

gpointer pst_arena_alloc_in_new_block (PstArena *arena, gsize size);

/* Uninitialized, aligned to 8 bytes, and never NULL. */
static inline gpointer
pst_arena_alloc (PstArena *arena, gsize size)
{
  gsize aligned = (size + 7) & ~(gsize) 7;
  char *memory = arena->next;

  if (G_UNLIKELY (aligned >= (gsize) (arena->end - memory)))
    return pst_arena_alloc_in_new_block (arena, aligned);
  arena->next += aligned;
  return memory;
}

gpointer pst_arena_alloc0 (PstArena *arena, gsize size);

#define pst_arena_array(arena, Type, n) ((Type *) pst_arena_alloc ((arena), sizeof (Type) * (n)))
#define pst_arena_new0(arena, Type, n) ((Type *) pst_arena_alloc0 ((arena), sizeof (Type) * (n)))

gpointer pst_arena_memdup (PstArena *arena, gconstpointer bytes, gsize size);
/* Copies exactly `length` bytes, and adds a NUL. */
char *pst_arena_strndup (PstArena *arena, const char *text, gsize length);
char *pst_arena_strdup (PstArena *arena, const char *text_or_null);
char *pst_arena_printf (PstArena *arena, const char *format, ...) G_GNUC_PRINTF (2, 3);
char *pst_arena_vprintf (PstArena *arena, const char *format, va_list args) G_GNUC_PRINTF (2, 0);

/* Destroys `object` when the arena is reset or freed, and returns it. */
gpointer pst_arena_adopt (PstArena *arena, gpointer object, GDestroyNotify destroy);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstArena, pst_arena_free)
