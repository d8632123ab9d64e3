# SPDX-License-Identifier: MIT
"""Runs meson's tests and pytest, and writes each case's outcome: run_tests.py BUILD_DIR FILE"""

import subprocess
import sys
from pathlib import Path

from pytest import ExitCode

from rigs import reports
from rigs.penstock import PROJECT
from rigs.reports import Case

# Most tests wait more than they compute, so several pytests run side by side, each with servers of
# its own. Each of these takes about as long as all the areas that are not named.
LANES = [{"designer", "druid", "language"}, {"faults", "limits", "runner"}]


def meson_cases(build_dir: Path) -> list[Case]:
    command = ["meson", "test", "-C", str(build_dir), "--no-rebuild", "--print-errorlogs"]
    report = build_dir / "meson-logs" / "testlog.json"
    report.unlink(missing_ok=True)
    status = subprocess.run(command, cwd=PROJECT, check=False).returncode
    return reports.collect("meson test", status, report, reports.read_meson)


class Lane:
    """A pytest in the background. It is told what to leave out, to which PYTEST_ADDOPTS can add."""

    def __init__(self, folder: Path, others: set[str]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.report, self.log = folder / "report.xml", folder / "log"
        self.report.unlink(missing_ok=True)
        options = ["--quiet", "--continue-on-collection-errors", "--durations=5"]
        files = [f"--junit-xml={self.report}", f"--override-ini=cache_dir={folder / 'cache'}"]
        ignored = [f"--ignore=tests/{area}" for area in others]
        command = [sys.executable, "-m", "pytest", *options, *files, *ignored]
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(command, cwd=PROJECT, stdout=log, stderr=log)

    def finish(self) -> list[Case]:
        status = self.process.wait()
        if status == ExitCode.NO_TESTS_COLLECTED:
            return []
        print(self.log.read_text(errors="replace"), end="", flush=True)
        return reports.collect("pytest", status, self.report, reports.read_junit)


def start_lanes(build_dir: Path) -> list[Lane]:
    areas = {path.name for path in (PROJECT / "tests").iterdir() if path.is_dir()}
    return [
        Lane(build_dir / "pytest" / str(number), areas - own)
        for number, own in enumerate([*LANES, areas.difference(*LANES)], 1)
    ]


def main(build_dir: Path, outcomes: Path) -> None:
    lanes = start_lanes(build_dir)
    cases = meson_cases(build_dir)
    for lane in lanes:
        cases += lane.finish()
    outcomes.write_text("".join(f"{case.outcome}\t{case.name}\n" for case in cases))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
