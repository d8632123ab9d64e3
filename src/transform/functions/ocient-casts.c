/* SPDX-License-Identifier: MIT */
/* The front end gives each of these calls its type. */

#include "format/binary.h"
#include "transform/functions/sql.h"
#include "transform/item-origins.h"
#include "value/datetime.h"

/* Beyond what a column would take, a cast may ask for a part of a time, or its milliseconds. */
static PstValue
take_part (PstValue value, PstTypeKind wanted)
{
  if (value.kind == PST_TIMESTAMP && wanted == PST_TYPE_BIGINT)
    return pst_integer (pst_timestamp_to_millis (value));
  if (value.kind == PST_TIME && wanted == PST_TYPE_BIGINT)
    return pst_integer (value.nanos_of_day / 1000000);
  if (value.kind == PST_TIMESTAMP && (wanted == PST_TYPE_DATE || wanted == PST_TYPE_TIME))
    return wanted == PST_TYPE_DATE ? pst_timestamp_get_date (value)
                                   : pst_timestamp_get_time (value);
  return value;
}

static PstValue
run_cast (PstCall *call)
{
  const PstType *type = call->expr->type;
  PstValue value = call->args[0];
  const char *reason;

  if (call->compiled
      && !pst_binary_interpret (call->compiled, value, type, call->arena, &value, &reason))
    return pst_call_fail (call, call->args[0], "%s", reason);
  if (value.kind == PST_STRING && type->kind == PST_TYPE_DATE)
    pst_type_try_bind (pst_type_simple (PST_TYPE_TIMESTAMP), &value, call->arena);
  if (!pst_type_bind (type, take_part (value, type->kind), call->arena, &value, &reason))
    return pst_call_fail (call, call->args[0], "%s", reason);
  return G_UNLIKELY (call->evaluator->origins)
             ? pst_origins_convert (call->evaluator, value, call->args[0])
             : value;
}

gboolean
pst_function_is_cast (const PstFunction *function)
{
  return function->run == run_cast;
}

#define CAST_TO(name, aliases, type)                                                               \
  name, aliases, PST_IN_OCIENT, { ANY ("value") }, PST_TYPE_##type, NULLS, run_cast, NULL, 0

const PstFunction pst_ocient_cast_functions[] = {
  { "CAST",
    NULL,
    PST_IN_OCIENT,
    { ANY ("value") },
    PST_TYPE_ANY,
    NULLS | PST_OPERATOR,
    run_cast,
    NULL,
    0,
    N_ ("Converts to a type, or fails if that would lose anything; also x::type, INT[](x) and "
        "TUPLE<<…>>(…)"),
    "CAST('[1, 2]' AS INT[])",
    "[1,2]" },
  { CAST_TO ("BOOLEAN", NULL, BOOLEAN), N_ ("Converts to BOOLEAN"), "BOOLEAN('yes')", "true" },
  { CAST_TO ("BYTE", "TINYINT", TINYINT), N_ ("Converts to an integer of 8 bits"), "BYTE('-128')",
    "-128" },
  { CAST_TO ("SMALLINT", NULL, SMALLINT), N_ ("Converts to an integer of 16 bits"), "SMALLINT(1e3)",
    "1000" },
  { CAST_TO ("INT", "INTEGER", INT),
    N_ ("Converts to an integer of 32 bits; fails if the number has a fraction"), "INT('42')",
    "42" },
  { CAST_TO ("BIGINT", NULL, BIGINT),
    N_ ("Converts to an integer of 64 bits; a timestamp gives its milliseconds since 1970"),
    "BIGINT(TIMESTAMP '1970-01-01 00:00:02')", "2000" },
  { CAST_TO ("FLOAT", "REAL", FLOAT), N_ ("Converts to a float of 32 bits"), "FLOAT('16777217')",
    "16777216.0" },
  { CAST_TO ("DOUBLE", NULL, DOUBLE), N_ ("Converts to a float of 64 bits"), "DOUBLE('2.50')",
    "2.5" },
  { "DECIMAL",
    NULL,
    PST_IN_OCIENT,
    { ANY ("value"), WHOLE ("precision", PST_OPTIONAL), WHOLE ("scale", PST_OPTIONAL) },
    PST_TYPE_DECIMAL,
    NULLS,
    run_cast,
    NULL,
    0,
    N_ ("Converts to an exact number; fails if it has more decimal places than the scale"),
    "DECIMAL('2.5', 5, 2)",
    "2.50" },
  { CAST_TO ("CHAR", "VARCHAR STR", VARCHAR), N_ ("Converts to text"), "CHAR(1.50)", "\"1.50\"" },
  { CAST_TO ("BINARY", "VARBINARY HASH", VARBINARY), N_ ("Converts hex digits to bytes"),
    "BINARY('C0FFEE')", "\"0xc0ffee\"" },
  { CAST_TO ("DATE", NULL, DATE), N_ ("Converts to a date; a timestamp gives its day in UTC"),
    "DATE('2031-05-09T23:00:00-02:00')", "\"2031-05-10\"" },
  { CAST_TO ("TIME", NULL, TIME), N_ ("Converts to a time of day"), "TIME('14:30')",
    "\"14:30:00\"" },
  { CAST_TO ("TIMESTAMP", NULL, TIMESTAMP),
    N_ ("Converts ISO 8601 text, or milliseconds, to a timestamp"), "TIMESTAMP(1500)",
    "\"1970-01-01T00:00:01.500Z\"" },
  { CAST_TO ("UUID", NULL, UUID), N_ ("Converts to a UUID"),
    "UUID('0123456789ABCDEF0123456789ABCDEF')", "\"01234567-89ab-cdef-0123-456789abcdef\"" },
  { CAST_TO ("IP", NULL, IP), N_ ("Converts to an IPv4 or IPv6 address"), "IP('2001:DB8:0::1')",
    "\"2001:db8::1\"" },
  { CAST_TO ("IPV4", NULL, IPV4), N_ ("Converts to an IPv4 address, also one that an IP holds"),
    "IPV4(IP('64:ff9b::192.0.2.1'))", "\"192.0.2.1\"" },
  { 0 },
};
