# SPDX-License-Identifier: MIT
"""Generated pipelines and records give the same rows and failures in a run as in a preview."""

import json
import random
from datetime import datetime
from decimal import Decimal

import pytest

from runner.generated import druid_pipeline, lat_pipeline, record, sql_pipeline
from runner.loading import Target, new_target


def with_times(rows):
    """PostgreSQL spells Druid's time column in its own way."""
    return [
        row | {"__time": datetime.fromisoformat(row.get("__time", "1970-01-01"))} for row in rows
    ]


def check(penstock, pipeline, target, read_rows):
    done = penstock("run", pipeline, target.option, "--threads=3", status=None)
    preview = penstock("preview", pipeline, target.option, "--json", "--limit=100000").stdout
    preview = json.loads(preview, parse_float=Decimal)
    assert done.returncode == (3 if preview["failures"] else 0), done.stderr
    for expected in preview["tables"]:
        names = [column["name"] for column in expected["columns"]]
        rows = [dict(zip(names, row, strict=True)) for row in expected["rows"]]
        assert with_times(read_rows(expected["name"])) == with_times(rows), pipeline.read_text()
    stored = [(f["record_offset"], f["table_name"], f["reason"]) for f in target.failures()]
    assert sorted(stored) == sorted(
        (f["record"], f["table"], f["message"]) for f in preview["failures"]
    )
    return sum(len(expected["rows"]) for expected in preview["tables"]), len(stored)


@pytest.mark.parametrize("make_pipeline", [lat_pipeline, sql_pipeline, druid_pipeline])
def test_a_run_gives_the_rows_of_the_preview(penstock, request, tmp_path, make_pipeline):
    rng, pipeline, totals = random.Random(make_pipeline.__name__), tmp_path / "p", []
    for case in range(16):
        # Now and then more than a batch.
        n_records = 4_500 if case % 8 == 0 else 150
        (tmp_path / "in.jsonl").write_text("".join(record(rng) + "\n" for _ in range(n_records)))
        pipeline.write_text(make_pipeline(rng))
        if case % 4 == 3:
            target = new_target("postgresql", tmp_path, request.getfixturevalue)
            totals.append(check(penstock, pipeline, target, target.rows))
        else:
            target = Target("jsonl", tmp_path / f"out{case}")
            totals.append(
                check(penstock, pipeline, target, lambda t, at=target.path: exact_rows(at / t))
            )
    assert all(sum(counts) > 100 for counts in zip(*totals, strict=True))


def exact_rows(folder):
    lines = [line for part in sorted(folder.iterdir()) for line in part.read_bytes().splitlines()]
    return [json.loads(line, parse_float=Decimal) for line in lines]
