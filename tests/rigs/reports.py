# SPDX-License-Identifier: MIT
"""Reads the outcome of each test case from meson's and pytest's reports."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree import ElementTree

Outcome = Literal["passed", "failed", "skipped"]

_TAP_CASE = re.compile(r"^(not )?ok \d+ (\S+)(.*# SKIP)?", re.MULTILINE)
_MESON_OUTCOMES: dict[str, Outcome] = {"OK": "passed", "SKIP": "skipped"}


class Case(NamedTuple):
    outcome: Outcome
    name: str


def collect(
    tool: str, status: int, report: Path, read: Callable[[str], Iterator[Case]]
) -> list[Case]:
    """The cases in `report`, and one more failure if `tool` itself broke down."""
    if not report.exists():
        return [Case("failed", tool)]
    return _with_verdict(list(read(report.read_text())), tool, failed=status != 0)


def read_meson(log: str) -> Iterator[Case]:
    for program in map(json.loads, log.splitlines()):
        name = program["name"]
        verdict = _MESON_OUTCOMES.get(program["result"], "failed")
        cases = [
            Case("failed" if failed else "skipped" if skipped else "passed", f"{name} {path}")
            for failed, path, skipped in _TAP_CASE.findall(program.get("stdout", ""))
        ]
        # A crash, a time-out or a leak shows only in the program's verdict.
        failed = verdict == "failed" or program["returncode"] not in (0, 77)
        yield from _with_verdict(cases, name, failed=failed) or [Case(verdict, name)]


def read_junit(xml: str) -> Iterator[Case]:
    for case in ElementTree.fromstring(xml).iter("testcase"):
        tags = {child.tag for child in case}
        name = f"{case.get('classname')}::{case.get('name')}"
        if tags & {"error", "failure"}:
            yield Case("failed", name)
        else:
            yield Case("skipped" if "skipped" in tags else "passed", name)


def _with_verdict(cases: list[Case], name: str, *, failed: bool) -> list[Case]:
    if failed and all(case.outcome != "failed" for case in cases):
        return [*cases, Case("failed", name)]
    return cases
