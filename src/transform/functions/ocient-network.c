/* SPDX-License-Identifier: MIT */
#include "transform/evaluator.h"
#include "transform/functions/sql.h"
#include "value/address.h"
#include "value/text.h"

gboolean
pst_sql_compare_addresses (PstCall *call, PstValue a, PstValue b, int *order)
{
  *order = 0;
  if (pst_address_compare (a, b, order))
    return TRUE;

  PstValue other = pst_value_is_address (a) ? b : a;
  g_autofree char *given = pst_value_describe (other);

  pst_call_fail (call, other, _ ("%s cannot be compared with an address"), given);
  return FALSE;
}

static PstValue
run_is_ipv4 (PstCall *call)
{
  struct in6_addr address;

  return pst_boolean (pst_address_read (call->args[0], &address)
                      && IN6_IS_ADDR_V4MAPPED (&address));
}

/* The bits of an IP count from its first, also if it holds an IPv4 address. Text is of the type
 * that it is written in. */
static PstValue
run_subnet (PstCall *call)
{
  PstValue value = call->args[0];
  gint64 n_bits = call->args[1].integer;
  gboolean is_ipv4 = !(value.flags & PST_VALUE_IP)
                     && pst_type_try_bind (pst_type_simple (PST_TYPE_IPV4), &value, call->arena);
  struct in6_addr address;
  const char *reason;

  if (!pst_type_bind (pst_type_simple (PST_TYPE_IP), value, call->arena, &value, &reason))
    return pst_call_fail (call, value, "%s", reason);
  if (n_bits < 0 || n_bits > (is_ipv4 ? 32 : 128))
    return pst_call_fail (call, call->args[1], _ ("the address has no prefix of %lld bits"),
                          (long long) n_bits);
  pst_address_read (value, &address);
  if (!is_ipv4 && n_bits <= 32 && IN6_IS_ADDR_V4MAPPED (&address))
    pst_evaluator_notice (call->evaluator, call->expr, PST_NOTICE_EMPTY_SUBNET);
  for (gint64 i = 0, kept = n_bits + (is_ipv4 ? 96 : 0); i < (gint64) sizeof address; i++)
    address.s6_addr[i] &= (guint8) (0xff00 >> CLAMP (kept - 8 * i, 0, 8));
  return pst_address_write (&address, is_ipv4 ? PST_VALUE_IPV4 : PST_VALUE_IP, call->arena);
}

const PstFunction pst_ocient_network_functions[] = {
  { "IS_IPV4",
    NULL,
    PST_IN_OCIENT,
    { TEXT ("address") },
    PST_TYPE_BOOLEAN,
    NULLS,
    run_is_ipv4,
    NULL,
    0,
    N_ ("Whether it is an IPv4 address"),
    "IS_IPV4(IP('::ffff:192.0.2.7'))",
    "true" },
  { "SUBNET",
    NULL,
    PST_IN_OCIENT,
    { ANY ("address"), WHOLE ("bits") },
    PST_TYPE_IP,
    NULLS,
    run_subnet,
    NULL,
    0,
    N_ ("The address with all but its first bits cleared: up to 32 of an IPV4, and 128 of an IP"),
    "SUBNET(IPV4('192.0.2.77'), 26)",
    "\"192.0.2.64\"" },
  { 0 },
};
