# SPDX-License-Identifier: MIT
import json
import random
from collections import Counter

import pytest

EPOCH = "1970-01-01T00:00:00.000Z"


def lat(columns, keep=None, table="t"):
    body = {"columns": columns, **({"filter": keep} if keep else {})}
    return json.dumps({"transform": {"tables": {table: body}}})


def druid(select, rest="", table="t", form='{"type": "json"}', fields="k VARCHAR, n BIGINT"):
    return (
        f"INSERT INTO {table} SELECT {select} FROM TABLE(EXTERN("
        f"""'{{"type": "local", "files": ["in"]}}', '{form}')) EXTEND ({fields}) """
        f"{rest} PARTITIONED BY ALL;"
    )


def ocient(select, extract="FORMAT json", name="p", path="in"):
    return (
        f"CREATE BATCH PIPELINE {name} SOURCE FILESYSTEM FILTER '{path}' EXTRACT {extract} "
        f"INTO t SELECT {select};"
    )


@pytest.fixture
def diff(penstock, tmp_path):
    def run(old, new, records, *arguments, status=1, given=("--records", "in")):
        for name, text in {"old": old, "new": new, "in": records}.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        return penstock("diff", "old", "new", *given, *arguments, cwd=tmp_path, status=status)

    return run


def changes(done):
    (table,) = json.loads(done.stdout)["tables"]
    return [(row["record"], row["old"], row["new"]) for row in table["rows"]]


def test_text(diff):
    old = lat({"id": "id", "a": "a", "gone": "id", "n": "n"}, "id != `2`")
    new = lat({"n": "abs(n)", "id": "id", "a": "to_string(a)", "more": "'x'"}, "id != `3`")
    records = (
        '{"id": 1, "a": 1, "n": -1}\n\n{"id": 2, "a": 2, "n": 2}\n'
        '{"id": 3, "a": 3, "n": 3}\n{"id": 4, "a": 4, "n": null}\n'
    )
    lines = diff(old, new, records).stdout.splitlines()
    assert lines.pop(7).startswith("  ! record 4 (in:5): loaded → failed in n: abs")
    assert lines == [
        "t: 1 column added, 1 column removed, "
        "1 row added, 2 rows removed, 1 row changed, 3 fates changed",
        "  ~ column n: moved from place 4 to 1, 1 cell changed",
        "  ~ column a: BIGINT → VARCHAR, 1 cell changed",
        "  + column more: added, VARCHAR",
        "  - column gone: removed, BIGINT",
        "  ! record 2 (in:3): filtered → loaded",
        "  ! record 3 (in:4): loaded → filtered",
        "  ~ record 1 (in:1):",
        "      n -1 → 1",
        '      a 1 → "1"',
        '  + record 2 (in:3): n 2, id 2, a "2", more "x"',
        "  - record 3 (in:4): n 3, id 3, a 3, gone 3",
        "  - record 4 (in:5): n NULL, id 4, a 4, gone 4",
        "The rows differ in 1 of 1 table (4 records compared).",
    ]


def test_json(diff, tmp_path):
    records = '{"a": 18446744073709551615, "b": 18446744073709551614}\n{"a": 0, "b": 0}\n'
    result = json.loads(diff(lat({"x": "a"}), lat({"x": "b"}, "a > `0`"), records, "--json").stdout)
    first, second = ({"record": i, "place": f"{tmp_path}/in:{i + 1}"} for i in range(2))
    side = {"index": 0, "type": "DECIMAL"}
    assert result.pop("tables") == [
        {
            **{"name": "t", "change": "changed"},
            **{"added": 0, "removed": 1, "changed": 1, "unchanged": 0},
            "columns": [
                {"name": "x", "change": "changed", "old": side, "new": side}
                | {"moved": False, "cells_changed": 1}
            ],
            "rows": [
                first
                | {"change": "changed", "old": [2**64 - 1], "new": [2**64 - 2], "columns": ["x"]},
                second | {"change": "removed", "old": [0], "new": None, "columns": []},
            ],
            "fates": [second | {"old": {"fate": "loaded"}, "new": {"fate": "filtered"}}],
        }
    ]
    assert result == {
        "same": False,
        "same_rows": False,
        "records": 2,
        "diagnostics": {"old": [], "new": []},
    }


