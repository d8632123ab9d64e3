# SPDX-License-Identifier: MIT
import json

import pytest

from language.druid_specs import CASES, CSV, TEXT_CASES, batch, computing, write
from rigs.kafka import Record
from runner.loading import Target, to_lines


@pytest.mark.parametrize("case", CASES + TEXT_CASES, ids=lambda case: case.name)
def test_rows(penstock, tmp_path, case):
    (table,) = json.loads(penstock("preview", case.write(tmp_path), "--json").stdout)["tables"]
    rows = [row["timestampSpec" not in case.schema :] for row in table["rows"]]
    assert (json.dumps(rows), table["failed"]) == (json.dumps(case.rows), case.n_failed)


def filtering(**keys):
    return batch({"transformSpec": {"filter": keys}})


def metric(**keys):
    return batch({"metricsSpec": [keys], "granularitySpec": {}})


def granular(**keys):
    return batch({"granularitySpec": keys})


FAULTS = [
    (batch(computing("a = 1")), "error", "syntax", "= 1"),
    (batch(computing("'\\d'")), "error", "syntax", "'\\\\d'"),
    (batch(computing('"é" + uper(a)')), "error", "unknown-function", "uper"),
    (batch(computing("substring(a, 1)")), "error", "argument-count", "substring"),
    (batch(computing("cast(a, 'INT')")), "error", "bad-argument", "'INT'"),
    (batch(computing("timestamp_floor(a, 'hour')")), "error", "bad-argument", "timestamp_floor"),
    (batch(computing("(" * 600)), "error", "too-deep", "(" * 88 + '"'),
    (batch(computing("a - b"), inputFormat=CSV), "error", "druid-rejects", "a - b"),
    (batch(computing("map((v) -> v + 1, a)")), "warning", "vendor-only", "map"),
    (batch(computing("1 + a ^ b")), "warning", "vendor-only", "a ^ b"),
    (filtering(type="expression", expression="cbrt(a)"), "error", "vendor-only", "cbrt"),
    (filtering(type="javascript"), "error", "vendor-only", '"javascript'),
    (filtering(type="selecter"), "error", "unknown-value", '"selecter'),
    (filtering(type="selector", dimension="a", vaule="x"), "warning", "unknown-key", '"vaule'),
    (filtering(type="selector", dimension="a", pattern="x"), "warning", "unknown-key", '"pattern'),
    (filtering(type="null", column="a", extractionFn={}), "error", "vendor-only", '"extractionFn'),
    (
        filtering(type="bound", dimension="a", lower="1", ordering="strlen"),
        "error",
        "vendor-only",
        '"strlen',
    ),
    (filtering(type="regex", dimension="a", pattern="(x"), "error", "bad-argument", "(x"),
    (filtering(type="and", fields=[]), "error", "missing-key", '"filter'),
    (metric(type="thetaSketch", name="m", size=8), "warning", "vendor-only", "thetaSketch"),
    (metric(type="longSun", name="m"), "error", "unknown-value", '"longSun'),
    (metric(type="count", name="id"), "error", "duplicate-column", '"id"\n'),
    (granular(queryGranularity="month"), "error", "vendor-only", '"month'),
    (granular(queryGranularity="hours"), "error", "unknown-value", '"hours'),
    (granular(intervals=["2031"]), "error", "wrong-type", '"2031'),
    (batch({"rollup": False}), "warning", "unknown-key", '"rollup'),
    (batch({"parser": {}}), "error", "vendor-only", '"parser'),
    (batch({"dimensionsSpec": {}}), "warning", "vendor-only", "dimensionsSpec"),
    (
        batch({"dimensionsSpec": {}, "granularitySpec": {}}),
        "error",
        "vendor-only",
        "dimensionsSpec",
    ),
    (batch({}, appendToExisting=False), "warning", "vendor-only", '"appendToExisting'),
    (batch({}) | {"type": "compact"}, "error", "vendor-only", '"compact'),
]


@pytest.mark.parametrize(("spec", "severity", "code", "place"), FAULTS, ids=[f[3] for f in FAULTS])
def test_faults(penstock, tmp_path, spec, severity, code, place):
    path = write(tmp_path, spec)
    done = penstock("check", path, "--json", status=int(severity == "error"))
    found = [d for d in json.loads(done.stdout)["diagnostics"] if d["severity"] == severity]
    assert [d["code"] for d in found] == [code]
    line = path.read_text().splitlines(keepends=True)[found[0]["line"] - 1]
    assert line[found[0]["column"] - 1 :].startswith(place)


def test_what_only_druid_computes_previews_but_does_not_run(penstock, tmp_path):
    (tmp_path / "records").write_text('{"id": "a", "more": 1}')
    path = write(
        tmp_path, batch({"dimensionsSpec": {"dimensions": ["id"], "useSchemaDiscovery": True}})
    )
    (table,) = json.loads(penstock("preview", path, "--json").stdout)["tables"]
    assert [column["name"] for column in table["columns"]] == ["__time", "id", "*"]
    assert table["rows"][0][1] == "a"
    assert "dimensions that are not listed" in penstock("run", path, status=1).stderr


def test_drop_existing_replaces_the_intervals(penstock, tmp_path):
    target = Target("sqlite", tmp_path / "out")
    schema = {"timestampSpec": {}}
    days = [{"timestamp": f"2031-05-0{day}", "id": day} for day in (1, 2)]
    (tmp_path / "records").write_text(to_lines(days))
    for _ in range(2):
        penstock("run", write(tmp_path, batch(schema)), target.option)
        assert target.column("t", "id") == ["1", "2"]

    (tmp_path / "records").write_text(to_lines([day | {"id": "new"} for day in days] + [{}]))
    schema["granularitySpec"] = {"intervals": ["2031-05-02/P1D"]}
    spec = batch(schema, appendToExisting=False, dropExisting=True)
    strict = spec | {"spec": spec["spec"] | {"tuningConfig": {"maxParseExceptions": 0}}}
    penstock("run", write(tmp_path, strict), target.option, status=1)
    assert target.column("t", "id") == ["1", "2"]
    penstock("run", write(tmp_path, spec), target.option, status=3)
    assert target.column("t", "id") == ["1", "new"]


def test_a_supervisor_reads_its_topic(penstock, kafka, tmp_path):
    target = Target("sqlite", tmp_path / "out")
    topic = kafka.create_topic()
    kafka.produce(topic, [Record('{"id": "a"}', None, 0, millis) for millis in (1000, 1500)])
    schema = {
        "dataSource": "t",
        "timestampSpec": {"column": "kafka.timestamp", "format": "millis"},
        "dimensionsSpec": {"dimensions": ["id", "kafka.topic"]},
        "metricsSpec": [{"type": "count", "name": "n"}],
        "granularitySpec": {"queryGranularity": "second"},
    }
    io = {
        "topic": topic,
        "consumerProperties": {"bootstrap.servers": kafka.bootstrap},
        "inputFormat": {"type": "kafka", "valueFormat": {"type": "json"}},
        "useEarliestOffset": True,
        "taskCount": 2,
    }
    path = write(tmp_path, {"type": "kafka", "spec": {"dataSchema": schema, "ioConfig": io}})
    row = ["1970-01-01T00:00:01.000Z", "a", topic, 2]
    result = json.loads(penstock("preview", path, "--json").stdout)
    assert (result["tables"][0]["rows"], result["diagnostics"]) == ([row], [])
    assert "--until-end" in penstock("run", path, target.option, status=1).stderr
    for _ in range(2):
        penstock("run", path, target.option, "--until-end")
        assert [list(loaded.values()) for loaded in target.rows("t")] == [row]
