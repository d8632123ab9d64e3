# SPDX-License-Identifier: MIT
"""A one-node Apache Kafka cluster."""

import signal
import subprocess
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from confluent_kafka import (
    OFFSET_BEGINNING,
    Consumer,
    KafkaError,
    KafkaException,
    Message,
    Producer,
    TopicPartition,
)
from confluent_kafka.admin import AdminClient
from confluent_kafka.admin._config import ConfigResource, ConfigSource
from confluent_kafka.cimpl import NewTopic

from rigs import cache, maven
from rigs.process import HOST, daemon, free_ports, wait_for

ARTIFACTS = ("org.apache.kafka:kafka_2.13:4.1.0", "org.slf4j:slf4j-simple:1.7.36")
USER = "tester"
PASSWORD = "kafka-rig-password"
TIMEOUT = 60

JVM_FLAGS = ("-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")

# Listener name to security protocol. The first is the one that the helpers use.
LISTENERS = {"OPEN": "PLAINTEXT", "LOGIN": "SASL_PLAINTEXT"}

SETTINGS = {
    "node.id": "1",
    "process.roles": "broker,controller",
    "controller.listener.names": "CONTROLLER",
    "inter.broker.listener.name": "OPEN",
    "auto.create.topics.enable": "false",
    "log.retention.ms": "-1",  # tests produce records with old timestamps
    "listener.name.login.sasl.enabled.mechanisms": "PLAIN",
    "listener.name.login.plain.sasl.jaas.config": (
        "org.apache.kafka.common.security.plain.PlainLoginModule required "
        f'user_{USER}="{PASSWORD}";'
    ),
    # One node, and internal topics that are quick to create.
    "offsets.topic.num.partitions": "1",
    "offsets.topic.replication.factor": "1",
    "transaction.state.log.min.isr": "1",
    "transaction.state.log.num.partitions": "1",
    "transaction.state.log.replication.factor": "1",
    # No idle waits.
    "broker.heartbeat.interval.ms": "200",
    "group.initial.rebalance.delay.ms": "0",
    "group.min.session.timeout.ms": "1000",
    "log.cleaner.backoff.ms": "100",
    "log.cleaner.dedupe.buffer.size": str(2 << 20),
}

# Topic settings under which every batch but the newest is compacted at once.
COMPACTED = {"cleanup.policy": "compact", "segment.ms": "1", "min.cleanable.dirty.ratio": "0"}
_TOPIC_CONFIG = ConfigSource.DYNAMIC_TOPIC_CONFIG.value


@dataclass(frozen=True)
class Record:
    """A message to produce. A `value` of None is a tombstone; `timestamp` is in milliseconds."""

    value: bytes | str | None
    key: bytes | str | None = None
    partition: int = 0
    timestamp: int = 0
    headers: Sequence[tuple[str, str | bytes | None]] = ()


class Kafka:
    user = USER
    password = PASSWORD

    def __init__(self, addresses: Mapping[str, str], restart: Callable[[], None]) -> None:
        self.restart = restart
        self.addresses = addresses
        self.bootstrap = addresses["OPEN"]
        self.sasl_bootstrap = addresses["LOGIN"]
        self.admin = AdminClient({"bootstrap.servers": self.bootstrap})

    def create_topic(
        self, partitions: int = 1, config: Mapping[str, str] | None = None, name: str = ""
    ) -> str:
        """Creates a topic, by default one that no other test uses, and returns its name."""
        name = name or f"topic-{uuid.uuid4().hex[:12]}"
        topic = NewTopic(name, partitions, 1, config=dict(config or {}))
        self.admin.create_topics([topic])[name].result(TIMEOUT)
        wait_for(lambda: len(self._partitions(name)) == partitions, f"topic {name}")
        return name

    def delete_topic(self, topic: str) -> None:
        self.admin.delete_topics([topic])[topic].result(TIMEOUT)
        wait_for(lambda: topic not in self.topics(), f"the end of {topic}")

    def config(self, topic: str) -> dict[str, str]:
        """The settings that the topic was given."""
        (answer,) = self.admin.describe_configs([ConfigResource("topic", topic)]).values()
        entries = answer.result(TIMEOUT).values()
        return {e.name: e.value for e in entries if e.source == _TOPIC_CONFIG}

    def topics(self) -> set[str]:
        return set(self.admin.list_topics(timeout=TIMEOUT).topics)

    def produce(
        self,
        topic: str,
        records: Iterable[Record | bytes | str | None],
        config: Mapping[str, Any] | None = None,
    ) -> None:
        """Returns once the broker has stored every record."""
        _send(self.producer(config), topic, records)

    def produce_transaction(
        self, topic: str, records: Iterable[Record | bytes | str | None], *, commit: bool
    ) -> None:
        """Stores the records in one transaction, then commits or aborts it."""
        producer = self.producer({"transactional.id": uuid.uuid4().hex})
        producer.init_transactions(TIMEOUT)
        producer.begin_transaction()
        _send(producer, topic, records)
        if commit:
            producer.commit_transaction(TIMEOUT)
        else:
            producer.abort_transaction(TIMEOUT)

    def producer(self, config: Mapping[str, Any] | None = None) -> Producer:
        # Idempotence keeps the order when a new partition makes the client retry.
        return Producer(self._client_config({"enable.idempotence": True, **(config or {})}))

    def read(self, topic: str) -> list[Message]:
        """Every committed message, by partition and offset."""
        messages: list[Message] = []
        with self._consumer("rig-reader") as consumer:
            # A consumer that does not know the leaders yet waits half a second before it reads.
            unread = list(consumer.list_topics(topic, TIMEOUT).topics[topic].partitions)
            consumer.assign([TopicPartition(topic, p, OFFSET_BEGINNING) for p in unread])
            while unread:
                message = consumer.poll(TIMEOUT)
                if message is None:
                    raise TimeoutError(f"no end to topic {topic}")
                error = message.error()
                if error is None:
                    messages.append(message)
                elif error.code() == KafkaError._PARTITION_EOF:
                    unread = [p for p in unread if p != message.partition()]
                else:
                    raise KafkaException(error)
        return sorted(messages, key=lambda m: (m.partition(), m.offset()))

    def commit(self, group: str, topic: str, offsets: Mapping[int, int]) -> None:
        """Sets a consumer group's offset in each given partition."""
        positions = [TopicPartition(topic, p, offset) for p, offset in offsets.items()]
        with self._consumer(group) as consumer:
            consumer.committed(positions, TIMEOUT)  # waits for the group's coordinator
            consumer.commit(offsets=positions, asynchronous=False)

    def committed(self, group: str, topic: str) -> dict[int, int]:
        """A consumer group's offsets, for the partitions that have one."""
        with self._consumer(group) as consumer:
            asked = [TopicPartition(topic, p) for p in self._partitions(topic)]
            found = consumer.committed(asked, TIMEOUT)
        return {p.partition: p.offset for p in found if p.offset >= 0}

    def groups(self) -> set[str]:
        listing = self.admin.list_consumer_groups().result(TIMEOUT)
        return {group.group_id for group in listing.valid}

    def _partitions(self, topic: str) -> list[int]:
        return list(self.admin.list_topics(topic, TIMEOUT).topics[topic].partitions)

    def _consumer(self, group: str) -> closing[Consumer]:
        config = {
            "group.id": group,
            "enable.auto.commit": False,
            "enable.partition.eof": True,
            "fetch.wait.max.ms": 10,
        }
        return closing(Consumer(self._client_config(config)))

    def _client_config(self, config: Mapping[str, Any]) -> dict[str, Any]:
        return {"bootstrap.servers": self.bootstrap, "retry.backoff.ms": 20, **config}


