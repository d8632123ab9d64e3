# SPDX-License-Identifier: MIT
"""Files as people save them, in any locale, give the rows of clean ones or a message."""

import json
import re
import shutil

import pytest

from limits.pipelines import druid_query, extern, lat, ocient_select
from rigs import locales
from runner.loading import Target

SAVED = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no final newline": lambda text: text.rstrip("\n"),
}

DDL = "-- Işık\nCREATE TABLE t (\n  title VARCHAR,\n  price DOUBLE,\n  day DATE\n);\n"
COLUMNS = """
  upper({0}) AS title, -- in capitals
  {1} AS price,
  to_date({2}, 'd MMMM yyyy', 'java') AS day
"""
ROWS = [
    {"title": "PIN É", "price": 1234.5, "day": "2030-05-01"},
    {"title": "I", "price": 0.1234567890123, "day": "2030-04-30"},
]
FIELDS = [("pin é", "1234.5", "1 May 2030"), ("ı", "0.1234567890123", "30 April 2030")]


def lines(form):
    return "".join(form.format(*fields) + "\n" for fields in FIELDS)


# A format's options, the selectors of its fields and its records.
FORMATS = {
    "jsonl": ("json", "$a $b $c", lines('{{"a": "{}", "b": {}, "c": "{}"}}')),
    "csv": ("csv NUM_HEADER_LINES 1", "$1 $2 $3", "a,b,c\n" + lines("{},{},{}")),
    "xml": ("xml", "$r.a $r.b $r.c", lines("<r><a>{}</a>\n<b>{}</b><c>{}</c></r>")),
}


def save(folder, way, kind):
    """The pipeline and its options. Every name has a space, an accent and capitals."""
    extract, selectors, records = FORMATS[kind]
    pipeline = ocient_select(COLUMNS.format(*selectors.split()), f"FORMAT {extract}")
    files = {
        "Mön 1.SQL": pipeline.replace("'in'", f"'Mön 1.{kind.upper()}'"),
        "Mön 1.DDL": DDL,
        f"Mön 1.{kind.upper()}": records,
    }
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(way(text).encode())
    return folder / "Mön 1.SQL", f"--schema={folder / 'Mön 1.DDL'}"


def loaded(penstock, pipeline, *options, env=None):
    target = Target("jsonl", pipeline.with_name("Çıktı 1"))
    penstock("run", pipeline, target.option, *options, env=env)
    rows = target.rows("t")
    shutil.rmtree(target.path)
    return rows


@pytest.mark.parametrize("way", SAVED)
def test_records_pipelines_and_schemas(penstock, tmp_path, way):
    for kind in FORMATS:
        assert loaded(penstock, *save(tmp_path / "Bücher & Co", SAVED[way], kind)) == ROWS, kind


@pytest.mark.parametrize("way", SAVED)
def test_samples_and_saved_tests(penstock, tmp_path, way):
    pipeline, schema = save(tmp_path, str, "csv")
    sample, test = tmp_path / "Mön 1.SAMPLE", tmp_path / "Mön 1.PSTEST"
    penstock("sample", pipeline, "-o", sample)
    penstock("save-test", pipeline, schema, "-o", test)
    for path in sample, test:
        path.write_bytes(SAVED[way](path.read_text()).encode())
    preview = json.loads(penstock("preview", pipeline, schema, "--sample", sample, "--json").stdout)
    assert preview["tables"][0]["rows"] == [list(row.values()) for row in ROWS]
    for path in test, tmp_path, pipeline:
        assert "1 passed, 0 failed" in penstock("test", path, schema).stdout


SCHEMAS = {
    "avro": (
        '{\n"type": "record", "name": "R",\n"fields": [{"name": "a", "type": "int"}]}\n',
        b"\2",
    ),
    "asn.1": ("M DEFINITIONS ::= BEGIN -- é\nR ::= SEQUENCE { a INTEGER }\nEND\n", b"\x30\3\2\1\1"),
}


def schema_pipeline(folder, kind, encode):
    text, record = SCHEMAS[kind]
    (folder / "Mön.SCHEMA").write_bytes(encode(text))
    (folder / "in").write_bytes(record)
    if kind == "avro":
        decoder = {"type": "schema_inline", "schema": json.loads(text)}
        table = extern("a BIGINT", type="avro_stream", avroBytesDecoder=decoder)
        (folder / "p").write_bytes(encode(druid_query(f"SELECT a AS x\nFROM {table}")))
    else:
        (folder / "p").write_text(
            lat("a", record_type=kind, schema_file="Mön.SCHEMA", schema_type="R")
        )
    return folder / "p"


@pytest.mark.parametrize("way", SAVED)
def test_the_schemas_of_formats(penstock, tmp_path, way):
    for kind in SCHEMAS:
        pipeline = schema_pipeline(tmp_path, kind, lambda text: SAVED[way](text).encode())
        assert [row["x"] for row in loaded(penstock, pipeline)] == [1], kind


@pytest.mark.parametrize("name", locales.NAMES)
def test_locales(penstock, tmp_path, tmp_path_factory, name):
    env = locales.generate(name, tmp_path_factory.getbasetemp())
    assert loaded(penstock, *save(tmp_path / "Bücher", str, "csv"), env=env) == ROWS


@pytest.mark.parametrize("encoding", ["cp1254", "utf-16"])
def test_another_encoding_is_named(penstock, tmp_path, encoding):
    def said(path, *command):
        clean = path.read_bytes()
        path.write_bytes(clean.decode().encode(encoding))
        done = penstock(*command, status=None)
        path.write_bytes(clean)
        assert "PIN" not in done.stdout
        return done.stdout + done.stderr

    for kind in FORMATS:
        pipeline, schema = save(tmp_path, str, kind)
        records = pipeline.with_suffix(f".{kind.upper()}")
        if encoding == "utf-16":
            records.write_bytes(records.read_text().encode(encoding))
            assert loaded(penstock, pipeline, schema) == ROWS, kind
        else:
            advice = "UTF-8" if kind == "xml" else "“encoding”.*CHARSET_NAME"
            assert re.search(advice, said(records, "preview", pipeline, schema)), kind
    sample, test = tmp_path / "a.sample", tmp_path / "a.pstest"
    connection = tmp_path / "A.PROPERTIES"
    connection.write_text("# Işık\n")
    penstock("sample", pipeline, "-o", sample)
    penstock("save-test", pipeline, "-o", test)
    assert "UTF-8" in said(pipeline, "check", pipeline)
    assert "UTF-8" in said(pipeline.with_suffix(".DDL"), "check", pipeline, schema)
    assert "UTF-8" in said(sample, "preview", pipeline, "--sample", sample)
    assert "UTF-8" in said(test, "test", test)
    assert "UTF-8" in said(connection, "connections", connection)


def test_a_schema_in_utf_16_is_named(penstock, tmp_path):
    pipeline = schema_pipeline(tmp_path, "asn.1", lambda text: text.encode("utf-16"))
    assert "UTF-8" in penstock("check", pipeline, status=1).stderr


def test_a_sep_line_is_not_taken_for_the_header(run):
    records = "sep=;\na;b\n1;2\n"
    pipeline = ocient_select("$1 AS x", "FORMAT csv FIELD_DELIMITER ';' NUM_HEADER_LINES 1")
    assert "“sep=” line" in run(pipeline, records, status=1)
    run(pipeline.replace("LINES 1", "LINES 2"), records)
    assert run.values == ["1"]
