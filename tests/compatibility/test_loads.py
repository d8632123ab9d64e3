# SPDX-License-Identifier: MIT
"""Loading goes on from where each release left it, with nothing missing and nothing doubled."""

import gzip
import json
import re
import shutil
import subprocess

import pytest

from compatibility import loads
from compatibility.loads import FINISHED, HOME, LOADS, STOPPED, Load
from runner.loading import new_target

# The files that these read are named one by one, so none is new.
FIXED = {"inline": [1, 3], "http": [1, 3], "records": [1]}
# What the failed record's row takes from where the record was.
METADATA = {
    "files": {"file": f"{HOME}/in/a.jsonl", "line": "2", "modified": "2023-11-14T22:13:20"},
    "topic": {"topic": "orders", "part": "1", "place": "1", "stamp": "2023-11-14T22:13:22"},
    "csv": {"heading": "due"},
}


@pytest.fixture(scope="module")
def kafka_env(kafka):
    with loads.topics(kafka, later=True) as env:
        yield env


@pytest.fixture(scope="module")
def minio_env(minio, release):
    with loads.bucket(minio, release / "loads", later=True) as env:
        yield env


@pytest.fixture
def site_env(shop):
    with loads.site(shop) as env:
        yield env


def move_source(target, move):
    """For a source that cannot be where it was, and whose positions say where that was."""
    for column in ("part", "part_version"):
        select = f"SELECT DISTINCT {column} AS text FROM _penstock_positions WHERE text NOTNULL"
        for row in target.query(select):
            update = f"UPDATE _penstock_positions SET {column} = ? WHERE {column} = ?"
            target.query(update, move(row["text"]), row["text"])


@pytest.fixture
def resume(penstock, request, release, shop, tmp_path):
    """Gives the target as the release left it, and a function that runs a command on it."""

    def resume(load, scheme="sqlite"):
        env = request.getfixturevalue(f"{load.server}_env") if load.server else {}
        target = new_target(scheme, tmp_path, request.getfixturevalue)
        loads.restore(target, loads.find_dump(release, scheme))
        if load.server == "site":
            move_source(target, lambda part: loads.replace_address(part, env["SITE"]))
        if load.name == "absolute":
            move_source(target, lambda part: part.replace(f"{HOME.parent}/", f"{tmp_path}/"))
        for folder in (shop / "in", tmp_path / "elsewhere"):
            shutil.copytree(shop / "later", folder, dirs_exist_ok=True)
        env = env | {"ELSEWHERE": str(tmp_path / "elsewhere")}

        def command(name, *options, status=0):
            return penstock(
                name, load.file, target.option, *options, cwd=shop, env=env, status=status
            )

        return target, command

    return resume


def count_failures(target, table):
    return sum(failure["table_name"] == table for failure in target.failures())


def mend(pipeline):
    """Has it read `due` in place of `day`."""
    text = pipeline.read_text()
    for use in ("to_date({})", "CAST(${}", 'TIME_PARSE("{}")', '"column": "{}"'):
        text = text.replace(use.format("day"), use.format("due"))
    pipeline.write_text(text)


@pytest.mark.parametrize(
    ("load", "scheme"),
    [
        pytest.param(load, scheme, id=f"{load.name}-{scheme}")
        for load in FINISHED
        for scheme in load.schemes
        if load.name != "recreated"
    ],
)
def test_only_what_is_new_loads_and_the_failure_is_replayed(resume, shop, load, scheme):
    target, command = resume(load, scheme)
    table = load.name
    assert (target.ids(table), count_failures(target, table)) == (FIXED.get(table, [1, 3]), 1)

    command("run", *load.options)
    loaded = FIXED.get(table, [1, 3, 4])
    assert (target.ids(table), count_failures(target, table)) == (loaded, 1)
    if table == "grouped":  # which cannot be replayed
        return

    mend(shop / load.file)
    command("replay")
    assert (target.ids(table), count_failures(target, table)) == (sorted([*loaded, 2]), 0)
    (row,) = (row for row in target.rows(table) if str(row["id"]) == "2")
    assert (row.get("day") or row["__time"]).startswith("2031-06-02")
    for column, value in METADATA.get(table, {}).items():
        assert re.fullmatch(rf"{value}(\.000Z|\+00:00)?", str(row[column]))
    assert table != "topic" or row["bytes"] in (b"\xff2", "0xff32", "\\xff32")