def _send(producer: Producer, topic: str, records: Iterable[Record | bytes | str | None]) -> None:
    outcomes: list[KafkaError | None] = []
    for item in records:
        record = item if isinstance(item, Record) else Record(item)
        producer.produce(
            topic,
            record.value,
            record.key,
            partition=record.partition,
            timestamp=record.timestamp,
            headers=list(record.headers),
            on_delivery=lambda error, _: outcomes.append(error),
        )
        if len(producer) >= 50_000:  # the client's queue holds 100,000
            producer.flush(TIMEOUT)
    if producer.flush(TIMEOUT):
        raise TimeoutError(f"the broker did not take every record for {topic}")
    for error in outcomes:
        if error is not None:
            raise KafkaException(error)


def fetch() -> str:
    return maven.classpath(*ARTIFACTS)


def _listener_settings(
    protocols: Mapping[str, str], addresses: Mapping[str, str]
) -> dict[str, str]:
    return {
        "listeners": ",".join(f"{name}://{address}" for name, address in addresses.items()),
        "listener.security.protocol.map": ",".join(f"{n}:{p}" for n, p in protocols.items()),
        "controller.quorum.voters": f"1@{addresses['CONTROLLER']}",
    }


@contextmanager
def start(
    folder: Path,
    listeners: Mapping[str, str] | None = None,
    settings: Mapping[str, str] | None = None,
    advertised: Mapping[str, str] | None = None,
) -> Iterator[Kafka]:
    """Runs a broker in `folder`. `listeners` and `settings` add to LISTENERS and SETTINGS, and
    `advertised` gives some listeners another address."""
    java = [cache.program("java"), *JVM_FLAGS, "-cp", fetch()]
    protocols = {**LISTENERS, **(listeners or {}), "CONTROLLER": "PLAINTEXT"}
    ports = zip(protocols, free_ports(len(protocols)), strict=True)
    addresses = {name: f"{HOST}:{port}" for name, port in ports}
    properties = {
        **SETTINGS,
        **_listener_settings(protocols, addresses),
        "advertised.listeners": ",".join(
            f"{n}://{a}" for n, a in {**addresses, **(advertised or {})}.items()
        ),
        "log.dirs": str(folder / "data"),
        **(settings or {}),
    }
    config = folder / "server.properties"
    config.write_text("".join(f"{key}={value}\n" for key, value in properties.items()))

    storage = ["kafka.tools.StorageTool", "format", "-t", "penstock-test-cluster0", "-c", config]
    with (folder / "format.log").open("wb") as log:
        subprocess.run([*java, *map(str, storage)], stdout=log, stderr=log, check=True)
    command = [*java, "kafka.Kafka", str(config)]
    with ExitStack() as running:

        def restart() -> None:
            running.close()
            # An orderly shutdown would only cost time: a restart is to be a crash.
            broker = running.enter_context(
                daemon(command, folder / "kafka.log", stop=signal.SIGKILL)
            )
            broker.wait_for(lambda: "Kafka Server started" in broker.output(), "Kafka was ready")

        restart()
        kafka = Kafka(addresses, restart)
        yield kafka
        del kafka.admin  # or it logs its attempts to reconnect
