/* SPDX-License-Identifier: MIT */
#include <gio/gio.h>

#include "transform/functions/sql.h"

/* From text, or from a number that holds an IPv4 address. NULL if it is no address. */
static GInetAddress *
read_address (PstValue value)
{
  g_autofree char *text = value.kind == PST_STRING ? g_strndup (value.text, value.length) : NULL;

  if (value.kind == PST_INTEGER && value.integer >= 0 && value.integer <= G_MAXUINT32)
    return g_inet_address_new_from_bytes (
        (const guint8 *) &(guint32){ GUINT32_TO_BE ((guint32) value.integer) },
        G_SOCKET_FAMILY_IPV4);
  return text && strlen (text) == value.length ? g_inet_address_new_from_string (text) : NULL;
}

static gboolean
is_of_family (GInetAddress *address, int family)
{
  return address && (int) g_inet_address_get_family (address) == family;
}

static PstValue
write_address (PstCall *call, GInetAddress *address)
{
  g_autofree char *text = g_inet_address_to_string (address);

  return pst_string_copy (call->arena, text, strlen (text));
}

static GInetAddress *
keep_prefix (GInetAddress *address, gint64 n_bits)
{
  guint8 bytes[16];

  for (gint64 i = 0; i < (gint64) g_inet_address_get_native_size (address); i++)
    bytes[i] =
        g_inet_address_to_bytes (address)[i] & (guint8) (0xff00 >> CLAMP (n_bits - 8 * i, 0, 8));
  return g_inet_address_new_from_bytes (bytes, g_inet_address_get_family (address));
}

static gpointer
compile_subnet (const PstValue *args, guint n_args, GError **error)
{
  g_autofree char *text = g_strndup (args[1].text, args[1].length);
  const char *slash = strchr (text, '/');
  g_autoptr (GInetAddress) address =
      slash ? read_address (pst_string (text, (gsize) (slash - text))) : NULL;
  gint64 n_bits;

  if (!address
      || !g_ascii_string_to_signed (
          slash + 1, 10, 0, 8 * (gint64) g_inet_address_get_native_size (address), &n_bits, NULL))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                           _ ("a subnet is written like 192.0.2.0/24 or 2001:db8::/32"));
      return NULL;
    }

  g_autoptr (GInetAddress) network = keep_prefix (address, n_bits);

  return g_inet_address_mask_new (network, (guint) n_bits, error);
}

static const PstArgumentCompiler subnet = { compile_subnet, g_object_unref };

static PstValue
run_match (PstCall *call)
{
  g_autoptr (GInetAddress) address = read_address (call->args[0]);

  return pst_boolean (
      is_of_family (address, call->variant)
      && g_inet_address_mask_matches ((GInetAddressMask *) call->compiled, address));
}

static PstValue
run_parse (PstCall *call)
{
  g_autoptr (GInetAddress) address = read_address (call->args[0]);
  guint32 bits;

  if (!is_of_family (address, G_SOCKET_FAMILY_IPV4))
    return pst_null ();
  memcpy (&bits, g_inet_address_to_bytes (address), sizeof bits);
  return pst_integer (GUINT32_FROM_BE (bits));
}

static PstValue
run_stringify (PstCall *call)
{
  g_autoptr (GInetAddress) address = read_address (call->args[0]);

  return is_of_family (address, G_SOCKET_FAMILY_IPV4) ? write_address (call, address) : pst_null ();
}

#define MATCHING                                                                                   \
  { ANY ("address"), TEXT ("subnet", PST_COMPILED) }, PST_TYPE_BOOLEAN, NULLS, run_match, &subnet

const PstFunction pst_sql_network_functions[] = {
  { "IPV4_MATCH", NULL, PST_IN_DRUID, MATCHING, G_SOCKET_FAMILY_IPV4,
    N_ ("Whether an address is in a subnet; false if it is malformed"),
    "IPV4_MATCH('192.0.2.7', '192.0.2.1/29')", "true" },
  { "IPV6_MATCH", NULL, PST_IN_DRUID, MATCHING, G_SOCKET_FAMILY_IPV6,
    N_ ("Whether an address is in a subnet; false if it is malformed"),
    "IPV6_MATCH('2001:db9::1', '2001:db8::/32')", "false" },
  { "IPV4_PARSE",
    NULL,
    PST_IN_DRUID,
    { ANY ("address") },
    PST_TYPE_BIGINT,
    NULLS,
    run_parse,
    NULL,
    0,
    N_ ("An address as an integer; NULL if it is malformed"),
    "IPV4_PARSE('0.0.1.2')",
    "258" },
  { "IPV4_STRINGIFY",
    NULL,
    PST_IN_DRUID,
    { ANY ("address") },
    PST_TYPE_VARCHAR,
    NULLS,
    run_stringify,
    NULL,
    0,
    N_ ("An address as dotted text; NULL if it is malformed"),
    "IPV4_STRINGIFY(258)",
    "\"0.0.1.2\"" },
  { 0 },
};
