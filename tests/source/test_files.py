# SPDX-License-Identifier: MIT
import gzip
import json
import os

import pytest

from runner.loading import to_lines
from source.sampling import id_pipeline, sample_error, sample_ids

NAMES = ["in/.hidden.jsonl", "in/a.jsonl", "in/b.JSON", "in/ré sumé/c.jsonl", "inner/d.jsonl"]


def local(group):
    return {"type": "local", "file_groups": {"g": group}}


@pytest.fixture
def tree(tmp_path):
    for index, name in enumerate(NAMES):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(to_lines([{"id": index}]))
        os.utime(tmp_path / name, (0, 1000 - index))
    (tmp_path / "in" / "loop").symlink_to(".")
    return tmp_path


@pytest.mark.parametrize(
    ("group", "expected"),
    [
        ({"prefix": "in"}, [1, 2, 3]),
        ({"path": "./in/a.jsonl"}, [1]),
        ({"file_matcher_pattern": "in/*.jsonl"}, [1]),
        ({"file_matcher_pattern": "in/.*"}, [0]),
        ({"file_matcher_pattern": "**.{jsonl,JSON}"}, [1, 2, 3, 4]),
        ({"prefix": "in", "sort_type": "metadata"}, [3, 2, 1]),
        ({"prefix": "in", "stop_time": "1970-01-01T00:16:39Z"}, [2, 3]),
    ],
)
def test_choosing_files(penstock, tree, group, expected):
    assert sample_ids(penstock, id_pipeline(tree, local(group))) == expected


def test_a_pattern_that_matches_nothing_shows_a_path(penstock, tree):
    said = sample_error(
        penstock, id_pipeline(tree, local({"prefix": "inner", "file_matcher_pattern": "*.jsonl"}))
    )
    assert "must match a whole path, such as “inner/d.jsonl”" in said


def preview(penstock, folder, content, status=0):
    (folder / "records").write_bytes(content)
    done = penstock(
        "preview", id_pipeline(folder, local({"path": "records"})), "--json", status=status
    )
    result = json.loads(done.stdout)
    return [row[0] for row in result["tables"][0]["rows"]], result


@pytest.mark.parametrize(
    "content",
    [
        b'{"id": 1}\n{"id": 2}',
        b'\xef\xbb\xbf{"id": 1}\r\n\r\n{"id": 2}\r\n',
        b'{\n  "id": 1\n}\n{\n  "id": 2\n}\n',
        b'{"id": 1}{"id": 2}',
        b'[\n  {"id": 1},\n  {"id": 2}\n]\n',
        gzip.compress(b'{"id": 1}\n{"id') + gzip.compress(b'": 2}\n'),
    ],
)
def test_framings(penstock, tmp_path, content):
    ids, result = preview(penstock, tmp_path, content)
    assert (ids, result["failures"]) == ([1, 2], [])


@pytest.mark.parametrize(
    "bad",
    [
        b'{"id": ',
        b'{"id": "open',
        b'{"id": 01}',
        b'{"id": "\xff"}',
        b"nonsense",
        b'{"id": [}',
        b"[" * 600,
    ],
)
def test_a_bad_record_fails_alone(penstock, tmp_path, bad):
    ids, result = preview(penstock, tmp_path, b'{"id": 1}\n' + bad + b'\n{"id": 2}\n')
    assert ids == [1, 2]
    assert [failure["record"] for failure in result["failures"]] == [1]


def test_truncated_gzip_gives_its_whole_records_and_an_error(penstock, tmp_path):
    whole = gzip.compress(to_lines({"id": i} for i in range(500)).encode())
    ids, result = preview(penstock, tmp_path, whole[: len(whole) // 2], status=1)
    assert ids and ids == list(range(len(ids)))
    assert "Cannot read" in result["diagnostics"][0]["message"]


def test_a_sample_file_keeps_every_byte(penstock, tmp_path):
    _, direct = preview(
        penstock, tmp_path, b'{"id": 1.10}\n{"id": "\xff\x00"}\n{"id":\n 18446744073709551615}\n'
    )
    pipeline, sample = tmp_path / "pipeline.json", tmp_path / "s"
    penstock("sample", pipeline, "-o", sample)
    (tmp_path / "records").unlink()
    assert json.loads(penstock("preview", pipeline, "--sample", sample, "--json").stdout) == direct
