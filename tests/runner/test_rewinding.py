# SPDX-License-Identifier: MIT
"""Reset, backfill and replay."""

import os
import signal

from rigs.kafka import Record
from runner.loading import (
    columns,
    kafka_pipeline,
    local_pipeline,
    numbered,
    running,
    to_lines,
    write_pipeline,
)

SOURCE = {"type": "local", "file_groups": {"g": {"prefix": "in"}}}


def add_file(folder, name, ids):
    (folder / "in").mkdir(exist_ok=True)
    (folder / "in" / name).write_text(to_lines({"id": i} for i in ids))


def with_tables(folder, names):
    return write_pipeline(folder, SOURCE, {"g": {name: columns("id") for name in names}})


def test_a_table_added_later_is_backfilled_once(penstock, any_target, tmp_path):
    add_file(tmp_path, "1", range(10))
    penstock("run", with_tables(tmp_path, "a"), any_target.option)
    add_file(tmp_path, "2", range(10, 20))
    pipeline = with_tables(tmp_path, "ab")
    assert "run --table b" in penstock("run", pipeline, any_target.option).stderr
    add_file(tmp_path, "3", range(20, 30))

    penstock("run", pipeline, any_target.option, "--table=b")
    assert any_target.ids("a") == any_target.ids("b") == list(range(20))
    assert "Nothing to backfill" in penstock("run", pipeline, any_target.option, "--table=b").stdout
    assert "--table" not in penstock("run", pipeline, any_target.option).stderr
    assert any_target.ids("a") == any_target.ids("b") == list(range(30))


def test_a_table_that_left_and_returned_gets_only_what_it_missed(penstock, database, tmp_path):
    for step, tables in enumerate(["a", "ab", "a", "ab"]):
        add_file(tmp_path, str(step), [step])
        penstock("run", pipeline := with_tables(tmp_path, tables), database.option)
    assert database.ids("b") == [1, 3]
    (tmp_path / "in" / "0").rename(tmp_path / "aside")
    gone = penstock("run", pipeline, database.option, "--table=b", status=1)
    assert "still lacks the records of 1 file" in gone.stderr
    (tmp_path / "aside").rename(tmp_path / "in" / "0")
    penstock("run", pipeline, database.option, "--table=b")
    assert database.ids("a") == database.ids("b") == [0, 1, 2, 3]


def test_a_backfill_ends_within_a_file(penstock, database, tmp_path):
    records = [{"id": i, "n": "x" if i == 9_000 else -1} for i in range(10_000)]
    tables = {"a": {"columns": {"id": "id", "n": "abs(n)"}}}
    pipeline = local_pipeline(tmp_path, tables, records)
    penstock("run", pipeline, database.option, "--max-errors=0", status=1)
    passed = database.ids("a")
    assert 0 < len(passed) < 9_000
    penstock("run", pipeline := with_tables(tmp_path, "ab"), database.option, "--table=b")
    assert database.ids("b") == passed
    penstock("run", pipeline, database.option)
    assert database.ids("b") == list(range(10_000))


def test_backfilling_a_topic_stops_a_runner_of_the_old_tables(penstock, kafka, database, tmp_path):
    topic = kafka.create_topic(partitions=2)
    kafka.produce(topic, numbered(0, 10, 2))
    pipeline = kafka_pipeline(tmp_path, kafka.bootstrap, {topic: {"a": columns("id")}})
    with running(penstock, pipeline, database) as old:
        old.wait_for(lambda: len(database.rows("a")) == 10, "the rows")
        kafka_pipeline(tmp_path, kafka.bootstrap, {topic: dict.fromkeys("ab", columns("id"))})
        penstock("run", pipeline, database.option, "--table=b")
        kafka.produce(topic, numbered(10, 20, 2))
        assert old.process.wait(60) == 1
    penstock("run", pipeline, database.option, "--until-end")
    assert database.ids("a") == database.ids("b") == list(range(20))


def test_reset_to_the_oldest(penstock, any_target, tmp_path):
    pipeline = local_pipeline(tmp_path, {"t": columns("id")}, [{"id": 1}, "{"])
    penstock("run", pipeline, any_target.option, status=3)
    assert "twice" in penstock("reset", pipeline, any_target.option, "--to=oldest").stdout
    penstock("run", pipeline, any_target.option, status=3)
    assert any_target.ids("t") == [1, 1]

    truncating = ["reset", pipeline, any_target.option, "--to=oldest", "--truncate"]
    if any_target.scheme == "kafka":
        assert "Delete the topic" in penstock(*truncating, status=1).stderr
        assert "Nothing new" in penstock("run", pipeline, any_target.option).stdout
        return
    penstock(*truncating)
    assert any_target.rows("t") == any_target.failures() == []
    penstock("run", pipeline, any_target.option, status=3)
    assert (any_target.ids("t"), len(any_target.failures())) == ([1], 1)


def test_reset_files_to_a_time(penstock, database, tmp_path):
    for day in (1, 2, 3):
        add_file(tmp_path, str(day), [day])
        os.utime(tmp_path / "in" / str(day), (0, (day - 1) * 86_400))
    penstock("run", pipeline := with_tables(tmp_path, "t"), database.option)
    penstock("reset", pipeline, database.option, "--to=1970-01-02T00:00:00Z", "--truncate")
    assert "--table" not in penstock("run", pipeline, database.option).stderr
    assert database.ids("t") == [2, 3]


