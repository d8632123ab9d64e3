# SPDX-License-Identifier: MIT
"""Targets that hold many positions or many failed records."""

import json
import signal

import pytest

from rigs.process import daemon
from runner.loading import columns, local_pipeline, to_lines


def test_a_folder_remembers_100_000_files_in_little_memory(penstock, folder, tmp_path):
    pipeline = local_pipeline(tmp_path, {"t": columns("id")}, [{"id": 1}])
    penstock("run", pipeline, folder.option)
    path = folder.path / "_penstock" / "manifest.json"
    manifest = json.loads(path.read_text())
    loaded = next(p for p in manifest["positions"] if p["part"].endswith("a.jsonl"))
    gone = [loaded | {"part": f"{loaded['part']}.{n}"} for n in range(100_000)]
    path.write_text(json.dumps(manifest | {"positions": manifest["positions"] + gone}, indent=2))

    (tmp_path / "in" / "b.jsonl").write_text(to_lines([{"id": 2}]))
    # The sanitizer's own memory grows with the number of blocks.
    penstock(
        "run", pipeline, folder.option, "--threads=1", mib=128 if penstock.is_sanitized else 96
    )
    assert folder.ids("t") == [1, 2]
    parts = {position["part"] for position in json.loads(path.read_text())["positions"]}
    assert parts >= {position["part"] for position in gone}


def with_tables(folder, expression, *names, records=()):
    tables = {name: {"columns": {"id": "id", "n": expression}} for name in names}
    return local_pipeline(folder, tables, records)


def failed_ids(target, table):
    failures = [f for f in target.failures() if f["table_name"] == table]
    return sorted(json.loads(failure["raw_text"])["id"] for failure in failures)


def test_a_replay_of_many_pages_takes_each_failure_once(penstock, any_target, tmp_path):
    ids = range(3000)
    records = [{"id": i, "n": "1" if i % 3 else "x", "pad": "." * 7000} for i in ids]
    pipeline = with_tables(tmp_path, "abs(n)", "t", "gone", records=records)
    penstock("run", pipeline, any_target.option, status=3)

    pipeline = with_tables(tmp_path, "abs(to_number(n))", "t")
    done = penstock("replay", pipeline, any_target.option, status=3)
    assert "Replayed 3000 failures" in done.stdout and "3000 failures stay" in done.stderr
    assert any_target.ids("t") == [i for i in ids if i % 3]
    assert failed_ids(any_target, "t") == list(ids[::3])

    pipeline = with_tables(tmp_path, "`1`", "t", "gone")
    assert "Replayed 4000 failures" in penstock("replay", pipeline, any_target.option).stdout
    assert any_target.ids("t") == any_target.ids("gone") == list(ids)
    assert any_target.failures() == []


MANY = [{"id": i, "n": "1"} for i in range(150_000)]


def test_a_replay_takes_little_memory(penstock, target, tmp_path):
    pipeline = with_tables(tmp_path, "abs(n)", "t", records=MANY)
    penstock("run", pipeline, target.option, status=3)
    penstock("replay", with_tables(tmp_path, "n", "t"), target.option, mib=64)
    assert (target.ids("t"), target.failures()) == (list(range(len(MANY))), [])


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_replay_that_is_stopped_within_a_file_goes_on(penstock, folder, tmp_path, number):
    pipeline = with_tables(tmp_path, "abs(n)", "t", records=MANY)
    penstock("run", pipeline, folder.option, status=3)
    command = [penstock.path, "replay", with_tables(tmp_path, "n", "t"), folder.option]
    with daemon(command, tmp_path / "log") as replay:
        replay.wait_for(lambda: list(folder.path.glob("_penstock/staging/*")), "the first rows")
        replay.process.send_signal(number)
        replay.process.wait(60)
    penstock(*command[1:])
    assert (folder.ids("t"), folder.failures()) == (list(range(len(MANY))), [])
