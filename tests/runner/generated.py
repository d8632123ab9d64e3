# SPDX-License-Identifier: MIT
"""Random records, and pipelines in each dialect that read them from `in.jsonl`."""

import json
from collections.abc import Callable
from random import Random

Words = dict[str, list[str]]

SCALARS = [
    "null",
    "true",
    "0",
    "-7",
    "1.50",
    "18446744073709551617",
    "1e-3",
    '""',
    '"12"',
    '"é\\n\\"\\\\"',
]

LAT = {
    "columns": [
        "a",
        "b",
        "o.k",
        "abs(a)",
        "length(xs)",
        "to_string(b)",
        "[a, b]",
        "a || b",
        "xs[0].v",
        "EXPLODE(xs[].v)",
        "EXPLODE(ys)",
        "join('-', ys)",
    ],
    "filters": ["a != null", "b > `0`", "length(xs) > `1`", "o.k"],
}
SQL = {
    "columns": [
        "$a",
        "$b",
        "$o.k",
        "CAST($a AS BIGINT)",
        "CAST($b AS DECIMAL(6,2))",
        "UPPER($b)",
        "$a + 1",
        "COALESCE($a, $b)",
        "EXPLODE_OUTER($xs[].v)",
        "EXPLODE_OUTER($ys)",
        "METADATA('line_number')",
    ],
    "filters": ["$a IS NOT NULL", "$b > 0", "$o.k <> '12'"],
}
DRUID = {
    "columns": [
        "a",
        "b",
        "a * 2",
        "UPPER(b)",
        "CAST(b AS BIGINT)",
        "COALESCE(b, 'x')",
        "ARRAY_LENGTH(ys)",
        "JSON_VALUE(o, '$.k')",
        "10 / a",
    ],
    "filters": ["a IS NOT NULL", "a > 0", "b <> '12'"],
}
EXTERN = """TABLE(EXTERN('{"type": "local", "files": ["in.jsonl"]}', '{"type": "json"}'))
EXTEND (a BIGINT, b VARCHAR, ys VARCHAR ARRAY, o TYPE('COMPLEX<json>'))"""


def record(rng: Random) -> str:
    def scalar() -> str:
        return rng.choice(SCALARS)

    def items(make: Callable[[], str]) -> str:
        return "[" + ", ".join(make() for _ in range(rng.randrange(4))) + "]"

    members = {"a": scalar(), "b": scalar(), "o": f'{{"k": {scalar()}}}', "ys": items(scalar)}
    members["xs"] = items(lambda: f'{{"v": {scalar()}}}')
    text = "{" + ", ".join(f'"{k}": {v}' for k, v in members.items() if rng.random() < 0.9) + "}"
    return text if rng.random() < 0.98 else text[:-1] + ",,}"


def table(rng: Random, words: Words) -> tuple[dict[str, str], str | None]:
    chosen = rng.sample(words["columns"], rng.randint(1, 4))
    return {f"c{i}": column for i, column in enumerate(chosen)}, rng.choice(
        [None, *words["filters"]]
    )


def select(rng: Random, words: Words, source: str = "") -> str:
    chosen, condition = table(rng, words)
    listed = ", ".join(f"{column} AS {name}" for name, column in chosen.items())
    return f"SELECT {listed}{source}" + (f" WHERE {condition}" if condition else "")


def lat_pipeline(rng: Random) -> str:
    tables = {}
    for name in "tuv"[: rng.randint(1, 3)]:
        chosen, condition = table(rng, LAT)
        tables[name] = {"columns": chosen, "filter": condition}
    source = {"type": "local", "file_groups": {"g": {"prefix": "in.jsonl"}}}
    return json.dumps({"source": source, "transform": {"file_groups": {"g": {"tables": tables}}}})


def sql_pipeline(rng: Random) -> str:
    routes = "\n".join(f"INTO {name} {select(rng, SQL)}" for name in "tuv"[: rng.randint(1, 3)])
    return f"CREATE PIPELINE p SOURCE FILESYSTEM FILTER 'in.jsonl' EXTRACT FORMAT json {routes}"


def druid_pipeline(rng: Random) -> str:
    plain = select(rng, DRUID, f" FROM {EXTERN}")
    unnested = f"SELECT a, y FROM {EXTERN} CROSS JOIN UNNEST(ys) AS u (y)"
    grouped = f"SELECT b, COUNT(*) AS n, MAX(a) AS most FROM {EXTERN} GROUP BY 1"
    query = rng.choice([plain, plain, plain, unnested, grouped, plain + " LIMIT 40"])
    return f"INSERT INTO t {query} PARTITIONED BY ALL"


def spec_pipeline(rng: Random) -> str:
    kinds = ["long", "string", "double"]
    schema = {
        "dataSource": "t",
        "timestampSpec": {"column": "none", "missingValue": "2031-05-09"},
        "dimensionsSpec": {"dimensions": [{"name": n, "type": rng.choice(kinds)} for n in "ab"]},
        "granularitySpec": {"rollup": False},
    }
    source = {
        "inputSource": {"type": "local", "files": ["in.jsonl"]},
        "inputFormat": {"type": "json"},
        "appendToExisting": True,
    }
    return json.dumps(
        {"type": "index_parallel", "spec": {"dataSchema": schema, "ioConfig": source}}
    )
