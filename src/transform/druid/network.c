/* SPDX-License-Identifier: MIT */
#include <arpa/inet.h>
#include <gio/gio.h>

#include "transform/druid/java.h"
#include "transform/druid/table.h"

#define IPV4_SIZE 4
#define IPV6_SIZE 16

typedef struct
{
  guint8 bytes[IPV6_SIZE];
  guint size; /* 0 if it is no address */
  gint64 n_bits;
} Address;

/* A part may have zeroes in front, and is decimal all the same. */
static gboolean
read_dotted (const char *text, guint8 *bytes)
{
  for (guint i = 0; i < IPV4_SIZE; i++)
    {
      gsize n_digits = strspn (text, G_CSET_DIGITS);
      guint64 part = g_ascii_strtoull (text, NULL, 10);

      if (n_digits == 0 || n_digits > 3 || part > G_MAXUINT8
          || text[n_digits] != (i + 1 < IPV4_SIZE ? '.' : '\0'))
        return FALSE;
      bytes[i] = (guint8) part;
      text += n_digits + 1;
    }
  return TRUE;
}

/* From text, or from a long that holds an IPv4 address. */
static Address
read_address (PstValue value)
{
  char text[2 * INET6_ADDRSTRLEN] = "";
  Address address = { .size = IPV4_SIZE };

  if (value.kind == PST_INTEGER && pst_druid_type_of (value) == PST_DRUID_LONG && value.integer >= 0
      && value.integer <= G_MAXUINT32)
    {
      memcpy (address.bytes, &(guint32){ GUINT32_TO_BE ((guint32) value.integer) }, IPV4_SIZE);
      return address;
    }
  if (value.kind != PST_STRING || pst_druid_type_of (value) != PST_DRUID_STRING
      || (value = pst_java_trim (value)).length >= sizeof text
      || memchr (value.text, '\0', value.length))
    return (Address){ 0 };
  memcpy (text, value.text, value.length);
  if (read_dotted (text, address.bytes))
    return address;
  text[strcspn (text, "%")] = '\0';
  address.size = inet_pton (AF_INET6, text, address.bytes) == 1 ? IPV6_SIZE : 0;
  return address;
}

static gpointer
compile_subnet (PstValue text, guint size, GError **error)
{
  const char *slash = memchr (text.text, '/', text.length);
  gsize length = slash ? (gsize) (slash - text.text) : 0;
  Address subnet = read_address (pst_string (text.text, length));
  PstValue n_bits =
      slash ? pst_java_parse_long (pst_string (slash + 1, text.length - length - 1)) : pst_null ();

  subnet.n_bits = n_bits.integer;
  if (subnet.size == size && n_bits.kind != PST_NULL && subnet.n_bits >= 0
      && subnet.n_bits <= 8 * (gint64) size)
    return g_memdup2 (&subnet, sizeof subnet);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                       _ ("a subnet is written like 192.0.2.0/24 or 2001:db8::/32"));
  return NULL;
}

static gpointer
compile_ipv4_subnet (const PstValue *args, guint n_args, GError **error)
{
  return compile_subnet (args[1], IPV4_SIZE, error);
}

static gpointer
compile_ipv6_subnet (const PstValue *args, guint n_args, GError **error)
{
  return compile_subnet (args[1], IPV6_SIZE, error);
}

static const PstArgumentCompiler ipv4_subnet = { compile_ipv4_subnet, g_free };
static const PstArgumentCompiler ipv6_subnet = { compile_ipv6_subnet, g_free };

static PstValue
run_match (PstCall *call)
{
  const Address *subnet = call->compiled;
  Address address = read_address (call->args[0]);
  gboolean matches = address.size == subnet->size;

  for (gint64 i = 0; i < address.size; i++)
    matches &=
        !((address.bytes[i] ^ subnet->bytes[i]) & 0xff00 >> CLAMP (subnet->n_bits - 8 * i, 0, 8));
  return pst_druid_truth (call, matches);
}

static PstValue
run_parse (PstCall *call)
{
  Address address = read_address (call->args[0]);
  guint32 bits;

  memcpy (&bits, address.bytes, sizeof bits);
  return address.size == IPV4_SIZE ? pst_integer (GUINT32_FROM_BE (bits)) : pst_null ();
}

static PstValue
run_stringify (PstCall *call)
{
  Address address = read_address (call->args[0]);
  char text[INET_ADDRSTRLEN];

  if (address.size != IPV4_SIZE)
    return pst_druid_null (PST_DRUID_STRING);
  if (call->args[0].kind == PST_STRING)
    return call->args[0];
  inet_ntop (AF_INET, address.bytes, text, sizeof text);
  return pst_string_copy (call->arena, text, strlen (text));
}

#define ADDRESS VALUE ("address", OF (VARCHAR) | OF (BIGINT), PST_NULLABLE)
#define MATCHING(address)                                                                          \
  TAKES (address, TEXT ("subnet", PST_COMPILED | PST_LITERAL)), PST_TYPE_BOOLEAN, NULLS, run_match
#define MATCH_HELP N_ ("Whether an address is in a subnet; false if it is malformed")

const PstFunction pst_druid_network_functions[] = {
  { BOTH ("IPV4_MATCH", "ipv4_match"), MATCHING (ADDRESS), &ipv4_subnet, 0, MATCH_HELP,
    "IPV4_MATCH('192.0.2.7', '192.0.2.1/29')", "true" },
  { BOTH ("IPV6_MATCH", "ipv6_match"), MATCHING (VALUE ("address", OF (VARCHAR), PST_NULLABLE)),
    &ipv6_subnet, 0, MATCH_HELP, "IPV6_MATCH('2001:db9::1', '2001:db8::/32')", "false" },
  { BOTH ("IPV4_PARSE", "ipv4_parse"), TAKES (ADDRESS), PST_TYPE_BIGINT, COERCES, run_parse, NULL,
    0, N_ ("An address as an integer; NULL if it is malformed"), "IPV4_PARSE('0.0.1.2')", "258" },
  { BOTH ("IPV4_STRINGIFY", "ipv4_stringify"), TAKES (ADDRESS), PST_TYPE_VARCHAR, COERCES,
    run_stringify, NULL, 0, N_ ("An address as dotted text; NULL if it is malformed"),
    "IPV4_STRINGIFY(258)", "\"0.0.1.2\"" },
  { 0 },
};
