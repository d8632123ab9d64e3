# SPDX-License-Identifier: MIT
"""A pipeline goes on from its own positions, and never from another's."""

import json
import os
import re
import subprocess

import pytest
from confluent_kafka import TopicPartition

from runner.loading import columns, kafka_pipeline, numbered, running, to_lines


def write(path, table="t", group="g", prefix="../in/", condition=None, **keys):
    """A pipeline with no id, which reads the folder `in` beside its own."""
    tables = {table: columns("id") | ({"filter": condition} if condition else {})}
    source = {"type": "local", "file_groups": {group: {"prefix": prefix}}}
    transform = {"file_groups": {group: {"tables": tables}}}
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"source": source, "transform": transform, **keys}))
    return path


@pytest.fixture
def add(tmp_path):
    """Adds a file with the next ten ids."""
    (tmp_path / "in").mkdir()

    def add():
        start = 10 * len(list((tmp_path / "in").iterdir()))
        (tmp_path / f"in/{start}").write_text(to_lines({"id": start + i} for i in range(10)))

    add()
    return add


def test_edits_and_moves_keep_the_positions(penstock, target, tmp_path, add):
    (tmp_path / "link").symlink_to("in")
    for folder, settings in [
        ("a", {}),
        ("a", {"condition": "id >= `0`"}),
        ("a", {"prefix": f"{tmp_path}/in/"}),
        ("a", {"prefix": "../link/", "group": "h"}),
        ("b", {"group": "g"}),
        ("a", {"group": "h"}),
    ]:
        add()
        penstock("run", write(tmp_path / folder / "pipeline.json", **settings), target.option)
    assert target.ids("t") == list(range(70))


def test_an_exported_bundle_goes_on(penstock, database, tmp_path, add):
    pipeline = write(tmp_path / "a/pipeline.json", prefix=f"{tmp_path}/in/")
    penstock("run", pipeline, database.option)
    penstock("export", pipeline, database.option, "--as=bundle", "-o", tmp_path / "bundle")
    add()
    path = f"{os.path.dirname(penstock.path)}:{os.environ['PATH']}"
    subprocess.run(["sh", tmp_path / "bundle/run.sh"], env=os.environ | {"PATH": path}, check=True)
    add()
    penstock("run", pipeline, database.option)
    assert database.ids("t") == list(range(30))


@pytest.mark.parametrize("other", [{"table": "u"}, {"condition": "id > `4`"}])
@pytest.mark.parametrize("command", [["run"], ["replay"], ["reset", "--to=oldest", "--truncate"]])
def test_a_default_id_is_one_pipelines(penstock, target, tmp_path, add, other, command):
    first = write(tmp_path / "a/pipeline.json")
    penstock("run", first, target.option)
    second = write(tmp_path / "b/pipeline.json", **other)
    said = penstock(*command, second, target.option, status=1).stderr
    assert f"“pipeline” belongs to {first}" in said
    assert '"pipeline_id": "pipeline"' in said
    penstock("run", first, target.option)
    assert (target.ids("t"), target.ids("u")) == (list(range(10)), [])


def test_another_id_has_loaded_the_files(penstock, any_target, tmp_path, add):
    penstock("run", write(tmp_path / "a/old.json"), any_target.option)
    add()
    said = penstock("run", write(tmp_path / "b/new.json", group="h"), any_target.option, status=1)
    assert '"pipeline_id": "old"' in said.stderr
    assert any_target.ids("t") == list(range(10))
    penstock("run", write(tmp_path / "b/new.json", group="h", pipeline_id="old"), any_target.option)
    assert any_target.ids("t") == list(range(20))


def test_a_reset_lets_another_id_load_anew(penstock, target, tmp_path, add):
    penstock("run", write(tmp_path / "a/old.json"), target.option)
    pipeline = write(tmp_path / "a/new.json")
    assert "reset --to oldest" in penstock("run", pipeline, target.option, status=1).stderr
    penstock("reset", pipeline, target.option, "--to=oldest", "--truncate")
    penstock("run", pipeline, target.option)
    assert target.ids("t") == list(range(10))


def test_other_ids_share_a_source_or_a_table(penstock, database, tmp_path, add):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/0").write_text('{"id": 10}\n')
    penstock("run", write(tmp_path / "a/one.json"), database.option)
    penstock("run", write(tmp_path / "a/two.json", table="u"), database.option)
    penstock("run", write(tmp_path / "a/three.json", prefix="../more/"), database.option)
    assert (database.ids("t"), database.ids("u")) == (list(range(11)), list(range(10)))


