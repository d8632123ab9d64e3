# SPDX-License-Identifier: MIT
"""What `penstock run` does whatever the target."""

import gzip
import json
import os
import pty
import re
import subprocess

import pytest

from runner.loading import ORDERS, Target, columns, local_pipeline, to_lines, write_pipeline

IDS = {"t": columns("id")}


def numbered(start, stop):
    return [{"id": i} for i in range(start, stop)]


def test_rows_and_summary(penstock, target, tmp_path):
    tables = {**ORDERS, "big": {"filter": "id > `1`", **columns("id")}}
    pipeline = local_pipeline(tmp_path, tables, [{"id": 1, "skus": ["a", "b"]}, {"id": 2}])
    done = penstock("run", pipeline, target.option)
    assert target.column("orders", "id") == [1, 2]
    assert target.column("lines", "sku") == ["a", "b", None]
    assert target.column("big", "id") == [2]
    assert "Read 2 records" in done.stdout
    assert re.search(r" 3 +2 +0 +0  lines\n +1 +1 +1 +0  big\n", done.stdout)
    assert done.stderr == ""


def test_a_second_run_loads_only_what_is_new(penstock, target, tmp_path):
    pipeline = local_pipeline(tmp_path, IDS, numbered(0, 3))
    penstock("run", pipeline, target.option)
    again = penstock("run", pipeline, target.option)
    assert "Nothing new" in again.stdout
    assert "To start over" in again.stdout
    (tmp_path / "in" / "b.jsonl").write_text(to_lines(numbered(3, 5)))
    penstock("run", pipeline, target.option)
    assert target.column("t", "id") == list(range(5))


def test_a_file_name_that_is_not_utf8_keeps_its_position(penstock, target, tmp_path):
    pipeline = local_pipeline(tmp_path, IDS, [])
    (tmp_path / "in" / os.fsdecode(b"caf\xe9 100%.jsonl")).write_text('{"id": 1}\n{oops}\n')
    penstock("run", pipeline, target.option, status=3)
    penstock("run", pipeline, target.option)
    assert target.column("t", "id") == [1]
    assert len(target.failures()) == 1


def test_pipelines_that_share_a_target_have_their_own_positions(penstock, target, tmp_path):
    pipeline = local_pipeline(tmp_path, IDS, numbered(0, 2))
    other = tmp_path / "other.json"
    other.write_text(pipeline.read_text().replace('"shop"', '"other"'))
    penstock("reset", other, target.option, "--to=oldest")
    for path in [pipeline, other, pipeline, other]:
        penstock("run", path, target.option)
    assert target.column("t", "id") == [0, 1, 0, 1]


def test_the_default_target_lies_beside_the_pipeline(penstock, tmp_path):
    penstock("run", local_pipeline(tmp_path, IDS, numbered(0, 1)), cwd=tmp_path / "in")
    assert Target("sqlite", tmp_path / "shop.db").column("t", "id") == [0]


@pytest.mark.parametrize("threads", [1, 7])
def test_rows_keep_the_order_of_the_records(penstock, target, tmp_path, threads):
    pipeline = local_pipeline(tmp_path, IDS, numbered(0, 60_000))
    penstock("run", pipeline, target.option, "--threads", threads)
    assert target.column("t", "id") == list(range(60_000))


def test_failed_records_are_set_aside_for_their_table_alone(penstock, target, tmp_path):
    tables = {**IDS, "sizes": {"columns": {"size": "abs(n)"}}}
    records = ['{"id": 1, "n": -1}', '{"id": 2, "n": "x"}', '{"id": }', '{"id": 4, "n": 4}']
    done = penstock("run", local_pipeline(tmp_path, tables, records), target.option, status=3)
    assert target.column("t", "id") == [1, 2, 4]
    assert target.column("sizes", "size") == [1, 4]
    keys = ["line", "table_name", "column_name", "stage", "raw_text"]
    assert [[failure[key] for key in keys] for failure in target.failures()] == [
        [2, "sizes", "size", "column", records[1]],
        [3, "t", None, "decode", records[2]],
        [3, "sizes", None, "decode", records[2]],
    ]
    first = target.failures()[0]
    assert (first["format_version"], first["pipeline"], first["stream"]) == (1, "shop", "g")
    assert first["file"] == str(tmp_path / "in" / "a.jsonl")
    assert "2 records failed" in done.stdout
    assert f"a.jsonl:2: sizes.size: {first['reason']}" in done.stderr


