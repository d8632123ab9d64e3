# SPDX-License-Identifier: MIT
"""The per-user cache of what tests fetch or generate."""

import fcntl
import os
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

ROOT = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "penstock-tests"


class Unavailable(Exception):
    """Something that a test needs cannot be had on this machine."""


def program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise Unavailable(f"{name} is not installed")
    return path


def download(what: str, *command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise Unavailable(f"could not fetch {what}:\n{(done.stdout + done.stderr)[-2000:]}")


def entry(name: str, fill: Callable[[Path], None]) -> Path:
    """The cache folder `name`, which `fill` creates the first time. Safe between processes."""
    folder = ROOT / name
    # A marker, because some of what is installed cannot be moved into place afterwards.
    complete = folder / ".complete"
    ROOT.mkdir(parents=True, exist_ok=True)
    with (ROOT / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not complete.exists():
            shutil.rmtree(folder, ignore_errors=True)
            fill(folder)
            complete.touch()
    return folder
