# SPDX-License-Identifier: MIT
import pytest

from runner.loading import local_pipeline
from source.sampling import id_pipeline, kafka_source

RECORD = {"n": 1, "on": True, "day": "2031-05-09", "xs": [{"a": 1}, {"b": 2}, {"a": 3}]}


@pytest.mark.parametrize(
    ("expressions", "advice"),
    [
        (["n > 0"], "`0`"),
        (["on == true"], "`true`"),
        (["n == '1'"], "`1`"),
        (["dya"], "“day”"),
        (["xs.a"], "write xs[] "),
        (["EXPLODE(xs[].a)", "EXPLODE(xs[].b)"], "map("),
        (["to_date(day, 'YYYY-MM-dd')"], "yyyy"),
        (["to_date(day, 'yyyy-mm-dd')"], "MM"),
    ],
)
def test_preview_names_the_right_form(penstock, tmp_path, expressions, advice):
    columns = {f"c{i}": expression for i, expression in enumerate(expressions)}
    pipeline = local_pipeline(tmp_path, {"t": {"columns": columns}}, [RECORD])
    assert advice in penstock("preview", pipeline, status=None).stderr


def test_a_written_secret_is_pointed_out_but_not_repeated(penstock, tmp_path):
    source = kafka_source("unused.invalid:1", sasl_password="hunter2")
    (tmp_path / "in.jsonl").write_text('{"id": 1}')
    said = penstock(
        "preview", id_pipeline(tmp_path, source), "--records", tmp_path / "in.jsonl"
    ).stderr
    assert "${env:KAFKA_PASSWORD}" in said
    assert "hunter2" not in said


def test_a_fix_that_spans_a_secret_is_not_printed(penstock, tmp_path):
    keys = '{"accessKeyId": "a", "secretAccessKey": "hunter2"}'
    source = f'{{"type": "s3", "uris": ["s3://b/k"], "properties": {keys}}}'
    (tmp_path / "p.sql").write_text(
        f"""INSERT INTO t SELECT nam FROM TABLE(EXTERN('{source}', '{{"type": "json"}}'))
        EXTEND (nam VARCHAR) PARTITIONED BY ALL"""
    )
    (tmp_path / "in.jsonl").write_text('{"name": "Ann"}')
    done = penstock("preview", tmp_path / "p.sql", "--records", tmp_path / "in.jsonl", "--json")
    assert "did you mean “name”" in done.stdout
    assert "hunter2" not in done.stdout + done.stderr
