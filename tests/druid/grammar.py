# SPDX-License-Identifier: MIT
"""Druid's two expression languages, and awkward records for them, from a seed.

In a rule of rules/*.txt, `;` parts the choices, and `@name` stands for the rule of that name. A
rule in capitals holds the fields and literals that end the rule of the same name in lower case.
"""

import json
import random
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# How often a hole is filled with another kind of value, and a field holds another field's.
MISFIT, STRAY = 0.05, 0.05
KINDS = ["text", "whole", "real", "truth", "time", "texts", "wholes", "json"]

WORDS: list[Any] = [
    "", " ", "a", "ab", "Ab b.c", " pad ", "true", "null", "ß→İ", "a😀b", "50%", "a,b,,", None,
]  # fmt: skip
NUMERALS: list[Any] = [
    "0", "12", "-3", "+4", "007", "2.5", "12.0", "1e2", ".5", "5.", " 7", "1,000", "0x1F", "",
    "abc", "TRUE", "false", "NaN", "-Infinity", "3d", "9223372036854775808", None,
]  # fmt: skip
WHOLES: list[Any] = [
    0, 1, -1, 2, 3, 7, 12, -15, 1000, 1536, 2147483648, -2147483649, 9007199254740993, None,
    9223372036854775807, -9223372036854775808, 3232235777, 999999,
]  # fmt: skip
REALS: list[Any] = [
    0.0, -0.0, 0.1, 0.5, 1.0, 1.005, 2.5, -2.5, -7.75, 12.0, 1234567.891, 10000000.0, 0.0001,
    1e+19, 1e+300, 5e-324, 2e+23, 3, None,
]  # fmt: skip
# Around changes of the clocks in Berlin, New York, Lord Howe and São Paulo, and the ends of years.
MILLIS: list[Any] = [
    1711846799999, 1711846800000, 1711848600000, 1711762200000, 1729989000000, 1729992600000,
    1710054000000, 1730613600000, 1712416500000, 1541300400000, 1541214000000, 0, -1, None,
    1735516800123, 1709210096789, 1706659200000, 1609459199999, -2208988800001, 951782400000,
]  # fmt: skip
TIMES: list[Any] = [
    "2024-03-31T02:30:00", "2024-03-31 02:30:00", "2024-10-27T02:30:00.123456", "2024-3-1",
    "2024-03-10T02:30", "2024-11-03 01:30:00", "2018-11-04", "2024-02-30", "2024", "2024-05",
    "2024-01-31T23:59:59.999Z", "2024-06-01T12:00:00+05:30", "2024-06-01T12+0200", "20240601",
    "2024-06-01T24:00:00", "2024-06-01 12:00:00 UTC", "2024-W09-4", "2024-060", "T10:00", "",
    "2024-06-01t12:00:00,5z", "2024-06-01T10.5", "2024-06-01T", " 2024-06-01", "soon", None,
]  # fmt: skip
DATES: list[Any] = [
    "31/03/2024 02:30", "27/10/2024 02:30", "1/2/2024 3:04", "30/02/2024 00:00",
    "01/06/24 12:00", "Sat, 1 Jun 2024", "Mon, 01 JUNE 2024", "20240601", "12:30 pm",
    "2024-06-01 12:00 +0200", "2024-06-01 12:00 EST", "01/06/2024 12:00 ", "2024-22", None,
]  # fmt: skip
LISTS: list[Any] = [
    ["a", "b"], ["b", "ab", "a"], ["a"], [], ["a", None], [None], ["12", "3"], "a", None,
]  # fmt: skip
ADDRESSES: list[Any] = [
    "192.168.1.1", "10.0.0.255", "192.168.001.001", "1.2.3", "256.1.1.1", "::1", "", None,
    "2001:db8::7", "::ffff:192.168.1.1", " 10.0.0.1",
]  # fmt: skip
DOCUMENTS: list[Any] = [
    {}, [], [1, "b", None], "12", 7, True, None, [{"a": 1}, {"a": [2]}],
    *({"a": a, "b": {"c": [1, 2.5]}} for a in [1, 1.5, "x", "12", True, None, [3], ["p", "q"]]),
    {"z": 1e7, "a": {"b": "é\n"}, "odd.key": [[1], []], "m": [1, "2"]},
]  # fmt: skip