def test_both_have_the_same_now(diff):
    done = diff(lat({"at": "now()"}), lat({"at": "now( )"}), "{}\n{}\n", status=0)
    assert done.stdout == "t: 2 rows the same\nThe rows are identical: 2 rows from 2 records.\n"


@pytest.mark.parametrize(
    ("old", "new", "same_rows"),
    [
        ({"x": "`1.5`"}, {"x": "`1.50`"}, True),
        ({"x": "{a: a, b: a}"}, {"x": "{b: a, a: a}"}, True),
        ({"x": "a", "y": "a"}, {"y": "a", "x": "a"}, True),
        ({"x": "length(a)"}, {"x": "keys(a)"}, True),
        ({"x": "`0.1`"}, {"x": "`0.10000000000000000001`"}, False),
        ({"x": "''"}, {"x": "`null`"}, False),
        ({"x": "a"}, {"y": "a"}, False),
    ],
)
def test_form_is_told_from_value(diff, old, new, same_rows):
    result = json.loads(diff(lat(old), lat(new), '{"a": 1}', "--json").stdout)
    assert (result["same"], result["same_rows"]) == (False, same_rows)


def test_a_difference_always_shows(diff):
    record = json.dumps({"a": "é" * 200 + "1", "b": "é" * 200 + "2", "t": "2026-01-02"})
    time = "to_timestamp(t, 'yyyy-MM-dd')"
    old = lat({"x": "a", "y": "['2026-01-02T00:00:00.000Z']"})
    text = diff(old, lat({"x": "b", "y": f"[{time}]"}), record).stdout
    assert f'x …{"é" * 9}1" → …{"é" * 9}2"\n' in text
    assert 'Z"] (string) → ["2026-01-02T00:00:00.000Z"] (timestamp)\n' in text


def test_exploded_rows_are_paired_by_likeness(diff):
    items = [{"k": key, "n": n} for n, key in enumerate("abc")]
    record = json.dumps({"xs": items})
    old = lat({"k": "EXPLODE(xs[].k)", "n": "EXPLODE(xs[].n)", "v": "`1`"})
    shorter = lat({"k": "EXPLODE(xs[1:].k)", "n": "EXPLODE(xs[1:].n)", "v": "`2`"})
    assert changes(diff(old, shorter, record, "--json")) == [
        (0, ["a", 0, 1], None),
        (0, ["b", 1, 1], ["b", 1, 2]),
        (0, ["c", 2, 1], ["c", 2, 2]),
    ]
    diff(old, old.replace("xs[]", "xs[::-1]"), record, status=0)


def test_groups_are_paired_by_key(diff):
    records = "".join(json.dumps({"k": k, "n": n}) + "\n" for n, k in enumerate("abbc"))
    old = druid("k, SUM(n) AS total", "WHERE k <> 'c' GROUP BY 1")
    new = druid("k, SUM(n) AS total", "WHERE n > 1 GROUP BY 1")
    assert changes(diff(old, new, records, "--json")) == [
        (None, [EPOCH, "a", 0], None),
        (None, [EPOCH, "b", 3], [EPOCH, "b", 2]),
        (None, None, [EPOCH, "c", 3]),
    ]


def test_tables_added_and_removed_and_long_lists(diff):
    arguments = lat({"x": "a"}), lat({"x": "a"}, table="u"), '{"a": 1}\n' * 13
    lines = diff(*arguments).stdout.splitlines()
    assert lines[0::12] == [
        "u: new table, 13 rows added",
        "t: table removed, 13 rows removed",
        "The rows differ in 2 of 2 tables (13 records compared).",
    ]
    assert lines[11] == "  … and 3 more rows"
    assert diff(*arguments, "--all").stdout.count("  + record") == 13


def test_formats_that_cut_a_file_differently(diff):
    form = '{"type": "csv", "findColumnsFromHeader": true}'
    named = druid("k", form=form, fields="k VARCHAR")
    records = "k\n" + "".join(f"v{i}\n" for i in range(5))
    done = diff(named, ocient("$1 AS k", "FORMAT csv NUM_HEADER_LINES 1"), records)
    assert "the same values: 5 rows from 5 records" in done.stdout
    done = diff(named, ocient("$1 AS k", "FORMAT csv"), records, "--json", "--limit", "3")
    assert changes(done) == [(0, None, ["k"])]


