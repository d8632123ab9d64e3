# SPDX-License-Identifier: MIT
"""Generated pipelines and tables give the same rows and fates in the window, in a preview on the
command line, and in a run."""

import json
import os
import random
import subprocess
from datetime import datetime
from decimal import Decimal

import pytest

from rigs.penstock import check_no_fault
from runner.generated import druid_pipeline, lat_pipeline, record, spec_pipeline, sql_pipeline
from runner.loading import new_target, quote

# For each type: a check, and values for the rows that are there before.
TYPES = {
    "sqlite": {
        "INTEGER": ("{} <> -7", ["0", "12"]),
        "TEXT": ("length({}) < 5", ["'12'", "''"]),
        "STRING": ("{} IS NOT 0", ["'true'", "0.5"]),
        "DECIMAL(4,2)": ("{} >= 0", ["1.5", "12"]),
    },
    "postgresql": {
        "smallint": ("{} <> -7", ["0", "12"]),
        "text": ("length({}) < 5", ["'12'", "''"]),
        "varchar(3)": ("{} <> '0'", ["'-7'", "'12'"]),
        "numeric(4,2)": ("{} >= 0", ["1.5", "12"]),
    },
}


def create_table(rng, target, table):
    """With a parent for some columns, and two rows that the new ones may collide with."""
    script, definitions, old_rows = [], [], []
    for name in (column["name"] for column in table["columns"]):
        if name == "__time":
            definitions.append('"__time" timestamp')
            old_rows.append(["NULL", "NULL"])
            continue
        kind = rng.choice(list(TYPES[target.scheme]))
        test, values = TYPES[target.scheme][kind]
        parent = f"{table['name']}_{name}"
        script.append(f"CREATE TABLE {parent} (k {kind} PRIMARY KEY)")
        script.append(f"INSERT INTO {parent} VALUES ({values[0]}), ({values[1]})")
        rules = [
            "",
            "",
            "NOT NULL",
            "UNIQUE",
            f"REFERENCES {parent}",
            f"CHECK ({test.format(name)})",
        ]
        definitions.append(f"{name} {kind} {rng.choice(rules)}")
        old_rows.append(values)
    script.append(f"CREATE TABLE {table['name']} ({', '.join(definitions)})")
    for row in zip(*old_rows, strict=True):
        script.append(f"INSERT INTO {table['name']} VALUES ({', '.join(row)})")
    target.execute(";\n".join(script))


def comparable(name, value):
    """Each store spells a number, a boolean, a nested value and a time in its own way."""
    if name == "__time":
        return datetime.fromisoformat(value).replace(tzinfo=None)
    if isinstance(value, str) and value.startswith(("[", "{", "18446744073709551617")):
        return json.loads(value, parse_float=Decimal)
    return Decimal(repr(value)) if isinstance(value, float) else value


def read_rows(rows):
    return [{name: comparable(name, value) for name, value in row.items()} for row in rows]


def ask_window(penstock, home, pipeline, target):
    folders = {f"XDG_{kind}_HOME": str(home) for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
    done = subprocess.run(
        [penstock.build_dir / "tests/designer/show-preview", pipeline, target.uri],
        capture_output=True,
        text=True,
        env=os.environ
        | folders
        | {
            "LC_ALL": "C.UTF-8",
            "ASAN_OPTIONS": "detect_leaks=0",
            "GSETTINGS_SCHEMA_DIR": str(penstock.designer.parent),
        },
        timeout=120,
        check=True,
    )
    check_no_fault(done.stderr)
    return json.loads(done.stdout, parse_float=Decimal)


def check_case(penstock, tmp_path, rng, pipeline, target):
    """Returns the stages of the failures, and how many rows were loaded."""
    tables = json.loads(penstock("preview", pipeline, "--json").stdout)["tables"]
    existing = [table for table in tables if rng.random() < 0.85]
    for table in existing:
        create_table(rng, target, table)

    shown = penstock("preview", pipeline, target.option, "--json", status=None)
    preview = json.loads(shown.stdout, parse_float=Decimal)
    window = ask_window(penstock, tmp_path, pipeline, target)
    assert [window[key] for key in ("tables", "failures")] == [
        preview[key] for key in ("tables", "failures")
    ]
    done = penstock("run", pipeline, target.option, "--threads=3", status=None)
    if shown.returncode != 0:  # a group's row is refused, which stops a run
        assert done.returncode == 1
        assert "GROUP BY" in done.stderr or "the group" in done.stderr
        return [], 0

    assert done.returncode == (3 if preview["failures"] else 0), done.stderr
    stored = [
        (f["record_offset"], f["table_name"], f["stage"], f["reason"]) for f in target.failures()
    ]
    assert sorted(stored) == sorted(
        (f["record"], f["table"], f["stage"], f["message"]) for f in preview["failures"]
    )
    for table in preview["tables"]:
        names = [column["name"] for column in table["columns"]]
        n_old = 2 if any(other["name"] == table["name"] for other in existing) else 0
        order = "rowid" if target.scheme == "sqlite" else "ctid"
        sql = f"SELECT * FROM {quote(table['name'])} ORDER BY {order}"
        loaded = (target if target.scheme == "sqlite" else target.database).query(sql)[n_old:]
        assert read_rows(loaded) == read_rows(
            dict(zip(names, r, strict=True)) for r in table["rows"]
        )
    return [stage for _, _, stage, _ in stored], sum(len(t["rows"]) for t in preview["tables"])


@pytest.mark.usefixtures("display")
@pytest.mark.parametrize("scheme", TYPES)
@pytest.mark.parametrize("make", [lat_pipeline, sql_pipeline, druid_pipeline, spec_pipeline])
def test_window_preview_and_run_agree(penstock, request, tmp_path, scheme, make):
    rng, stages, n_rows = random.Random(f"{scheme} {make.__name__}"), set(), 0
    for case in range(int(os.environ.get("PENSTOCK_TEST_CASES", "5"))):
        (tmp_path / "in.jsonl").write_text("".join(record(rng) + "\n" for _ in range(80)))
        (pipeline := tmp_path / f"p{case}").write_text(make(rng))
        target = new_target(scheme, tmp_path, request.getfixturevalue)
        failed, loaded = check_case(penstock, tmp_path, rng, pipeline, target)
        stages.update(failed)
        n_rows += loaded
    assert stages >= {"bind", "load"}
    assert n_rows > 0
