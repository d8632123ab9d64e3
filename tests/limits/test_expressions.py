# SPDX-License-Identifier: MIT
"""A record from which too much is computed fails alone, and a pipeline past a limit at once."""

import json
import re

import pytest

from limits.capped import FOR_VALUES, MIB
from limits.pipelines import (
    druid,
    druid_query,
    each,
    extern,
    lat,
    lat_tables,
    ocient,
    ocient_select,
    spec,
)
from limits.shapes import PIPELINES, functions, keyed, names, record

MEMORY = "computed from one record exceed the limit of 256 MiB"
ROWS = "rows of this record exceed the limit of 256 MiB"
STEPS = "limit of 50,000,000 steps"
EXPLOSION = "limit of 65,536 rows"
REGEX = "match limit of 10000000 steps"

TEXT = "a" * 50_000
LIST = ["b"] * 50_000
SMALL = {"a": "a", "b": "c", "n": 1, "xs": ["b"], "ys": ["b"], "o": {}}
NESTED = "REDUCE($xs, $a, (t, v) -> IF(v = 'b' AND $n > 1, ARRAY[t, t], t))"

# The pipeline, how the first record differs from SMALL, its limit, and the value from SMALL.
CASES = {
    "lat join": (lat("join(a, xs)"), {"a": TEXT, "xs": LIST}, MEMORY, "b"),
    "lat replace": (lat("replace(a, '(a+)|c', b)"), {"a": TEXT, "b": "$1" * 9000}, MEMORY, "c"),
    "lat doubled row": (lat(f"n == `1` || (a{' | [@, @]' * 60})"), {"a": TEXT, "n": 2}, ROWS, True),
    "lat doubled text": (
        lat(f"n == `1` || to_string(a{' | [@, @]' * 60})"),
        {"a": TEXT, "n": 2},
        STEPS,
        True,
    ),
    "lat doubled comparison": (
        lat(f"n == `1` || (a{' | [@, @]' * 60} | @ == @)"),
        {"a": TEXT, "n": 2},
        STEPS,
        True,
    ),
    "lat columns": (
        lat_tables({"t": {"columns": dict.fromkeys(["x", *names(300)], "a")}}),
        {"a": "a" * MIB},
        ROWS,
        "a",
    ),
    "lat explosion": (lat("EXPLODE(xs)"), {"xs": [0] * 65_537}, EXPLOSION, "b"),
    "lat backtracking": (lat("matches(a, '^(a+)+$')"), {"a": "a" * 50 + "b"}, REGEX, True),
    "lat retries": (lat(r"replace(a, '\s+$', '')"), {"a": " " * 100_000 + "a"}, REGEX, "a"),
    "lat long number": (lat("contains(xs, n)"), {"n": 10**4000, "xs": [0] * 200_000}, STEPS, False),
    "lat digits": (lat("multiply(n, n)"), {"n": 10**600}, "limit of 1000 digits", 1),
    "ocient pad": (ocient("LPAD($a, $n, $b)"), {"n": 2**31 - 1}, MEMORY, "a"),
    "ocient replace": (ocient("REPLACE($a, 'a', $b)"), {"a": TEXT, "b": TEXT}, MEMORY, "c"),
    "ocient doubled text": (
        ocient("REDUCE($xs, $a, (t, v) -> t || t)"),
        {"xs": LIST},
        "exceeds? the limit of (256 MiB|50,000,000 steps)",
        "aa",
    ),
    "ocient doubled array": (ocient(NESTED), {"a": TEXT, "xs": LIST, "n": 2}, STEPS, "a"),
    "ocient deep array": (
        ocient("REDUCE($xs, $a, (t, v) -> ARRAY[t])"),
        {"xs": LIST},
        "nesting limit of 512",
        ["a"],
    ),
    "ocient square": (ocient("TRANSFORM($xs, v -> $a)"), {"a": TEXT, "xs": LIST}, ROWS, ["a"]),
    "ocient searches": (
        ocient("TRANSFORM($xs, v -> STRPOS($a, v))"),
        {"a": TEXT, "xs": LIST},
        STEPS,
        [0],
    ),
    "ocient explosion": (ocient("EXPLODE_OUTER($xs[])"), {"xs": [0] * 65_537}, EXPLOSION, "b"),
    "druid repeat": (druid("REPEAT(a, n)"), {"n": 2**31 - 1}, MEMORY, "a"),
    "druid slice": (druid("ARRAY_SLICE(xs, 0, n)"), {"n": 2**31 - 1}, MEMORY, ["b"]),
    "druid format": (druid("STRING_FORMAT(a, b)"), {"a": "%1$s" * 9000, "b": TEXT}, MEMORY, "a"),
    "druid unnests": (
        druid("v", "CROSS JOIN UNNEST(xs) AS u(v) CROSS JOIN UNNEST(ys) AS w(z)"),
        {"xs": LIST, "ys": LIST},
        EXPLOSION,
        "b",
    ),
    "druid groups": (
        druid("a", "CROSS JOIN UNNEST(xs) AS u(v) GROUP BY a, v"),
        {"a": TEXT, "xs": names(50_000)},
        ROWS,
        "a",
    ),
    "druid backtracking": (
        druid("REGEXP_EXTRACT(a, '^(a+)+$')"),
        {"a": "a" * 50 + "b"},
        REGEX,
        "a",
    ),
    "spec repeat": (spec("repeat(a, n)"), {"n": 2**31 - 1}, MEMORY, "a"),
    "spec pad": (spec("rpad(a, n, b)"), {"n": 2**31 - 1}, MEMORY, "a"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_record_past_a_limit_fails_alone(run, case):
    pipeline, large, limit, value = CASES[case]
    reason = run.sets_aside(pipeline, record(**SMALL | large) + record(**SMALL), mib=FOR_VALUES)
    assert re.search(limit, reason), reason
    assert run.values == [value]


def test_much_work_that_is_linear_is_done(run):
    run(lat("EXPLODE(xs)"), record(xs=[0] * 65_536))
    assert len(run.values) == 65_536
    numbers = list(range(1, 30_001))
    run(
        ocient("TRANSFORM($xs, v -> ELEMENT_AT($xs, ARRAY_LENGTH($xs) + 1 - v))"),
        record(xs=numbers),
    )
    assert run.values == [numbers[::-1]]
    run(lat(r"length(replace(a, '\s+|b', ''))"), record(a="ab  " * 200_000))
    assert run.values == [200_000]


def test_threads_share_a_regular_expression_that_counts_its_steps(run, penstock):
    """A preview takes a second thread from 8,000 records on."""
    lengths = [3000 if i % 500 == 0 else i % 5 for i in range(8000)]
    run(lat("length(replace(a, 'b+$', ''))"), "".join(record(a="a" * n + "b") for n in lengths))
    preview = json.loads(penstock("preview", run.folder / "p", "--json", "--limit=8000").stdout)
    assert run.values == [x for (x,) in preview["tables"][0]["rows"]] == lengths


def test_many_keys_are_found_in_any_order(run):
    order = [*range(100), *range(99, -1, -7), 100, 0]
    run(
        lat(f"[[{', '.join(f'k{i}' for i in order)}], length(@)]"),
        record(**{f"k{i}": i for i in range(100)}),
    )
    assert run.values == [[[i if i < 100 else None for i in order], 100]]


def test_numbers_that_are_equal_are_one_however_long(run):
    long = "1234567890" * 3
    numbers = f"{long}1, {long}2, {long}1.00, {long}.2e1, 0.5, 5e-1, 0.50, 4294967296, 0, 0.0"
    run(ocient("ARRAY_LENGTH(ARRAY_DISTINCT($xs))"), f'{{"xs": [{numbers}]}}')
    assert run.values == [5]


def deep(start, middle, end):
    return start * 100_000 + middle + end * 100_000


REFUSED = {
    "size": (lat("a") + " " * 8 * MIB, "limit of 8 MiB"),
    "json nesting": ('{"transform": ' + deep("[", "", "]") + "}", "nesting limit of 512"),
    "lat nesting": (lat(deep("(", "a", ")")), "nesting limit of 512"),
    "lat path": (lat(deep("a.", "a", "")), "nesting limit of 512"),
    "lat literal": (lat(f"`{deep('[', '', ']')}`"), "limit of 512"),
    "ocient nesting": (ocient(deep("ABS(", "$a", ")")), "nesting limit of 512"),
    "ocient sum": (ocient(deep("$a + ", "1", "")), "nesting limit of 512"),
    "ocient functions": (
        functions(60, "f#(v) + f#(v)") + ocient("f60($a)"),
        "limit of 100,000 parts",
    ),
    "druid nesting": (druid(deep("NOT ", "a", "")), "nesting limit of 512"),
    "druid subqueries": (
        druid_query(f"SELECT a FROM {deep('(SELECT a FROM ', extern('a VARCHAR'), ')')}"),
        "nesting limit of 512",
    ),
    "druid written out": (
        druid_query(
            f"SELECT a FROM {'(SELECT a || a AS a FROM ' * 60}{extern('a VARCHAR')}{')' * 60}"
        ),
        "limit of 100,000 parts",
    ),
    "spec nesting": (spec(deep("(", "a", ")")), "nesting limit of 512"),
    "regex size": (lat(f"matches(a, '{'a' * 65_537}')"), "limit of 65536 bytes"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_pipeline_past_a_limit_is_refused(run, case):
    pipeline, limit = REFUSED[case]
    assert limit in run(pipeline, record(**SMALL), status=1)


TOO_MANY = {
    "limit of 4096 columns in one table": [
        "lat columns",
        "ocient columns",
        "ocient declared columns",
        "druid star",
        "druid flattening",
        "spec dimensions",
        "spec transforms",
        "spec metrics",
    ],
    "limit of 4096 tables": ["lat tables", "ocient tables", "ocient routes"],
    "limit of 1024 streams": ["lat streams", "ocient statements"],
    "limit of 4096 functions": ["ocient functions"],
    "limit of 4096 options": ["ocient options", "druid settings"],
    "limit of 4096 texts that mean null": ["lat null strings"],
    "limit of 4096 named queries": ["druid subqueries"],
    "limit of 100000 columns in one pipeline": ["lat shared tables"],
    "limit of 1000000 parts": ["druid shared parts"],
}


@pytest.mark.parametrize("limit", TOO_MANY)
def test_a_pipeline_with_too_many_of_a_thing_gets_one_error(run, limit):
    for shape in TOO_MANY[limit]:
        said = run(*PIPELINES[shape](4097), status=1)
        assert limit in said and said.count(": error: ") == 1, shape


def test_the_widest_table_loads(run):
    run(*PIPELINES["lat columns"](4096))
    assert run.target.rows("t") == [keyed(4096, "c")]


def test_a_pipeline_of_the_largest_size_runs(run):
    run(lat("a").ljust(8 * MIB), record(**SMALL))
    assert run.values == ["a"]


@pytest.mark.long
def test_groups_past_their_limit_stop_the_run(run):
    records = each('{"a": "#", "n": 10000000}', 100, "\n")
    said = run(druid("LPAD(a, n, '-')", "GROUP BY 1"), records, status=1, mib=FOR_VALUES)
    assert "limit of 512 MiB for GROUP BY" in said
    assert run.values == []


@pytest.mark.long
def test_small_records_with_huge_rows_wait_for_a_replay(run, penstock):
    records = each('{"n": 50000000, "a": "#"}', 8, "\n")
    run(ocient_select("LPAD($a, $n, '-') AS x, $a AS a"), records, status=3, mib=FOR_VALUES)
    assert all("limit of 256 MiB; replay it" in f["reason"] for f in run.target.failures())
    assert run.target.column("t", "a") == list("012345")
    penstock("replay", run.folder / "p", run.target.option, mib=FOR_VALUES)
    assert run.target.column("t", "a") == list("01234567")


def test_the_most_streams_of_a_druid_script_are_converted_and_compared(penstock, tmp_path):
    """Matching each stream with its statement must not take a high power of their number."""
    for name, content in zip(("p", "in"), PIPELINES["lat streams"](256), strict=True):
        (tmp_path / name).write_text(content)
    done = penstock("convert", "p", "--records=in", "--to=druid", "--draft", cwd=tmp_path)
    assert done.stdout.count("INSERT INTO") == 256


def test_columns_that_share_a_large_part_are_too_large_to_convert(penstock, tmp_path):
    for name, content in zip(("p", "in"), PIPELINES["druid shared parts"](256), strict=True):
        (tmp_path / name).write_text(content)
    arguments = "convert", "p", "--records=in", "--to=lat"
    done = penstock(*arguments, cwd=tmp_path, status=1, mib=FOR_VALUES)
    assert "converted, this would be larger than the limit of 8 MiB" in done.stderr