@pytest.mark.parametrize("taken_from", ["old", "new"])
def test_a_sample_reaches_streams_of_other_names(diff, penstock, tmp_path, taken_from):
    tables = {"t": {"columns": {"k": "k"}}, "u": {"columns": {"n": "n"}}}
    old = json.dumps(
        {
            "source": {"type": "local", "file_groups": {"t": {"prefix": "in"}}},
            "transform": {"file_groups": {"t": {"tables": tables}}},
        }
    )
    new = druid("k") + druid("n", table="u")
    records = '{"k": "a", "n": 1} {"k": "b", "n": 2}'
    assert "the same values: 4 rows" in diff(old, new, records, given=()).stdout
    penstock("sample", taken_from, "-o", "s", cwd=tmp_path)
    for arguments in (("old", "new"), ("new", "old")):
        done = penstock("diff", *arguments, "--sample", "s", cwd=tmp_path, status=1)
        assert "the same values: 4 rows from 2 records" in done.stdout


def test_nothing_compared_is_no_success(diff):
    same = lat({"x": "a"})
    assert "nothing to compare" in diff(same, same, "").stderr
    done = diff(lat({"x": "a["}), same, "{}", "--json")
    assert done.stderr.startswith("old:1:")
    assert json.loads(done.stdout)["same"] is None


def test_columns_of_the_vendor_are_not_compared(diff):
    same = lat({"x": "site(a)"})
    done = diff(same, same, '{"a": 1}', "--vendor-function", "site", status=0)
    assert "column x: not compared, since only the vendor’s system has site" in done.stdout
    assert done.stdout.endswith(" 1 column could not be compared.\n")
    diff(same, lat({"x": "`null`"}), '{"a": 1}', "--vendor-function", "site")


def test_operands(penstock):
    assert "NEW is missing" in penstock("diff", "a", status=2).stderr
    assert "“c” is one too many" in penstock("diff", "a", "b", "c", status=2).stderr


def test_a_sample_cannot_show_another_cut(diff, penstock, tmp_path):
    old, new = (ocient("$1 AS k", f"FORMAT csv NUM_HEADER_LINES {n}") for n in (0, 1))
    assert "other-cut" not in diff(old, new, "k\nv\n").stderr
    penstock("sample", "new", "-o", "s", cwd=tmp_path)
    assert "[other-cut]" in diff(old, new, "", given=("--sample", "s"), status=0).stderr


def test_topics_keep_their_own_records(diff, tmp_path):
    def topics(**columns):
        feeds = {name: {"tables": {"t": {"columns": {"x": x}}}} for name, x in columns.items()}
        groups = {name: {"prefix": f"in-{name}"} for name in columns}
        source = {"type": "local", "file_groups": groups}
        return json.dumps({"source": source, "transform": {"file_groups": feeds}})

    (tmp_path / "in-a").write_text('{"p": 1, "q": 2}')
    (tmp_path / "in-b").write_text('{"p": 3, "q": 4}')
    named = ocient("$p AS x", name="one", path="in-a") + ocient("$q AS x", name="two", path="in-b")
    diff(topics(a="p", b="q"), named, "", given=(), status=0)
    done = diff(topics(a="p"), topics(a="p", b="q"), "", "--json", given=())
    assert changes(done) == [(1, None, [4])]


def test_the_changes_turn_the_old_rows_into_the_new(diff, penstock, tmp_path):
    chance = random.Random(7)

    def items():
        return [[chance.randrange(3), chance.randrange(3)] for _ in range(chance.randrange(6))]

    records = "".join(json.dumps({"a": items(), "b": items()}) + "\n" for _ in range(500))
    old, new = (lat({f"c{i}": f"EXPLODE({key}[*][{i}])" for i in (0, 1)}) for key in "ab")
    found = changes(diff(old, new, records, "--json"))
    sides = []
    for name in ("old", "new"):
        done = penstock("preview", name, "--records", "in", "--json", cwd=tmp_path)
        (table,) = json.loads(done.stdout)["tables"]
        sides.append(Counter(zip(table["record_of_row"], map(tuple, table["rows"]), strict=True)))
    assert Counter((n, tuple(row)) for n, row, _ in found if row) == sides[0] - sides[1]
    assert Counter((n, tuple(row)) for n, _, row in found if row) == sides[1] - sides[0]
    assert len(found) > 1000
