# SPDX-License-Identifier: MIT
"""The programs under test."""

import os
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]

_FAULT = re.compile(r"ERROR: \w+Sanitizer|: runtime error: |-CRITICAL \*\*")


def check_no_fault(output: str) -> None:
    """Fails on a report from a sanitizer or a GLib precondition, whatever the exit status was."""
    if _FAULT.search(output):
        raise AssertionError(output)


@dataclass(frozen=True)
class Penstock:
    build_dir: Path

    @property
    def path(self) -> Path:
        return self.build_dir / "src" / "cli" / "penstock"

    @property
    def designer(self) -> Path:
        return self.build_dir / "src" / "designer" / "penstock-designer"

    @cached_property
    def is_sanitized(self) -> bool:
        return b"__asan_init" in self.path.read_bytes()

    def share(self, n_cases: int) -> int:
        """Of a test that starts the program for each case, which takes the sanitizers long."""
        return n_cases // 6 if self.is_sanitized else n_cases

    def _cap_memory(self, mib: int) -> tuple[list[str], dict[str, str]]:
        if "TSAN_OPTIONS" in os.environ:
            return [], {}
        if not self.is_sanitized:
            return ["prlimit", f"--data={mib << 20}"], {}
        # The sanitizer maps terabytes, copies at each realloc, and keeps what was freed.
        limits = f"hard_rss_limit_mb={2 * mib}:max_allocation_size_mb={mib}:quarantine_size_mb=16"
        return [], {"ASAN_OPTIONS": f"{os.environ.get('ASAN_OPTIONS', '')}:{limits}"}

    def __call__(
        self,
        *arguments: str | Path | int,
        status: int | None = 0,
        stdin: str | bytes = b"",
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        timeout: float = 120,
        mib: int | None = None,
    ) -> subprocess.CompletedProcess[str]:
        """Runs `penstock`, which must exit with `status` (with any, if that is None). It
        crashes if it takes more than `mib` MiB."""
        cap, cap_env = self._cap_memory(mib) if mib else ([], {})
        done = subprocess.run(
            [*cap, self.path, *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=cwd,
            env={**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": "", **cap_env, **(env or {})},
            timeout=timeout,
            check=False,
        )
        stderr = done.stderr.decode(errors="backslashreplace")
        check_no_fault(stderr)
        if done.returncode < 0 or status not in (None, done.returncode):
            raise AssertionError(f"penstock ended with status {done.returncode}:\n{stderr}")
        return subprocess.CompletedProcess(done.args, done.returncode, done.stdout.decode(), stderr)
