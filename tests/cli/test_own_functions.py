# SPDX-License-Identifier: MIT
"""Schemas, and functions that users define."""

import json

import pytest

from runner.loading import local_pipeline

CARD = '{"n": "4111 1111 1111 1111", "k": 4}'
FIELDS = {"lat": "{}", "sql": "${}", "druid": "{}"}


@pytest.mark.parametrize("language", FIELDS)
def test_plugin(penstock, language):
    call = f"luhn_valid({FIELDS[language].format('n')})"
    arguments = ["eval", "--lang", language, call, "--plugins", penstock.build_dir / "data"]
    assert penstock(*arguments, stdin=CARD + ' {"n": "12"} {}').stdout.split() == [
        "true",
        "false",
        "null",
    ]
    assert "only digits" in penstock(*arguments, stdin='{"n": "x"}', status=1).stderr
    assert "no function" in penstock(*arguments[:4], status=1).stderr


def test_a_file_that_is_no_plugin_is_named(penstock, tmp_path):
    (tmp_path / "broken.so").write_text("text")
    assert (
        "broken.so" in penstock("eval", "--lang=lat", "a", "--plugins", tmp_path, status=1).stderr
    )


@pytest.mark.parametrize("language", FIELDS)
def test_function_in_a_schema(penstock, tmp_path, language):
    schema = tmp_path / "schema.sql"
    schema.write_text(
        "CREATE PIPELINE FUNCTION twice(x INT) LANGUAGE SQL RETURNS INT AS $$ x * 2 $$"
    )
    call = f"twice({FIELDS[language].format('k')})"
    assert (
        penstock("eval", "--lang", language, call, "--schema", schema, stdin=CARD).stdout == "8\n"
    )


def test_schema_binds_a_pipeline_json(penstock, tmp_path):
    records = [{"a": "1.5"}, {"a": 1000}]
    pipeline = local_pipeline(tmp_path, {"t": {"columns": {"a": "a"}}}, records)
    schema = tmp_path / "schema.sql"
    schema.write_text("CREATE TABLE t (a DECIMAL(4, 2))")
    done = penstock("preview", pipeline, "--schema", schema, "--json", status=None)
    assert json.loads(done.stdout, parse_float=str)["tables"][0]["rows"] == [["1.50"]]
    assert "DECIMAL(4,2)" in json.loads(done.stdout)["failures"][0]["message"]

    schema.write_text("CREATE TABLE t (\n  a DECIMUL)")
    assert "schema.sql:2:5" in penstock("check", pipeline, "--schema", schema, status=1).stderr
