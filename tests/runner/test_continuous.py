# SPDX-License-Identifier: MIT
"""Runs that follow a topic or watch for files."""

import re
import signal

import pytest
from confluent_kafka import TopicPartition
from confluent_kafka.cimpl import NewPartitions

from rigs.kafka import Record
from rigs.process import wait_for
from runner.loading import (
    columns,
    kafka_pipeline,
    local_pipeline,
    numbered,
    running,
    to_lines,
    write_pipeline,
)

TABLE = {"t": columns("id")}


def test_a_folder_is_watched(penstock, database, tmp_path):
    pipeline = local_pipeline(tmp_path, TABLE, [])
    (tmp_path / "in" / "a.jsonl").unlink()
    with running(penstock, pipeline, database, "--watch-every=1") as run:
        for n, name in enumerate(["m", "a"], 1):
            (tmp_path / "in" / name).write_text(to_lines([{"id": n}]))
            run.wait_for(lambda n=n: len(database.rows("t")) == n, f"the row of {name}")
        (tmp_path / "in" / "m").write_text(to_lines([{"id": 3}, {"id": 1}]))
        run.wait_for(lambda: "m has changed since" in run.output(), "the changed file's name")
        (tmp_path / "in" / "z").write_text(to_lines([{"id": 4}]))
        run.wait_for(lambda: len(database.rows("t")) == 3, "the row of a later file")
    assert run.process.returncode == 1 and database.ids("t") == [1, 2, 4]


def test_a_prefix_is_watched_from_before_its_first_object(penstock, minio, pg, tmp_path):
    bucket = minio.create_bucket(public=True)
    groups = {"g": {"prefix": "in/"}}
    source = {"type": "s3", "endpoint": minio.endpoint, "bucket": bucket, "file_groups": groups}
    with running(
        penstock, write_pipeline(tmp_path, source, {"g": TABLE}), pg, "--watch-every=1"
    ) as run:
        run.wait_for(lambda: "created with its first rows" in run.output(), "the wait")
        for n, name in enumerate(["m", "a"], 1):
            minio.put(bucket, f"in/{name}", f'{{"id": {n}}}')
            run.wait_for(lambda n=n: len(pg.rows("t")) == n, f"the row of {name}")
        run.process.send_signal(signal.SIGTERM)
        assert run.process.wait(30) == 0
    assert pg.ids("t") == [1, 2]


def test_offsets_reach_our_group_and_new_partitions_are_read(penstock, kafka, database, tmp_path):
    topic = kafka.create_topic()
    kafka.produce(topic, numbered(0, 3))
    pipeline = kafka_pipeline(tmp_path, kafka.bootstrap, {topic: TABLE}, {"group.id": topic})
    with running(penstock, pipeline, database) as run:
        group = run.wait_for(lambda: re.search(r"group is (\S+)\.", run.output()), "the group")[1]
        assert re.fullmatch("penstock-shop-[0-9a-f]{12}", group)
        kafka.admin.create_partitions([NewPartitions(topic, 2)])[topic].result()
        kafka.produce(topic, numbered(3, 6, 2))
        run.wait_for(lambda: kafka.committed(group, topic) == {0: 4, 1: 2}, "the offsets")
    assert database.ids("t") == list(range(6))
    assert topic not in kafka.groups()

    kafka.produce(topic, numbered(6, 8, 2))
    penstock("run", pipeline, database.option, "--until-end", "--use-group-id")
    assert kafka.committed(topic, topic) == {0: 5, 1: 3}


def test_lost_offsets_are_reported(penstock, kafka, database, tmp_path):
    topic = kafka.create_topic()
    kafka.produce(topic, numbered(0, 2))
    run = ["run", kafka_pipeline(tmp_path, kafka.bootstrap, {topic: TABLE}), database.option]
    penstock(*run, "--until-end")
    kafka.produce(topic, numbered(2, 6))
    for deletion in kafka.admin.delete_records([TopicPartition(topic, 0, 4)]).values():
        deletion.result()
    assert "no longer holds offset 2" in penstock(*run, status=1).stderr
    penstock("reset", *run[1:], "--to=oldest")
    penstock(*run, "--until-end")
    assert database.ids("t") == [0, 1, 4, 5]


