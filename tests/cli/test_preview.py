# SPDX-License-Identifier: MIT
import json
import sqlite3
from contextlib import closing

import pytest

from cli.pipelines import write_pipeline


@pytest.fixture
def preview(penstock, tmp_path):
    def run(*arguments, status=0):
        command = ["preview", "pipeline.json", "--records", "records.jsonl", *arguments]
        return penstock(*command, cwd=tmp_path, status=status)

    return run


def test_json(preview, tmp_path):
    records = '{"xs": ["a", "b"], "n": 1}\n{"n": "x"}\n'
    write_pipeline(tmp_path, {"x": "EXPLODE(xs)", "n": "abs(n)"}, records)
    result = json.loads(preview("--json").stdout)
    assert "abs" in result["failures"][0].pop("message")
    assert result == {
        "records": 2,
        "tables": [
            {
                "name": "t",
                "columns": [{"name": "x", "type": "VARCHAR"}, {"name": "n", "type": "BIGINT"}],
                "rows": [["a", 1], ["b", 1]],
                "record_of_row": [0, 0],
                "loaded": 1,
                "filtered": 0,
                "failed": 1,
            }
        ],
        "failures": [
            {
                "record": 1,
                "table": "t",
                "column": "n",
                "stage": "column",
                "place": f"{tmp_path}/records.jsonl:2",
            }
        ],
        "diagnostics": [],
    }


def test_tables_line_up_and_null_is_not_text(preview, tmp_path):
    texts = ["東京", "e\u0301", None, "NULL", "", "\x1b[2J", "\x9b"]
    records = "".join(json.dumps({"s": s, "n": 10**i}) + "\n" for i, s in enumerate(texts))
    write_pipeline(tmp_path, {"s": "s", "n": "n"}, records)
    assert preview().stdout.splitlines() == [
        "t: 7 rows (records: 7 loaded, 0 filtered, 0 failed)",
        "#  s                  n",
        "   VARCHAR       BIGINT",
        "─  ───────────  ───────",
        "1  東京               1",
        "2  e\u0301                 10",
        "3  NULL             100",
        '4  "NULL"          1000',
        '5  ""             10000',
        '6  "\\u001b[2J"   100000',
        "7  \\u009b       1000000",
        "",
        "7 records read, 0 with a failure.",
    ]


def test_failures_have_their_place(preview, tmp_path):
    write_pipeline(tmp_path, {"n": "abs(n)"}, '{"n": 1}\n\n{"n": \n{"n": "x"}\n')
    text = preview().stdout
    assert f"Record 2 failed, at {tmp_path}/records.jsonl:3\n" in text
    assert f"Record 3 failed, at {tmp_path}/records.jsonl:4\n  table t, column n: abs" in text
    assert text.endswith("3 records read, 2 with a failure.\n")


def test_limit_and_now(preview, tmp_path):
    write_pipeline(tmp_path, {"at": "now()"}, "{}\n" * 1500)
    assert json.loads(preview("--json").stdout)["records"] == 1000
    assert "--limit raises it" in preview().stdout
    result = json.loads(preview("--json", "--limit", "1", "--now", "2031-05-09T14:30+02:00").stdout)
    assert result["tables"][0]["rows"] == [["2031-05-09T12:30:00.000Z"]]


@pytest.mark.parametrize("broken", ["pipeline.json", "records.jsonl", "expression"])
def test_json_is_printed_on_errors(preview, tmp_path, broken):
    write_pipeline(tmp_path, {"a": "a[" if broken == "expression" else "a"})
    (tmp_path / broken).unlink(missing_ok=True)
    done = preview("--json", status=1)
    result = json.loads(done.stdout)
    (diagnostic,) = result.pop("diagnostics")
    assert result == {"records": 0, "tables": [], "failures": []}
    assert diagnostic["severity"] == "error"
    assert diagnostic["message"] in done.stderr


def test_a_vendor_function_spares_the_other_columns(preview, tmp_path):
    write_pipeline(tmp_path, {"hash": "geohash(a)", "a": "a"}, '{"a": 1}')
    (table,) = json.loads(preview("--json", "--vendor-function", "geohash").stdout)["tables"]
    assert [column.get("unavailable") for column in table["columns"]] == ["geohash", None]
    assert table["rows"] == [[None, 1]]
    assert "\n1  ?  " in preview("--vendor-function", "geohash").stdout


def test_a_target_gives_types_and_is_not_written(preview, tmp_path):
    write_pipeline(tmp_path, {"n": "n"}, '{"n": "12"}\n{"n": 1.5}\n')
    database = tmp_path / "out.db"
    preview("--target", f"sqlite:{database}")
    assert not database.exists()

    with closing(sqlite3.connect(database)) as connection:
        connection.execute("CREATE TABLE t (n BIGINT)")
    before = database.read_bytes()
    result = json.loads(preview("--json", "--target", f"sqlite:{database}").stdout)
    assert result["tables"][0]["columns"] == [{"name": "n", "type": "BIGINT", "declared": True}]
    assert result["tables"][0]["rows"] == [[12]]
    assert "1.5 does not fit BIGINT" in result["failures"][0]["message"]
    assert database.read_bytes() == before


def test_streams_of_a_source_and_of_its_sample(penstock, tmp_path):
    tables = {"tables": {"t": {"columns": {"n": "n"}}}}
    pipeline = {
        "version": 2,
        "source": {"type": "local", "file_groups": {g: {"prefix": f"{g}.jsonl"} for g in "ab"}},
        "transform": {"file_groups": {"a": tables, "b": tables}},
    }
    (tmp_path / "pipeline.json").write_text(json.dumps(pipeline))
    (tmp_path / "a.jsonl").write_text('{"n": 1}\n{"n": 2}\n')
    (tmp_path / "b.jsonl").write_text('{"n": 3}\n{"n": 4}\n')
    penstock("sample", "pipeline.json", "-o", "saved", cwd=tmp_path)

    def numbers(*arguments):
        done = penstock("preview", "pipeline.json", "--json", *arguments, cwd=tmp_path)
        return [n for (n,) in json.loads(done.stdout)["tables"][0]["rows"]]

    for source in [[], ["--sample", "saved"]]:
        assert numbers(*source) == [1, 2, 3, 4]
        assert numbers(*source, "--limit", "1") == [1, 3]
        assert numbers(*source, "--stream", "b") == [3, 4]
        done = penstock("preview", "pipeline.json", *source, "--stream=c", cwd=tmp_path, status=1)
        assert "“c”" in done.stderr
    assert numbers("--records", "a.jsonl") == [1, 1, 2, 2]
    assert numbers("--records", "a.jsonl", "--stream", "b") == [1, 2]
