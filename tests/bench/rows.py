# SPDX-License-Identifier: MIT
"""Compares two sets of JSON Lines rows, in any order."""

from collections.abc import Mapping
from pathlib import Path

import duckdb


class Mismatch(Exception):
    pass


def compare(expected: Path, parts: Path, types: Mapping[str, str]) -> int:
    """The number of rows in `expected`, if the *.jsonl files in `parts` hold just the same.

    Values are compared as JSON, so that 1 is not "1", except in the columns that `types` names.
    """
    files = [str(path) for path in parts.glob("*.jsonl")]
    if not files:
        raise Mismatch(f"{parts} has no rows")
    with duckdb.connect() as database:
        want = _load(database, "want", [str(expected)], types)
        got = _load(database, "got", files, types)
        if got != want:
            raise Mismatch(f"{parts.name} has columns {got}, not {want}")
        for first, second, fault in [("want", "got", "lacks"), ("got", "want", "has an extra")]:
            if row := database.execute(f"FROM {first} EXCEPT ALL FROM {second}").fetchone():
                raise Mismatch(f"{parts.name} {fault} row: {dict(zip(want, row, strict=True))}")
        return len(database.table("want"))


def _load(
    database: duckdb.DuckDBPyConnection, table: str, files: list[str], types: Mapping[str, str]
) -> list[str]:
    keys = "SELECT DISTINCT unnest(json_keys(json)) FROM read_ndjson_objects(?) ORDER BY 1"
    names = [name for (name,) in database.execute(keys, [files]).fetchall()]
    columns = {name: types.get(name, "JSON") for name in names}
    rows = "read_json(?, format = 'newline_delimited', columns = ?)"
    database.execute(f"CREATE TABLE {table} AS FROM {rows}", [files, columns])
    return names
