# SPDX-License-Identifier: MIT
"""The total that build-aux/test prints hides no failure."""

import json
import subprocess
from pathlib import Path

import pytest

from rigs import reports
from rigs.penstock import PROJECT


@pytest.mark.parametrize(
    ("result", "status", "output", "expected"),
    [
        ("OK", 0, "1..2\nok 1 /a\nok 2 /b # SKIP no\n", ["passed", "skipped"]),
        ("OK", 0, "not TAP\n", ["passed"]),
        ("FAIL", 1, "1..2\nok 1 /a\nnot ok 2 /b\n", ["passed", "failed"]),
        ("ERROR", -6, "1..2\nok 1 /a\nBail out!\n", ["passed", "failed"]),
        ("ERROR", -11, "", ["failed"]),
        ("TIMEOUT", -15, "1..2\nok 1 /a\n", ["passed", "failed"]),
        ("OK", 23, "1..1\nok 1 /a\n", ["passed", "failed"]),
    ],
)
def test_meson_program(result: str, status: int, output: str, expected: list[str]) -> None:
    log = json.dumps({"name": "t", "result": result, "returncode": status, "stdout": output})
    assert [case.outcome for case in reports.read_meson(log)] == expected


def test_pytest_breaking_down_is_a_failure(tmp_path: Path) -> None:
    report = tmp_path / "report.xml"
    assert reports.collect("pytest", 0, report, reports.read_junit) == [("failed", "pytest")]
    report.write_text('<testsuite><testcase classname="a" name="b"/></testsuite>')
    cases = reports.collect("pytest", 2, report, reports.read_junit)
    assert cases == [("passed", "a::b"), ("failed", "pytest")]


@pytest.mark.parametrize(
    ("outcomes", "total", "status"),
    [
        ("passed\ta\npassed\tb\npassed\ta\n", "2 passed, 0 failed", 0),
        ("passed\ta\nskipped\tb\n", "1 passed, 0 failed, 1 skipped", 0),
        ("failed\ta\npassed\ta\npassed\tb\n", "1 passed, 1 failed", 1),
        ("", "0 passed, 0 failed", 1),
    ],
)
def test_total_line(outcomes: str, total: str, status: int) -> None:
    command = ["bash", "-c", "source build-aux/lib/common.sh; print_total"]
    done = subprocess.run(
        command, input=outcomes, capture_output=True, text=True, cwd=PROJECT, check=False
    )
    assert (done.stdout.splitlines()[-1], done.returncode) == (total, status)
