/* SPDX-License-Identifier: MIT */
#include "format/json/json-keys.h"

#define MAX_KEYS 4096
#define SLOT_BITS 13

/* Keys that are ids fill the memory, and would keep out for ever those that come later. */
#define RECORDS_WHILE_FULL 10000

struct PstKeyMemory
{
  PstKnownKey root;
  guint n_keys;
  guint n_records_while_full;
  guint16 slots[1 << SLOT_BITS]; /* places in `keys`, counted from 1 */
  PstKnownKey *keys;
};

PstKeyMemory *
pst_key_memory_new (void)
{
  return g_new0 (PstKeyMemory, 1);
}

void
pst_key_memory_free (PstKeyMemory *self)
{
  g_free (self->keys);
  g_free (self);
}

PstKnownKey *
pst_key_memory_begin (PstKeyMemory *self)
{
  if (G_UNLIKELY (!self->keys))
    self->keys = g_new (PstKnownKey, MAX_KEYS);
  if (G_UNLIKELY (self->n_keys == MAX_KEYS) && ++self->n_records_while_full == RECORDS_WHILE_FULL)
    *self = (PstKeyMemory){ .keys = self->keys };
  return &self->root;
}

PstKnownKey *
pst_key_memory_ensure (PstKeyMemory *self, const PstKnownKey *parent, const char *text,
                       gsize length)
{
  if (length > PST_KNOWN_KEY_SIZE)
    return NULL;

  guint slot = pst_hash_add (GPOINTER_TO_UINT (parent), pst_text_print (text, length).hash);
  PstKnownKey *key;

  for (; self->slots[slot %= G_N_ELEMENTS (self->slots)] != 0; slot++)
    {
      key = &self->keys[self->slots[slot] - 1];
      if (key->parent == parent && key->length == length
          && pst_bytes_equal (key->text, text, length))
        return key;
    }
  if (self->n_keys == MAX_KEYS)
    return NULL;

  key = &self->keys[self->n_keys++];
  self->slots[slot] = (guint16) self->n_keys;
  *key = (PstKnownKey){ .length = (guint) length,
                        .past_length = (guint32) (G_MAXUINT64 << length),
                        .parent = parent };
  memcpy (key->text, text, length);
  return key;
}
