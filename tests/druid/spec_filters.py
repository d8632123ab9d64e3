# SPDX-License-Identifier: MIT
"""Native filters, drawn at random."""

from collections.abc import Callable
from random import Random
from typing import Any

from druid import spec_values as values

Json = dict[str, Any]

REGEXES = ["^a", "p+l", "\\d", "^\\d+$", "(?i)^a", ".", "^$", "\\.0$", "[^a-z]", "^.$", "true|null"]
LIKES = ["a%", "%a%", "_", "%", "", "a_b", "%.0", "50!%", "a!_b", "3%", "%p%e", "__"]
FRAGMENTS = ["a", "A", "pp", "", "ss", "i", "3", ".", "É"]
INTERVALS = ["2024-03-31/2024-04-01", "2024-01-01/P3M", "PT1H/2024-03-31T02:00+01:00", "1970/1971"]
INTERVALS += ["1970-01-01/PT0.005S", "2024-10-27T01:00Z/2025"]
EXPRESSIONS = ["{} == 'a'", "{} > 2", "{}", "isnull({})", "{} != 3", "strlen({}) > 1", "!{}"]
EXPRESSIONS += ["array_contains({}, 'a')", "{0} == 'a' || {0} == 'b'", "like({}, 'a%')"]
EXPRESSIONS += [
    "{} == b",
    "concat({}, b) == 'aa'",
    "array_length({}) > 1",
    "notnull({})",
    "nvl({}, 1)",
]
EXPRESSIONS += ["any((v) -> v == 'a', {})", "array_length(cast({}, 'ARRAY<LONG>'))", "{} + 1 < 4"]
EXPRESSIONS += ["json_value({}, '$.k') == 'v'", "if({} == 'a', 0, 1)", "cast({}, 'LONG') >= 1"]
EXPRESSIONS += ["scalar_in_array({}, ['a', 'b'])", "array_to_string({}, '') == 'ab'"]


def maybe(rng: Random, **options: Any) -> Json:
    """Each with even odds."""
    return {name: value for name, value in options.items() if rng.random() < 0.5}


def text(rng: Random) -> Any:
    value = values.scalar(rng)
    return value if rng.random() < 0.2 else str(value)


def typed(rng: Random) -> tuple[str, Callable[[], Any]]:
    kind = rng.choice(["STRING", "STRING", "LONG", "LONG", "DOUBLE", "FLOAT"])
    numbers: list[Any] = [*values.WHOLE, *values.REAL, *values.WHOLE_TEXTS, "2.5"]
    return kind, lambda: values.scalar(rng) if kind == "STRING" else rng.choice(numbers)


def query(rng: Random) -> Json:
    sensitivity = maybe(rng, caseSensitive=True)
    queries = [
        {"type": "contains", "value": rng.choice(FRAGMENTS)} | sensitivity,
        {"type": "insensitive_contains", "value": rng.choice(FRAGMENTS)},
        {"type": "fragment", "values": rng.sample(FRAGMENTS, 2)} | sensitivity,
        {"type": "regex", "pattern": rng.choice(REGEXES)},
    ]
    return rng.choice(queries)


def extraction(rng: Random) -> Json:
    missing: list[Json] = [{}, {"retainMissingValue": True}, {"replaceMissingValueWith": "b"}]
    handling = rng.choice(["nullString", "emptyString", "returnNull"])
    functions = [
        {"type": "regex", "expr": rng.choice(["^(.)", "(\\d+)", "(x)?a"])}
        | maybe(rng, index=0, replaceMissingValue=True, replaceMissingValueWith="a"),
        {"type": "partial", "expr": rng.choice(REGEXES)},
        {"type": "searchQuery", "query": query(rng)},
        {"type": "substring", "index": rng.choice([0, 2, 4])} | maybe(rng, length=2),
        {"type": rng.choice(["strlen", "upper", "lower"])},
        {"type": "lookup", "lookup": {"type": "map", "map": {"a": "3", "3": "a", "": "b"}}}
        | rng.choice(missing),
        {"type": "stringFormat", "format": rng.choice(["%s", "x%s", "%s.0"])}
        | maybe(rng, nullHandling=handling),
        {"type": "bucket"} | maybe(rng, size=rng.choice([5, 2.5]), offset=2),
    ]
    if rng.random() < 0.15:
        return {"type": "cascade", "extractionFns": rng.sample(functions, 2)}
    return rng.choice(functions)