def test_reset_a_topic(penstock, kafka, database, tmp_path):
    topic = kafka.create_topic(partitions=2)
    kafka.produce(topic, [Record(f'{{"id": {i}}}', None, i % 2, 1000 * i) for i in range(1, 7)])
    tables = {topic: {"t": columns("id")}}
    pipeline = kafka_pipeline(tmp_path, kafka.bootstrap, tables, {"auto.offset.reset": "latest"})
    for start, expected in [("1970-01-01T00:00:04Z", [4, 5, 6]), ("oldest", [1, 2, 3, 4, 5, 6])]:
        penstock("reset", pipeline, database.option, "--to", start, "--truncate")
        penstock("run", pipeline, database.option, "--until-end")
        assert database.ids("t") == expected


def test_a_reset_fences_off_a_running_pipeline(penstock, kafka, database, tmp_path):
    topic = kafka.create_topic(partitions=2)
    kafka.produce(topic, numbered(0, 1))
    pipeline = kafka_pipeline(tmp_path, kafka.bootstrap, {topic: {"t": columns("id")}})
    with running(penstock, pipeline, database) as run:
        run.wait_for(lambda: database.rows("t"), "the first row")
        penstock("reset", pipeline, database.option, "--to=oldest", "--truncate")
        kafka.produce(topic, numbered(1, 2, 2))
        assert run.process.wait(60) == 1
        run.process.send_signal(signal.SIGTERM)
    assert "taken over or reset" in run.output()
    assert database.rows("t") == []


def test_replay_loads_failures_once_into_the_tables_that_they_missed(
    penstock, any_target, tmp_path
):
    def with_amount(expression):
        tables = {"all": columns("id"), "paid": {"columns": {"id": "id", "amount": expression}}}
        return write_pipeline(tmp_path, SOURCE, {"g": tables})

    records = [{"id": 1, "n": -1}, {"id": 2, "n": "-2"}, {"id": 3, "n": "x"}, {"id": 4, "n": "-4"}]
    local_pipeline(tmp_path, {}, records)
    penstock("run", with_amount("abs(n)"), any_target.option, status=3)
    (tmp_path / "in" / "a.jsonl").unlink()

    done = penstock("replay", with_amount("abs(to_number(n))"), any_target.option, status=3)
    assert "Replayed 3 failures" in done.stdout
    assert (any_target.ids("paid"), any_target.ids("all")) == ([1, 2, 4], [1, 2, 3, 4])
    assert [(f["line"], "null" in f["reason"]) for f in any_target.failures()] == [(3, True)]

    penstock("replay", pipeline := with_amount("`0`"), any_target.option)
    assert "Nothing to replay" in penstock("replay", pipeline, any_target.option).stdout
    assert any_target.ids("paid") == any_target.ids("all") == [1, 2, 3, 4]
    assert any_target.failures() == []


METADATA = """CREATE PIPELINE p SOURCE KAFKA BOOTSTRAP_SERVERS '{}' TOPIC '{}' EXTRACT FORMAT json
INTO t SELECT CAST($n AS {}) AS n, METADATA('key') AS k, METADATA('topic') AS t,
METADATA('offset') AS o, METADATA('partition') AS p, METADATA('record_timestamp') AS at"""


def test_a_replayed_message_has_all_its_metadata(penstock, kafka, any_target, tmp_path):
    topic = kafka.create_topic(partitions=2)
    headers = [("h", b"v"), ("none", None)]
    kafka.produce(
        topic, [Record(f'{{"n": {n}}}', b"k", 1, 1_700_000_000_123, headers) for n in (1, 0.5)]
    )
    pipeline = tmp_path / "p.sql"
    pipeline.write_text(METADATA.format(kafka.bootstrap, topic, "INT"))
    penstock("run", pipeline, any_target.option, "--until-end", status=3)
    pipeline.write_text(METADATA.format(kafka.bootstrap, topic, "DOUBLE"))
    penstock("replay", pipeline, any_target.option)
    loaded, replayed = any_target.rows("t")
    assert (float(replayed["n"]), int(replayed["o"])) == (0.5, 1)
    assert replayed | {"n": 0, "o": 0} == loaded | {"n": 0, "o": 0}


def test_failures_of_a_table_that_is_gone_stay(penstock, database, tmp_path):
    pipeline = local_pipeline(tmp_path, {"a": columns("id")}, ["{"])
    penstock("run", pipeline, database.option, status=3)
    assert (
        "1 failure stays" in penstock("replay", with_tables(tmp_path, "b"), database.option).stderr
    )
    assert len(database.failures()) == 1


def test_failures_of_a_removed_group_do_not_go_through_another(penstock, database, tmp_path):
    def with_groups(names):
        source = {"type": "local", "file_groups": {name: {"prefix": name} for name in names}}
        return write_pipeline(tmp_path, source, dict.fromkeys(names, {"t": columns("id")}))

    (tmp_path / "a").write_text("{\n")
    (tmp_path / "b").write_text('{"id": 1}\n')
    penstock("run", with_groups("ab"), database.option, status=3)
    assert "1 failure stays" in penstock("replay", with_groups("b"), database.option).stderr
