# SPDX-License-Identifier: MIT
from pathlib import Path

import pytest

from runner.loading import Target


@pytest.fixture(params=["sqlite", "jsonl"])
def target(request: pytest.FixtureRequest, tmp_path: Path) -> Target:
    return Target(request.param, tmp_path / "out")


@pytest.fixture
def database(tmp_path: Path) -> Target:
    return Target("sqlite", tmp_path / "out")


@pytest.fixture
def folder(tmp_path: Path) -> Target:
    return Target("jsonl", tmp_path / "out")
