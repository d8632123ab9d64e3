# SPDX-License-Identifier: MIT
"""Pipelines to run, and readers of what the runs leave in their targets."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ORDERS: Json = {
    "orders": {"columns": {"id": "id"}},
    "lines": {"columns": {"id": "id", "sku": "EXPLODE(skus)"}},
}


def to_lines(records: Iterable[Json | str]) -> str:
    return "".join((r if isinstance(r, str) else json.dumps(r)) + "\n" for r in records)


def write_pipeline(folder: Path, source: Json, streams: Mapping[str, Json]) -> Path:
    """`streams` gives each stream's tables."""
    level = "topics" if source["type"] == "kafka" else "file_groups"
    transform = {level: {name: {"tables": tables} for name, tables in streams.items()}}
    path = folder / "pipeline.json"
    pipeline = {"version": 2, "pipeline_id": "shop", "source": source, "transform": transform}
    path.write_text(json.dumps(pipeline, indent=1))
    return path


def local_pipeline(folder: Path, tables: Json, records: Iterable[Json | str]) -> Path:
    """Reads the folder `in`, where `a.jsonl` holds the records."""
    (folder / "in").mkdir(exist_ok=True)
    (folder / "in" / "a.jsonl").write_text(to_lines(records))
    source = {"type": "local", "file_groups": {"g": {"prefix": "in"}}}
    return write_pipeline(folder, source, {"g": tables})


def kafka_pipeline(folder: Path, bootstrap: str, topics: Mapping[str, Json]) -> Path:
    source = {"type": "kafka", "kafka": {"bootstrap.servers": bootstrap}}
    return write_pipeline(folder, source, topics)


def columns(*names: str) -> Json:
    """A table that selects these keys."""
    return {"columns": {name: name for name in names}}


@dataclass(frozen=True)
class Target:
    scheme: str
    path: Path

    @property
    def option(self) -> str:
        return f"--target={self.scheme}:{self.path}"

    def rows(self, table: str) -> list[Json]:
        """In the order of loading; none if the table is not there yet."""
        if self.scheme == "jsonl":
            parts = sorted((self.path / table).glob("*.jsonl"))
            return [json.loads(line) for part in parts for line in part.read_bytes().splitlines()]
        if not self.query("SELECT 1 FROM sqlite_schema WHERE name = ?", table):
            return []
        return self.query('SELECT * FROM "{}"'.format(table.replace('"', '""')))

    def column(self, table: str, name: str) -> list[Any]:
        return [row[name] for row in self.rows(table)]

    def failures(self) -> list[Json]:
        return self.rows("_penstock_errors")

    def query(self, sql: str, *parameters: object) -> list[Json]:
        with closing(sqlite3.connect(self.path, timeout=30, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            return [dict(row) for row in db.execute(sql, parameters)]
