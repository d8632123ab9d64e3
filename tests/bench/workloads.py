# SPDX-License-Identifier: MIT
"""What the benchmark runs. A new workload is one more entry in WORKLOADS."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class Workload:
    """One job, written for both engines. The first three are files in the bench folder."""

    generator: str  # a Python program that prints as many records as its argument says
    pipeline: str
    duckdb_script: str  # reads `records` and writes duckdb-TABLE.jsonl, in the current folder
    records: str
    count: int
    # For each table, the columns that the engines spell differently, with the type to compare as.
    tables: Mapping[str, Mapping[str, str]]


WORKLOADS = {
    "auctions": Workload(
        generator="make-auctions",
        pipeline="auctions.pipeline.json",
        duckdb_script="auctions.duckdb.sql",
        records="auctions.jsonl",
        count=300_000,
        tables={
            "auction": {"created": "TIMESTAMP_NS"},
            "traffic": {},
            "feedback": {},
        },
    ),
}
WORKLOADS["auctions-sql"] = replace(
    WORKLOADS["auctions"], pipeline=str(Path(__file__).resolve().with_name("auctions.sql"))
)