@pytest.mark.parametrize("n_new", [1, 3, 9])
def test_a_recreated_topic_is_reported(penstock, kafka, database, tmp_path, n_new):
    topic = kafka.create_topic()
    kafka.produce(topic, numbered(0, 3))
    run = ["run", kafka_pipeline(tmp_path, kafka.bootstrap, {topic: TABLE}), database.option]
    penstock(*run, "--until-end")
    kafka.delete_topic(topic)
    kafka.create_topic(name=topic)
    kafka.produce(topic, numbered(100, 100 + n_new))
    assert "has been recreated" in penstock(*run, "--until-end", status=1).stderr
    assert database.ids("t") == [0, 1, 2]


BAD_DATA = """CREATE PIPELINE p BAD_DATA_TARGET KAFKA BOOTSTRAP_SERVERS '{0}' TOPIC '{1}'
SOURCE KAFKA BOOTSTRAP_SERVERS '{0}' TOPIC '{2}' EXTRACT FORMAT json
INTO t SELECT $id AS id INTO u SELECT $id AS id"""


@pytest.mark.parametrize("dialect", ["lat", "sql"])
def test_an_error_topic_is_used_only_when_asked(penstock, kafka, database, tmp_path, dialect):
    topic, errors = kafka.create_topic(), kafka.create_topic()
    pipeline = kafka_pipeline(tmp_path, kafka.bootstrap, {topic: TABLE}, error_topic=errors)
    if dialect == "sql":
        pipeline.write_text(BAD_DATA.format(kafka.bootstrap, errors, topic))
    kafka.produce(topic, ["first"])
    done = penstock("run", pipeline, database.option, "--until-end", status=3)
    assert "--use-error-topic" in done.stderr
    kafka.produce(topic, ['{"id": 1}', Record(b"\xff", key="k")])
    penstock("run", pipeline, database.option, "--until-end", "--use-error-topic", status=3)

    (message,) = wait_for(lambda: kafka.read(errors), "the copy")
    headers = dict(message.headers())
    assert (message.value(), message.key()) == (b"\xff", b"k")
    assert [headers[name].decode() for name in ["topic", "partition", "offset", "state"]] == [
        topic,
        "0",
        "2",
        "decode",
    ]
    assert headers["exception_message"].decode() == database.failures()[-1]["reason"]


def test_runners_that_share_a_topic_all_start_at_its_end(penstock, kafka, pg, tmp_path):
    topic = kafka.create_topic(partitions=2)
    kafka.produce(topic, numbered(0, 10, 2))
    latest = {"auto.offset.reset": "latest"}
    pipeline = kafka_pipeline(tmp_path, kafka.bootstrap, {topic: TABLE}, latest)
    with running(penstock, pipeline, pg) as one, running(penstock, pipeline, pg) as two:
        for run in (one, two):
            run.wait_for(lambda r=run: re.search(r"Reading \S+ p\d\.", r.output()), "its share")
        kafka.produce(topic, numbered(10, 12, 2))
        one.wait_for(lambda: len(pg.rows("t")) >= 2, "the new rows")
    assert pg.ids("t") == [10, 11]


def test_a_run_without_an_end_logs_as_it_goes(penstock, database, tmp_path):
    pipeline = local_pipeline(tmp_path, TABLE, [{"id": 1}])
    with running(penstock, pipeline, database, "--watch-every=1") as run:
        run.wait_for(lambda: "records 1, rows 1, failed 0" in run.output(), "the first totals")
        (tmp_path / "in" / "b.jsonl").write_text(to_lines(["{"] * 5000))
        run.wait_for(lambda: "records 5001, rows 1, failed 5000" in run.output(), "later totals")
        assert re.search(r"set aside in _penstock_errors.*b\.jsonl:\d+: t: invalid", run.output())
        assert len(run.output().splitlines()) < 20