@pytest.mark.parametrize("name", ["orders", "my orders.v2"])
@pytest.mark.parametrize("dialects", [["sql", "lat"], ["druid", "sql", "lat"]])
def test_a_conversion_keeps_the_id(penstock, folder, tmp_path, add, name, dialects):
    pipeline = write(tmp_path / f"a/{name}.json")
    penstock("run", pipeline, folder.option)
    for dialect in dialects:
        text = penstock("convert", pipeline, f"--to={dialect}").stdout
        pipeline = tmp_path / f"a/as-{dialect}"
        pipeline.write_text(text)
        add()
        penstock("run", pipeline, folder.option)
    assert folder.ids("t") == list(range(10 + 10 * len(dialects)))


def test_druid_statements_share_an_id_only_for_other_files(penstock, database, tmp_path, add):
    def statement(name, file, condition, top=""):
        source = json.dumps({"type": "local", "files": [f"in/{file}"]})
        (tmp_path / name).write_text(
            f"""{top}\nINSERT INTO t SELECT id FROM TABLE(EXTERN('{source}', '{{"type": "json"}}'))
            EXTEND (id BIGINT) WHERE {condition} PARTITIONED BY ALL"""
        )
        return tmp_path / name

    add()
    penstock("run", statement("a.sql", 0, "id < 5"), database.option)
    penstock("run", statement("b.sql", 10, "id >= 10"), database.option)
    said = penstock("run", statement("c.sql", 0, "id >= 5"), database.option, status=1).stderr
    assert "-- pipeline_id: t" in said
    third = statement("c.sql", 0, "id >= 5", "-- pipeline_id: rest")
    penstock("reset", third, database.option, "--to=oldest")
    penstock("run", third, database.option)
    assert database.ids("t") == list(range(20))


def test_another_id_has_loaded_the_topic(penstock, database, kafka, tmp_path):
    topic = kafka.create_topic()
    kafka.produce(topic, numbered(0, 5))
    pipeline = kafka_pipeline(tmp_path, kafka.bootstrap, {topic: {"t": columns("id")}})
    penstock("run", pipeline, database.option, "--until-end")
    pipeline.write_text(pipeline.read_text().replace('"shop"', '"store"'))
    said = penstock("run", pipeline, database.option, "--until-end", status=1).stderr
    assert '"pipeline_id": "shop"' in said
    assert database.ids("t") == list(range(5))


def test_lost_offsets_are_skipped_and_no_others(penstock, target, kafka, tmp_path):
    topic = kafka.create_topic(2)
    pipeline = kafka_pipeline(tmp_path, kafka.bootstrap, {topic: {"t": columns("id")}})
    kafka.produce(topic, numbered(0, 10, 2))
    penstock("run", pipeline, target.option, "--until-end")
    kafka.produce(topic, numbered(10, 20, 2))
    for done in kafka.admin.delete_records([TopicPartition(topic, 0, 7)]).values():
        done.result()
    assert "--skip-lost" in penstock("run", pipeline, target.option, "--until-end", status=1).stderr
    assert "2 offsets" in penstock("reset", pipeline, target.option, "--skip-lost").stdout
    penstock("run", pipeline, target.option, "--until-end")
    assert target.ids("t") == [i for i in range(20) if i not in (10, 12)]


@pytest.mark.parametrize("n_old", [0, 4])
@pytest.mark.parametrize("is_killed", [False, True])
def test_a_start_at_latest_is_stored(penstock, any_target, kafka, tmp_path, n_old, is_killed):
    topic = kafka.create_topic(2)
    kafka.produce(topic, numbered(0, n_old, 2))
    streams = {topic: {"t": columns("id")}}
    pipeline = kafka_pipeline(tmp_path, kafka.bootstrap, streams, {"auto.offset.reset": "latest"})
    if is_killed:
        with running(penstock, pipeline, any_target) as run:
            run.wait_for(lambda: re.search("consumer group", run.output()), "its start")
            run.process.kill()
    else:
        penstock("run", pipeline, any_target.option, "--until-end")
    kafka.produce(topic, numbered(10, 14, 2))
    penstock("run", pipeline, any_target.option, "--until-end")
    assert any_target.ids("t") == [10, 11, 12, 13]


@pytest.mark.parametrize("in_transaction", [False, True])
def test_a_start_at_latest_belongs_to_its_topic(
    penstock, database, kafka, tmp_path, in_transaction
):
    topic = kafka.create_topic()
    if in_transaction:
        kafka.produce_transaction(topic, numbered(0, 3), commit=True)
    else:
        kafka.produce(topic, numbered(0, 3))
    streams = {topic: {"t": columns("id")}}
    pipeline = kafka_pipeline(tmp_path, kafka.bootstrap, streams, {"auto.offset.reset": "latest"})
    for _ in range(2):
        penstock("run", pipeline, database.option, "--until-end")
    kafka.delete_topic(topic)
    kafka.create_topic(name=topic)
    kafka.produce(topic, numbered(10, 20))
    done = penstock("run", pipeline, database.option, "--until-end", status=1)
    assert "has been recreated" in done.stderr and database.rows("t") == []