# Each field's type in SQL, and its values.
FIELDS: dict[str, tuple[str, list[Any]]] = {
    "s": ("VARCHAR", WORDS),
    "t": ("VARCHAR", WORDS),
    "ns": ("VARCHAR", NUMERALS),
    "ts": ("VARCHAR", TIMES),
    "ds": ("VARCHAR", DATES),
    "ip": ("VARCHAR", ADDRESSES),
    "js": ("VARCHAR", [json.dumps(d) for d in DOCUMENTS] + ["{", "[1] x", "", "1.50", None]),
    "mv": ("VARCHAR", LISTS),
    "mw": ("VARCHAR", LISTS),
    "n": ("BIGINT", WHOLES),
    "m": ("BIGINT", WHOLES),
    "k": ("BIGINT", [0, 1, 2, 3, 5, -1, None]),
    "ms": ("BIGINT", MILLIS),
    "d": ("DOUBLE", REALS),
    "e": ("DOUBLE", REALS),
    "f": ("FLOAT", [0.1, 2.5, -0.0, 16777217, 1e30, None]),
    "b": ("VARCHAR", [True, False, "true", None]),
    "sa": ("VARCHAR ARRAY", [*LISTS, ["a", 1, 2.5, True]]),
    "na": ("BIGINT ARRAY", [[1, 2, 3], [3, None, 1], [7], [], [None], 2, [1, 2.5], None]),
    "da": ("DOUBLE ARRAY", [[0.5, 2.5], [1, 2.0, None], [-0.0], [], 2.5, None]),
    "j": ("TYPE('COMPLEX<json>')", DOCUMENTS),
}


def read_rules(name: str) -> dict[str, list[str]]:
    text = (Path(__file__).with_name("rules") / name).read_text()
    rules = re.findall(r"^(\w+): (.*(?:\n .*)*)", text, re.M)
    return {rule: re.split(r";\s+", choices) for rule, choices in rules}


NATIVE = read_rules("literals.txt") | read_rules("native.txt")
SQL = read_rules("literals.txt") | read_rules("sql.txt")


@dataclass(frozen=True)
class Drawn:
    text: str
    fields: list[str]
    records: list[dict[str, Any]]


def expand(rng: random.Random, rules: Mapping[str, list[str]], name: str, depth: int) -> str:
    """Nests the rules of `KINDS` at most `depth` deep."""
    if name in KINDS:
        name = name.upper() if depth == 0 else name
        depth -= 1

    def fill(hole: re.Match[str]) -> str:
        inner = rng.choice(KINDS) if hole[1] in KINDS and rng.random() < MISFIT else hole[1]
        nests = name in KINDS or name in ("inexact", "values")
        return expand(rng, rules, inner, rng.randint(0, depth) if nests else max(depth, 0))

    return re.sub(r"@(\w+)", fill, rng.choice(rules[name]))


def draw_value(rng: random.Random, field: str, is_declared: bool) -> Any:
    declared, values = FIELDS[field]
    if rng.random() >= STRAY:
        return rng.choice(values)
    # Text that is no number fails its record in a numeric column, before any expression sees it.
    if is_declared and declared.startswith(("BIGINT", "DOUBLE", "FLOAT")):
        return rng.choice([2, 2.5, "12", "2.5", True])
    return rng.choice(rng.choice(list(FIELDS.values()))[1])


def draw(rng: random.Random, rules: Mapping[str, list[str]], root: str, n_records: int) -> Drawn:
    text = expand(rng, rules, root, rng.choice([1, 1, 2, 2, 3]))
    names = set(re.findall(r"\w+", re.sub(r"'[^']*'", "", text)))
    fields = [field for field in FIELDS if field in names]
    records = [
        {field: draw_value(rng, field, rules is SQL) for field in fields if rng.random() > 0.03}
        for _ in range(n_records if fields else 1)
    ]
    return Drawn(text, fields, records)
