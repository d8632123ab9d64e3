# SPDX-License-Identifier: MIT
import shutil
from pathlib import Path

import pytest

from compatibility.loads import lay_out_files

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))


@pytest.fixture(scope="module", params=RELEASES, ids=lambda path: path.name)
def release(request: pytest.FixtureRequest) -> Path:
    return Path(request.param)


@pytest.fixture
def shop(release: Path, tmp_path: Path) -> Path:
    """The pipelines and their files, as the release left them."""
    folder = Path(shutil.copytree(release / "loads", tmp_path / "shop"))
    lay_out_files(folder)
    return folder