def test_raw_bytes_that_are_not_text_are_kept_exactly(penstock, target, tmp_path):
    pipeline = local_pipeline(tmp_path, IDS, [])
    raw = b'{"id": "\xff"}'
    (tmp_path / "in" / "a.jsonl").write_bytes(raw + b"\n")
    penstock("run", pipeline, target.option, status=3)
    expected = raw if target.scheme == "sqlite" else "0x" + raw.hex()
    assert [(f["raw_text"], f["raw_bytes"]) for f in target.failures()] == [(None, expected)]


def test_the_error_limit_stops_before_the_failure_that_passes_it(penstock, target, tmp_path):
    records = ["{bad}", *numbered(0, 20_000), "{worse}", *numbered(20_000, 20_010)]
    pipeline = local_pipeline(tmp_path, IDS, records)
    done = penstock("run", pipeline, target.option, "--max-errors", 1, status=1)
    assert "limit of 1" in done.stderr
    assert "a.jsonl:20002" in done.stderr
    assert 0 < len(target.rows("t")) <= 20_000
    assert len(target.failures()) == 1

    penstock("run", pipeline, target.option, "--max-errors", 1, status=3)
    assert target.column("t", "id") == list(range(20_010))
    assert len(target.failures()) == 2


def test_a_truncated_file_commits_what_was_whole(penstock, target, tmp_path):
    pipeline = local_pipeline(tmp_path, IDS, numbered(0, 5))
    whole = gzip.compress(to_lines(numbered(5, 50_000)).encode())
    (tmp_path / "in" / "b.jsonl.gz").write_bytes(whole[: len(whole) // 2])
    for _ in range(2):
        assert "b.jsonl.gz" in penstock("run", pipeline, target.option, status=1).stderr
        ids = target.column("t", "id")
        assert 20_000 < len(ids) < 30_000
        assert ids == list(range(len(ids)))
        assert target.failures() == []


def two_streams(folder):
    groups = {name: {"prefix": name} for name in "ab"}
    for number, name in enumerate(groups):
        (folder / name).mkdir()
        (folder / name / "1.jsonl").write_text(to_lines([{"id": number}]))
    streams = {name: {"t": {"columns": {"id": "id", name: "id"}}} for name in groups}
    return write_pipeline(folder, {"type": "local", "file_groups": groups}, streams)


def test_streams_can_be_run_one_by_one(penstock, target, tmp_path):
    pipeline = two_streams(tmp_path)
    penstock("run", pipeline, target.option, "--stream", "b")
    penstock("run", pipeline, target.option)
    assert target.rows("t") == [{"id": 1, "a": None, "b": 1}, {"id": 0, "a": 0, "b": None}]
    assert "“c”" in penstock("run", pipeline, target.option, "--stream", "c", status=1).stderr


def test_given_records_are_read_as_every_stream(penstock, target, tmp_path):
    pipeline = two_streams(tmp_path)
    (tmp_path / "given.jsonl").write_text('{"id": 7}\n')
    for _ in range(2):
        penstock("run", pipeline, target.option, "--records", tmp_path / "given.jsonl")
    assert sorted((row["a"] or 0, row["b"] or 0) for row in target.rows("t")) == [(0, 7), (7, 0)]


def test_tables_whose_last_parts_collide_keep_their_full_names(penstock, target, tmp_path):
    tables = {name: columns("id") for name in ["d.x.t", "d.y.t", "d.y.u"]}
    penstock("run", local_pipeline(tmp_path, tables, numbered(0, 1)), target.option)
    assert [target.column(name, "id") for name in ["d.x.t", "d.y.t", "u"]] == [[0]] * 3


def test_a_table_may_not_take_one_of_our_names(penstock, target, tmp_path):
    pipeline = local_pipeline(tmp_path, {"_penstock_errors": columns("id")}, numbered(0, 1))
    assert "another name" in penstock("run", pipeline, target.option, status=1).stderr
    assert not target.path.exists()


def test_a_vendor_function_is_refused_at_its_position(penstock, target, tmp_path):
    pipeline = local_pipeline(tmp_path, {"t": {"columns": {"id": "theirs(id)"}}}, numbered(0, 1))
    done = penstock("run", pipeline, target.option, "--vendor-function", "theirs", status=1)
    lines = pipeline.read_text().splitlines()
    (place,) = [f"{i + 1}:{s.index('theirs') + 1}" for i, s in enumerate(lines) if "theirs" in s]
    assert f"pipeline.json:{place}: error:" in done.stderr
    assert not target.path.exists()


def test_drifting_records_are_counted_over_all_threads(penstock, folder, tmp_path):
    tables = {"t": {"columns": {"a": "EXPLODE(xs[].a)", "b": "EXPLODE(xs[].b)"}}}
    records = [{"xs": [{"a": 1}, {"a": 2, "b": 3}]}, {"xs": [{"a": 1, "b": 2}]}] * 9_001
    pipeline = local_pipeline(tmp_path, tables, records)
    done = penstock("run", pipeline, folder.option, "--threads=3", status=3)
    assert re.search(r"warning: 9,?001 records fail.*map\(&b, xs", done.stderr)
    assert folder.rows("t") == [{"a": 1, "b": 2}] * 9_001


@pytest.mark.parametrize(
    "option", ["--threads=0", "--max-errors=-1", "--target=sqlite:", "--target=x://me:hunter2@h"]
)
def test_wrong_usage(penstock, tmp_path, option):
    done = penstock("run", local_pipeline(tmp_path, IDS, []), option, status=2)
    assert "hunter2" not in done.stderr


def test_a_target_that_cannot_be_made_is_named(penstock, target, tmp_path):
    pipeline = local_pipeline(tmp_path, IDS, numbered(0, 1))
    done = penstock("run", pipeline, f"--target={target.scheme}:{pipeline}/out", status=1)
    assert f"{pipeline}/out: Not a directory" in done.stderr


def test_progress_is_drawn_on_a_terminal_and_erased(penstock, folder, tmp_path):
    pipeline = local_pipeline(tmp_path, IDS, numbered(0, 1))
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        command = [penstock.path, "run", pipeline, folder.option]
        subprocess.run(command, stderr=terminal, env={**os.environ, "TERM": "xterm"}, check=True)
        terminal.write(b"end")
        terminal.flush()
        drawn = b""
        while not drawn.endswith(b"end"):
            drawn += screen.read(4096)
    assert re.fullmatch(r"(\r[█░]+ +\d+%  \d records.*\x1b\[K)+\r\x1b\[Kend", drawn.decode())


def test_a_run_gives_the_rows_of_the_preview(penstock, folder, tmp_path):
    tables = {
        "t": {
            "filter": "id != `2`",
            "columns": {"x": "EXPLODE(xs)", "at": "to_timestamp(at, 'yyyy-MM-dd HH:mm')"},
        }
    }
    xs = [None, True, 1.5, 2**70, "\0é\n\u2028", {"k": [[]]}]
    records = [{"id": i, "xs": xs[:i], "at": f"2031-0{i}-01 12:30"} for i in range(7)]
    pipeline = local_pipeline(tmp_path, tables, records)
    (previewed,) = json.loads(penstock("preview", pipeline, "--json").stdout)["tables"]
    penstock("run", pipeline, folder.option, status=3)
    assert [list(row.values()) for row in folder.rows("t")] == previewed["rows"]
    assert len(previewed["rows"]) == 19


def test_rows_that_multiply_a_record_past_the_limit_are_set_aside(penstock, folder, tmp_path):
    tables = {"t": {"columns": {"x": "EXPLODE(xs)", "text": "text"}}}
    records = [{"xs": [0] * 60_000, "text": "a" * 1_000_000}, {"xs": [1], "text": "b"}]
    done = penstock("run", local_pipeline(tmp_path, tables, records), folder.option, status=3)
    assert "limit of 256 MiB" in done.stderr
    assert folder.rows("t") == [{"x": 1, "text": "b"}]
