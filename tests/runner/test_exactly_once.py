# SPDX-License-Identifier: MIT
"""Runs that are killed, stopped or doubled."""

import random
import signal
import time
from pathlib import Path

import pytest

from rigs.kafka import Record
from runner.loading import (
    ORDERS,
    Target,
    columns,
    kafka_pipeline,
    local_pipeline,
    numbered,
    running,
    to_lines,
    write_pipeline,
)

N_RECORDS = 24_000
BAD_EVERY = 1_000
GOOD_IDS = [i for i in range(N_RECORDS) if i % BAD_EVERY]


@pytest.fixture(scope="module")
def large_pipeline(tmp_path_factory):
    """Over 100 MB, so that every target commits several times, also within a file."""
    folder = tmp_path_factory.mktemp("large")
    padding = "x" * 4_500
    lines = [
        f'{{"id": {i}, "skus": [1, 2], "padding": "{padding}"}}' if i % BAD_EVERY else f"{{{i}}}"
        for i in range(N_RECORDS)
    ]
    pipeline = local_pipeline(folder, ORDERS, lines[:15_000])
    (folder / "in" / "b.jsonl").write_text(to_lines(lines[15_000:]))
    yield pipeline
    for path in (folder / "in").iterdir():
        path.unlink()


def assert_loaded_once(target):
    assert target.column("orders", "id") == GOOD_IDS
    assert target.rows("lines") == [{"id": i, "sku": sku} for i in GOOD_IDS for sku in (1, 2)]
    bad = [f"{{{i}}}" for i in range(0, N_RECORDS, BAD_EVERY) for _ in ORDERS]
    assert [failure["raw_text"] for failure in target.failures()] == bad


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM], ids=["kill", "term"])
def test_signals_at_seeded_moments(penstock, target, large_pipeline, tmp_path, how):
    started = time.monotonic()
    penstock("run", large_pipeline, target.option, status=3)
    duration = time.monotonic() - started
    assert_loaded_once(target)

    moments = random.Random(5)
    cut_short = 0
    for attempt in range(30):
        fresh = Target(target.scheme, tmp_path / f"out{attempt}")
        for _ in range(2):
            with running(penstock, large_pipeline, fresh) as run:
                time.sleep(moments.uniform(0, duration))
                run.process.send_signal(how)
                assert run.process.wait(30) in (0, 3, -how)
            ids = fresh.column("orders", "id")
            assert ids == GOOD_IDS[: len(ids)]
            cut_short += 0 < len(ids) < len(GOOD_IDS)
        assert penstock("run", large_pipeline, fresh.option, status=None).returncode in (0, 3)
        assert_loaded_once(fresh)
        if cut_short >= 3:
            return
    pytest.fail("too few signals came in the middle of a load")


def test_two_runners_on_the_same_files(penstock, target, large_pipeline):
    with (
        running(penstock, large_pipeline, target) as first,
        running(penstock, large_pipeline, target) as second,
    ):
        statuses = [run.process.wait(60) for run in (first, second)]
    for run, status in zip((first, second), statuses, strict=True):
        assert status in (0, 3) or "Another runner" in run.output()
    assert statuses != [1, 1]
    assert_loaded_once(target)


def test_a_topic_resumes_in_every_partition(penstock, kafka, target, tmp_path):
    topic = kafka.create_topic(partitions=3)
    pipeline = kafka_pipeline(tmp_path, kafka.bootstrap, {topic: {"t": columns("id")}})
    assert "no records" in penstock("run", pipeline, target.option, "--until-end").stdout
    for stop in (10_000, 20_000):
        kafka.produce(topic, numbered(stop - 10_000, stop, partitions=3))
        penstock("run", pipeline, target.option, "--until-end")
        assert sorted(target.column("t", "id")) == list(range(stop))
    assert "Nothing new" in penstock("run", pipeline, target.option, "--until-end").stdout