@pytest.mark.parametrize("load", STOPPED, ids=lambda load: load.name)
def test_the_rest_of_a_file_loads(resume, load):
    target, command = resume(load)
    assert target.ids(load.name) == [1, 2, 3, 4]
    command("run", status=3)
    assert target.ids(load.name) == [1, 2, 3, 4, 5, 6, 8]
    assert count_failures(target, load.name) == 1


@pytest.mark.parametrize(
    ("name", "file", "ids"),
    [
        ("pipeline", "in/a.jsonl", [1, 3, 4, 9]),
        ("pipeline", "in/b ü%.jsonl.gz", [1, 3, 4, 9]),
        ("part_plain", "long/a.jsonl", [1, 2, 3, 4, 5, 6, 8, 9]),
        ("part_gzip", "long/a.jsonl.gz", [1, 2, 3, 4, 5, 6, 8, 9]),
    ],
)
def test_the_rest_of_a_file_that_has_grown_loads(resume, shop, name, file, ids):
    target, command = resume(LOADS[name])
    more = b'{"id": 9, "day": "2031-05-09"}\n'
    with (shop / file).open("ab") as grown:
        grown.write(gzip.compress(more) if file.endswith(".gz") else more)
    command("run", status=0 if name == "pipeline" else 3)
    assert target.ids(name) == ids


@pytest.mark.parametrize("has_run", [False, True])
@pytest.mark.parametrize(
    "step",
    [
        "touch in/a.jsonl",
        "mv in/a.jsonl in/z.jsonl",
        "gzip in/a.jsonl",
        "gzip --keep in/a.jsonl",
        "gunzip in/b*.gz",
        "ln -s a.jsonl in/A.jsonl",
        'sed -i \'s/"g"/"h"/g\' pipeline.json',
        'sed -i "s|in/|$PWD/link/|" pipeline.json && ln -s in link',
    ],
)
def test_a_file_is_still_known(resume, shop, step, has_run):
    target, command = resume(LOADS["pipeline"])
    if has_run:
        command("run")
    subprocess.run(step, shell=True, check=True, cwd=shop)
    command("run")
    command("run")
    assert (target.ids("pipeline"), count_failures(target, "pipeline")) == ([1, 3, 4], 1)


def test_a_file_that_was_rewritten_is_held_back(resume, shop):
    target, command = resume(LOADS["pipeline"])
    (shop / "in/a.jsonl").write_text('{"id": 7}\n' * 20)
    assert "a.jsonl has changed" in command("run", status=1).stderr
    assert target.ids("pipeline") == [1, 3, 4]


def test_a_parquet_file_is_still_known_until_it_changes(resume, shop):
    target, command = resume(LOADS["parquet"])
    command("run")
    moved = (shop / "in/a.parquet").rename(shop / "in/moved.parquet")
    moved.touch()
    command("run")
    moved.write_bytes((shop / "long/a.parquet").read_bytes())
    assert "moved.parquet has changed" in command("run", status=1).stderr
    assert target.ids("parquet") == [1, 3, 4]


def test_a_topic_that_was_recreated_is_noticed(resume):
    target, command = resume(LOADS["recreated"])
    assert "recreated" in command("run", "--until-end", status=1).stderr
    assert target.ids("recreated") == [1, 3]


def test_files_that_a_reset_passed_over_stay_unread(resume):
    target, command = resume(Load("reset.json"))
    command("run")
    assert target.ids("reset") == [4]


def test_a_backfill_loads_what_its_table_has_missed(resume):
    target, command = resume(Load("backfill.json"))
    command("run")
    assert [*map(target.ids, ["first", "filled", "unfilled"])] == [[1, 3, 4], [1, 3, 4], [4]]
    command("run", "--table=filled")
    command("run", "--table=unfilled", status=3)
    assert [*map(target.ids, ["first", "filled", "unfilled"])] == [[1, 3, 4]] * 3


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("topic.sql", ["orders", 1, 1, "0xff32", "2023-11-14T22:13:22.000Z"]),
        ("csv.sql", ["due"]),
        ("parquet.json", ["2031-06-02"]),
        ("avro.json", []),
    ],
)
def test_a_sample_has_its_records_and_their_metadata(penstock, release, shop, file, expected):
    shutil.rmtree(shop / "in")
    mend(shop / file)
    sample = (release / "samples" / file).with_suffix(".sample")
    done = penstock("preview", shop / file, "--sample", sample, "--json")
    (table,) = json.loads(done.stdout)["tables"]
    rows = {int(number): rest for number, *rest in table["rows"]}
    assert {n: row[0] for n, row in rows.items()} == {n: f"2031-06-0{n}" for n in (1, 2, 3)}
    assert rows[2][1:] == expected
