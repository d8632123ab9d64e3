# SPDX-License-Identifier: MIT
"""LeakSanitizer for the designer, by way of leak-check.c."""

import os
import re
import signal

from rigs.penstock import Penstock
from rigs.process import Daemon

# The table of quarks that GLib starts with. It lets go of that on purpose when GTK has filled it.
_QUARKS = "Direct leak of 16384 byte(s) in 1 object(s)"
_REPORT = re.compile(r"leak-check: (skipped|start.*leak-check: end)", re.DOTALL)


def launcher(penstock: Penstock) -> list[str]:
    """What goes before the command of a sanitized designer."""
    options = f"{os.environ.get('ASAN_OPTIONS', '')}:leak_check_at_exit=0:verify_asan_link_order=0"
    return [
        "env",
        f"LD_PRELOAD={penstock.build_dir / 'tests' / 'leak-check.so'}",
        f"ASAN_OPTIONS={options}",
        "GDK_DEBUG=gl-disable",  # Mesa loses a few bytes when it is asked what it can do
    ]


def check_report(report: str) -> None:
    if re.findall(r"\w+ leak of .* object.s.", report) not in ([], [_QUARKS]):
        hint = "For whole stacks, run the test with ASAN_OPTIONS=fast_unwind_on_malloc=0."
        raise AssertionError(f"{report}\n{hint}")
    assert "fatal error" not in report, report


def end_and_check(program: Daemon) -> str:
    """Returns its output without the report. A program that the test has killed makes none."""
    program.process.terminate()
    if program.process.wait(60) == -signal.SIGKILL:
        return program.output()
    report = _REPORT.search(program.output())
    assert report, program.output()
    check_report(report[0])
    return program.output().replace(report[0], "")
