/* SPDX-License-Identifier: MIT */
#include "value/address.h"

#include <arpa/inet.h>
#include <glib/gi18n.h>

#include "value/bind-private.h"

#define IPV4_OFFSET (sizeof (struct in6_addr) - sizeof (struct in_addr))

static gboolean
read_family (PstValue value, int family, void *address)
{
  gsize size = family == AF_INET ? sizeof (struct in_addr) : sizeof (struct in6_addr);
  char text[INET6_ADDRSTRLEN] = "";

  if (value.kind == PST_BYTES && value.length == size)
    {
      memcpy (address, value.text, size);
      return TRUE;
    }
  if (value.kind != PST_STRING)
    return FALSE;

  value = pst_bind_trim (value);
  if (value.length == 0 || value.length >= sizeof text || memchr (value.text, '\0', value.length))
    return FALSE;
  memcpy (text, value.text, value.length);
  return inet_pton (family, text, address) == 1;
}

static gboolean
read_ipv4 (PstValue value, struct in6_addr *address)
{
  *address = (struct in6_addr){ .s6_addr = { [10] = 0xff, [11] = 0xff } };
  return read_family (value, AF_INET, address->s6_addr + IPV4_OFFSET);
}

gboolean
pst_address_read (PstValue value, struct in6_addr *address)
{
  return read_ipv4 (value, address) || read_family (value, AF_INET6, address);
}

PstValue
pst_address_write (const struct in6_addr *address, PstValueFlags mark, PstArena *arena)
{
  char text[INET6_ADDRSTRLEN];

  if (IN6_IS_ADDR_V4MAPPED (address))
    inet_ntop (AF_INET, address->s6_addr + IPV4_OFFSET, text, sizeof text);
  else
    inet_ntop (AF_INET6, address, text, sizeof text);

  PstValue value = pst_string_copy (arena, text, strlen (text));

  value.flags = (guint8) mark;
  return value;
}

gboolean
pst_address_compare (PstValue a, PstValue b, int *order)
{
  struct in6_addr left, right;

  if (!pst_address_read (a, &left) || !pst_address_read (b, &right))
    return FALSE;
  *order = memcmp (&left, &right, sizeof left);
  return TRUE;
}

/* Besides `::ffff:`, two forms of an IP hold an IPv4 address in their last bytes. */
static gboolean
take_ipv4 (PstValue ip, struct in6_addr *address)
{
  static const guint8 compatible[IPV4_OFFSET], translated[IPV4_OFFSET] = { 0x00, 0x64, 0xff, 0x9b };
  struct in6_addr whole;

  return ip.kind == PST_STRING && (ip.flags & PST_VALUE_IP) && read_family (ip, AF_INET6, &whole)
         && (memcmp (&whole, compatible, IPV4_OFFSET) == 0
             || memcmp (&whole, translated, IPV4_OFFSET) == 0)
         && read_ipv4 (pst_bytes ((const char *) whole.s6_addr + IPV4_OFFSET, 4), address);
}

const char *
pst_bind_address (const PstType *type, PstValue *value, PstArena *arena)
{
  struct in6_addr address = IN6ADDR_ANY_INIT;

  if (type->kind == PST_TYPE_IPV4 && !read_ipv4 (*value, &address) && !take_ipv4 (*value, &address))
    return _ ("it is not an IPv4 address");
  if (type->kind == PST_TYPE_IP && !pst_address_read (*value, &address))
    return _ ("it is not an IPv4 or IPv6 address");
  *value = pst_address_write (&address, type->kind == PST_TYPE_IP ? PST_VALUE_IP : PST_VALUE_IPV4,
                              arena);
  return NULL;
}
