# SPDX-License-Identifier: MIT
"""The hint for a time that PostgreSQL would round, whose fix lets the record load."""

import json

import pytest

SOURCE = {"type": "local", "files": ["in.jsonl"]}
RECORD = {
    "iso": "2031-12-31T23:59:59.987654321Z",
    "clock": "23:59:59.987654321",
    "millis": 1956527999987,
}


def lat(expression):
    tables = {"t": {"columns": {"v": expression}}}
    return json.dumps({"transform": {"file_groups": {"g": {"tables": tables}}}})


def ocient(expression):
    return (
        "CREATE PIPELINE p SOURCE FILESYSTEM FILTER 'in.jsonl' EXTRACT FORMAT json "
        f"INTO t SELECT {expression} AS v"
    )


def druid(column, grouping=""):
    return (
        f"INSERT INTO t SELECT {column} FROM TABLE(EXTERN('{json.dumps(SOURCE)}', "
        """'{"type": "json"}')) EXTEND (iso VARCHAR, clock VARCHAR, millis BIGINT) """
        f"{grouping} PARTITIONED BY ALL"
    )


def spec(dimensions, **more):
    schema = {
        "dataSource": "t",
        "timestampSpec": {"column": "millis", "format": "millis"},
        "dimensionsSpec": {"dimensions": dimensions},
        "granularitySpec": {"rollup": False},
    }
    io = {"type": "index_parallel", "inputSource": SOURCE, "inputFormat": {"type": "json"}}
    body = {"ioConfig": io | {"appendToExisting": True}, "dataSchema": schema | more}
    return json.dumps({"type": "index_parallel", "spec": body})


def transforms(**expressions):
    items = [{"type": "expression", "expression": e, "name": n} for n, e in expressions.items()]
    return {"transforms": items}


@pytest.mark.parametrize(
    ("text", "column", "seconds"),
    [
        (lat("iso"), "v timestamptz", "59.987654"),
        (lat("to_time(clock)"), "v time(2)", "59.98"),
        (lat("EXPLODE([millis])"), "v timestamp(0)", "59"),
        (ocient("$iso"), "v timestamptz", "59.987654"),
        (ocient("TIMESTAMP($iso)"), "v timestamptz(3)", "59.987"),
        (ocient("TIMESTAMP($iso)"), "v timestamptz(0)", "59"),
        (ocient("$clock"), "v time(0)", "59"),
        (druid("TIME_PARSE(iso) AS __time"), "__time timestamptz(1)", "59.9"),
        (druid("TIME_PARSE(iso) AS __time", "GROUP BY 1"), "__time timestamptz(0)", "59"),
        (druid("iso"), "iso timestamptz", "59.987654"),
        (druid("clock"), "clock time(0)", "59"),
        (druid("millis"), "millis timestamptz(0)", "59"),
        (spec(["iso"]), "iso timestamptz", "59.987654"),
        (spec(["iso"], transformSpec={}), "iso timestamptz(0)", "59"),
        (spec(["v"], transformSpec=transforms(w="1", v='"iso"')), "v timestamptz", "59.987654"),
        (spec(["v"], transformSpec=transforms(v="'a'")), "__time timestamptz(0)", "59"),
    ],
)
def test_the_fix_cuts_the_time(penstock, pg, tmp_path, text, column, seconds):
    name = column.split()[0]
    others = {"__time": "timestamptz", "v": "text"}
    rest = [f"{other} {its_type}" for other, its_type in others.items() if other != name]
    pg.database.execute(f"CREATE TABLE t ({', '.join([column, *rest])})")
    records = tmp_path / "in.jsonl"
    records.write_text(json.dumps(RECORD))
    pipeline = tmp_path / ("p.json" if text.startswith("{") else "p.sql")
    pipeline.write_text(text)

    done = penstock("preview", pipeline, "--records", records, pg.option, "--json", status=None)
    hints = json.loads(done.stdout)["diagnostics"]
    (fix,) = [hint["fix"] for hint in hints if hint["code"] == "time-rounded"]
    pipeline.write_text(text[: fix["column"] - 1] + fix["text"] + text[fix["end_column"] - 1 :])

    done = penstock("preview", pipeline, "--records", records, pg.option)
    assert "time-rounded" not in done.stderr
    penstock("run", pipeline, "--records", records, pg.option)
    loaded = pg.database.execute(f"SELECT trim_scale(extract(second FROM {name})) FROM t")
    assert loaded.strip() == seconds
