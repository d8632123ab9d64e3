/* SPDX-License-Identifier: MIT */
#include "value/arena.h"

#include <string.h>

#include "base/cacheline.h"

#if g_macro__has_feature(coverage_sanitizer)
/* Under a fuzzer each allocation is a block of its own, so that any overrun is seen. */
#define FIRST_BLOCK_SIZE ((gsize) 1)
#define LARGEST_BLOCK_SIZE ((gsize) 2)
#define MARGIN 0
#else
/* Blocks double between these sizes, so that small arenas stay small. */
#define FIRST_BLOCK_SIZE ((gsize) 4 * 1024)
#define LARGEST_BLOCK_SIZE ((gsize) 256 * 1024)
/* Keeps a block apart from its neighbours. An aligned one would do that too, but malloc cannot fit
 * one into the hole that another has left. */
#define MARGIN PST_CACHELINE_PAIR
#endif

typedef struct PstArenaBlock
{
  struct PstArenaBlock *previous;
  gsize size;
  char margin[MARGIN];
  char bytes[];
} Block;

typedef struct PstArenaCleanup
{
  struct PstArenaCleanup *previous;
  gpointer object;
  GDestroyNotify destroy;
} Cleanup;

PstArena *
pst_arena_new (void)
{
  return pst_new_aligned (PstArena, 1);
}

void
pst_arena_free (PstArena *arena)
{
  pst_arena_reset (arena);
  g_free (arena->spare);
  g_aligned_free (arena);
}

static void
retire_block (PstArena *arena, Block *block)
{
  gsize spare_size = arena->spare ? arena->spare->size : 0;

  if (block->size > LARGEST_BLOCK_SIZE || block->size <= spare_size)
    {
      g_free (block);
      return;
    }
  g_free (arena->spare);
  arena->spare = block;
}

void
pst_arena_reset (PstArena *arena)
{
  for (Cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->previous)
    cleanup->destroy (cleanup->object);

  while (arena->blocks)
    {
      Block *block = arena->blocks;

      arena->blocks = block->previous;
      retire_block (arena, block);
    }
  *arena = (PstArena){ .spare = arena->spare };
}

static Block *
take_block (PstArena *arena, gsize least_size)
{
  Block *block;

  if (arena->spare && arena->spare->size >= least_size)
    block = g_steal_pointer (&arena->spare);
  else
    {
      gsize size = MAX (least_size, CLAMP (arena->size, FIRST_BLOCK_SIZE, LARGEST_BLOCK_SIZE));

      block = g_malloc (sizeof (Block) + size + MARGIN);
      block->size = size;
    }
  block->previous = arena->blocks;
  arena->blocks = block;
  arena->size += block->size;
  return block;
}

gpointer
pst_arena_alloc_in_new_block (PstArena *arena, gsize size)
{
  Block *block = take_block (arena, size);

  /* A large allocation must not cost the room that is left in the current block. */
  if (block->size - size >= (gsize) (arena->end - arena->next))
    {
      arena->next = block->bytes + size;
      arena->end = block->bytes + block->size;
    }
  return block->bytes;
}

gpointer
pst_arena_alloc0 (PstArena *arena, gsize size)
{
  return memset (pst_arena_alloc (arena, size), 0, size);
}

gpointer
pst_arena_memdup (PstArena *arena, gconstpointer bytes, gsize size)
{
  gpointer copy = pst_arena_alloc (arena, size);

  return size > 0 ? memcpy (copy, bytes, size) : copy;
}

char *
pst_arena_strndup (PstArena *arena, const char *text, gsize length)
{
  char *copy = pst_arena_alloc (arena, length + 1);

  if (length > 0)
    memcpy (copy, text, length);
  copy[length] = '\0';
  return copy;
}

char *
pst_arena_strdup (PstArena *arena, const char *text_or_null)
{
  return text_or_null ? pst_arena_strndup (arena, text_or_null, strlen (text_or_null)) : NULL;
}

char *
pst_arena_vprintf (PstArena *arena, const char *format, va_list args)
{
  g_autofree char *text = g_strdup_vprintf (format, args);

  return pst_arena_strdup (arena, text);
}

char *
pst_arena_printf (PstArena *arena, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  char *text = pst_arena_vprintf (arena, format, args);
  va_end (args);
  return text;
}

gpointer
pst_arena_adopt (PstArena *arena, gpointer object, GDestroyNotify destroy)
{
  Cleanup *cleanup = pst_arena_array (arena, Cleanup, 1);

  *cleanup = (Cleanup){ arena->cleanups, object, destroy };
  arena->cleanups = cleanup;
  return object;
}
