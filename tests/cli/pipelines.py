# SPDX-License-Identifier: MIT
"""Small pipelines and records to run the commands on."""

import json
from collections.abc import Mapping
from pathlib import Path


def write_pipeline(folder: Path, columns: Mapping[str, str], records: str = "") -> None:
    """Writes pipeline.json, whose first column is on line 6, and records.jsonl."""
    pipeline = {"transform": {"tables": {"t": {"columns": columns}}}}
    text = json.dumps(pipeline, indent=2, ensure_ascii=False)
    (folder / "pipeline.json").write_text(text, encoding="utf-8")
    (folder / "records.jsonl").write_text(records, encoding="utf-8")
