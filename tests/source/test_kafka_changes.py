# SPDX-License-Identifier: MIT
"""Topics that have gaps or are replaced, and the settings that say where to start."""

import json
import signal

import pytest

from rigs.kafka import COMPACTED, Record
from rigs.process import wait_for
from runner.loading import (
    KafkaTarget,
    Target,
    columns,
    kafka_pipeline,
    local_pipeline,
    numbered,
    running,
)
from source.sampling import id_pipeline, kafka_source, sample_ids, write_connection

TABLE = {"t": columns("id")}


@pytest.fixture
def target(tmp_path):
    return Target("sqlite", tmp_path / "out.db")


@pytest.fixture(scope="module")
def gappy(kafka):
    """Ids 0 to 7 are committed one by one, in turn to two partitions. The third has only aborts."""
    topic = kafka.create_topic(partitions=3)
    for number in range(8):
        kafka.produce_transaction(topic, numbered(number, number + 1, 2), commit=True)
    kafka.produce_transaction(topic, numbered(100, 190, 3), commit=False)
    return topic


@pytest.mark.parametrize(
    ("limit", "ids"), [(1, [6]), (4, [4, 6, 5, 7]), (50, [0, 2, 4, 6, 1, 3, 5, 7])]
)
def test_the_newest_are_counted_in_records(penstock, kafka, gappy, tmp_path, limit, ids):
    pipeline = id_pipeline(tmp_path, kafka_source(kafka.bootstrap), gappy)
    assert sample_ids(penstock, pipeline, "--from=newest", "--limit", limit) == ids


def test_the_newest_of_a_compacted_topic(penstock, kafka, tmp_path):
    topic = kafka.create_topic(config=COMPACTED)
    keys = ["a", "b", "c", *["same"] * 50]
    kafka.produce(topic, [Record(json.dumps({"id": i}), key) for i, key in enumerate(keys)])
    kafka.produce(topic, [Record('{"id": 99}', "last")])
    wait_for(lambda: len(kafka.read(topic)) == 5, "compaction")
    pipeline = id_pipeline(tmp_path, kafka_source(kafka.bootstrap), topic)
    assert sample_ids(penstock, pipeline, "--from=newest", "--limit", 4) == [1, 2, 52, 99]


@pytest.mark.parametrize("n_new", [1, 3, 50])
def test_a_topic_that_is_recreated_under_a_runner(penstock, kafka, target, tmp_path, n_new):
    topic = kafka.create_topic()
    kafka.produce(topic, numbered(0, 3))
    with running(
        penstock, kafka_pipeline(tmp_path, kafka.bootstrap, {topic: TABLE}), target
    ) as run:
        run.wait_for(lambda: target.ids("t") == [0, 1, 2], "the first rows")
        run.process.send_signal(signal.SIGSTOP)
        kafka.delete_topic(topic)
        kafka.create_topic(name=topic)
        kafka.produce(topic, numbered(100, 100 + n_new))
        run.process.send_signal(signal.SIGCONT)
        if n_new == 3:
            kafka.produce(topic, numbered(103, 104))
        assert run.process.wait(100) == 1
    assert "has been recreated" in run.output() and target.ids("t") == [0, 1, 2]


@pytest.fixture(scope="module")
def three(kafka):
    topic = kafka.create_topic()
    kafka.produce(topic, numbered(0, 3))
    return topic


@pytest.fixture
def resetting(kafka, three, tmp_path):
    def write(value):
        return kafka_pipeline(
            tmp_path, kafka.bootstrap, {three: TABLE}, {"auto.offset.reset": value}
        )

    return write


@pytest.mark.parametrize(
    ("value", "ids"),
    [("largest", []), ("End", []), ("${env:START}", []), ("smallest", [0, 1, 2])],
)
def test_every_word_for_a_start(penstock, resetting, target, value, ids):
    penstock("run", resetting(value), target.option, "--until-end", env={"START": "latest"})
    assert target.ids("t") == ids


@pytest.mark.parametrize("value", ["error", "none"])
def test_a_start_that_must_be_chosen(penstock, resetting, target, value):
    run = ["run", resetting(value), target.option, "--until-end"]
    assert "No position is stored" in penstock(*run, status=1).stderr
    assert target.ids("t") == []
    penstock("reset", run[1], target.option, "--to=oldest")
    penstock(*run)
    assert target.ids("t") == [0, 1, 2]


def test_a_misspelt_start(penstock, resetting, target):
    assert "not “lastest”" in penstock("check", resetting("lastest"), status=1).stderr
    run = ["run", resetting("${env:START}"), target.option, "--until-end"]
    assert "auto.offset.reset must be" in penstock(*run, env={"START": "lastest"}, status=1).stderr
    assert target.ids("t") == []


def test_both_names_of_the_servers_lead_to_one_group(penstock, kafka, three, target, tmp_path):
    other = kafka.create_topic()
    kafka.produce(other, numbered(3, 4))
    names = {three: "bootstrap.servers", other: "metadata.broker.list"}
    for topic, name in names.items():
        write_connection(tmp_path, topic, {name: kafka.bootstrap})
    pipeline = tmp_path / "p.sql"
    pipeline.write_text(
        ";".join(
            f"CREATE PIPELINE p{i} SOURCE KAFKA CONNECTION '{topic}' TOPIC '{topic}' "
            f"EXTRACT FORMAT json INTO t{i} SELECT $id AS id"
            for i, topic in enumerate(names)
        )
    )
    before = kafka.groups()
    penstock("run", pipeline, target.option, "--until-end")
    [group] = kafka.groups() - before
    assert (kafka.committed(group, three), kafka.committed(group, other)) == ({0: 3}, {0: 1})


def test_the_other_name_of_the_servers_is_converted(penstock, tmp_path):
    source = {"type": "kafka", "kafka": {"metadata.broker.list": "broker.example:9092"}}
    done = penstock("convert", id_pipeline(tmp_path, source), "--to=sql")
    assert "BOOTSTRAP_SERVERS 'broker.example:9092'" in done.stdout
    assert "metadata.broker.list" not in done.stdout


@pytest.mark.parametrize(
    ("settings", "is_refused"),
    [
        ({"cleanup.policy": "delete", "retention.ms": "604800000"}, True),
        ({"cleanup.policy": "compact,delete", "retention.ms": "604800000"}, True),
        ({"cleanup.policy": "delete", "retention.ms": "-1", "retention.bytes": "9999"}, True),
        ({"cleanup.policy": "delete", "retention.ms": "-1"}, False),
    ],
)
def test_a_positions_topic_that_would_expire(penstock, kafka, tmp_path, settings, is_refused):
    target = KafkaTarget("kafka", tmp_path, kafka, f"{kafka.create_topic()}.")
    kafka.create_topic(name=f"{target.prefix}_penstock_positions", config=settings)
    pipeline = local_pipeline(tmp_path, TABLE, [{"id": 1}])
    done = penstock("run", pipeline, target.option, status=int(is_refused))
    assert ("Set cleanup.policy=compact" in done.stderr) == is_refused
    assert target.ids("t") == ([] if is_refused else [1])
