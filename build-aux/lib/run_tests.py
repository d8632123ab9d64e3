# SPDX-License-Identifier: MIT
"""Runs meson's tests and pytest, and writes each case's outcome: run_tests.py BUILD_DIR FILE"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from rigs import display, reports
from rigs.cache import Unavailable
from rigs.penstock import PROJECT
from rigs.reports import Case, Outcome


def run(command: list[str], report: Path) -> int:
    report.unlink(missing_ok=True)
    return subprocess.run(command, cwd=PROJECT, check=False).returncode


def meson_cases(build_dir: Path) -> Iterator[Case]:
    command = ["meson", "test", "-C", str(build_dir), "--no-rebuild", "--print-errorlogs"]
    report = build_dir / "meson-logs" / "testlog.json"
    with ExitStack() as stack:
        try:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            stack.enter_context(display.start(folder))
        except Unavailable as reason:
            print(f"The designer's tests cannot run: {reason}")
            command += ["--no-suite", "designer"]
            outcome: Outcome = "failed" if os.environ.get("CI") == "true" else "skipped"
            yield Case(outcome, "suite designer")
        status = run(command, report)
    yield from reports.collect("meson test", status, report, reports.read_meson)


def pytest_cases(build_dir: Path) -> list[Case]:
    report = build_dir / "pytest.xml"
    options = ["--quiet", "--continue-on-collection-errors", "--durations=5"]
    files = [f"--junit-xml={report}", f"--override-ini=cache_dir={build_dir / 'pytest-cache'}"]
    status = run([sys.executable, "-m", "pytest", *options, *files], report)
    return reports.collect("pytest", status, report, reports.read_junit)


def main(build_dir: Path, outcomes: Path) -> None:
    cases = [*meson_cases(build_dir), *pytest_cases(build_dir)]
    outcomes.write_text("".join(f"{case.outcome}\t{case.name}\n" for case in cases))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
