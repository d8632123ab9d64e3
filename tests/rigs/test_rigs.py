# SPDX-License-Identifier: MIT
"""The rigs really show what other tests rely on them for."""

import subprocess

import pytest
from confluent_kafka import KafkaException
from confluent_kafka.admin import AdminClient

from rigs.display import Display
from rigs.kafka import COMPACTED, Kafka, Record
from rigs.minio import Minio
from rigs.process import wait_for


def test_kafka_hides_an_aborted_transaction(kafka: Kafka) -> None:
    topic = kafka.create_topic()
    kafka.produce_transaction(topic, ["dropped"], commit=False)
    kafka.produce_transaction(topic, ["kept"], commit=True)
    messages = wait_for(lambda: kafka.read(topic), "the commit marker")
    assert [(m.offset(), m.value()) for m in messages] == [(2, b"kept")]


def test_kafka_compacts(kafka: Kafka) -> None:
    topic = kafka.create_topic(config=COMPACTED)
    kafka.produce(topic, [Record("old", "a"), Record("new", "a")])
    kafka.produce(topic, [Record("last", "b")])
    wait_for(lambda: len(kafka.read(topic)) < 3, "compaction")
    assert [m.offset() for m in kafka.read(topic)] == [1, 2]


def test_kafka_keeps_group_offsets(kafka: Kafka) -> None:
    topic = kafka.create_topic(partitions=2)
    kafka.commit("keeper", topic, {1: 7})
    assert kafka.committed("keeper", topic) == {1: 7}
    assert "keeper" in kafka.groups()


def test_kafka_checks_passwords(kafka: Kafka) -> None:
    def log_in(password: str) -> AdminClient:
        return AdminClient(
            {
                "bootstrap.servers": kafka.sasl_bootstrap,
                "security.protocol": "SASL_PLAINTEXT",
                "sasl.mechanism": "PLAIN",
                "sasl.username": kafka.user,
                "sasl.password": password,
            }
        )

    assert log_in(kafka.password).list_topics(timeout=60).brokers
    with pytest.raises(KafkaException):
        log_in("wrong").list_topics(timeout=1)


def test_minio_keeps_odd_keys(minio: Minio) -> None:
    bucket = minio.create_bucket(public=True)
    minio.put_many(bucket, {"a b": "1", "c+d%": b"2"})
    assert [o.object_name for o in minio.client.list_objects(bucket)] == ["a b", "c+d%"]


def test_display_has_an_accessibility_bus(display: Display) -> None:
    assert display.xdotool("getdisplaygeometry") == "1440 900"
    ask = ["dbus-send", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus"]
    assert "unix:" in subprocess.check_output([*ask, "org.a11y.Bus.GetAddress"], text=True)
