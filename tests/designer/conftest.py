# SPDX-License-Identifier: MIT
import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

import pytest

from designer.window import Window, open_window
from rigs.display import Display
from rigs.penstock import PROJECT, Penstock


@pytest.fixture
def designer(
    penstock: Penstock, display: Display, tmp_path: Path
) -> Callable[..., AbstractContextManager[Window]]:
    return partial(open_window, penstock, display, tmp_path)


@pytest.fixture
def orders(tmp_path: Path) -> Path:
    """A copy of the bundled example."""
    return (
        shutil.copytree(PROJECT / "data" / "examples" / "orders", tmp_path / "orders")
        / "pipeline.json"
    )
