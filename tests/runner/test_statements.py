# SPDX-License-Identifier: MIT
"""Files of several statements, in both SQL dialects."""

import json

import pytest

from runner.loading import to_lines

A = [{"n": 1}, {"n": 2}, {"n": 3}]
B = [{"n": 10}]
DAY = "__time >= TIMESTAMP '1970-01-0{}' AND __time < TIMESTAMP '1970-01-0{}'"


def druid(head, file, columns="n", tail="", grain="ALL"):
    source = json.dumps({"type": "local", "baseDir": ".", "filter": f"{file}*.jsonl"})
    return (
        f"{head} SELECT {columns} FROM TABLE(EXTERN('{source}', '{{\"type\": \"json\"}}'))"
        f" EXTEND (n BIGINT) {tail} PARTITIONED BY {grain};\n"
    )


def ocient(name, routes):
    return (
        f"CREATE PIPELINE {name} SOURCE FILESYSTEM FILTER '{name}*.jsonl' EXTRACT FORMAT json"
        f" {routes};\n"
    )


SCRIPTS = {
    "ocient": ocient(
        "a", "INSERT INTO t SELECT $n AS n INSERT INTO u SELECT $n AS n WHERE BIGINT($n) > 2"
    )
    + ocient("b", "INSERT INTO t SELECT $n AS n, 'b' AS origin"),
    "druid": druid("INSERT INTO t", "a")
    + druid("INSERT INTO u", "a", tail="WHERE n > 2")
    + druid("INSERT INTO t", "b", "n, 'b' AS origin"),
}
SECOND_STREAM = {"ocient": "b", "druid": "t#2"}


@pytest.fixture
def write(tmp_path):
    (tmp_path / "a.jsonl").write_text(to_lines(A))
    (tmp_path / "b.jsonl").write_text(to_lines(B))

    def write_script(text):
        (tmp_path / "p.sql").write_text(text)
        return tmp_path / "p.sql"

    return write_script


def preview(penstock, *args):
    """Each table's column n."""
    tables = json.loads(penstock("preview", *args, "--json").stdout)["tables"]
    return {
        table["name"]: [
            row[[c["name"] for c in table["columns"]].index("n")] for row in table["rows"]
        ]
        for table in tables
    }


@pytest.mark.parametrize("dialect", SCRIPTS)
def test_preview(penstock, write, tmp_path, dialect):
    script, whole = write(SCRIPTS[dialect]), {"t": [1, 2, 3, 10], "u": [3]}
    assert penstock("check", script).stderr == ""
    assert preview(penstock, script) == whole
    penstock("sample", script, "-o", tmp_path / "s")
    assert preview(penstock, script, "--sample", tmp_path / "s") == whole
    assert preview(penstock, script, "--records", tmp_path / "b.jsonl") == {
        "t": [10, 10],
        "u": [10],
    }
    for given in ([], ["--sample", tmp_path / "s"], ["--records", tmp_path / "b.jsonl"]):
        alone = preview(penstock, script, "--stream", SECOND_STREAM[dialect], *given)
        assert alone == {"t": [10], "u": []}


@pytest.mark.parametrize("dialect", SCRIPTS)
def test_each_statement_keeps_its_position(penstock, write, tmp_path, target, dialect):
    script = write(SCRIPTS[dialect])
    penstock("run", script, target.option)
    (tmp_path / "a2.jsonl").write_text('{"n": 4}')
    penstock("run", script, target.option)
    rows = sorted((row["n"], row["origin"]) for row in target.rows("t"))
    assert rows == [(1, None), (2, None), (3, None), (4, None), (10, "b")]
    assert target.column("u", "n") == [3, 4]


def test_one_input_is_sampled_once(penstock, write):
    script = write(druid("INSERT INTO t", "a") + druid("INSERT INTO u", "a", "n * 2 AS n"))
    assert json.loads(penstock("preview", script, "--json").stdout)["records"] == len(A)
    assert preview(penstock, script) == {"t": [1, 2, 3], "u": [2, 4, 6]}


def test_groups_and_replacements_among_other_statements(penstock, write, tmp_path, target):
    script = write(
        druid("INSERT INTO t", "a")
        + druid("INSERT INTO sums", "a", "SUM(n) AS n")
        + druid("INSERT INTO sums", "b", "SUM(n) AS n")
        + druid("REPLACE INTO r OVERWRITE ALL", "a", "MAX(n) AS n")
        + druid("INSERT INTO r", "b")
        + druid("INSERT INTO few", "a", tail="LIMIT 2")
    )
    expected = {"t": [1, 2, 3], "sums": [6, 10], "r": [3, 10], "few": [1, 2]}
    assert {name: sorted(n) for name, n in preview(penstock, script).items()} == expected
    for _ in range(2):
        penstock("run", script, target.option)
        assert {name: sorted(target.column(name, "n")) for name in expected} == expected

    (tmp_path / "b2.jsonl").write_text('{"n": 20}')
    penstock("run", script, target.option)
    expected |= {"sums": [6, 10, 20], "r": [3, 10, 20]}
    assert "alone" in penstock("run", script, target.option, "--stream=r#2", status=1).stderr
    penstock("run", script, target.option, "--stream=t")
    assert {name: sorted(target.column(name, "n")) for name in expected} == expected


def replace_day(day, file):
    columns = f"TIMESTAMP '1970-01-0{day}' AS __time, n"
    head = "REPLACE INTO t OVERWRITE WHERE " + DAY.format(day, day + 1)
    return druid(head, file, columns, grain="DAY")


def test_ranges_of_one_table(penstock, write, database):
    penstock("run", write(replace_day(3, "b")), database.option)
    for _ in range(2):
        penstock("run", write(replace_day(1, "a") + replace_day(2, "b")), database.option)
        assert sorted(database.column("t", "n")) == [1, 2, 3, 10, 10]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (druid("INSERT INTO t", "a") + druid("REPLACE INTO t OVERWRITE ALL", "b"), ":2:14: error"),
        (replace_day(1, "a") + replace_day(1, "b"), ":2:14: error"),
        (replace_day(1, "a") + druid("INSERT INTO t", "b"), ":2:13: error"),
        (druid("INSERT INTO t", "a").replace(";", "") * 2, ":2:1: error: expected a semicolon"),
        (druid("INSERT INTO t", "a", "n +") + druid("INSERT INTO u", "a", "m"), ":2:22: error"),
        (
            druid("INSERT INTO t", "a") + "SET sqlTimeZone = 'Asia/Tokyo';" + SCRIPTS["druid"],
            ":2:5: error: in Penstock “sqlTimeZone” applies to the whole file",
        ),
        (druid("INSERT INTO t", "a") * 257, ":257:1: error: the script exceeds the limit of 256"),
        (
            ocient("a", "INTO t SELECT $n AS n")
            + ocient("b", "COLUMN_DEFAULT_IF_NULL true INTO t SELECT $n AS n"),
            "must agree on COLUMN_DEFAULT_IF_NULL",
        ),
    ],
    ids=range(8),
)
def test_what_cannot_be_one_run_is_refused(penstock, write, text, said):
    assert said in penstock("check", write(text), status=1).stderr
