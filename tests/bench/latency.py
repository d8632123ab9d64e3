# SPDX-License-Identifier: MIT
"""Measures the designer under Xvfb, from a keystroke to the painted rows."""

import tempfile
from pathlib import Path
from statistics import median, quantiles
from subprocess import PIPE, run

from rigs import cache, display

FIELD = '"bidder.nodeId'


def report(build_dir: Path, pipeline: Path, records: Path, count: int) -> None:
    with tempfile.TemporaryDirectory() as name, display.start(Path(name)):
        peak = Path(name) / "peak-kib"
        homes = [f"XDG_{kind}_HOME={name}" for kind in ("CONFIG", "DATA", "STATE")]
        program = build_dir / "tests" / "bench" / "bench-keystroke"
        schemas = f"GSETTINGS_SCHEMA_DIR={build_dir / 'src' / 'designer'}"
        timed = ["env", *homes, schemas, cache.program("time"), "--format=%M", f"--output={peak}"]
        done = run([*timed, program, pipeline, records, str(count), FIELD], stdout=PIPE, check=True)
        launch, *edits = map(float, done.stdout.split())
        print(
            f"designer, {count:,} records: first rows after {launch:.0f} ms;"
            f" a keystroke takes {median(edits):.0f} ms, and {quantiles(edits, n=20)[-1]:.0f} ms"
            f" at the 95th percentile of {len(edits)}; {int(peak.read_text()) / 1024:.0f} MiB peak"
        )