def test_a_failed_message_keeps_its_metadata(penstock, kafka, database, tmp_path):
    topic = kafka.create_topic()
    bad = Record("nope", key=b"\xff", headers=[("h", b"\x01")], timestamp=1_700_000_000_123)
    kafka.produce(topic, [None, bad])
    pipeline = kafka_pipeline(tmp_path, kafka.bootstrap, {topic: {"t": columns("id")}})
    done = penstock("run", pipeline, database.option, "--until-end", status=3)
    assert done.stdout.splitlines()[2].split() == ["0", "0", "1", "1", "t"]
    expected = {
        "raw_text": "nope",
        "topic": topic,
        "topic_partition": 0,
        "record_offset": 1,
        "record_key": b"\xff",
        "record_headers": '[["h","0x01"]]',
        "record_timestamp": "2023-11-14T22:13:20.123Z",
    }
    assert [{key: f[key] for key in expected} for f in database.failures()] == [expected]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM], ids=["int", "term"])
def test_topics_are_followed_until_a_signal(penstock, kafka, database, tmp_path, how):
    topics = {kafka.create_topic(): {table: columns("id")} for table in "ab"}
    with running(penstock, kafka_pipeline(tmp_path, kafka.bootstrap, topics), database) as run:
        for topic, (table,) in topics.items():
            kafka.produce(topic, numbered(0, 3))
            run.wait_for(lambda t=table: database.column(t, "id") == [0, 1, 2], "the rows")
        run.process.send_signal(how)
        assert run.process.wait(30) == 0
    assert "Read 6 records" in run.output()
    assert "Stopped" in run.output()


def test_a_stale_runner_is_fenced_off(penstock, kafka, target, tmp_path):
    topic = kafka.create_topic()
    pipeline = kafka_pipeline(tmp_path, kafka.bootstrap, {topic: {"t": columns("id")}})
    kafka.produce(topic, numbered(0, 1))
    with running(penstock, pipeline, target) as stale:
        stale.wait_for(lambda: target.rows("t"), "the first row")
        time.sleep(0.5)  # so that it is not frozen in mid-commit, holding the lock
        stale.process.send_signal(signal.SIGSTOP)
        kafka.produce(topic, numbered(1, 3))
        penstock("run", pipeline, target.option, "--until-end")
        stale.process.send_signal(signal.SIGCONT)
        assert stale.process.wait(60) == 1
    assert "Another runner" in stale.output()
    assert target.column("t", "id") == [0, 1, 2]


def test_a_bucket_resumes(penstock, minio, target, tmp_path):
    bucket = minio.create_bucket(public=True)
    groups = {"g": {"prefix": "in/"}}
    source = {"type": "s3", "endpoint": minio.endpoint, "bucket": bucket, "file_groups": groups}
    pipeline = write_pipeline(tmp_path, source, {"g": {"t": columns("id")}})
    keys = {"AWS_ACCESS_KEY_ID": minio.access_key, "AWS_SECRET_ACCESS_KEY": minio.secret_key}
    for stop in (20, 40):
        objects = {f"in/{i:02} +%.jsonl": f'{{"id": {i}}}' for i in range(stop - 20, stop)}
        minio.put_many(bucket, objects)
        penstock("run", pipeline, target.option, env=keys)
        assert target.column("t", "id") == list(range(stop))
    assert "Nothing new" in penstock("run", pipeline, target.option, env=keys).stdout


def test_a_slow_target_holds_the_reading_back(penstock, pg, large_pipeline):
    pg.database.execute(
        "CREATE TABLE orders (id int); CREATE TABLE lines (id int, sku int); CREATE TABLE gate ();"
        "CREATE FUNCTION wait() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
        "  WHILE NOT EXISTS (SELECT FROM gate) LOOP PERFORM pg_sleep(0.05); END LOOP; RETURN NULL;"
        "END $$; CREATE TRIGGER slow BEFORE INSERT ON orders EXECUTE FUNCTION wait()"
    )
    counts = []

    def has_stalled():
        counts.append(int(Path(f"/proc/{run.process.pid}/io").read_text().split()[1]))
        return counts[-20:] == [counts[-1]] * 20

    with running(penstock, large_pipeline, pg) as run:
        asleep = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
        run.wait_for(lambda: pg.database.query(asleep), "the trigger")
        run.wait_for(has_stalled, "the reading had stalled")
        assert counts[-1] < 50e6
        pg.database.execute("INSERT INTO gate DEFAULT VALUES")
        assert run.process.wait(60) == 3
    assert pg.ids("orders") == GOOD_IDS