def bounds(rng: Random, draw: Callable[[], Any]) -> Json:
    return {side: draw() for side in rng.choice([["lower"], ["upper"], ["lower", "upper"]])}


def legacy(rng: Random) -> Json:
    """One that names a `dimension`."""
    ordering = rng.choice(["lexicographic", "numeric", "numeric", "alphanumeric", "strlen"])
    filters: list[Json] = [
        {"type": "selector", "value": text(rng) if rng.random() < 0.85 else None},
        {
            "type": "in",
            "values": [text(rng) for _ in range(rng.randrange(9))] + [None][: rng.random() < 0.3],
        },
        {"type": "bound", "ordering": ordering}
        | bounds(rng, lambda: text(rng))
        | maybe(rng, lowerStrict=True, upperStrict=True),
        {"type": "bound"} | bounds(rng, lambda: text(rng)) | maybe(rng, alphaNumeric=True),
        {"type": "regex", "pattern": rng.choice(REGEXES)},
        {"type": "like", "pattern": rng.choice(LIKES)} | maybe(rng, escape="!"),
        {"type": "search", "query": query(rng)},
        {"type": "interval", "intervals": rng.sample(INTERVALS, rng.randint(1, 2))},
    ]
    return rng.choice(filters) | ({"extractionFn": extraction(rng)} if rng.random() < 0.2 else {})


def by_type(rng: Random) -> Json:
    """One that names a `column`."""
    kind, draw = typed(rng)
    choices = [draw() for _ in range(rng.randrange(9))] + [None][: rng.random() < 0.3]
    filters: list[Json] = [
        {"type": "null"},
        {"type": "equals", "matchValueType": kind, "matchValue": draw()},
        {
            "type": "equals",
            "matchValueType": "ARRAY<STRING>",
            "matchValue": rng.choice([["a"], ["a", "b"], [3]]),
        },
        {"type": "inType", "matchValueType": kind, "values": choices},
        {"type": "range", "matchValueType": kind}
        | bounds(rng, draw)
        | maybe(rng, lowerOpen=True, upperOpen=True),
        {
            "type": "arrayContainsElement",
            "elementMatchValueType": kind,
            "elementMatchValue": draw() if rng.random() < 0.8 else None,
        },
    ]
    return rng.choices(filters, [1, 4, 1, 3, 4, 2])[0]


def of_time(rng: Random) -> Json:
    form, value = rng.choice(
        [("HH", "01"), ("EEEE", "Sunday"), ("yyyy-MM", "2024-03"), ("ww", "01")]
    )
    function = {"type": "timeFormat", "format": form} | maybe(
        rng, timeZone="Europe/Berlin", granularity="day"
    )
    filters: list[Json] = [
        {"type": "selector", "value": value, "extractionFn": function},
        {"type": "interval", "intervals": rng.sample(INTERVALS, 2)},
        {"type": "bound", "lower": str(values.moment(rng)), "ordering": "numeric"},
        {"type": "in", "values": [str(values.moment(rng)) for _ in range(30)]},
    ]
    return rng.choice(filters) | {"dimension": "__time"}


def draw_filter(rng: Random, names: list[str], depth: int = 2) -> Json:
    name, chance = rng.choice(names), rng.random()
    if depth > 0 and chance < 0.25:
        inner = draw_filter(rng, names, depth - 1)
        return {"type": rng.choice(["not", "not", "not", "istrue", "isfalse"]), "field": inner}
    if depth > 0 and chance < 0.4:
        fields = [draw_filter(rng, names, depth - 1) for _ in range(rng.randint(1, 3))]
        return {"type": rng.choice(["and", "or"]), "fields": fields}
    filters: list[Json] = [
        legacy(rng) | {"dimension": name},
        by_type(rng) | {"column": name},
        of_time(rng),
        {"type": "columnComparison", "dimensions": [name, rng.choice(names)]},
        {"type": "expression", "expression": rng.choice(EXPRESSIONS).format(name)},
        {"type": rng.choice(["true", "false"])},
    ]
    return rng.choices(filters, [12, 9, 1.5, 1, 1.5, 0.3])[0]
