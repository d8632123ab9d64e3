# SPDX-License-Identifier: MIT
"""Two ways to see a leak: memory that keeps growing, and memory that nothing points to."""

import os
import re
import subprocess
from pathlib import Path
from statistics import median

from rigs.leaks import check_report
from rigs.penstock import PROJECT
from rigs.process import Daemon

WAYS = ["resident", "sanitizer"]
# From the second quarter of a run to its last. The first one fills the caches.
MOST_GROWTH_MIB = 2


class Watch:
    """Start the program with `env`. LeakSanitizer has its own allocator, so resident memory is
    judged without it."""

    def __init__(self, way: str, folder: Path) -> None:
        self.way, self.reports = way, folder / "leaks"
        self.mib: list[float] = []

    @property
    def env(self) -> dict[str, str]:
        if self.way == "resident":
            return {}
        library = subprocess.check_output(["cc", "-print-file-name=liblsan.so"], text=True).strip()
        options = [
            f"suppressions='{PROJECT / 'build-aux' / 'lsan.supp'}'",
            f"log_path='{self.reports}':exitcode=0",
            # Such as fast_unwind_on_malloc=0, which is slow but sees through the libraries.
            os.environ.get("LSAN_OPTIONS", ""),
        ]
        return {
            "LD_PRELOAD": library,
            "LSAN_OPTIONS": ":".join(options),
            "G_SLICE": "always-malloc",
        }

    def look(self, program: Daemon) -> None:
        folder = Path("/proc", str(program.process.pid))
        assert ("liblsan" in (folder / "maps").read_text()) == (self.way == "sanitizer")
        (kib,) = re.findall(r"VmRSS:\s*(\d+)", (folder / "status").read_text())
        self.mib.append(int(kib) / 1024)

    def check(self) -> None:
        n = len(self.mib)
        quarters = [median(self.mib[n * i // 4 : n * (i + 1) // 4]) for i in range(4)]
        print("MiB resident in each quarter:", ", ".join(f"{mib:.1f}" for mib in quarters))
        assert self.way != "resident" or quarters[3] - quarters[1] <= MOST_GROWTH_MIB
        check_report("".join(p.read_text() for p in self.reports.parent.glob("leaks.*")))
