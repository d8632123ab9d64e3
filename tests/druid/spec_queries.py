# SPDX-License-Identifier: MIT
"""The fields of a flattenSpec, and nested records for them, drawn at random."""

from random import Random
from typing import Any

Json = dict[str, Any]

TESTS = [
    "@.k == 'env'",
    '@.k != "env"',
    "@.n > 1",
    "@.n <= 2.5",
    "@.n == '2'",
    "@.k == 2",
    "@.n",
    "!@.n",
]
TESTS += [
    "@.n == null",
    "@.n != null",
    "@.k =~ /E.*/i",
    "@.k in ['env', 2]",
    "@.n nin [1, 2]",
    "@.n === 2",
]
TESTS += [
    "@.ys size 2",
    "@.ys empty false",
    "@.ys contains 1",
    "@.k contains 'n'",
    "@.n < $.n",
    "@.k > 'f'",
]
TESTS += [
    "@.ys anyof [1, 5]",
    "@.ys subsetof [1, 2, 3]",
    "@.ys noneof [1]",
    "@.o.n == 1",
    "@.ys[0] == 1",
]
TESTS += [
    "@ > 1",
    "@ == 'a'",
    "@['k']=='zone'",
    "@.ys == [1, 2]",
    "@.o.n",
    "2 == @.k",
    "@.on == true",
]
STEPS = [
    ".k",
    ".n",
    ".ys",
    ".o",
    "['it\\'s']",
    '["a b"]',
    "[0]",
    "[-1]",
    "[5]",
    "[*]",
    ".*",
    "[0,2]",
    "[1:]",
]
STEPS += ["[:2]", "[-2:]", "[0:2]", "[:-1]", "['k','n']", "..n", "..k", "[ 'k' ]", ".[0]"]
ENDINGS = [".length()", ".size()", ".sum()", ".min()", ".max()", ".avg()", ".stddev()", ".keys()"]
ENDINGS += [".first()", ".last()", ".index(1)", ".concat()"]

JQ_STARTS = [
    ".xs",
    ".xs",
    ".xs[]",
    ".xs[]?",
    ".xs[0]",
    ".xs[-1]",
    ".ns",
    ".ns",
    ".o",
    ".s",
    ".s",
    ".n",
    '."a b"',
]
JQ_STARTS += [
    ".o.n",
    '.["o"].k',
    ".xs[1:]",
    ".s[1:3]",
    ".absent",
    ".",
    ".xs[].k",
    "[.xs[]?.n]",
    ".o.ys[0]",
]
JQ_PARTS = [
    'select(.k == "env")',
    "select(.n > 1)",
    "map(.k)",
    "map(.n)",
    ".k",
    ".n",
    ".[0]",
    ".[]",
    ".k?",
]
JQ_PARTS += [
    "length",
    "keys",
    "keys_unsorted",
    "type",
    "tostring",
    "tojson",
    "tonumber",
    "add",
    "min",
    "max",
]
JQ_PARTS += [
    "first",
    "last",
    "sort",
    "unique",
    "reverse",
    "flatten",
    "floor",
    "not",
    "any",
    "all",
    "values",
]
JQ_PARTS += [
    'join(",")',
    'split(",")',
    'split("")',
    "ascii_downcase",
    "ascii_upcase",
    'ltrimstr("a")',
    "to_entries",
]
JQ_PARTS += [
    'rtrimstr("b")',
    'startswith("a")',
    'endswith("b")',
    'contains("a")',
    "contains([1])",
    'test("^a")',
]
JQ_PARTS += [
    'has("k")',
    "has(1)",
    "sort_by(.n)",
    "min_by(.n)",
    "max_by(.n)",
    "first(.[])",
    "last(.[])",
    "fromjson",
]
JQ_PARTS += [
    ". + 1",
    ". * 2.5",
    ". / 2",
    ". % 2",
    ". - 1",
    '. + "x"',
    ". + [1]",
    ". - [1]",
    "-.",
    ". == 2",
    ". < 2",
]
JQ_PARTS += [
    '. // "none"',
    "[., 1]",
    "{k, v: .n}",
    '"<\\(.)>"',
    ". and true",
    "false or .",
    "[..]",
    "numbers",
]
JQ_PARTS += [
    'if . then "y" elif . == null then 0 else "n" end',
    "any(. > 1)",
    "all(. > 1)",
    "strings",
    ".[:1]",
]
JQ_PARTS += [
    'try .k catch "bad"',
    "map(select(. != null))",
    "(.k, .n)",
    "1 + 2 * 3",
    "[.[]?]",
    ".a // .k // 1",
]


def some(rng: Random, **members: Any) -> Json:
    return {name: rng.choice(choices) for name, choices in members.items() if rng.random() < 0.85}


def item(rng: Random) -> Any:
    members = some(
        rng, k=["env", "zone", "Env", "2", 2], n=[1, 2, 2.0, 2.5, "2", None, -3], on=[True, False]
    )
    members |= some(rng, ys=[[1, 2], [], [5, None], ["a"]], o=[{"n": 1}, {}, None, "flat"])
    return (
        members | {"it's": 1, "a b": 2} if rng.random() < 0.9 else rng.choice([None, 1, "a", [1]])
    )


def draw_record(rng: Random) -> Json:
    numbers = [
        [1, 2, 3],
        [2.5, 1, "a"],
        [3, None, 1, 1],
        [7],
        [],
        ["b", "a"],
        [[1], [2, [3]]],
        [1e10, 0.5],
    ]
    texts = ["a,b", "AB", "12", "2.50", "", "é😀b", '{"k":1.0}']
    record = some(rng, xs=[[item(rng) for _ in range(rng.randrange(4))]], o=[item(rng)], ns=numbers)
    return record | some(rng, s=texts, n=[2, -2.5, 1.0, 2**40]) | {"a b": "spaced"}


def draw_test(rng: Random) -> str:
    shape = rng.choices(
        ["{}", "{} && {}", "{} || {}", "!({})", "({} || {}) && {}"], [8, 1, 1, 1, 1]
    )[0]
    return shape.format(*rng.sample(TESTS, 3))


def draw_path(rng: Random) -> str:
    path = rng.choice(
        ["$.xs", "$.xs", "$.xs", "$['xs']", "$.o", "$.ns", "$.s", "$", "xs", "$.absent"]
    )
    for _ in range(rng.randint(0, 3)):
        scan = ".." if rng.random() < 0.02 else ""
        path += f"{scan}[?({draw_test(rng)})]" if rng.random() < 0.3 else rng.choice(STEPS)
    if rng.random() < 0.15:
        path = rng.choice(
            ["$.ns", "$.ns", "$.xs", "$.o", "$..n", "$.xs[*].ys", "$.s"]
        ) + rng.choice(ENDINGS)
    return path


def draw_jq(rng: Random) -> str:
    program = " | ".join(
        [rng.choice(JQ_STARTS), *rng.sample(JQ_PARTS, rng.choice([0, 1, 1, 1, 2]))]
    )
    return rng.choice(["{}", "[{}]", "[({})?]", "({}) // null"]).format(program)


def draw_field(rng: Random, name: str) -> Json:
    keys = ["o", "xs", "s", "a b", "absent"]
    fields: list[Json] = [
        {"type": "path", "expr": draw_path(rng)},
        {"type": "jq", "expr": draw_jq(rng)},
        {
            "type": "tree",
            "nodes": [rng.choice(keys), *rng.sample(["k", "o", "n"], rng.randrange(3))],
        },
        {"type": "root", "expr": rng.choice(keys)},
    ]
    return rng.choices(fields, [10, 10, 1, 1])[0] | {"name": name}
